"""Displays of time to an event."""
