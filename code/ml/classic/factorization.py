"""矩阵分解：用交替最小二乘，从已有的评分推测缺少的评分。"""

from collections.abc import Iterator
from itertools import islice
from numbers import Integral
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.fit_checks import Seed, check_counts, check_positive


class Factors(NamedTuple):
    """用户的隐因子 P 和截距 b，物品的隐因子 Q 和截距 c。"""

    P: Matrix
    b: Vector
    Q: Matrix
    c: Vector


def solve_rows(
    seen: Matrix,
    R: Matrix,
    Q: Matrix,
    c: Vector,
    alpha: float,
) -> tuple[Matrix, Vector]:
    """固定各列的参数，每行做一次岭回归。

    seen 在有评分处是 1，R 是评分减去总平均；
    两者在别处都是 0，可以是稀疏矩阵。
    """
    A = np.c_[Q, np.ones(len(Q))]
    k = A.shape[1]
    outer = A[:, :, None] * A[:, None, :]
    G = seen @ outer.reshape(-1, k * k)
    G = G.reshape(-1, k, k) + alpha * np.eye(k)
    h = R @ A - seen @ (c[:, None] * A)
    W = np.linalg.solve(G, h[:, :, None])
    return W[:, :-1, 0], W[:, -1, 0]


def als_steps(seen: Matrix, R: Matrix, Q: Matrix, alpha: float) -> Iterator[Factors]:
    """从给定的 Q 出发，无穷地先解用户、再解物品，给出每一轮的结果。"""
    c = np.zeros(len(Q))
    while True:
        P, b = solve_rows(seen, R, Q, c, alpha)
        Q, c = solve_rows(seen.T, R.T, P, b, alpha)
        yield Factors(P, b, Q, c)


def look_up(ids: Labels, known: Labels, values: Matrix) -> Matrix:
    """各个编号在 values 里的那一行，没见过的编号得到 0。known 已经排好序。"""
    rows = np.searchsorted(known, ids).clip(max=len(known) - 1)
    found = values[rows]
    found[known[rows] != ids] = 0
    return found


def checked_pairs(X: Matrix) -> Matrix:
    """X 必须是两列整数。"""
    if X.shape[1] != 2:
        raise ValueError(
            f"X must have 2 columns, user id and item id, got {X.shape[1]}. "
            "Give one row for each rating, not a table of users by items."
        )
    if X.dtype.kind == "f":
        bits = np.finfo(X.dtype).nmant + 1  # 再大，相邻的编号就被舍入成同一个了
        if (X % 1).any() or abs(X).max() >= 2**bits:
            raise ValueError(
                f"The ids in X must be integers (below 2**{bits}, if {X.dtype})."
            )
    return X.astype(np.int64)


class MatrixFactorization(RegressorMixin, BaseEstimator):
    """评分 ≈ 总平均 + 用户的截距 + 物品的截距 + 两边隐因子的点积。

    X 的每一行是（用户编号，物品编号），y 是评分。n_components=0 时只有截距。
    没见过的用户或物品，截距和隐因子都算作 0。
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        alpha: float = 10.0,
        n_iter: int = 10,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.n_iter = n_iter
        self.random_state = random_state

    def fit(self, X: Matrix, y: Vector) -> Self:
        self._check_parameters()
        X, y = validate_data(self, X, y, y_numeric=True)
        X, y = checked_pairs(X), y.astype(float)
        self.users_, users = np.unique(X[:, 0], return_inverse=True)
        self.items_, items = np.unique(X[:, 1], return_inverse=True)
        self.mean_ = float(y.mean())
        # 同一格的几条评分会加在一起，正好相当于几个样本。
        seen = csr_array((np.ones(len(y)), (users, items)))
        R = csr_array((y - self.mean_, (users, items)))
        rng = check_random_state(self.random_state)
        Q = rng.normal(0, 0.1, (len(self.items_), self.n_components))
        steps = als_steps(seen, R, Q, self.alpha)
        P, b, Q, c = next(islice(steps, self.n_iter - 1, None))
        self.user_factors_, self.user_intercepts_ = P, b
        self.item_factors_, self.item_intercepts_ = Q, c
        return self

    def _check_parameters(self) -> None:
        check_counts(n_iter=self.n_iter)
        k = self.n_components
        if not isinstance(k, Integral) or k < 0:
            raise ValueError(f"n_components must be an integer >= 0, got {k!r}.")
        # 没有惩罚，评分比未知数还少的那些行就没有唯一的解。
        check_positive(alpha=self.alpha)

    def predict(self, X: Matrix) -> Vector:
        check_is_fitted(self, "item_factors_")
        users, items = checked_pairs(validate_data(self, X, reset=False)).T
        p = look_up(users, self.users_, self.user_factors_)
        b = look_up(users, self.users_, self.user_intercepts_)
        q = look_up(items, self.items_, self.item_factors_)
        c = look_up(items, self.items_, self.item_intercepts_)
        return self.mean_ + b + c + (p * q).sum(axis=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False  # 只收成对的编号，不收一般的特征矩阵
        tags.input_tags.categorical = True
        return tags
