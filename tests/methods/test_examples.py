import itertools
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pydantic import ValidationError
from sklearn.neighbors import NearestNeighbors

from explainlab.data.codebook import Column
from explainlab.data.codebook_file import Feature
from explainlab.data.datasets import load_dataset
from explainlab.displays.frame import frame_for
from explainlab.displays.registry import get_display
from explainlab.errors import UserError
from explainlab.explain.explainer import Explainer
from explainlab.explain.methods.counterfactual import counterfactual, freedom
from explainlab.explain.methods.neighbours import neighbours
from explainlab.explain.subjects import Subject
from explainlab.models.settings import ModelSettings
from explainlab.models.training import train
from explainlab.progress import quietly

HEART = load_dataset()
NAMES = HEART.codebook.names
FIXED = {"age", "sex", "cp", "restecg", "ca", "thal"}


@cache
def explainer(kind):
    trained = train(HEART, ModelSettings(kind=kind, folds=2), 1, quietly)
    return Explainer.of_folds(HEART, trained, "probability")


def subject(kind, index, **changes):
    source = explainer(kind)
    values = source.table[index].copy()
    for name, value in changes.items():
        values[NAMES.index(name)] = value
    return Subject(source, "probability", index, values)


def told(kind, display, row, **options):
    display = get_display(display)
    options = display.parse_options(options)
    case = explainer(kind).explain(row, display.needs(options))
    frame = frame_for([case])
    drawn = display.draw(case, frame, options).datasets["panel_texts"]
    return case, display.describe(case, frame, options), [text["text"] for text in drawn]


@pytest.mark.parametrize("kind", ["xgboost", "knn", "logistic"])
def test_the_printed_values_flip_the_model_and_only_modifiable_findings_change(kind):
    flipped = 0
    for index in range(0, 12, 2):
        patient = subject(kind, index)
        table, values = counterfactual(patient), patient.values.copy()
        assert {row["feature"] for row in table.rows} == set(NAMES) - FIXED
        for row in (row for row in table.rows if row["changed"]):
            column = HEART.codebook.features[NAMES.index(row["feature"])]
            codes = {text: code for code, text in column.levels.items()}
            new = codes[row["new_text"]] if codes else float(row["new_text"].split()[0])
            assert codes or column.plausible[0] <= new <= column.plausible[1]
            values[NAMES.index(row["feature"])] = new
        before, after = patient.model.probability(np.array([patient.values, values]))
        assert ((before >= 0.5) != (after >= 0.5)) == table.facts["flipped"]
        assert not table.facts["flipped"] or table.facts["risk"] == pytest.approx(after)
        flipped += table.facts["flipped"]
    assert flipped >= 2


@pytest.mark.parametrize("kind", ["xgboost", "tree", "logistic"])
def test_the_result_is_that_of_trying_every_printable_value(kind):
    names = ("thalach", "oldpeak", "exang")
    places = [NAMES.index(name) for name in names]
    grid = np.array(list(itertools.product(range(70, 201), np.arange(61) / 10, (0, 1))))
    units = [HEART.features["thalach"].std(ddof=0), HEART.features["oldpeak"].std(ddof=0), 0.5]
    for index in range(0, 60, 6):
        patient = subject(kind, index)
        rows = np.tile(patient.values, (len(grid), 1))
        rows[:, places] = grid
        side = patient.model.probability(patient.values[None]) >= 0.5
        gaps = np.abs(grid - patient.values[places])
        costs = (gaps / units + 0.5 * (gaps > 0)).sum(axis=1)
        costs = costs[(patient.model.probability(rows) >= 0.5) != side]
        facts = counterfactual(patient, names).facts
        assert facts["exact"]
        assert facts["cost"] == (pytest.approx(costs.min()) if len(costs) else None)


def test_a_missing_value_is_never_changed():
    rows = counterfactual(subject("logistic", 0, thalach=np.nan), ["thalach", "oldpeak"]).rows
    assert (rows[0]["changed"], rows[0]["new_text"]) == (False, "Not recorded")


def test_any_finding_may_change_while_the_codebook_marks_none():
    features = tuple(f.model_copy(update={"modifiable": False}) for f in HEART.codebook.features)
    dataset = replace(HEART, codebook=HEART.codebook.model_copy(update={"features": features}))
    source = Explainer.of_model(dataset, explainer("logistic").folds[0].model, "probability", 1)
    table = counterfactual(Subject(source, "probability", 1, source.table[1]))
    assert [row["feature"] for row in table.rows] == NAMES
    assert table.facts["flipped"]
    assert not table.facts["modifiable"]


def test_an_unstated_range_leaves_out_outliers_and_a_huge_one_takes_round_steps():
    column = Column(name="platelets", label="Platelets", description="Platelets")
    free = freedom(column, 0, np.append(np.arange(1, 401) * 1000.0, 9e9), 250_123)
    assert (free.low, free.high, free.whole) == (5000, 397_000, False)
    assert free.moves.values.tolist() == list(range(5000, 397_001, 1000))


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"plausible": [200, 90]}, "least and then the greatest"),
        ({"plausible": [90]}, "least and then the greatest"),
        ({"plausible": [0, float("inf")]}, "finite"),
        ({"plausible": [0, 1], "levels": {0: "No", 1: "Yes"}}, "has levels"),
    ],
)
def test_a_range_that_makes_no_sense_is_refused(entry, message):
    with pytest.raises(ValidationError, match=message):
        Feature(name="bp", modifiable=True, **entry)


def test_a_named_finding_is_called_modifiable_only_if_the_codebook_says_so():
    patient = subject("logistic", 0)
    assert counterfactual(patient, ["chol"]).facts["modifiable"]
    assert not counterfactual(patient, ["chol", "age"]).facts["modifiable"]


def test_the_display_says_so_when_nothing_flips():
    _, text, drawn = told("logistic", "counterfactual", 2, features=["fbs"])
    assert "No plausible change to these findings would alter the prediction." in drawn
    assert drawn[0] in text
    assert not any("→" in each for each in drawn)


def test_the_display_shows_each_change_and_can_keep_the_risk_back():
    case, text, drawn = told("logistic", "counterfactual", 1, prediction=False)
    changed = [row for row in case.table.rows if row["changed"]]
    assert [each for each in drawn if "→" in each] == [f"→ {r['new_text']}" for r in changed] != []
    assert all(f"{r['label']}: from {r['text']} to {r['new_text']}" in text for r in changed)
    assert "%" not in " ".join([text, *drawn])


@pytest.mark.parametrize("index", [0, 87, 166])
def test_neighbours_are_scikit_learns_and_their_votes_are_the_risk(index):
    patient = subject("knn", index)
    source, encode = patient.source, patient.model.encode
    training = np.flatnonzero(source.fold_of != source.fold_of[index])
    finder = NearestNeighbors(n_neighbors=15).fit(encode(source.table[training]))
    (distances,), (places,) = finder.kneighbors(encode(patient.values))
    table = neighbours(patient).to_pandas()
    each = table.drop_duplicates("neighbour")
    assert each["case"].tolist() == (training[places] + 1).tolist()
    assert each["distance"].tolist() == pytest.approx(distances)
    assert each["outcome"] @ each["weight"] == pytest.approx(source.probability[index])
    assert table["value"].tolist() == pytest.approx(
        source.table[training[places]].ravel().tolist(), nan_ok=True
    )


def test_the_neighbours_display_counts_all_and_lists_the_nearest():
    case, text, drawn = told("knn", "neighbours", 1, shown=2)
    assert (
        drawn[0]
        == f"Of the 15 most similar patients, {round(15 * case.probability)} had heart disease."
    )
    assert [each for each in drawn if each.startswith("Patient ")] == ["Patient 1", "Patient 2"]
    age = HEART.features.loc[case.table.rows[0]["case"], "age"]
    assert f"{age:.0f} years" in drawn
    assert f"Age: {age:.0f} years" in next(x for x in text.splitlines() if "patient 1" in x)


def test_neighbours_name_the_kind_of_model_that_they_need():
    with pytest.raises(UserError, match='kind = "knn"'):
        told("logistic", "neighbours", 1)
