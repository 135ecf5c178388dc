"""逻辑回归：打分 z = Xw，概率 p = σ(z)，损失是交叉熵。

函数里的 y 取 0 或 1；需要截距时，给 X 添一列 1。
"""

import numpy as np

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.binary import BinaryClassifier
from ml.classic._support.fit_checks import encode_two_classes
from ml.classic.linear_classifier import LinearClassifier, Problem
from ml.classic.optimizers import Objective, remember_last
from ml.classic.penalties import NO_PENALTY, Penalty


def sigmoid(z: Vector) -> Vector:
    """σ(z) = 1 / (1 + e⁻ᶻ)，不会溢出。"""
    z = np.asarray(z, dtype=float)
    top = np.exp(np.minimum(z, 0))
    return top / (1 + np.exp(-np.abs(z)))


def cross_entropy(z: Vector, y: Vector) -> float:
    """平均交叉熵，直接由打分 z 计算。"""
    z = np.asarray(z, dtype=float)
    losses = np.logaddexp(0, z) - y * z
    return float(np.mean(losses))


def gradient(X: Matrix, y: Vector, w: Vector) -> Vector:
    """交叉熵对 w 的梯度 Xᵀ(p − y)/n。"""
    p = sigmoid(X @ w)
    return X.T @ (p - y) / len(y)


def hessian(X: Matrix, w: Vector) -> Matrix:
    """交叉熵的海森矩阵 AᵀA/n。"""
    p = sigmoid(X @ w)
    A = X * np.sqrt(p * (1 - p))[:, None]
    return A.T @ A / len(X)


def objective(X: Matrix, y: Vector, penalty: Penalty = NO_PENALTY) -> Objective:
    """把损失、导数和惩罚装在一起，交给优化器。"""
    return Objective(
        loss=remember_last(lambda w: cross_entropy(X @ w, y)),
        gradient=lambda w: gradient(X, y, w),
        hessian=lambda w: hessian(X, w),
        penalty=penalty,
    )


def safe_rate(X: Matrix) -> float:
    """保证损失下降的学习率：最大曲率的倒数。p(1 − p) ≤ 1/4，曲率至多 ‖X‖²/(4n)。"""
    return float(4 * len(X) / np.linalg.norm(X, 2) ** 2)


class BaseLogistic(BinaryClassifier):
    """由打分得到概率和类别。怎样打分，由子类的 decision_function 决定。"""

    def predict_proba(self, X: Matrix) -> Matrix:
        """两列概率，顺序同 classes_。"""
        z = self.decision_function(X)
        return np.column_stack([sigmoid(-z), sigmoid(z)])

    def predict(self, X: Matrix) -> Labels:
        """打分大于 0，即概率大于 0.5，就判为正类。"""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]


class LogisticRegression(BaseLogistic, LinearClassifier):
    """二分类的逻辑回归，默认最小化 平均交叉熵 + ‖w‖²/(2Cn)，截距不受惩罚。

    C=np.inf 表示不加惩罚，l1_ratio 是惩罚中 L1 所占的比例。solver 可以是
    "newton"（牛顿法）、"gd"（梯度下降）或 "nesterov"（带动量的梯度下降）；
    "auto" 在参数不多时用 "newton"，否则用 L-BFGS，有 L1 惩罚时用 "nesterov"。
    loss_curve_[t] 是走了 t 步之后的目标值，含惩罚。
    """

    def __init__(
        self,
        C: float = 1.0,
        l1_ratio: float = 0.0,
        solver: str = "newton",
        max_iter: int = 10_000,
        tol: float = 1e-8,
    ) -> None:
        self.C = C
        self.l1_ratio = l1_ratio
        self.solver = solver
        self.max_iter = max_iter
        self.tol = tol

    def _encode(self, y: Labels) -> tuple[Labels, Labels]:
        return encode_two_classes(y)

    def _problem(self, Z: Matrix, y: Labels, penalty: Penalty) -> Problem:
        return objective(Z, y, penalty), np.zeros(Z.shape[1]), lambda: safe_rate(Z)

    def decision_function(self, X: Matrix) -> Vector:
        """打分 z = w·x + b，也就是正类的对数几率。"""
        return self._scores(X)[:, 0]
