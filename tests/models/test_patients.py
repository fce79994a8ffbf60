"""Repeated patients, unordered categories, and tables too large to use whole."""

from dataclasses import replace

import numpy as np
import pytest

from explainlab.errors import UserError
from explainlab.models import interface
from explainlab.models.card import model_card, supplied_card
from explainlab.models.categories import learn_encoding
from explainlab.models.settings import ModelSettings
from explainlab.models.splits import patient_splits
from explainlab.models.training import train

QUICK = ModelSettings(folds=3, n_estimators=20)


@pytest.mark.parametrize("seed", range(5))
def test_no_patient_straddles_a_split_and_the_folds_test_each_row_once(seed):
    rng = np.random.default_rng(seed)
    patients, outcome = rng.integers(0, 90, 400) * 7, rng.integers(0, 2, 400)
    holdout, *folds = patient_splits(outcome, patients, 5, seed)
    for split in (holdout, *folds):
        assert not set(patients[split.train]) & set(patients[split.test])
        assert len(split.train) + len(split.test) == 400
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(400))


def test_copies_of_rows_do_not_teach_a_model_shuffled_labels(heart):
    rng = np.random.default_rng(0)
    rows = rng.permutation(np.repeat(np.arange(303), 4))
    shuffled = heart.outcome.iloc[rng.permutation(303)]
    copied = replace(
        heart, features=heart.features.iloc[rows], outcome=shuffled.iloc[rows], patients=rows
    )
    eager = ModelSettings(folds=3, max_depth=8, min_child_weight=0, gamma=0, n_estimators=30)
    card = model_card(copied, train(copied, eager, 1))
    assert (card.n, card.rows, card.out_of_fold.n, card.test.n) == (303, 1212, 303, 61)
    assert card.out_of_fold.metrics["auroc"].value < 0.6
    assert any("1,212 rows hold 303 patients" in note for note in card.notes)
    # The same rows do leak when nothing links them.
    unlinked = replace(copied, patients=np.arange(1212))
    assert model_card(unlinked, train(unlinked, eager, 1)).shown.metrics["auroc"].value > 0.9


@pytest.mark.parametrize(
    ("positives", "folds", "said"), [(9, 2, "training needs 10"), (12, 20, "Set folds = 12")]
)
def test_too_few_patients_with_an_outcome_are_refused(positives, folds, said):
    with pytest.raises(UserError, match=said):
        patient_splits(np.arange(100) < positives, np.arange(100), folds, 1)


def test_a_level_stands_for_its_smoothed_rate_and_an_unseen_one_for_the_overall_rate():
    table = np.array([[4.0], [4], [4], [9], [np.nan]])
    encode = learn_encoding(table, np.array([1, 1, 0, 0, 0]), [0])
    np.testing.assert_allclose(
        encode([[4], [9], [5], [np.nan]]).ravel(), [6 / 13, 4 / 11, 0.4, np.nan], rtol=1e-6
    )


def test_the_codes_of_an_unordered_category_change_no_risk_and_survive_storage(heart):
    features = tuple(f.model_copy(update={"ordered": False}) for f in heart.codebook.features)
    named = replace(heart, codebook=heart.codebook.model_copy(update={"features": features}))
    cp = named.features["cp"].map({1: 3.0, 2: 1.0, 3: 4.0, 4: 2.0})
    recoded = replace(named, features=named.features.assign(cp=cp))
    trained = train(named, QUICK, 1)
    assert train(recoded, QUICK, 1).probability.tolist() == trained.probability.tolist()
    model = trained.holdout.model
    again = interface.load(model.kind, model.dump(), named)
    assert again.log_odds(heart.features).tolist() == model.log_odds(heart.features).tolist()


def test_a_supplied_model_is_never_called_out_of_fold(heart):
    card = supplied_card(heart, "Mine", heart.outcome * 0.8 + 0.1, seed=1, background=100)
    assert (card.out_of_fold, card.test, card.shown.metrics["accuracy"].value) == (None, None, 1)
    assert "trained elsewhere" in card.notes[0]
    assert "sample of 100 rows" in card.notes[-1]
