"""Displays of one kind of model's own structure."""
