"""支持向量机，用 SMO 解对偶问题。

标签 y 取 ±1，K 是核矩阵。记 β = αy，模型是 z = Σ βᵢκ(xᵢ, x) + b，对偶问题是
最大化 β·y − βᵀKβ / 2，约束为 Σβ = 0 和 0 ≤ βy ≤ C。
g 是对偶目标的梯度 y − Kβ，low 和 high 是各个 β 的下限和上限。
"""

import warnings
from collections.abc import Iterator
from itertools import count
from numbers import Real
from typing import Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.binary import BinaryClassifier
from ml.classic._support.fit_checks import check_counts, encode_two_classes
from ml.classic._support.numerics import dot_rows, linear_scores, without_overflow
from ml.classic._support.svm_speed import kernel_matrix, newton_shortcut
from ml.classic.distances import row_blocks
from ml.classic.kernels import make_kernel
from ml.classic.standardize import column_means


def hinge_loss(z: Vector, y: Vector) -> float:
    """平均合页损失。"""
    m = np.multiply(y, z, dtype=float)
    return float(np.maximum(0, 1 - m).mean())


def primal_objective(beta: Vector, b: float, K: Matrix, y: Vector, C: float) -> float:
    """原问题的目标 P，其中 ‖w‖² = βᵀKβ。"""
    fine = C * len(y) * hinge_loss(K @ beta + b, y)
    return float(beta @ K @ beta / 2 + fine)


def dual_objective(beta: Vector, K: Matrix, y: Vector) -> float:
    """对偶问题的目标 D。"""
    return float(beta @ y - beta @ K @ beta / 2)


def limits(y: Vector, C: float) -> tuple[Vector, Vector]:
    """β 在 0 和 Cy 之间：下限，上限。"""
    return np.minimum(0, C * y), np.maximum(0, C * y)


def violation(
    beta: Vector,
    g: Vector,
    low: Vector,
    high: Vector,
) -> float:
    """离 KKT 条件差多少。不大于 0 就是最优。"""
    top = np.where(beta < high, g, -np.inf).max()
    bottom = np.where(beta > low, g, np.inf).min()
    return float(top - bottom)


def smo_step(
    K: Matrix,
    beta: Vector,
    g: Vector,
    low: Vector,
    high: Vector,
) -> tuple[Vector, Vector]:
    """β[i] 加 t，β[j] 减 t。返回新的 β 和 g。"""
    i = np.where(beta < high, g, -np.inf).argmax()
    slope = np.where(beta > low, g[i] - g, 0)
    q = K[i][i] + K.diagonal() - 2 * K[i]
    q = np.maximum(q, 1e-12)  # 两点重合时是 0
    # 挑抛物线的顶点最高的搭档
    j = (np.maximum(slope, 0) ** 2 / q).argmax()
    room = min(high[i] - beta[i], beta[j] - low[j])
    t = min(slope[j] / q[j], room)
    beta = beta.copy()
    # 舍入误差也不许让它们出界
    beta[i] = min(beta[i] + t, high[i])
    beta[j] = max(beta[j] - t, low[j])
    return beta, g - t * (K[i] - K[j])


def smo_steps(
    K: Matrix,
    y: Vector,
    C: float,
    tol: float = 1e-3,
) -> Iterator[tuple[Vector, Vector]]:
    """从 β = 0 出发，交出每一步的 β 和 g。"""
    low, high = limits(y, C)
    beta, g = np.zeros(len(y)), y
    yield beta, g
    while violation(beta, g, low, high) > tol:
        beta, g = smo_step(K, beta, g, low, high)
        yield beta, g


def intercept(beta: Vector, g: Vector, y: Vector, C: float) -> float:
    """0 < α < C 的样本在边缘上，b 就是它们的 g。"""
    alpha = beta * y
    free = (alpha > 0) & (alpha < C)
    if free.any():
        return float(g[free].mean())
    # 否则 b 只被限定在一个区间里，取中点
    below = (alpha == 0) == (y > 0)
    return float(g[below].max() + g[~below].min()) / 2


def svr(
    K: Matrix,
    y: Vector,
    C: float,
    epsilon: float,
    tol: float = 1e-3,
) -> tuple[Vector, float]:
    """支持向量回归的 β 和 b。y 是任意实数。"""
    # 每个样本用两次：一份往上拉，一份往下压
    side = np.repeat([1.0, -1.0], len(y))
    K = np.tile(K, (2, 2))
    low, high = limits(side, C)
    beta = np.zeros(len(side))
    g = np.tile(y, 2) - epsilon * side
    while violation(beta, g, low, high) > tol:
        beta, g = smo_step(K, beta, g, low, high)
    up, down = np.split(beta, 2)
    return up + down, intercept(beta, g, side, C)


def accelerated_steps(
    K: Matrix, y: Vector, C: float, tol: float = 1e-3
) -> Iterator[tuple[Vector, Vector]]:
    """同 smo_steps，但每 100 步抄一次近路，免得在狭长的山脊上折返成千上万次。"""
    low, high = limits(y, C)
    beta, g = np.zeros(len(y)), y
    for n in count(1):
        yield beta, g
        if violation(beta, g, low, high) <= tol:
            return
        move = smo_step if n % 100 else newton_shortcut
        beta, g = move(K, beta, g, low, high)


class SVC(BinaryClassifier):
    """二分类的软间隔支持向量机。C=np.inf 是硬间隔，max_iter=-1 是不限步数。"""

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        max_iter: int = 200_000,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Matrix, y: Labels) -> Self:
        self._check_parameters()
        X, y = validate_data(self, X, y, dtype=float, order="C")
        self.classes_, y = encode_two_classes(y)
        y = 2.0 * y - 1
        self._kernel = make_kernel(self.kernel, X, self.gamma, self.degree, self.coef0)
        # 平移不改变线性核的 β。先减去均值，内积才不会被巨大的偏移淹没。
        origin = column_means(X) if self.kernel == "linear" else np.zeros(X.shape[1])
        beta, g = self._solve(X - origin, y)
        groups = np.flatnonzero(beta < 0), np.flatnonzero(beta > 0)
        self.n_support_ = np.array([len(group) for group in groups])
        self.support_ = np.concatenate(groups)
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = beta[None, self.support_]
        self.intercept_ = np.array([intercept(beta, g, y, self.C)])
        if self.kernel == "linear":
            self.intercept_ -= self.coef_ @ origin
        return self

    def _check_parameters(self) -> None:
        if not isinstance(self.C, Real) or not self.C > 0:
            raise ValueError(f"C must be a number > 0, got {self.C!r}.")
        # β = 0 时 violation 就是 2，容差再大，SMO 便一步也不走了。
        if not isinstance(self.tol, Real) or not 0 < self.tol < 2:
            raise ValueError(f"tol must be between 0 and 2, got {self.tol!r}.")
        if self.max_iter != -1:
            check_counts(max_iter=self.max_iter)

    def _solve(self, X: Matrix, y: Vector) -> tuple[Vector, Vector]:
        steps = accelerated_steps(kernel_matrix(self._kernel, X), y, self.C, self.tol)
        for n_iter, state in enumerate(steps):
            if not np.isfinite(state[1]).all():
                raise ValueError("The kernel overflows: scale X, or lower gamma.")
            if n_iter == self.max_iter:
                break
        if violation(*state, *limits(y, self.C)) > self.tol:
            message = f"SMO did not converge in {n_iter} steps: scale X, or lower C."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        self.n_iter_ = np.array([n_iter])
        return state

    @property
    def coef_(self) -> Matrix:
        """w = Σ βᵢxᵢ。只有线性核才写得出来。"""
        if self.kernel != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        # Σβ = 0，所以平移不改变 w，却能让常数特征的权重恰好是 0。
        return self.dual_coef_ @ (self.support_vectors_ - self.support_vectors_[0])

    def decision_function(self, X: Matrix) -> Vector:
        """打分。其余样本的 β 都是 0，所以只用得到支持向量。"""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        if self.kernel == "linear":
            return linear_scores(X, self.coef_, self.intercept_)[:, 0]

        def score(X: Matrix) -> Matrix:
            K = self._kernel(X, self.support_vectors_)
            return dot_rows(K, self.dual_coef_) + self.intercept_

        blocks = row_blocks(len(X), len(self.support_))
        return np.vstack([without_overflow(score, X[rows]) for rows in blocks])[:, 0]

    def predict(self, X: Matrix) -> Labels:
        positive = self.decision_function(X) >= 0
        return np.take(self.classes_, positive)
