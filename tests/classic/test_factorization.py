import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import estimator_checks

from ml.classic.datasets.movielens import movielens
from ml.classic.factorization import MatrixFactorization, als_steps, solve_rows


def cells(R):
    return np.array(list(np.ndindex(R.shape))), R.ravel()


def full_table(seed):
    """Rank 3 plus intercepts and a little noise."""
    rng = np.random.default_rng(seed)
    n, m = rng.integers(15, 25, size=2)
    R = rng.normal(size=(n, 3)) @ rng.normal(size=(3, m))
    return (
        R + rng.normal(size=(n, 1)) + rng.normal(3, 1, m) + rng.normal(0, 0.1, R.shape)
    )


def some_ratings(seed):
    X, y = cells(full_table(seed))
    rows = np.random.default_rng(seed).permutation(len(y))[: len(y) * 2 // 3]
    return X[rows], y[rows]


def fitted(X, y, k=3, **settings):
    return MatrixFactorization(k, **{"alpha": 1, "random_state": 0} | settings).fit(
        X, y
    )


@pytest.mark.parametrize("seed", range(5))
def test_on_a_full_table_it_is_the_truncated_svd(seed):
    R = full_table(seed)
    centered = R - R.mean(axis=0) - R.mean(axis=1, keepdims=True) + R.mean()
    U, D, Vt = np.linalg.svd(centered)
    expected = R - centered + U[:, :3] * D[:3] @ Vt[:3]
    X, y = cells(R)
    got = fitted(X, y, alpha=1e-10, n_iter=20).predict(X)
    assert_allclose(got, expected.ravel(), atol=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_on_a_full_table_the_penalty_is_taken_off_each_singular_value(seed):
    R = full_table(seed)
    model = fitted(*cells(R), k=5, alpha=4, n_iter=300)
    rest = R - model.mean_ - model.user_intercepts_[:, None] - model.item_intercepts_
    U, D, Vt = np.linalg.svd(rest, full_matrices=False)
    product = model.user_factors_ @ model.item_factors_.T
    assert_allclose(product, U * np.maximum(D - 4, 0) @ Vt, atol=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_without_factors_it_is_ridge_on_one_hot_ids_even_with_repeated_pairs(seed):
    X, y = some_ratings(seed)
    X, y = np.vstack([X, X[:30]]), np.append(y, y[:30] + 1)
    hot = OneHotEncoder(sparse_output=False).fit_transform(X)
    expected = Ridge(5, fit_intercept=False).fit(hot, y - y.mean()).predict(hot)
    got = fitted(X, y, k=0, alpha=5, n_iter=100).predict(X)
    assert_allclose(got, expected + y.mean(), atol=1e-9)


def test_each_row_is_a_ridge_regression_on_what_it_has_seen():
    rng = np.random.default_rng(0)
    seen = rng.random((6, 12)) < 0.5
    R, Q, c = seen * rng.normal(size=(6, 12)), rng.normal(size=(12, 3)), rng.random(12)
    W = np.column_stack(solve_rows(1.0 * seen, R, Q, c, 2.0))
    for w, r, ok in zip(W, R, seen, strict=True):
        ridge = Ridge(2, fit_intercept=False).fit(
            np.c_[Q, np.ones(12)][ok], (r - c)[ok]
        )
        assert_allclose(w, ridge.coef_, atol=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_the_objective_falls_in_every_round(seed):
    rng = np.random.default_rng(seed)
    seen = 1.0 * (rng.random((20, 15)) < 0.4)
    R = seen * rng.normal(size=seen.shape)
    steps, values = als_steps(seen, R, rng.normal(size=(15, 3)), 0.5), []
    for _ in range(15):
        P, b, Q, c = factors = next(steps)
        errors = R - seen * (b[:, None] + c + P @ Q.T)
        values.append(np.sum(errors**2) + 0.5 * sum(np.sum(f**2) for f in factors))
    assert np.diff(values).max() < 0


def test_a_search_by_scikit_learn_finds_that_factors_fill_the_gaps():
    model = MatrixFactorization(alpha=0.5, n_iter=20, random_state=0)
    search = GridSearchCV(model, {"n_components": [0, 3]}, cv=KFold(5))
    search.fit(*some_ratings(0))
    assert search.best_params_ == {"n_components": 3}
    assert search.best_score_ > 0.8


def test_an_unknown_user_or_item_falls_back_on_the_other_intercept():
    X, y = some_ratings(0)
    model = fitted(10 * X, y)
    got = model.predict([[15, 20], [10, 999], [-5, 5]]) - y.mean()
    expected = [model.item_intercepts_[2], model.user_intercepts_[1], 0]
    assert_allclose(got, expected, atol=1e-12)


def test_the_size_and_type_of_ids_and_the_order_of_rows_do_not_matter():
    X, y = some_ratings(1)
    expected = fitted(X, y).predict(X)
    for ids in [X + 2**62, X - 100, X.astype(np.uint8), X.astype(float), X.tolist()]:
        assert_allclose(fitted(ids[::-1], y[::-1]).predict(ids), expected, atol=1e-10)


def test_a_pair_gets_the_same_answer_alone_and_in_a_batch():
    X, y = some_ratings(2)
    model = fitted(X, y)
    assert_array_equal([model.predict([x])[0] for x in X[:20]], model.predict(X)[:20])


def test_constant_ratings_are_predicted_everywhere():
    X, y = some_ratings(0)
    assert_allclose(fitted(X, np.full(len(y), 0.1)).predict(X + 3), 0.1)


def test_the_seed_decides_the_start():
    X, y = some_ratings(0)
    a, b, c = (fitted(X, y, random_state=s).item_factors_ for s in (1, 1, 2))
    assert_array_equal(a, b)
    assert not np.allclose(a, c)


@pytest.mark.parametrize(
    "check",
    ["check_no_attributes_set_in_init", "check_parameters_default_constructible"],
)
def test_the_checks_of_scikit_learn_that_need_no_data(check):
    getattr(estimator_checks, check)("MatrixFactorization", MatrixFactorization())


@pytest.mark.parametrize(
    ("settings", "X", "y", "message"),
    [
        ({}, [[0, 1, 2]], [1], "2 columns"),
        ({}, [[0, 1.5]], [1], "must be integers"),
        ({}, [[0, 1e30]], [1], "must be integers"),
        ({}, [[0, np.nan]], [1], "NaN"),
        ({}, [["甲", "乙"]], [1], "strings"),
        ({}, [[0, 1]], [np.nan], "NaN"),
        ({}, [[0, 1]], [1, 2], "inconsistent"),
        ({"alpha": 0}, [[0, 1]], [1], "alpha"),
        ({"n_components": -1}, [[0, 1]], [1], "n_components"),
        ({"n_components": 1.5}, [[0, 1]], [1], "n_components"),
        ({"n_iter": 0}, [[0, 1]], [1], "n_iter"),
    ],
)
def test_bad_input_is_named(settings, X, y, message):
    with pytest.raises(ValueError, match=message):
        MatrixFactorization(**settings).fit(X, y)


def test_a_clone_is_not_fitted():
    with pytest.raises(NotFittedError):
        clone(fitted([[0, 0]], [1])).predict([[0, 0]])


def test_movielens_is_as_its_module_says():
    table = movielens()
    assert table.shape == (100_004, 7)
    assert (table.userId.nunique(), table.movieId.nunique()) == (671, 9066)
    assert set(table.rating) == set(np.arange(1, 11) / 2)
    assert table.groupby("userId").size().min() == 20
    assert table.title.isna().sum() == 7
    assert not table.duplicated(["userId", "movieId"]).any()


def test_ids_that_single_precision_may_have_merged_are_refused():
    with pytest.raises(ValueError, match=r"below 2\*\*24"):
        MatrixFactorization().fit(np.float32([[2**24, 1], [2**24 + 1, 1]]), [1, 5])
