"""What holds for every model in ml.classic. A new one is covered with no edit here."""

import sys
import warnings
from inspect import signature

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

import ml.classic
from ml.classic.catalog import all_models, with_defaults
from ml.classic.svm import SVC
from ml.classic.tree import DecisionTreeClassifier

FOUND = all_models()
# Models of id pairs or sequences take no table of features: their own files test them.
CLASSES = {
    cls.__name__: cls
    for cls in FOUND
    if get_tags(with_defaults(cls)).input_tags.two_d_array
}

# Sized for small data. Each applies to the models that have the parameter.
QUICK = {
    "cv": 2,
    "handle_unknown": "ignore",  # the queries hold values that training did not
    "hidden_layer_sizes": (16,),
    "learning_rate_init": 0.1,
    "n_clusters": 3,
    "n_estimators": 8,
    "perplexity": 2,
    "random_state": 0,
}

# Their max_iter is a number of rounds to run, and no limit.
ROUNDS = {"HistGradientBoostingClassifier": {"max_iter": 8, "min_samples_leaf": 2}}

# Settings that run other code than the defaults do. A model needs no entry.
VARIANTS = [
    ("DecisionTreeClassifier", {"max_features": 1}),
    ("GaussianMixture", {"n_components": 2}),
    ("GradientBoostingRegressor", {"n_iter_no_change": 2}),
    ("KernelLogisticRegression", {"kernel": "poly"}),
    ("KMeans", {"n_clusters": 2, "tol": 0}),
    ("KNeighborsClassifier", {"n_neighbors": 2, "weights": "distance"}),
    ("Lasso", {"alpha": 0.01}),
    ("SVC", {"kernel": "linear"}),
    ("SVC", {"kernel": "poly", "tol": 1e-9}),
]
DEFAULTS = [(name, {}) for name in CLASSES]
SUM_ALIKE = (
    "The order of a sum broke a tie. Use distances.squared_distances, "
    "or _support.numerics.dot_rows in place of @"
)
EXACT_MEANS = "A constant's mean was rounded. Use standardize.column_means or center"
METHODS = [
    "predict",
    "predict_proba",
    "decision_function",
    "transform",
    "score_samples",
]


def build(name, settings):
    model = with_defaults(CLASSES[name])
    quick = {key: QUICK[key] for key in QUICK.keys() & model.get_params()}
    return model.set_params(**quick | ROUNDS.get(name, {}) | settings)


def label(case):
    return "-".join([case[0], *(f"{key}={value}" for key, value in case[1].items())])


@pytest.fixture(params=DEFAULTS + VARIANTS, ids=label)
def model(request):
    return build(*request.param)


def targets(model, codes):
    tags = get_tags(model).classifier_tags
    if is_regressor(model):
        return codes / 10
    return codes % 2 if tags and not tags.multi_class else codes


def lattice(model, seed=0, n=48, d=4):
    """Few distinct values, so distances tie; repeated rows; a constant column."""
    rng = np.random.default_rng(seed)
    X = rng.integers(5, size=(n, d))
    X[-8:], X[:, -1] = X[:8], 1
    return X, targets(model, (X[:, 0] + rng.integers(2, size=n)) % 3)


def mirrored(model, seed, d=9):
    """Two classes that mirror each other, and queries that lie on the mirror."""
    rng = np.random.default_rng(seed)
    half = rng.integers(4, size=(10, d)) + np.arange(d)
    queries = rng.integers(6, size=(24, d))
    X, y = np.vstack([half, half[:, ::-1]]), targets(model, np.repeat([0, 1], 10))
    return X / 10, y, (queries + queries[:, ::-1]) / 10


def fit(model, X, y):
    return clone(model).fit(X, y)


def fit_and_count_warnings(model, X, y):
    """For fits that may rightly give a ConvergenceWarning, but no other."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        return fit(model, X, y), len(caught)


def answers(model, X):
    found = {name: getattr(model, name)(X) for name in METHODS if hasattr(model, name)}
    # A model that takes no queries has its answer for the rows that it was fitted on.
    kept = [name for name in ("labels_", "embedding_") if hasattr(model, name)]
    return found or {kept[0]: getattr(model, kept[0])}


def learned(model):
    """The fitted arrays of numbers, such as coef_.

    Not dual_coef_: repeated rows can share theirs in any way.
    """
    names = [name for name in dir(model) if name.endswith("_") and name[0] != "_"]
    values = {
        name: getattr(model, name, None) for name in names if name != "dual_coef_"
    }
    return {
        name: value
        for name, value in values.items()
        if isinstance(value, np.ndarray) and value.dtype == float
    }


def assert_same(got, expected, tolerance, mend=""):
    assert got.keys() == expected.keys()
    for name, value in expected.items():
        assert_allclose(
            got[name], value, tolerance, tolerance, err_msg=f"{name}. {mend}"
        )


@pytest.mark.parametrize("case", [*DEFAULTS, ("SVC", {"kernel": "linear"})], ids=label)
def test_it_is_a_scikit_learn_estimator(case):
    check_estimator(build(*case), on_skip=None)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", ["lattice", "mirrored"])
def test_a_row_gets_the_same_answer_alone_and_in_any_batch(model, shape, seed):
    if not any(hasattr(model, name) for name in METHODS):
        pytest.skip("the model answers no queries")
    X, y, queries = mirrored(model, seed)
    if shape == "lattice":
        X, y = lattice(model, seed)
        X, queries = X / 10, lattice(model, seed + 9, n=24)[0] / 10 + 0.05
    model = fit(model, X, y)
    together = answers(model, queries)
    order = np.random.default_rng(seed).permutation(len(queries))
    for rows in [order, order[:7], *order[:, None]]:
        expected = {name: value[rows] for name, value in together.items()}
        assert_same(answers(model, queries[rows]), expected, 1e-11, SUM_ALIKE)
    assert_same(answers(model, np.asfortranarray(queries)), together, 1e-11, SUM_ALIKE)


@pytest.mark.parametrize("columns", [slice(-1, None), slice(None)], ids=["one", "all"])
@pytest.mark.parametrize("n", [21, 46])
def test_the_rounding_of_a_constant_is_not_taken_for_signal(model, columns, n):
    # Sums of float32(0.1) are exact in float64, like sums of 1.0. It is so near to
    # 0.1 that it serves for models that rightly care about the constant's size too.
    if isinstance(model, SVC):  # or the two would differ by its own tolerance
        model.set_params(tol=1e-9)
    results = []
    for constant in (0.1, float(np.float32(0.1))):
        X, y = lattice(model, n=n)
        X = X.astype(float)
        X[:, columns] = constant
        fitted, count = fit_and_count_warnings(model, X, y)
        results.append(answers(fitted, X) | learned(fitted) | {"warnings": count})
    assert_same(*results, 1e-6, EXACT_MEANS)


@pytest.mark.parametrize("size", [1e9, 1e20, 1e160, 1e300, sys.float_info.max])
def test_probabilities_are_finite_and_sum_to_one_however_far_the_query(model, size):
    X, y = lattice(model)
    model = fit(model, X / 10, y)
    far = size * np.vstack([np.eye(4), np.ones(4), [1, -1, 1, -1], -np.eye(4)])
    far = abs(far) if get_tags(model).input_tags.positive_only else far
    if hasattr(model, "predict_proba"):
        P = model.predict_proba(np.vstack([far, X / 10]))
        assert P.min() >= 0
        assert_allclose(P.sum(axis=1), 1, rtol=1e-12)
        assert_allclose(P[len(far) :], model.predict_proba(X / 10), atol=1e-12)
    if hasattr(model, "predict") and not is_regressor(model):
        assert np.isfinite(model.predict(far)).all()


@pytest.mark.parametrize("kind", [int, np.uint8, bool, np.float32, list])
def test_the_type_of_the_numbers_does_not_matter(model, kind):
    X, y = lattice(model)
    X = (X > 1 if kind is bool else 60 * X).astype(float)  # 240² overflows a uint8
    other, other_y = (X.tolist(), y.tolist()) if kind is list else (X.astype(kind), y)
    expected = answers(fit(model, X, y), X)
    assert_same(answers(fit(model, other, other_y), other), expected, 1e-9)


def test_a_data_frame_gives_what_its_array_gives(model):
    X, y = lattice(model)
    index = np.arange(len(X))[::-1]
    table = pd.DataFrame(X / 10, index, list("甲乙丙丁"))
    expected = answers(fit(model, X / 10, y), X / 10)
    assert_same(answers(fit(model, table, pd.Series(y, index)), table), expected, 1e-9)


@pytest.mark.filterwarnings("ignore:.*never out of bag")
def test_a_second_fit_keeps_nothing_of_the_first(model):
    X, y = lattice(model)
    flags = {k: v for k, v in model.get_params().items() if isinstance(v, bool)}
    used = clone(model).set_params(**{k: not v for k, v in flags.items()})
    used.fit(X[:30, :3], y[:30]).set_params(**flags).fit(X, y)
    fresh = fit(model, X, y)
    assert vars(used).keys() == vars(fresh).keys()
    assert_same(answers(used, X) | learned(used), answers(fresh, X) | learned(fresh), 0)


@pytest.mark.parametrize("bad", ["0.1", np.nan])
def test_a_setting_that_is_no_number_is_named(model, bad):
    for name, value in model.get_params(deep=False).items():
        if isinstance(value, float):
            with pytest.raises(ValueError, match=name):
                clone(model).set_params(**{name: bad}).fit(*lattice(model))


def test_seeds_work_as_in_scikit_learn(model):
    X, y = lattice(model)
    queries = lattice(model, seed=1)[0] + 0.3

    def run(random_state, global_seed):
        if "random_state" in model.get_params():
            model.set_params(random_state=random_state)
        np.random.seed(global_seed)  # noqa: NPY002
        return answers(fit(model, X, y), queries)

    assert_same(run(None, 1), run(None, 1), 0)
    assert_same(run(7, 1), run(7, 2), 0)
    # None means the global RandomState, so an equal one gives the same model.
    assert_same(run(np.random.RandomState(1), 2), run(None, 1), 0)


ITERATIVE = [
    name
    for name, cls in CLASSES.items()
    if "max_iter" in signature(cls).parameters and name not in ROUNDS
]


@pytest.mark.parametrize("name", ITERATIVE)
def test_going_on_until_the_stop_leaves_no_worse_a_model(name):
    model = build(name, {})
    if "learning_rate_init" in model.get_params():  # so that the loss jumps about
        model.set_params(learning_rate_init=0.5)
    X, y = lattice(model)
    full = fit(model, X, y)
    if hasattr(full, "loss_curve_"):
        best = int(np.argmin(full.loss_curve_))
        short, _ = fit_and_count_warnings(model.set_params(max_iter=best), X, y)
        assert_same(answers(full, X), answers(short, X), 1e-6)
    elif hasattr(full, "score") and not get_tags(full).target_tags.required:
        short, _ = fit_and_count_warnings(model.set_params(max_iter=1), X, y)
        assert full.score(X) >= short.score(X)
    else:
        assert np.all(getattr(full, "n_iter_", 0) < full.max_iter)


BOOSTERS = [
    name
    for name, cls in CLASSES.items()
    if {"estimator", "n_estimators"} <= signature(cls).parameters.keys()
]


@pytest.mark.parametrize("name", BOOSTERS)
def test_an_ensemble_that_stops_on_a_faultless_member_is_faultless(name):
    model = build(name, {"estimator": DecisionTreeClassifier(max_depth=2)})
    if not is_classifier(model):
        pytest.skip("only a classifier can be faultless")
    for seed in range(60):
        rng = np.random.default_rng(seed)
        X = rng.permutation(list(np.ndindex(3, 3)))[:6]
        y = rng.permutation([0, 0, 0, 0, 1, 1])
        members = getattr(model.fit(X, y), "estimators_", [])
        if 0 < len(members) < model.n_estimators and members[-1].score(X, y) == 1:
            assert_array_equal(model.predict(X), y)


NEW_MODULE = """
from sklearn.base import BaseEstimator

class Shared(BaseEstimator): ...

class Baseline(Shared):
    def fit(self, X, y): ...

class Fussy(Baseline):
    def __init__(self, depth): ...
"""


def test_a_new_model_is_found_and_one_without_defaults_is_told_what_to_do(
    tmp_path, monkeypatch
):
    (tmp_path / "newcomer.py").write_text(NEW_MODULE)
    monkeypatch.setattr(ml.classic, "__path__", [*ml.classic.__path__, str(tmp_path)])
    baseline, fussy = (cls for cls in all_models() if cls not in FOUND)
    del sys.modules["ml.classic.newcomer"], ml.classic.newcomer
    assert repr(with_defaults(baseline)) == "Baseline()"
    with pytest.raises(TypeError, match=r"Fussy .* Give depth a default value"):
        with_defaults(fussy)
