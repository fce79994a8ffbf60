"""The fixed strings of these displays."""

WORDS: dict[str, str] = {
    "figure_heading": "How the model uses the findings",
    "figure_caveat": "This shows how the model behaves, not what treating a finding would change.",
}
