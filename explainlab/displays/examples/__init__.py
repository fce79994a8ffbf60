"""Displays that explain by other patients, real or imagined."""
