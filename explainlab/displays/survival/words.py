"""The fixed strings of these displays."""

WORDS: dict[str, str] = {
    "time_axis": "Time",
    "time_axis_unit": "Time ({unit})",
    "time_at": "At {time}",
    "time_horizon": "The prediction is for {time}",
    "time_risk": "risk of {event}",
    "time_survival": "chance of staying free of {event}",
    "time_importance_axis": "Rise in Brier score (unshuffled: {score} at {time})",
    "time_importance_spread": "Standard deviation of {repeats} shuffles",
    "time_pdp_lead": (
        "Average {output} if {count} patients all had the same value of one finding. "
        "Headings give this patient’s value."
    ),
    "survshap_lead": (
        "At {time}: from an average risk of {base}, "
        "this patient’s findings ({change} points) lead to {output}."
    ),
    "survshap_axis": "Contribution to the risk of {event} (percentage points)",
    "survshap_caveat": (
        "Lines show how the model used each finding, not what treating it would change."
    ),
    "survshap_sampled": "Estimated: no finding’s standard error exceeds {error} points.",
    "survlime_lead": (
        "A Cox model stands in for the model among patients like this one (fit R² = {fit})."
    ),
    "survlime_axis": "Hazard ratio: this patient’s value against the cohort’s average",
    "survlime_model": "Model",
    "survlime_caveat": (
        "Each ratio holds for all times, in the stand-in. None shows what treatment would change."
    ),
    "curve_heading": "This patient and the cohort over time",
    "curve_lead": "This patient’s predicted {output}, and what was observed in {count} patients.",
    "curve_cohort": "Cohort, observed",
    "curve_range": "Middle 80% of the cohort’s predictions",
    "curve_range_spoken": "At {time}, the middle 80% of predictions run from {low} to {high}.",
    "curve_at_risk": "Patients still at risk",
    "curve_caveat": (
        "The cohort’s curve is the Kaplan-Meier estimate. The band is no confidence interval."
    ),
}
