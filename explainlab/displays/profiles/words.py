"""The fixed strings of these displays."""

WORDS: dict[str, str] = {
    "figure_heading": "How the model uses the findings",
    "figure_caveat": "This shows how the model behaves, not what treating a finding would change.",
    "profile_probability": "predicted risk",
    "profile_log_odds": "predicted log-odds",
    "profile_rare": "Rare values",
    "profile_threshold": "Verdict changes",
    "profile_some_levels": "{shown} of {count} levels",
    "profile_point": "{number} at {value}",
    "profile_spoken": "{label} (this patient: {value}): {points}.",
    "ceteris_paribus_lead": (
        "This patient’s {output}, if one finding were different and all others the same."
    ),
    "ceteris_paribus_caveat": (
        "Curves show the model’s answer, not what treatment would change. Some values may be "
        "impossible for this patient."
    ),
    "ceteris_paribus_higher": "Higher than now",
    "ceteris_paribus_lower": "Lower than now",
    "pdp_lead": "Average {output} of {count} patients, if all had the same value of this finding.",
    "pdp_pair_lead": (
        "Average {output} of {count} patients, if all had the same values of two findings."
    ),
    "pdp_average": "Average",
    "pdp_individuals": "{count} single patients",
    "pdp_spread": (
        "From the first value to the last, it rises for {rises} of {count} single patients and "
        "falls for {falls}."
    ),
    "pdp_unseen": "Nobody in the cohort",
    "pdp_row": "With {finding}: {points}.",
    "pdp_patient": "This patient: {first}; {second}.",
    "ale_lead_probability": (
        "How each finding moves the predicted risk from the average, in percentage points, among "
        "{count} patients."
    ),
    "ale_lead_log_odds": (
        "How each finding moves the predicted log-odds from the average, among {count} patients."
    ),
    "lek_lead": (
        "The {output} of made-up patients, whose other measurements are all equally low or high."
    ),
    "lek_lead_by": "The {output} of made-up patients who differ in: {findings}.",
    "lek_caveat": (
        "Other categories are at their commonest level. Such patients may not exist, and curves "
        "are not effects of treatment."
    ),
    "lek_caveat_by": (
        "Other measurements: {held}. Other categories: commonest level. Curves are not effects of"
        " treatment."
    ),
    "lek_caveat_measured": "Such patients may not exist, and curves are not effects of treatment.",
    "lek_caveat_by_measured": "Other measurements: {held}. Curves are not effects of treatment.",
    "lek_least": "Lowest",
    "lek_median": "Median",
    "lek_greatest": "Highest",
    "lek_centile": "Centile {number}",
}
