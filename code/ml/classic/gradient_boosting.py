"""梯度提升：把每个样本的打分 F 当作参数做梯度下降，每一步用回归树去逼近负梯度。

Y 和 F 都是一行一个样本。回归和二分类只有一列，多分类每类一列。
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.model_selection import train_test_split
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.fit_checks import (
    Seed,
    check_counts,
    check_non_negative,
    check_positive,
    encode_classes,
)
from ml.classic._support.tree_arrays import impurity_importance, normalise
from ml.classic.logistic import cross_entropy, sigmoid
from ml.classic.softmax import cross_entropy as softmax_cross_entropy
from ml.classic.softmax import softmax
from ml.classic.tree import DecisionTreeRegressor


@dataclass(frozen=True)
class Loss:
    """提升只需要知道损失的这四件事。三种损失的负梯度都是 Y − predict(F)。"""

    value: Callable[[Matrix, Matrix], float]  # 由 F 和 Y 算平均损失
    predict: Callable[[Matrix], Matrix]  # 由打分算预测值或概率
    start: Callable[[Vector], Vector]  # 由 Y 的平均值算最好的常数打分
    curvature: Callable[[Matrix], Matrix]  # 由预测值算二阶导数


# 这两个 value 是所求导的损失的 2 倍（均方误差、偏差），和 scikit-learn 报告的一致。
SQUARED_ERROR = Loss(
    value=lambda F, Y: float(np.mean((Y - F) ** 2)),
    predict=lambda F: F,
    start=lambda mean: mean,
    curvature=np.ones_like,
)
BINOMIAL = Loss(
    value=lambda F, Y: 2 * cross_entropy(F[:, 0], Y[:, 0]),
    predict=sigmoid,
    start=lambda p: np.log(p / (1 - p)),
    curvature=lambda P: P * (1 - P),
)
MULTINOMIAL = Loss(
    value=lambda F, Y: softmax_cross_entropy(F, Y.argmax(axis=1)),
    predict=softmax,
    start=lambda p: np.log(p) - np.log(p).mean(),
    # K 棵树同时迈步，而 K 列打分只有 K − 1 个自由度，所以步子要按比例缩小。
    curvature=lambda P: P * (1 - P) * P.shape[1] / (P.shape[1] - 1),
)


def newton_tree(
    base: DecisionTreeRegressor,
    X: Matrix,
    residual: Vector,
    curvature: Vector,
) -> DecisionTreeRegressor:
    """拟合负梯度 r，再把叶子的值换成 Σr / Σq。"""
    r, q = residual, curvature
    model = clone(base).fit(X, r)
    leaf = model.tree_.apply(X)
    sum_r = np.bincount(leaf, r)[leaf]
    sum_q = np.bincount(leaf, q)[leaf]
    # 概率被舍入成 0 或 1 的叶子，就不再动了。
    sum_q[sum_q <= 1e-150] = np.inf
    model.tree_.value[leaf, 0] = sum_r / sum_q
    return model


def step(trees: list[DecisionTreeRegressor], X: Matrix) -> Matrix:
    """一轮的树给出的那一步，一棵树一列。"""
    return np.hstack([model.tree_.predict(X) for model in trees])


def boost(
    base: DecisionTreeRegressor,
    X: Matrix,
    Y: Matrix,
    loss: Loss,
    learning_rate: float,
) -> Iterator[tuple[list[DecisionTreeRegressor], Matrix]]:
    """每一轮给出新种的树，和更新后的打分。"""
    F = np.tile(loss.start(Y.mean(axis=0)), (len(Y), 1))
    while True:
        P = loss.predict(F)
        R, Q = Y - P, loss.curvature(P)
        trees = []
        for r, q in zip(R.T, Q.T, strict=True):
            trees.append(newton_tree(base, X, r, q))
        F = F + learning_rate * step(trees, X)
        yield trees, F


# 这是 scikit-learn 的梯度提升所用的规则；它不与历史最好成绩比较。
def no_better_than_recent(
    losses: list[float],
    patience: int,
    tol: float,
) -> bool:
    """连之前几轮里最差的一轮，都没好过 tol。"""
    recent = losses[-patience - 1 : -1]
    if len(recent) < patience:
        return False
    return losses[-1] + tol >= max(recent)


class BaseGradientBoosting(BaseEstimator):
    """分类和回归只差在损失上，其余都在这里。

    给了 n_iter_no_change，就按 random_state 留出 validation_fraction 的样本用于早停。
    train_score_ 和 validation_score_ 是每一轮之后的损失，不早停时后者是空的。
    """

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_depth: int | None = 3,
        min_samples_leaf: int = 1,
        n_iter_no_change: int | None = None,
        validation_fraction: float = 0.1,
        tol: float = 1e-4,
        random_state: Seed = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.n_iter_no_change = n_iter_no_change
        self.validation_fraction = validation_fraction
        self.tol = tol
        self.random_state = random_state

    def _check_settings(self) -> None:
        check_counts(n_estimators=self.n_estimators)
        if self.n_iter_no_change is not None:
            check_counts(n_iter_no_change=self.n_iter_no_change)
        check_positive(learning_rate=self.learning_rate)
        check_positive(validation_fraction=self.validation_fraction)
        if self.validation_fraction >= 1:
            raise ValueError("validation_fraction must be between 0 and 1.")
        check_non_negative(tol=self.tol)

    def _hold_out(self, X: Matrix, Y: Matrix, strata: Labels | None) -> list[Matrix]:
        """依次是训练和验证用的 X、训练和验证用的 Y。不早停时验证集是空的。"""
        if self.n_iter_no_change is None:
            return [X, X[:0], Y, Y[:0]]
        size, seed = self.validation_fraction, self.random_state
        parts = train_test_split(
            X, Y, test_size=size, stratify=strata, random_state=seed
        )
        if strata is not None and np.ptp(parts[2], axis=0).min() == 0:
            raise ValueError("validation_fraction leaves a class out of training.")
        return list(parts)

    def _fit(self, X: Matrix, Y: Matrix, loss: Loss, strata: Labels | None) -> Self:
        self._check_settings()
        X, X_val, Y, Y_val = self._hold_out(X, Y, strata)
        base = DecisionTreeRegressor(
            max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf
        )
        self.start_ = F_val = loss.start(Y.mean(axis=0))
        grown, train, validation = [], [], []
        rounds = boost(base, X, Y, loss, self.learning_rate)
        for trees, F in islice(rounds, self.n_estimators):
            grown.append(trees)
            train.append(loss.value(F, Y))
            if self.n_iter_no_change is not None:
                F_val = F_val + self.learning_rate * step(trees, X_val)
                validation.append(loss.value(F_val, Y_val))
                if no_better_than_recent(validation, self.n_iter_no_change, self.tol):
                    break
        self.estimators_: Matrix = np.array(grown)  # 一轮一行
        self.n_estimators_ = len(grown)
        self.train_score_ = np.array(train)
        self.validation_score_ = np.array(validation)
        return self

    def _staged_scores(self, X: Matrix) -> Iterator[Matrix]:
        """每一轮之后的打分。只有一列时给出向量。"""
        check_is_fitted(self)
        X, F = validate_data(self, X, dtype=float, reset=False), self.start_
        for trees in self.estimators_:
            F = F + self.learning_rate * step(trees, X)
            yield F[:, 0] if F.shape[1] == 1 else F

    def _scores(self, X: Matrix) -> Matrix:
        return deque(self._staged_scores(X), maxlen=1).pop()

    @property
    def feature_importances_(self) -> Vector:
        """各个特征在所有树的不纯度总下降里占的比例。"""
        check_is_fitted(self)
        n = self.n_features_in_
        each = [impurity_importance(model.tree_, n) for model in self.estimators_.flat]
        return normalise(np.sum(each, axis=0))


class GradientBoostingRegressor(RegressorMixin, BaseGradientBoosting):
    """平方误差的梯度提升：负梯度就是残差，每棵树都在补前面的树欠下的账。"""

    def fit(self, X: Matrix, y: Vector) -> Self:
        """从 y 的平均值出发。"""
        X, y = validate_data(self, X, y, dtype=float, y_numeric=True)
        return self._fit(X, y[:, None].astype(float), SQUARED_ERROR, strata=None)

    def staged_predict(self, X: Matrix) -> Iterator[Vector]:
        """每一轮之后的预测。"""
        return self._staged_scores(X)

    def predict(self, X: Matrix) -> Vector:
        """最后一轮之后的预测。"""
        return self._scores(X)


def probabilities(F: Matrix) -> Matrix:
    """由打分算各类的概率。二分类的打分是向量，即第二类的对数几率。"""
    return np.column_stack([sigmoid(-F), sigmoid(F)]) if F.ndim == 1 else softmax(F)


class GradientBoostingClassifier(ClassifierMixin, BaseGradientBoosting):
    """交叉熵的梯度提升：和逻辑回归的损失相同，只是打分从直线换成了许多树的和。"""

    def fit(self, X: Matrix, y: Labels) -> Self:
        """从各类的比例出发。二分类每轮种一棵树，多分类每轮每类一棵。"""
        X, y = validate_data(self, X, y, dtype=float)
        self.classes_, y = encode_classes(y)
        Y = np.eye(len(self.classes_))[y]
        if len(self.classes_) == 2:
            return self._fit(X, Y[:, 1:], BINOMIAL, strata=y)
        return self._fit(X, Y, MULTINOMIAL, strata=y)

    def decision_function(self, X: Matrix) -> Matrix:
        """最后一轮之后的打分。"""
        return self._scores(X)

    def staged_predict_proba(self, X: Matrix) -> Iterator[Matrix]:
        """每一轮之后各类的概率。"""
        return map(probabilities, self._staged_scores(X))

    def predict_proba(self, X: Matrix) -> Matrix:
        """各类的概率，顺序同 classes_。"""
        return probabilities(self._scores(X))

    def staged_predict(self, X: Matrix) -> Iterator[Labels]:
        """每一轮之后的预测。"""
        return (self.classes_[P.argmax(axis=1)] for P in self.staged_predict_proba(X))

    def predict(self, X: Matrix) -> Labels:
        """概率最大的那一类。"""
        best: Labels = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
