"""t-SNE：在平面上摆放样本，让原来的邻居仍然是邻居。每一对样本都算，不做近似。"""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import rel_entr
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import validate_data

from ml.classic._support.arrays import Matrix, Vector
from ml.classic._support.fit_checks import (
    Seed,
    check_counts,
    check_positive,
)
from ml.classic.pca import PCA

EARLY_STEPS = 250
"""开头的这么多步里，引力是放大了的。"""


def neighbor_chances(
    D: Matrix,
    s: Vector,
) -> Matrix:
    """第 i 行是 p(j|i)。D 是距离的平方。"""
    Z = -D / (2 * s[:, None] ** 2)
    np.fill_diagonal(Z, -np.inf)
    Z -= Z.max(axis=1, keepdims=True)
    E = np.exp(Z)
    return E / E.sum(axis=1, keepdims=True)


def perplexities(C: Matrix) -> Vector:
    """每一行概率的困惑度。"""
    logs = np.log(np.maximum(C, 1e-300))
    return np.exp(-np.sum(C * logs, axis=1))


def find_widths(D: Matrix, perplexity: float) -> Vector:
    """对 ln s 做二分查找，让每一行都有给定的困惑度。达不到时，取最接近的。"""
    s, step = np.full(len(D), np.sqrt(D.max()) or 1.0), 32.0
    for _ in range(28):
        wide = perplexities(neighbor_chances(D, s)) > perplexity
        s *= np.exp(np.where(wide, -step, step))
        step /= 2
    return s


def joint_probabilities(X: Matrix, perplexity: float) -> Matrix:
    """对称的 P，所有元素之和是 1。"""
    D = cdist(X, X, "sqeuclidean")
    D /= D.max() or 1  # 结果与单位无关，这样宽度的平方不会溢出
    C = neighbor_chances(D, find_widths(D, perplexity))
    return (C + C.T) / (2 * len(X))


def closeness(Y: Matrix) -> Matrix:
    """图上的亲近程度 w = 1/(1 + d²)，对角线是 0。"""
    W = cdist(Y, Y, "sqeuclidean")
    W += 1
    np.reciprocal(W, out=W)
    np.fill_diagonal(W, 0)
    return W


def kl_divergence(P: Matrix, Y: Matrix) -> float:
    """损失 Σ p ln(p/q)。"""
    W = closeness(Y)
    return float(rel_entr(P, W / W.sum()).sum())


def gradient(P: Matrix, Y: Matrix) -> Matrix:
    """第 i 行是 4 Σ (p − q) w (yᵢ − yⱼ)。"""
    W = closeness(Y)
    F = W * (-1 / W.sum())  # −Q。原地运算，少造几张大表
    F += P
    F *= W
    return 4 * (F.sum(axis=1)[:, None] * Y - F @ Y)


def descend(
    P: Matrix,
    Y: Matrix,
    rate: float,
    momentum: float,
) -> Iterator[Matrix]:
    """不停地走下去，给出每一步之后的位置。"""
    move = np.zeros(Y.shape)
    gain = np.ones(Y.shape)
    while True:
        G = gradient(P, Y)
        gain = np.where(
            move * G < 0,  # 方向没有变
            gain + 0.2,
            np.maximum(0.8 * gain, 0.01),
        )
        move = momentum * move - rate * gain * G
        Y = Y + move
        yield Y


def layouts(P: Matrix, Y: Matrix, rate: float, exaggeration: float) -> Iterator[Matrix]:
    """先放大引力走一段，再恢复原样。"""
    last = Y
    for last in islice(descend(exaggeration * P, Y, rate, 0.5), EARLY_STEPS):
        yield last
    yield from descend(P, last, rate, 0.8)


class TSNE(TransformerMixin, BaseEstimator):
    """精确的 t-SNE，总是走满 max_iter 步。init 是 "pca"、"random" 或给定的位置。"""

    def __init__(
        self,
        n_components: int = 2,
        *,
        perplexity: float = 30.0,
        early_exaggeration: float = 12.0,
        learning_rate: float | Literal["auto"] = "auto",
        max_iter: int = 1000,
        init: str | Matrix = "pca",
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.perplexity = perplexity
        self.early_exaggeration = early_exaggeration
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.init = init
        self.random_state = random_state

    def fit(self, X: Matrix, y: None = None) -> Self:
        # 内存里的排法不同，舍入误差就不同，足以得到另一张图
        X = validate_data(self, X, dtype=float, order="C", ensure_min_samples=2)
        self._check_parameters(len(X))
        X = X / (np.abs(X).max() or 1)  # 距离的平方才不会溢出
        start, boost = self._start(X), self.early_exaggeration
        auto = max(len(X) / boost / 4, 50)
        rate = auto if isinstance(self.learning_rate, str) else self.learning_rate
        P = joint_probabilities(X, self.perplexity)
        self.n_iter_ = self.max_iter - 1  # 最后一步的编号，同 scikit-learn
        steps = layouts(P, start, rate, boost)
        self.embedding_ = next(islice(steps, self.n_iter_, None))
        self.kl_divergence_ = kl_divergence(P, self.embedding_)
        self.learning_rate_ = rate
        return self

    def fit_transform(self, X: Matrix, y: None = None) -> Matrix:
        """各个样本在图上的位置。没有 transform：学到的只是这些位置，不是一个函数。"""
        return self.fit(X).embedding_

    def _check_parameters(self, n: int) -> None:
        check_counts(n_components=self.n_components, max_iter=self.max_iter)
        check_positive(
            perplexity=self.perplexity, early_exaggeration=self.early_exaggeration
        )
        if self.learning_rate != "auto":
            check_positive(learning_rate=self.learning_rate)
        if self.n_components > 2:
            raise ValueError(f"n_components must be 1 or 2, got {self.n_components}.")
        if self.perplexity >= n:
            raise ValueError(
                f"perplexity={self.perplexity} must be between 0 and n_samples={n}."
            )
        if self.early_exaggeration < 1:
            raise ValueError("early_exaggeration must be at least 1.")
        if self.max_iter < EARLY_STEPS:
            raise ValueError(f"max_iter must be at least {EARLY_STEPS}.")

    def _start(self, X: Matrix) -> Matrix:
        shape = len(X), self.n_components
        if not isinstance(self.init, str):
            Y = check_array(self.init, dtype=float, input_name="init")
            if Y.shape != shape:
                raise ValueError(f"init must have shape {shape}, got {Y.shape}.")
            return Y
        if self.init == "random":
            return 1e-4 * check_random_state(self.random_state).standard_normal(shape)
        if self.init == "pca":
            if X.shape[1] < self.n_components:
                raise ValueError("X has too few features for init='pca': use 'random'.")
            Y = PCA(self.n_components).fit_transform(X)
            return 1e-4 * Y / (Y[:, 0].std() or 1)
        raise ValueError(f"init must be 'pca', 'random' or an array: {self.init!r}.")
