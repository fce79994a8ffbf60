"""Displays of the model's behaviour over the whole cohort."""
