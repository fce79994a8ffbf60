from math import comb

import numpy as np
import pytest
from scipy.special import expit

from explainlab.data.datasets import load_dataset
from explainlab.errors import UserError
from explainlab.explain.result import Explanation
from explainlab.explain.shapley import attribute, explain_cases
from explainlab.models.boosting import fit, training_matrix
from explainlab.models.settings import ModelSettings, Parameters
from explainlab.models.training import train


@pytest.fixture(scope="module")
def heart():
    return load_dataset()


@pytest.fixture(scope="module")
def trained(heart):
    return train(heart, ModelSettings(), seed=1)


@pytest.fixture(scope="module")
def explanations(heart, trained):
    return explain_cases(heart, trained)


def shapley_by_definition(predict, case, background):
    """Shapley values against each background row, from every subset of the features."""
    n = len(case)
    subsets = (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(bool)
    worth = np.array([predict(np.where(subset, case, background)) for subset in subsets])
    values = np.zeros(background.shape)
    for index, subset in enumerate(subsets):
        for feature in np.flatnonzero(~subset):
            gain = worth[index | 1 << feature] - worth[index]
            values[:, feature] += gain / (n * comb(n - 1, subset.sum()))
    return values


@pytest.mark.parametrize("seed", range(4))
def test_both_scales_equal_brute_force_with_missing_values_and_150_background_rows(heart, seed):
    rng = np.random.default_rng(seed)
    # Coded columns put values right on the split points, where "<" and "<=" part ways.
    table = heart.features[["cp", "oldpeak", "ca", "thal", "age"]].to_numpy(copy=True)
    table[rng.random(table.shape) < 0.1] = np.nan
    background, cases = table[:150], table[150:158]
    parameters = Parameters(max_depth=2 + seed, gamma=0, min_child_weight=1, n_estimators=20)
    model = fit(training_matrix(background, heart.outcome[:150]), parameters, seed)
    log_odds = attribute(model, cases, background, "log-odds")
    probability = attribute(model, cases, background, "probability")
    for i, case in enumerate(cases):
        values = shapley_by_definition(model.log_odds, case, background)
        np.testing.assert_allclose(log_odds.contributions[i], values.mean(axis=0), atol=1e-5)
        own, others = model.log_odds([case]), model.log_odds(background)
        slope = np.divide(
            expit(own) - expit(others), own - others, out=np.zeros(150), where=own != others
        )
        np.testing.assert_allclose(probability.contributions[i], slope @ values / 150, atol=1e-5)


@pytest.mark.parametrize("scale", ["probability", "log-odds"])
def test_all_303_add_up_to_the_risk_from_the_model_that_never_saw_them(heart, trained, scale):
    explanations, table = explain_cases(heart, trained, scale), heart.features.to_numpy()
    assert [e.case for e in explanations] == list(range(1, 304))
    assert [e.truth for e in explanations] == heart.outcome.tolist()
    assert [e.probability for e in explanations] == trained.probability.tolist()
    for fold in trained.folds:
        assert not set(fold.split.test) & set(fold.split.train)
        predict = fold.model.probability if scale == "probability" else fold.model.log_odds
        whole_background = predict(table[fold.split.train]).mean()
        for e in (explanations[row] for row in fold.split.test):
            total = e.base + sum(c.contribution for c in e.contributions)
            assert total == pytest.approx(e.output, abs=1e-12)
            assert e.base == pytest.approx(whole_background, abs=1e-5)
            if scale == "probability":
                assert e.output == e.probability
            else:
                assert expit(e.output) == pytest.approx(e.probability, abs=1e-6)


def test_findings_are_in_clinical_words(explanations):
    findings = {c.feature: c for c in explanations[1].contributions}
    assert (findings["thalach"].value, findings["thalach"].text) == (108, "108 beats/min")
    assert findings["ca"].contribution > 0.1
    assert findings["thal"].text == "Normal"
    assert findings["thal"].contribution < 0


def test_a_missing_value_is_said_in_words_and_survives_json(explanations):
    case = explanations[87]
    assert (case.contributions[-1].value, case.contributions[-1].text) == (None, "Not recorded")
    assert Explanation.model_validate_json(case.model_dump_json()) == case


def test_words_and_groups_change_no_number(heart, trained, explanations):
    names, calls = heart.codebook.names, []
    reworded = load_dataset(groups={"B": names[1:], "A": ["age"]}, labels={"age": "Alter"})
    again = explain_cases(reworded, trained, progress=lambda *call: calls.append(call))
    age = again[0].contributions[0]
    assert (age.label, age.group, again[0].groups) == ("Alter", "A", ("B", "A"))
    assert calls[-1] == ("Explaining the cases", 303, 303)
    assert [c.contribution for e in again for c in e.contributions] == [
        c.contribution for e in explanations for c in e.contributions
    ]


def test_values_that_do_not_add_up_are_never_returned(heart, trained, monkeypatch):
    monkeypatch.setattr(
        "shap.TreeExplainer.shap_values", lambda _, rows, **__: np.zeros(rows.shape)
    )
    with pytest.raises(UserError, match="do not add up"):
        explain_cases(heart, trained)


def test_an_unknown_scale_is_refused(heart, trained):
    with pytest.raises(UserError, match='Did you mean "log-odds"'):
        explain_cases(heart, trained, "logodds")
