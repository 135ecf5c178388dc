"""交叉验证：把样本分成几折，轮流留出一折来检验。"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing as take
from sklearn.utils import check_random_state, indexable

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.fit_checks import Seed, check_counts

Folds = Iterator[tuple[Labels, Labels]]


def k_fold(order: Labels, k: int) -> Folds:
    """把 order 切成 k 段，轮流留出一段。"""
    for part in np.array_split(order, k):
        held = np.zeros(len(order), dtype=bool)
        held[part] = True
        yield np.where(~held)[0], np.where(held)[0]


@dataclass
class KFold:
    """k 折。除不尽时，前几折各多一个样本。种子相同，分法就与 scikit-learn 相同。"""

    n_splits: int = 5
    shuffle: bool = False
    random_state: Seed = None

    def __post_init__(self) -> None:
        check_counts(n_splits=self.n_splits)
        if self.n_splits < 2:
            raise ValueError("n_splits must be at least 2, to leave rows to train on.")
        if not isinstance(self.shuffle, bool):
            raise TypeError(f"shuffle must be True or False, got {self.shuffle!r}.")
        if self.random_state is not None and not self.shuffle:
            raise ValueError("random_state has no effect unless shuffle=True.")

    def split(self, X: Matrix, y: object = None, groups: object = None) -> Folds:
        """每一轮交出两组下标：训练的，检验的。"""
        n = X.shape[0] if hasattr(X, "shape") else len(X)  # 稀疏矩阵没有 len
        if n < self.n_splits:
            raise ValueError(f"Cannot split {n} samples into {self.n_splits} folds.")
        if groups is not None:
            raise ValueError("KFold would ignore groups. Use GroupKFold.")
        order = np.arange(n)
        if self.shuffle:
            check_random_state(self.random_state).shuffle(order)
        return k_fold(order, self.n_splits)

    def get_n_splits(
        self, X: object = None, y: object = None, groups: object = None
    ) -> int:
        """折数。GridSearchCV 要问它。"""
        return self.n_splits


def cross_val_score(
    estimator: BaseEstimator,
    X: Matrix,
    y: Vector,
    *,
    groups: Labels | None = None,
    scoring: str | None = None,
    cv: Any = 5,
) -> Vector:
    """每一折的得分，越大越好。"""
    X, y, groups = indexable(X, y, groups)
    stratify = is_classifier(estimator)
    cv = check_cv(cv, y, classifier=stratify)
    score = check_scoring(estimator, scoring)
    scores = []
    for seen, held in cv.split(X, y, groups):
        model = clone(estimator)  # 没训练过的
        model.fit(take(X, seen), take(y, seen))
        exam = take(X, held), take(y, held)
        scores.append(score(model, *exam))
    if not scores:
        raise ValueError("cv gave no folds. A generator can be used only once.")
    return np.array(scores)
