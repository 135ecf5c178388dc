"""DBSCAN：邻居够多的点是核心点，挨着的核心点连成一个簇。"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import validate_data

from ml.classic._support.arrays import Labels, Matrix
from ml.classic._support.fit_checks import (
    check_counts,
    check_positive,
)


def neighborhoods(
    X: Matrix,
    eps: float,
) -> list[Labels]:
    """每个点 eps 以内的点，包括它自己。"""
    x = X[:, np.ptp(X, axis=0).argmax()]
    order, found = x.argsort(), {}
    reach = 1.001 * eps  # 给舍入误差留出余地
    for start in range(0, len(X), 128):
        rows = order[start : start + 128]
        low, high = x[rows[[0, -1]]]
        strip = np.flatnonzero(
            (x >= low - reach) & (x <= high + reach),
        )
        close = cdist(X[rows], X[strip]) <= eps
        for i, row in zip(rows, close, strict=True):
            found[i] = strip[row]
    return [found[i] for i in range(len(X))]


def spread(
    near: Sequence[Labels],
    core: Labels,
) -> Labels:
    """从核心点向外扩散。到不了的点记作 −1。"""
    labels, k = np.full(len(near), -1), 0
    for start in np.flatnonzero(core):
        if labels[start] >= 0:
            continue
        todo = [int(start)]
        while todo:
            new = near[todo.pop()]
            new = new[labels[new] < 0]
            labels[new] = k
            todo.extend(new[core[new]])
        k += 1
    return labels


class DBSCAN(ClusterMixin, BaseEstimator):
    """按密度聚类，用欧氏距离。labels_ 里的 −1 是噪声点。"""

    def __init__(self, eps: float = 0.5, *, min_samples: int = 5) -> None:
        self.eps = eps
        self.min_samples = min_samples

    def fit(self, X: Matrix, y: None = None) -> Self:
        check_counts(min_samples=self.min_samples)
        check_positive(eps=self.eps)
        X = validate_data(self, X, dtype=float)
        near = neighborhoods(X, self.eps)
        core = np.array([len(row) >= self.min_samples for row in near])
        self.labels_ = spread(near, core)
        self.core_sample_indices_, self.components_ = np.flatnonzero(core), X[core]
        return self
