import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn import model_selection as reference
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ml.classic.model_selection import KFold, cross_val_score


def problem(seed=0, n=41):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3))
    return X, X @ rng.normal(size=3) + rng.normal(size=n)


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_the_folds_are_those_of_scikit_learn(seed, shuffle):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 40)
    options = {
        "n_splits": n if seed == 0 else rng.integers(2, n + 1),
        "shuffle": shuffle,
        "random_state": seed if shuffle else None,
    }
    ours, theirs = (cls(**options).split(range(n)) for cls in (KFold, reference.KFold))
    for got, expected in zip(ours, theirs, strict=True):
        assert_array_equal(got[0], expected[0])
        assert_array_equal(got[1], expected[1])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"cv": KFold(4, shuffle=True, random_state=1)},
        {"cv": 3, "scoring": "neg_mean_absolute_error"},
        {"cv": reference.GroupKFold(3), "groups": np.arange(41) % 7},
        {"cv": reference.TimeSeriesSplit(3)},
        {"cv": [(np.arange(30), np.arange(30, 41))]},
    ],
)
def test_the_scores_are_those_of_scikit_learn(seed, options):
    arguments = make_pipeline(StandardScaler(), Ridge()), *problem(seed)
    expected = reference.cross_val_score(*arguments, **options)
    assert_allclose(cross_val_score(*arguments, **options), expected, rtol=1e-12)


def test_a_classifier_gets_stratified_folds():
    X, y = problem()
    X, y = X[np.argsort(y)], np.where(np.sort(y) > 0, "高", "低")
    scores = cross_val_score(RidgeClassifier(), X, y, cv=3)
    assert_array_equal(scores, reference.cross_val_score(RidgeClassifier(), X, y, cv=3))
    assert (scores != cross_val_score(RidgeClassifier(), X, y, cv=KFold(3))).any()


def test_tables_and_lists_are_cut_by_position():
    X, y = problem()
    index = np.arange(41)[::-1]
    expected = cross_val_score(Ridge(), X, y)
    for data in [(pd.DataFrame(X, index), pd.Series(y, index)), (list(X), list(y))]:
        assert_allclose(cross_val_score(Ridge(), *data), expected)


def test_the_model_handed_in_stays_untrained():
    model = Ridge()
    cross_val_score(model, *problem())
    assert not hasattr(model, "coef_")


def test_a_search_accepts_the_folds():
    ours, theirs = (
        reference.GridSearchCV(Ridge(), {"alpha": [1, 100]}, cv=cv).fit(*problem())
        for cv in (KFold(3), reference.KFold(3))
    )
    assert ours.best_score_ == theirs.best_score_


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"n_splits": 1}, ValueError, "at least 2"),
        ({"n_splits": 2.5}, ValueError, "integer"),
        ({"n_splits": 42}, ValueError, "41 samples into 42 folds"),
        ({"shuffle": "no"}, TypeError, "True or False"),
        ({"random_state": 0}, ValueError, "shuffle=True"),
    ],
)
def test_bad_folds_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        KFold(**options).split(problem()[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y": np.zeros(40)}, "inconsistent numbers of samples"),
        ({"scoring": "mae"}, "scoring"),
        ({"cv": KFold(), "groups": np.arange(41)}, "GroupKFold"),
        ({"cv": iter([])}, "no folds"),
        ({"X": np.full((41, 3), np.nan)}, "NaN"),
    ],
)
def test_bad_input_is_an_error_and_not_a_score(options, message):
    X, y = problem()
    with pytest.raises(ValueError, match=message):
        cross_val_score(Ridge(), **{"X": X, "y": y} | options)


def test_rows_of_unequal_length_and_sparse_rows_are_counted():
    for X in ([["好"], ["不", "好"], []], csr_array(np.eye(3))):
        assert [held.tolist() for _, held in KFold(2).split(X)] == [[0, 1], [2]]
