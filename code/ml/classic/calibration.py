"""概率校准：模型说 0.8 的那些样本里，正类是不是真的占八成。"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing as take
from sklearn.utils import indexable
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.binary import BinaryClassifier
from ml.classic._support.fit_checks import check_counts, encode_two_classes
from ml.classic._support.metric_checks import (
    as_column,
    check_probabilities,
    scored_labels,
)
from ml.classic._support.numerics import linear_scores
from ml.classic.logistic import objective, sigmoid
from ml.classic.optimizers import minimize, newton, stationary
from ml.classic.standardize import original_units, standardize, with_ones


def bin_averages(
    y: Labels,
    p: Vector,
    bins: Labels,
) -> tuple[Vector, Vector]:
    """每个非空的箱：正类的比例，平均的概率。"""
    counts = np.bincount(bins)
    used = counts > 0
    actual = np.bincount(bins, y)[used]
    claimed = np.bincount(bins, p)[used]
    n = counts[used]
    return actual / n, claimed / n


def platt_targets(positive: Labels) -> Vector:
    """把 0 和 1 往中间收一点，最优解就总是存在。"""
    y = np.asarray(positive, dtype=bool)
    high = (np.sum(y) + 1) / (np.sum(y) + 2)
    low = 1 / (np.sum(~y) + 2)
    return np.where(y, high, low)


def isotonic(y: Vector) -> Vector:
    """保序回归：平方误差最小的不下降的序列。"""
    groups: list[tuple[float, int]] = []
    for value in y:
        total, size = float(value), 1
        while groups:
            s, m = groups[-1]  # 前一组的和与个数
            if s / m <= total / size:
                break
            groups.pop()
            total, size = total + s, size + m
        groups.append((total, size))
    means = [s / m for s, m in groups]
    return np.repeat(means, [m for _, m in groups])


def bin_indices(p: Vector, n_bins: int, strategy: str) -> Labels:
    """每个概率落在哪个箱里。"uniform" 的箱一样宽，"quantile" 的箱样本一样多。"""
    check_counts(n_bins=n_bins)
    if strategy not in ("uniform", "quantile"):
        raise ValueError(f"strategy must be 'uniform' or 'quantile', got {strategy!r}.")
    edges = np.linspace(0, 1, n_bins + 1)[1:-1]
    return np.searchsorted(
        np.quantile(p, edges) if strategy == "quantile" else edges, p
    )


def calibration_curve(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    *,
    pos_label: object = None,
    n_bins: int = 5,
    strategy: str = "uniform",
) -> tuple[Vector, Vector]:
    """可靠性图上的点：每个非空的箱里，正类的实际比例和预测概率的均值。"""
    positive, p = scored_labels(y_true, y_prob, pos_label)
    check_probabilities(p)
    return bin_averages(positive, p, bin_indices(p, n_bins, strategy))


def platt_scaling(y_true: ArrayLike, y_score: ArrayLike) -> tuple[float, float]:
    """Platt 缩放：以打分为唯一特征的逻辑回归。校准后的概率是 σ(a × 打分 + b)。"""
    _, y = encode_two_classes(as_column(y_true, "y_true"))
    positive, score = scored_labels(y, y_score, pos_label=1)
    Z, mean, scale = standardize(score[:, None])
    f = objective(with_ones(Z), platt_targets(positive))
    w, _ = minimize(f, newton(f, np.zeros(2)), stationary(f, 1e-10), max_iter=100)
    a, b = original_units(w, mean, scale)
    return float(a[0]), float(b)


def raw_scores(model: Any, X: Matrix) -> Vector:
    """有待校准的打分：优先用 decision_function，没有就用正类的概率。"""
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    return model.predict_proba(X)[:, 1]


class CalibratedClassifierCV(BinaryClassifier):
    """用 Platt 缩放校准二分类器：每一折用没参与训练的样本校准，预测时取平均。

    已经训练好的模型用 FrozenEstimator 包起来，全部样本就都用于校准。
    """

    def __init__(self, estimator: Any, *, cv: Any = 5) -> None:
        self.estimator = estimator
        self.cv = cv

    def fit(self, X: Matrix, y: Labels) -> Self:
        X, y = indexable(X, validate_data(self, y=y))
        # X 原样转交，收不收由 estimator 决定
        validate_data(self, X, skip_check_array=True)
        self.classes_, _ = encode_two_classes(y)
        folds = check_cv(self.cv, y, classifier=True).split(X, y)
        if isinstance(self.estimator, FrozenEstimator):
            folds = [(np.arange(len(y)),) * 2]
        self.calibrated_classifiers_ = []
        for train, held_out in folds:
            model = clone(self.estimator).fit(take(X, train), y[train])
            if not np.array_equal(model.classes_, self.classes_):
                raise ValueError(f"y must have the model's classes, {model.classes_}.")
            a, b = platt_scaling(y[held_out], raw_scores(model, take(X, held_out)))
            self.calibrated_classifiers_.append((model, a, b))
        if not self.calibrated_classifiers_:
            raise ValueError("cv gave no folds. A generator can be used only once.")
        return self

    def predict_proba(self, X: Matrix) -> Matrix:
        check_is_fitted(self)
        Z = [
            linear_scores(raw_scores(model, X)[:, None], np.array([[a]]), np.array([b]))
            for model, a, b in self.calibrated_classifiers_
        ]
        p = sigmoid(np.hstack(Z)).mean(axis=1)
        return np.column_stack([1 - p, p])

    def predict(self, X: Matrix) -> Labels:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]
