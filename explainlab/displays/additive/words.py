"""The fixed strings of these displays."""

WORDS: dict[str, str] = {
    "break_down_pair": "{first} + {second}",
    "break_down_caveat": (
        "Another order of findings gives other numbers. None shows what treatment would change."
    ),
    "break_down_no_pair": (
        "No two findings interact enough to be joined. Numbers do not show what treatment would do."
    ),
    "lime_fit": "These weights are those of a simple stand-in for the model (fit R² = {fit}).",
    "lime_sum_probability": (
        "A simple stand-in for the model (fit R² = {fit}) goes from {base} "
        "by {change} points to {output}."
    ),
    "lime_sum_log_odds": (
        "A simple stand-in for the model (fit R² = {fit}) goes from log-odds of {base} "
        "by {change} to {output}."
    ),
    "lime_base": "Baseline",
    "lime_output": "Stand-in",
    "lime_caveat": (
        "Numbers add up to the stand-in, not to the model. None shows what treatment would change."
    ),
}
