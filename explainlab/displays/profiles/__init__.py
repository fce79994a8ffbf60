"""Displays of how the risk follows one or two findings."""
