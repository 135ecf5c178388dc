"""AdaBoost（SAMME）：每一轮加重上一轮分错的样本，最后让各轮的分类器加权投票。"""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.fit_checks import check_counts, check_positive, encode_classes
from ml.classic.tree import DecisionTreeClassifier


class Round(NamedTuple):
    """一轮的结果。"""

    learner: Any
    error: float  # 加权错误率
    alpha: float  # 投票时的分量
    sample_weight: Vector  # 训练这一轮时用的样本权重，总和为 1


def vote_weight(error: float, n_classes: int) -> float:
    """α = log((1 − ε) / ε) + log(K − 1)。"""
    log_odds = np.log(1 - error) - np.log(error)
    return float(log_odds + np.log(n_classes - 1))


def reweight(
    w: Vector,
    wrong: Labels,
    alpha: float,
) -> Vector:
    """分错的样本相对加重 exp(α) 倍。"""
    # 写成减轻分对的样本，α 再大也不会溢出。
    w = w * np.where(wrong, 1, np.exp(-alpha))
    return w / float(w.sum())


def adaboost(
    base: Any,
    X: Matrix,
    y: Labels,
    learning_rate: float = 1.0,
) -> Iterator[Round]:
    """一直训练到全部分对，或者不再比瞎猜强。"""
    w, K = np.full(len(y), 1 / len(y)), len(np.unique(y))
    total = 0.0  # 已经投出的票
    while True:
        h = clone(base).fit(X, y, sample_weight=w)
        wrong = h.predict(X) != y
        error = float(w[wrong].sum())
        if not wrong.any():  # α 本该是无穷大
            yield Round(h, error, 2 * total + 1, w)
            return
        if error == 0:  # 分错的样本，权重小得存不下了
            return
        if error >= 1 - 1 / K - 1e-12:  # 留出舍入误差
            return
        alpha = learning_rate * vote_weight(error, K)
        yield Round(h, error, alpha, w)
        w, total = reweight(w, wrong, alpha), total + alpha


def ballot(predicted: Labels, classes: Labels) -> Matrix:
    """一张选票：选中的类得 1，其余的类平摊 −1，所以每一行的和是 0。"""
    return np.where(predicted[:, None] == classes, 1, -1 / (len(classes) - 1))


class AdaBoostClassifier(ClassifierMixin, BaseEstimator):
    """AdaBoost。estimator 默认是只切一刀的树桩，也可以是别的接受样本权重的分类器。"""

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 50,
        learning_rate: float = 1.0,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate

    def fit(self, X: Matrix, y: Labels) -> Self:
        """训练至多 n_estimators 轮。"""
        X, y = validate_data(self, X, y, dtype=float)
        check_counts(n_estimators=self.n_estimators)
        check_positive(learning_rate=self.learning_rate)
        self.classes_, _ = encode_classes(y)
        stump = DecisionTreeClassifier(max_depth=1)
        base = stump if self.estimator is None else self.estimator
        rounds = islice(adaboost(base, X, y, self.learning_rate), self.n_estimators)
        kept = [(r.learner, r.error, r.alpha) for r in rounds]
        if not kept:
            raise ValueError("The first estimator is no better than random guessing.")
        learners, errors, alphas = zip(*kept, strict=True)
        self.estimators_ = list(learners)
        self.estimator_errors_ = np.array(errors)
        self.estimator_weights_ = np.array(alphas)
        return self

    def staged_decision_function(self, X: Matrix) -> Iterator[Matrix]:
        """每一轮之后各类的平均得票。二分类只给一个数：第二类比第一类多多少。"""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        votes, total = np.zeros((len(X), len(self.classes_))), 0.0
        for h, alpha in zip(self.estimators_, self.estimator_weights_, strict=True):
            votes += alpha * ballot(h.predict(X), self.classes_)
            total += alpha
            score = votes / total
            yield score[:, 1] - score[:, 0] if len(self.classes_) == 2 else score

    def decision_function(self, X: Matrix) -> Matrix:
        """最后一轮之后的得票。"""
        return deque(self.staged_decision_function(X), maxlen=1).pop()

    def _winner(self, score: Matrix) -> Labels:
        best: Labels = (score > 0).astype(int) if score.ndim == 1 else score.argmax(1)
        return self.classes_[best]

    def staged_predict(self, X: Matrix) -> Iterator[Labels]:
        """每一轮之后的预测。"""
        return map(self._winner, self.staged_decision_function(X))

    def predict(self, X: Matrix) -> Labels:
        """得票最多的那一类。"""
        return self._winner(self.decision_function(X))
