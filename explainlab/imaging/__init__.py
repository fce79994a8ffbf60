"""From scans and masks to radiomic features and their maps."""
