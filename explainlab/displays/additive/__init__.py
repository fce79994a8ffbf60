"""Displays of attributions other than SHAP."""
