"""Every fixed string that a display or its text alternative shows."""

from collections.abc import Mapping

from explainlab.displays.additive import words as additive
from explainlab.displays.cohort import words as cohort
from explainlab.displays.examples import words as examples
from explainlab.displays.imaging import words as imaging
from explainlab.displays.insides import words as insides
from explainlab.displays.profiles import words as profiles
from explainlab.displays.survival import words as survival
from explainlab.errors import UserError, suggest
from explainlab.placeholders import PLACEHOLDER

WORDS = {
    "title": "Patient summary",
    "table": "Patient data",
    "value": "This patient",
    "typical": "Typical in cohort",
    "positive": "The model predicts heart disease",
    "negative": "The model predicts no heart disease",
    "risk": "Predicted risk",
    "data_heading": "Your assessment",
    "data_note": "Base your answer on the patient data.",
    "prediction_note": "The prediction is based on the patient data shown here.",
    "bars_heading": "How the model weighs this patient’s findings",
    "percent": "{number}%",
    "decimal_mark": ".",
    "finding": "{label}: {value}",
    "sum_probability": (
        "From an average risk of {base}, "
        "this patient’s findings ({change} points) lead to {output}."
    ),
    "sum_log_odds": (
        "From average log-odds of {base}, this patient’s findings ({change}) lead to {output}."
    ),
    "axis_probability": "Contribution (percentage points)",
    "axis_log_odds": "Contribution (log-odds)",
    "raises": "Raises risk",
    "lowers": "Lowers risk",
    "neutral": "No effect",
    "none_raises": "No finding raises risk",
    "none_lowers": "No finding lowers risk",
    "subtotal": "Together {number}",
    "caveat": "Bars show how the model used each finding, not what treating it would change.",
    "caveat_numbers": (
        "Numbers show how the model used each finding, not what treating it would change."
    ),
    "selection": "A selection: {shown} of {count} findings",
    "others": "All {count} other findings",
    "other": "One other finding",
    "only_others": "Only among the other findings",
    "subtotal_shown": "Those shown {number}",
    "folded": "{count} hidden",
    "fold": "Collapse {group}",
    "unfold": "Expand {group}",
    "average": "Average",
    "all_findings": "All findings together",
    "column_finding": "Finding",
    "sentence_raises": "Risk is raised by {findings}.",
    "sentence_lowers": "Risk is lowered by {findings}.",
    "sentence_neutral": "Risk is not changed by {findings}.",
    "sentence_finding": "{finding} ({amount})",
    "amount_probability": "{number} points",
    "amount_log_odds": "{number} log-odds",
    "sentence_others": "{others}: {amount}.",
    "sentence_comma": ",",
    "sentence_and": "and",
    "spoken_value": "{finding} (typical in cohort: {typical})",
    "spoken_bar": "{finding}, {number}",
    **additive.WORDS,
    **examples.WORDS,
    **profiles.WORDS,
    **cohort.WORDS,
    **insides.WORDS,
    **survival.WORDS,
    **imaging.WORDS,
}


def complete(words: Mapping[str, str]) -> dict[str, str]:
    """The default words, with `words` in place of those that it names."""
    for key, text in words.items():
        if key not in WORDS:
            raise UserError(f"There is no display word {key!r}. {suggest(key, WORDS)}")
        if set(PLACEHOLDER.findall(text)) != set(needed := PLACEHOLDER.findall(WORDS[key])):
            wanted = "exactly " + ", ".join(f"{{{n}}}" for n in needed) if needed else "no {name}"
            raise UserError(f"The display word {key!r} must hold {wanted}, as in {WORDS[key]!r}.")
    return {**WORDS, **words}
