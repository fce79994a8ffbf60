"""The fixed strings of these displays."""

WORDS = {
    "cohort_heading": "How the model behaves across the cohort",
    "cohort_selection": "These are the top {shown} of {count} findings.",
    "cohort_caveat": (
        "Contributions show how the model used each finding, not what treating it would change."
    ),
    "cohort_lower": "Lower",
    "cohort_higher": "Higher",
    "cohort_patient": "This patient: {value}, {number}",
    "importance_lead": (
        "How much worse the model does on {patients} patients when one finding is shuffled "
        "among them."
    ),
    "importance_auc": "Drop in AUC (unshuffled: {score})",
    "importance_brier": "Rise in Brier score (unshuffled: {score})",
    "importance_mean": "Mean of {repeats} shuffles",
    "importance_range": "Least to most",
    "importance_screened": "Only the {tried} with the largest contributions were shuffled.",
    "importance_spoken": "{label}: {mean}, from {low} to {high}",
    "importance_caveat": (
        "The same for every patient. It does not say whether a finding raises or lowers risk."
    ),
    "beeswarm_lead": "Each dot is one of {patients} patients, shaded by the finding’s value.",
    "beeswarm_spoken": "{label}: from {least} to {most}",
    "beeswarm_ends": "on average {low_mean} for {low}, and {high_mean} for {high}",
    "dependence_lead": (
        "Each dot is one of {patients} patients: their value of this finding, and how far it "
        "moved their predicted risk."
    ),
    "dependence_axis": "{label} ({unit})",
    "dependence_spoken": "{value}: on average {mean} (patients: {patients})",
    "dependence_shaded": "Dots are shaded by {label}, from {low} to {high}",
    "heatmap_lead": (
        "Each column is one of {patients} patients, in order of predicted risk. "
        "Colour shows how far each finding moved that risk."
    ),
    "heatmap_lowest": "Lowest risk ({risk})",
    "heatmap_highest": "Highest risk ({risk})",
    "heatmap_spoken": (
        "{label}: on average {low} in the third with the lowest risk, {high} in the third with "
        "the highest, and {own} for this patient"
    ),
    "drift_heading": "How two groups of patients differ",
    "drift_study": "Study cohort",
    "drift_first": "First half",
    "drift_second": "Second half",
    "drift_lead": (
        "Mean predicted risk is {first_risk} for {first} ({first_patients} patients), "
        "and {second_risk} for {second} ({second_patients})."
    ),
    "drift_mean": "Mean contribution ({unit})",
    "drift_size": "Mean size of contribution ({unit})",
    "drift_probability": "points",
    "drift_log_odds": "log-odds",
    "drift_median": "median",
    "drift_missing": "{share} missing",
    "drift_spoken": "{name}: {value}, contribution {number} ({low} to {high})",
    "drift_caveat": ("Lines are 95% intervals. A shift need not mean lower accuracy."),
}
