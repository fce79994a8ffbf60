"""Displays of a patient's scans."""
