import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn import calibration as reference
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import make_classification
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import isotonic_regression

from ml.classic.calibration import (
    CalibratedClassifierCV,
    bin_averages,
    calibration_curve,
    isotonic,
    platt_scaling,
)
from ml.classic.naive_bayes import GaussianNB
from ml.classic.svm import SVC


def overconfident(n):
    rng = np.random.default_rng(0)
    score = rng.normal(0, 4, n)
    return rng.uniform(size=n) < expit(0.4 * score - 1), score


def problem():
    X, y = make_classification(300, 6, weights=[0.7], flip_y=0.1, random_state=0)
    return X, np.take(["ok", "bad"], y)


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
@pytest.mark.parametrize("n_bins", [1, 5, 10, 40])
@pytest.mark.parametrize("decimals", [1, 8])
def test_the_curve_matches_scikit_learn_on_edges_and_empty_bins(
    strategy, n_bins, decimals
):
    y, score = overconfident(300)
    y, p = np.where(y, "a", "b"), expit(score).round(decimals)
    options = {"n_bins": n_bins, "strategy": strategy, "pos_label": "a"}
    expected = reference.calibration_curve(y, p, **options)
    assert_allclose(calibration_curve(y, p, **options), expected)


def test_bin_averages_skip_empty_bins():
    actual, claimed = bin_averages([1, 0, 1], [0.9, 0.1, 0.3], [4, 1, 1])
    assert_allclose([actual, claimed], [[0.5, 1], [0.2, 0.9]])


@pytest.mark.parametrize("n", [1, 2, 7, 200])
def test_isotonic_matches_scikit_learn_on_outcomes_and_real_numbers(n):
    for seed in range(5):
        values = np.random.default_rng(seed).normal(np.linspace(-1, 1, n))
        for y in (values, values > 0):
            assert_allclose(isotonic(y), isotonic_regression(y.astype(float)))


def test_platt_scaling_recovers_the_true_sigmoid_and_straightens_the_curve():
    y, score = overconfident(20_000)
    a, b = platt_scaling(y, score)
    assert_allclose([a, b], [0.4, -1], rtol=0.05)
    assert_allclose(*calibration_curve(y, expit(a * score + b)), atol=0.02)


@pytest.mark.parametrize(("scale", "shift"), [(1e-8, 0), (1e8, 0), (-1, 1e6)])
def test_platt_scaling_does_not_depend_on_the_unit_of_the_scores(scale, shift):
    y, score = overconfident(200)
    a, b = platt_scaling(y, score)
    c, d = platt_scaling(y, scale * score + shift)
    assert_allclose(c * (scale * score + shift) + d, a * score + b, atol=1e-8)


def test_separated_scores_stop_at_platts_targets():
    a, b = platt_scaling([0, 0, 0, 1, 1], [0, 0, 0, 1, 1])
    assert_allclose(expit([b, a + b]), [1 / 5, 3 / 4])


def test_constant_scores_give_the_base_rate():
    assert platt_scaling([0, 1, 0, 1], [0.9] * 4) == pytest.approx((0, 0))


class ScoredByProbability(ClassifierMixin, BaseEstimator):
    """Given predict_proba, scikit-learn 1.9 calibrates p but 1.10 its logit.

    Both take a decision_function as it comes, so this hands them p that way.
    """

    def fit(self, X, y):
        self.model_ = GaussianNB().fit(X, y)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X):
        return self.model_.predict(X)

    def decision_function(self, X):
        return self.model_.predict_proba(X)[:, 1]


@pytest.mark.parametrize(
    ("model", "twin"), [(GaussianNB(), ScoredByProbability()), (SVC(), SVC())], ids=repr
)
@pytest.mark.parametrize("mode", ["default", "three folds", "frozen"])
def test_probabilities_match_scikit_learns_sigmoid_calibration(model, twin, mode):
    X, y = problem()
    if mode == "frozen":
        model, twin = (FrozenEstimator(m.fit(X[200:], y[200:])) for m in (model, twin))
    options = {"cv": 3} if mode == "three folds" else {}
    ours = CalibratedClassifierCV(model, **options).fit(X[:200], y[:200])
    theirs = reference.CalibratedClassifierCV(twin, **options).fit(X[:200], y[:200])
    # scikit-learn's optimiser stops at a gradient of 1e-6 and cannot be tightened.
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)
    assert_array_equal(ours.predict(X), theirs.predict(X))


def test_a_frozen_model_with_other_classes_is_refused():
    X, y = problem()
    model = FrozenEstimator(GaussianNB().fit(X, y))
    with pytest.raises(ValueError, match="the model's classes"):
        CalibratedClassifierCV(model).fit(X, y == "bad")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: calibration_curve([0, 1], [0.1, 1.1]), r"in \[0, 1\]"),
        (lambda: calibration_curve([0, 1], [0, 1], n_bins=0), "n_bins"),
        (lambda: calibration_curve([0, 1], [0, 1], strategy="x"), "strategy"),
        (lambda: calibration_curve(["a", "b"], [0, 1]), "pos_label"),
        (lambda: CalibratedClassifierCV(SVC(), cv=[]).fit(*problem()), "no folds"),
        (lambda: platt_scaling([1, 1], [0, 1]), "one class"),
        (lambda: platt_scaling([0, 1], [0, np.inf]), "infinity"),
        (lambda: platt_scaling([0, 1], [0, 1, 2]), "inconsistent"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
