from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist, squareform
from sklearn import manifold
from sklearn.manifold import _t_sne as reference

from ml.classic import tsne
from ml.classic.tsne import TSNE


def problem(seed, n=45):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 6)) + 4 * np.eye(6)[rng.integers(3, size=n)]
    return X, rng.normal(size=(n, 2))


@pytest.mark.parametrize("perplexity", [2, 10, 40])
@pytest.mark.parametrize("seed", range(3))
def test_probabilities_loss_and_gradient_are_scikit_learns(seed, perplexity):
    X, Y = problem(seed)
    P = tsne.joint_probabilities(X, perplexity)
    theirs = reference._joint_probabilities(cdist(X, X) ** 2, perplexity, 0)
    # Their search stops within 1e-5 of the entropy, and works in single precision.
    assert_allclose(squareform(P), theirs, atol=1e-6)
    loss, slope = reference._kl_divergence(Y.ravel(), squareform(P), 1, len(Y), 2)
    assert_allclose(tsne.kl_divergence(P, Y), loss)
    assert_allclose(tsne.gradient(P, Y).ravel(), slope, atol=1e-14)


def test_the_gradient_is_the_slope_of_the_loss():
    X, Y = problem(0, n=12)
    P = tsne.joint_probabilities(X, 4)
    slope = approx_fprime(Y.ravel(), lambda y: tsne.kl_divergence(P, y.reshape(-1, 2)))
    assert_allclose(tsne.gradient(P, Y).ravel(), slope, atol=1e-6)


def test_every_row_gets_the_perplexity_even_beside_a_wild_point():
    X = problem(0)[0]
    X[0] += 1e6
    D = cdist(X, X) ** 2
    C = tsne.neighbor_chances(D, tsne.find_widths(D, 7))
    assert_allclose(tsne.perplexities(C), 7, rtol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_run_with_small_steps_ends_where_scikit_learns_does(seed, monkeypatch):
    # With the usual steps the path is chaotic, and rounding alone parts two runs.
    # Both get one P: their rougher one can flip a gain a step sooner or later.
    X, Y = problem(seed)
    P = squareform(tsne.joint_probabilities(X, 10))
    monkeypatch.setattr(reference, "_joint_probabilities", lambda *_: P)
    options = {"perplexity": 10, "learning_rate": 1e-4, "max_iter": 280}
    ours = TSNE(init=Y, **options).fit(X)
    theirs = manifold.TSNE(init=Y.copy(), method="exact", **options).fit(X)
    assert np.abs(ours.embedding_ - Y).max() > 0.1
    assert_allclose(ours.embedding_, theirs.embedding_, atol=1e-9)
    assert ours.n_iter_ == theirs.n_iter_


def test_the_first_steps_of_the_usual_size_are_scikit_learns():
    X, Y = problem(0)
    P = tsne.joint_probabilities(X, 10)
    theirs, *_ = reference._gradient_descent(
        reference._kl_divergence,
        Y.ravel(),
        0,
        15,
        momentum=0.8,
        learning_rate=50,
        args=[squareform(P), 1, len(Y), 2],
    )
    *_, ours = islice(tsne.descend(P, Y, 50, 0.8), 15)
    assert_allclose(ours.ravel(), theirs, atol=1e-8)


def test_default_runs_are_as_good_as_scikit_learns():
    results = []
    for seed in range(3):
        X = problem(seed, n=50)[0]
        pair = TSNE(), manifold.TSNE(method="exact", random_state=0)
        for model in pair:
            Y = model.set_params(perplexity=10, max_iter=600).fit_transform(X)
            results.append([model.kl_divergence_, manifold.trustworthiness(X, Y)])
        assert pair[0].learning_rate_ == pair[1].learning_rate_
    ours, theirs = np.reshape(results, (3, 2, 2)).mean(axis=0)
    assert ours[0] < 1.15 * theirs[0] and ours[1] > theirs[1] - 0.01


@pytest.mark.parametrize("init", ["pca", "random"])
def test_the_unit_and_the_type_of_the_numbers_do_not_matter(init):
    X = np.random.default_rng(0).integers(256, size=(20, 3))
    model = TSNE(perplexity=5, max_iter=250, init=init, random_state=0)
    expected = model.fit_transform(X)
    for other in (X.astype(np.uint8), X * 2.0**600, X * 2.0**-600):
        assert_array_equal(model.fit_transform(other), expected)


def test_the_seed_decides_a_random_start():
    model = TSNE(perplexity=5, max_iter=250, init="random")
    a, b, c = (
        model.set_params(random_state=seed).fit_transform(problem(0)[0])
        for seed in (1, 1, 2)
    )
    assert np.array_equal(a, b) and not np.allclose(a, c)


@pytest.mark.parametrize("distinct", [1, 2])
def test_repeated_rows_give_a_finite_picture(distinct):
    X = np.repeat(np.eye(3)[:distinct], 10, axis=0)
    model = TSNE(perplexity=3, max_iter=260).fit(X)
    assert np.isfinite(model.embedding_).all() and np.isfinite(model.kl_divergence_)


@pytest.mark.parametrize(
    "options",
    [
        {"perplexity": 45},
        {"perplexity": 0},
        {"n_components": 3},
        {"max_iter": 100},
        {"learning_rate": 0},
        {"learning_rate": "fast"},
        {"early_exaggeration": 0.5},
        {"init": "spectral"},
        {"init": np.zeros((3, 2))},
    ],
)
def test_bad_settings_are_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))}.* must"):
        TSNE(**options).fit(problem(0)[0])


def test_a_single_feature_is_told_to_start_at_random():
    with pytest.raises(ValueError, match="too few features for init='pca'"):
        TSNE(perplexity=2).fit(np.arange(6)[:, None])
