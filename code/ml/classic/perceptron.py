"""感知机：逐个看样本，判错一个，就把它乘上标签加到权重上。

函数里的 y 取 ±1；需要截距时，给 X 添一列 1。
"""

import warnings
from typing import Self

import numpy as np
from scipy.linalg.blas import daxpy, ddot
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.binary import BinaryClassifier
from ml.classic._support.fit_checks import (
    Seed,
    check_counts,
    check_non_negative,
    encode_two_classes,
    make_rng,
)
from ml.classic._support.numerics import linear_scores
from ml.classic.standardize import with_ones


def sweep(
    X: Matrix,
    y: Vector,
    w: Vector,
) -> tuple[Vector, list[float]]:
    """看一轮。返回新的权重，和每次判错的损失。"""
    w = np.array(w, dtype=float)
    losses = []
    for yx in y[:, None] * X:
        # 向量很短，直接调用 BLAS 开销小
        margin = ddot(yx, w)  # yx @ w
        if margin <= 0:
            w = daxpy(yx, w)  # w += yx
            losses.append(-margin)
    return w, losses


def dual_counts(
    G: Matrix,
    y: Vector,
    epochs: int,
) -> Vector:
    """对偶形式：每个样本被判错了几次。"""
    alpha = np.zeros(len(y))
    for _ in range(epochs):
        for i in range(len(y)):
            if y[i] * (G[i] @ (alpha * y)) <= 0:
                alpha[i] += 1
    return alpha


class Perceptron(BinaryClassifier):
    """二分类的感知机。权重从零出发，学习率只会缩放它，所以没有这个参数。

    一整轮都没有判错就停。另外，同 scikit-learn，平均损失连续 n_iter_no_change 轮
    没有比最好的一轮再低 tol，也会停，哪怕再走下去就能全部分对；tol=None 关掉这一条。
    """

    def __init__(
        self,
        *,
        max_iter: int = 1000,
        tol: float | None = 1e-3,
        n_iter_no_change: int = 5,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.max_iter = max_iter
        self.tol = tol
        self.n_iter_no_change = n_iter_no_change
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: Matrix, y: Labels) -> Self:
        check_counts(max_iter=self.max_iter, n_iter_no_change=self.n_iter_no_change)
        if self.tol is not None:
            check_non_negative(tol=self.tol)
        X, y = validate_data(self, X, y, dtype=float)
        if np.abs(X).max() > 1e100:  # 溢出成 NaN 的打分，会被当成判对了
            raise ValueError("X is so large that scores would overflow: rescale it.")
        self.classes_, y = encode_two_classes(y)
        w, self.n_iter_ = self._train(with_ones(X), 2.0 * y - 1)
        self.coef_, self.intercept_ = w[None, :-1], w[-1:]
        return self

    def _train(self, X: Matrix, y: Vector) -> tuple[Vector, int]:
        rng = make_rng(self.random_state)
        w: Vector = np.zeros(X.shape[1])
        best, stalled = np.inf, 0
        for epoch in range(1, self.max_iter + 1):
            rows = rng.permutation(len(y)) if self.shuffle else np.arange(len(y))
            w, losses = sweep(X[rows], y[rows], w)
            loss = sum(losses) / len(y)
            if self.tol is not None:
                stalled = stalled + 1 if loss > best - self.tol else 0
                best = min(best, loss)
            if not losses or stalled == self.n_iter_no_change:
                return w, epoch
        if self.tol is not None:
            warnings.warn(
                f"The loss was still falling after max_iter={self.max_iter} epochs. "
                "Standardize the features, or raise max_iter.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return w, self.max_iter

    def decision_function(self, X: Matrix) -> Vector:
        """打分 z = w·x + b。它不是对数几率，换不成概率。"""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        return linear_scores(X, self.coef_, self.intercept_)[:, 0]

    def predict(self, X: Matrix) -> Labels:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]
