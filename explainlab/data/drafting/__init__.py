"""Draft a codebook from a table of patients, and say what was decided."""
