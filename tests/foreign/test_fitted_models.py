import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shap
import xgboost
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from explainlab.errors import UserError
from explainlab.explain.pipelines import method
from explainlab.explain.shapley import attribute
from explainlab.explain.trees import TreeShap
from explainlab.models.foreign import Foreign, load
from explainlab.models.model_files import opened, saved

SMALL = {"n_estimators": 8, "max_depth": 3, "n_jobs": 1}


def encoded(*steps, sparse=0):
    columns = make_column_transformer(
        (OneHotEncoder(), ["pain"]),
        (SimpleImputer(add_indicator=True), pd.Index(["lactate", "age"])),
        sparse_threshold=sparse,
    )
    return make_pipeline(columns, *steps)


def categorical(x):
    # Not the codebook's order, so that codes taken from there would be wrong.
    return x.assign(pain=pd.Categorical(x.pain, ["none felt", "typical", "atypical"]))


def numbers(x):
    return x[["lactate", "age"]]


MODELS = {
    "xgboost on some columns": (lambda: XGBClassifier(**SMALL), numbers),
    "xgboost on dummies": (lambda: XGBClassifier(**SMALL), pd.get_dummies),
    "xgboost categories": (lambda: XGBClassifier(**SMALL, enable_categorical=True), categorical),
    "xgboost missing code": (lambda: XGBClassifier(**SMALL, missing=0), pd.get_dummies),
    "xgboost after sparse": (lambda: encoded(XGBClassifier(**SMALL), sparse=1), None),
    "forest": (lambda: encoded(RandomForestClassifier(5, random_state=0)), None),
    "boosting": (lambda: encoded(GradientBoostingClassifier(n_estimators=5)), None),
    "histogram categories": (lambda: HistGradientBoostingClassifier(max_iter=5), categorical),
    "components": (lambda: encoded(PCA(2), LogisticRegression()), None),
    "search": (lambda: GridSearchCV(encoded(LogisticRegression(max_iter=999)), {}, cv=2), None),
    "calibrated": (lambda: CalibratedClassifierCV(encoded(XGBClassifier(**SMALL)), cv=2), None),
}


def adopted(estimator, dataset, **more):
    return Foreign(saved(estimator)[1], dataset, **more)


@pytest.fixture(scope="module")
def xy(patients):
    return patients.drop(columns="sepsis"), patients.sepsis


@pytest.mark.parametrize("name", MODELS)
def test_risks_are_the_models_own_and_contributions_add_up_to_them(name, xy, dataset):
    make, prepare = MODELS[name]
    x = prepare(xy[0]) if prepare else xy[0]
    estimator, table = make().fit(x, xy[1]), dataset.features.to_numpy()
    model = load(adopted(estimator, dataset).dump(), dataset)
    risk = estimator.predict_proba(x)[:, 1]
    assert np.allclose(model.probability(table), risk, atol=1e-6)
    for scale, link in (("probability", np.asarray), ("log-odds", expit)):
        base, contributions, *_ = attribute(model, table[:2], table[5:20], scale)
        assert contributions.shape == (2, 3)
        assert np.allclose(link(base + contributions.sum(axis=1)), risk[:2], atol=1e-5)
        assert np.ptp(base) < 2e-4


def test_one_hot_columns_are_summed_over_the_whole_background(xy, dataset):
    x = pd.get_dummies(xy[0]).astype(float)
    estimator = XGBClassifier(**SMALL).fit(x, xy[1])
    # More than the 100 rows at which shap would cut it.
    rows = np.r_[0:90, [3] * 60]
    masker = shap.maskers.Independent(x.iloc[rows], max_samples=150)
    theirs = pd.DataFrame(shap.TreeExplainer(estimator, masker).shap_values(x), columns=x.columns)
    table, model = dataset.features.to_numpy(), adopted(estimator, dataset)
    ours = attribute(model, table, table[rows], "log-odds").contributions
    expected = np.c_[theirs.age, theirs.filter(like="pain_").sum(axis=1), theirs.lactate]
    assert np.allclose(ours, expected, atol=1e-5)
    assert "summed" in method(model, "log-odds", 150)


@pytest.mark.parametrize("name", ["xgboost categories", "components"])
def test_models_without_tree_shap_agree_with_shaps_exact_explainer(name, xy, dataset):
    make, prepare = MODELS[name]
    prepare = prepare or (lambda x: x)
    estimator, table = make().fit(prepare(xy[0]), xy[1]), dataset.features.to_numpy()

    def risk(rows):
        return estimator.predict_proba(prepare(dataset.original(rows)))[:, 1]

    # With three features the kernel method tries every coalition.
    theirs = shap.KernelExplainer(risk, table[1:14]).shap_values(table[16:18], silent=True)
    ours = attribute(adopted(estimator, dataset), table[16:18], table[1:14], "probability")
    assert np.allclose(ours.contributions, theirs, atol=1e-6)


def test_a_value_beside_a_threshold_takes_its_own_branch(dataset):
    x = pd.DataFrame({"lactate": [1.3, 1.7]})
    tree = DecisionTreeClassifier().fit(x, [0, 1])
    tree.tree_.threshold[0] = np.nextafter(1.5, 0)
    rows = np.array([[50, 0, 1.5], [50, 0, 1.3]])
    model = adopted(tree, dataset)
    values = TreeShap(model.head.trees("probability"), rows[1:, 2:], "probability").values(
        rows[:1, 2:]
    )
    assert values[0, 0, 1] == model.probability(rows)[0] == 1


@pytest.mark.parametrize("suffix", ["json", "ubj"])
def test_early_stopping_survives_xgboosts_own_files(suffix, xy, dataset, tmp_path):
    x, y = categorical(xy[0]), xy[1]
    estimator = XGBClassifier(early_stopping_rounds=15, enable_categorical=True, n_jobs=1)
    estimator.fit(x[:60], y[:60], eval_set=[(x[60:], y[60:])], verbose=False)
    estimator.save_model(tmp_path / f"m.{suffix}")
    model = Foreign((tmp_path / f"m.{suffix}").read_bytes(), dataset)
    risk, table = estimator.predict_proba(x)[:, 1], dataset.features.to_numpy()
    assert np.abs(estimator.get_booster().inplace_predict(x) - risk).max() > 0.05
    assert np.allclose(attribute(model, table[:9], table, "probability").output, risk[:9])
    assert any("Early stopping" in note for note in model.notes())


def test_a_level_that_a_booster_never_met_is_missing(xy, dataset):
    x, y = xy
    met = x.pain != "none felt"
    known = x.assign(pain=x.pain.where(met).astype("category"))
    matrix = xgboost.DMatrix(known[met], y[met], enable_categorical=True)
    booster = xgboost.train({"objective": "binary:logistic", "nthread": 1}, matrix, 5)
    ours = adopted(booster, dataset).probability(dataset.features)
    assert np.allclose(ours, booster.inplace_predict(known))


@pytest.mark.parametrize("make", [lambda: XGBClassifier(**SMALL), HistGradientBoostingClassifier])
def test_the_risk_is_that_of_the_codebooks_positive_value(make, xy, dataset):
    estimator, table = make().fit(numbers(xy[0]), xy[1]), dataset.features.to_numpy()
    outcome = dataset.codebook.outcome.model_copy(update={"written": {0: ("1",), 1: ("0",)}})
    flipped = replace(dataset, codebook=dataset.codebook.model_copy(update={"outcome": outcome}))
    plain = attribute(adopted(estimator, dataset), table[:5], table, "probability")
    for model in (adopted(estimator, flipped), adopted(estimator, dataset, positive=0)):
        turned = attribute(model, table[:5], table, "probability")
        assert np.allclose(turned.output, 1 - plain.output)
        assert np.allclose(turned.contributions, -plain.contributions, atol=1e-6)


class Marks:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("name", ["model.pkl", "model.json", "model.skops"])
def test_a_pickle_is_refused_unopened_under_any_name(name, tmp_path):
    with pytest.raises(UserError, match=r"is a pickle.*skops\.io\.dump"):
        opened(pickle.dumps(Marks(tmp_path / "ran")), name)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("content", [b"", b"{}", b'{"learner": ', b"PK\x03\x04", b"age,sex"])
def test_a_broken_file_is_named(content):
    with pytest.raises(UserError, match=r"^m\.json "):
        opened(content, "m.json")


def test_models_that_cannot_be_used_say_why(xy, dataset):
    (x, y), age = xy, xy[0][["age"]]
    unusable = {
        "not fitted": LogisticRegression(),
        "no probabilities": LinearRegression().fit(age, y),
        "will not run": make_pipeline(FunctionTransformer(numbers), XGBClassifier(**SMALL)).fit(
            x, y
        ),
        "needs weight": LogisticRegression().fit(age.assign(weight=1), y),
        "3 classes": LogisticRegression().fit(age, x.pain),
        "positive = ": LogisticRegression().fit(age, y.map({0: "a", 1: "b"})),
        "1 unnamed columns": LogisticRegression().fit(age.to_numpy(), y),
        "into a Pipeline": LogisticRegression().fit(x.assign(pain=1).fillna(0), y),
    }
    for reason, estimator in unusable.items():
        with pytest.raises(UserError, match=reason):
            adopted(estimator, dataset).probability(dataset.features)
