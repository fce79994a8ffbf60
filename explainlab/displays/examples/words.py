"""The fixed strings of these displays."""

WORDS: dict[str, str] = {
    "counterfactual_heading": "What would change the model’s prediction",
    "counterfactual_positive": "With the change shown, the model would predict heart disease.",
    "counterfactual_negative": "With the change shown, the model would predict no heart disease.",
    "counterfactual_smallest": "No smaller change to these findings does.",
    "counterfactual_found": "It is the smallest change found.",
    "counterfactual_none": "No plausible change to these findings would alter the prediction.",
    "counterfactual_none_found": (
        "No change was found that would alter the prediction. Not every combination was tried."
    ),
    "counterfactual_modifiable": "Modifiable finding",
    "counterfactual_any": "Finding",
    "counterfactual_now": "Now",
    "counterfactual_then": "Changed to",
    "counterfactual_range": "Plausible range",
    "counterfactual_same": "No change",
    "counterfactual_unlisted": "The other {count} findings stay as they are.",
    "counterfactual_searched": "Of {count} findings, the {searched} strongest were tried.",
    "counterfactual_risk": "Predicted risk: {now} now, {then} with the change",
    "counterfactual_lowest": "Predicted risk: {now} now, and {then} at the lowest reached",
    "counterfactual_highest": "Predicted risk: {now} now, and {then} at the highest reached",
    "counterfactual_below": "Predicts no heart disease",
    "counterfactual_above": "Predicts heart disease",
    "counterfactual_spoken": "{label}: from {now} to {then}",
    "counterfactual_spoken_same": "{finding}, no change",
    "counterfactual_caveat": (
        "This shows how the model responds, not what treating the patient would change."
    ),
    "neighbours_heading": "The most similar patients",
    "neighbours_lead": "Of the {count} most similar patients, {positives} had heart disease.",
    "neighbours_all": "Nearest first",
    "neighbours_positive": "Had heart disease",
    "neighbours_negative": "Had no heart disease",
    "neighbours_name": "Patient {number}",
    "neighbours_outcome": "Had heart disease",
    "neighbours_yes": "Yes",
    "neighbours_no": "No",
    "neighbours_distance": "Distance (0 is identical)",
    "neighbours_spoken": "Similar patient {number}. {outcome}. Distance {distance}. {findings}.",
    "neighbours_differs": "{finding} (shaded)",
    "neighbours_caveat": (
        "The nearest are listed. Shaded findings differ clearly from this patient’s."
    ),
}
