"""The footnote of a display that follows one patient through a model."""

from explainlab.displays.figure import Figure


def with_assumed(figure: Figure, caveat: str) -> str:
    """`caveat`, and what the model takes for the patient's missing values."""
    say = figure.frame.say
    values = "; ".join(say("finding", **each) for each in figure.table.facts["assumed"])
    return f"{caveat} {say('insides_assumed', findings=values)}" if values else caveat
