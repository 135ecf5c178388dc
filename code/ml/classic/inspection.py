"""解释模型：换掉输入里的几列，看预测怎样变。

f 是从一批样本到一列数的函数，比如回归模型的 predict，二分类模型的 decision_function。
置换重要性在 ml.classic.forest 里。
"""

from collections.abc import Callable
from math import comb
from numbers import Integral
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from ml.classic._support.arrays import Matrix, Vector

Predictor: TypeAlias = Callable[[Matrix], Vector]

MAX_FEATURES = 20
"""特征再多，2ᵈ 个子集就算不完了。"""
BATCH = 2**15
"""一次交给模型的行数。太少，时间都花在调用上；太多，内存放不下。"""


def _numbers(values: ArrayLike, name: str, ndim: int) -> Matrix:
    """转成浮点数组。NaN 照样放行，接不接受由模型决定。"""
    if np.ndim(values) != ndim:
        raise ValueError(f"{name} must be {ndim}-D, got shape {np.shape(values)}.")
    return check_array(
        values, dtype=float, ensure_2d=False, ensure_all_finite="allow-nan"
    )


def _with_names(f: Predictor, table: object) -> Predictor:
    """传入的是 DataFrame，交给模型的就也是：它要靠列名认出各列。"""
    if isinstance(table, pd.DataFrame):
        return lambda X: f(pd.DataFrame(X, columns=table.columns))
    return f


def _check_names(x: object, background: object) -> None:
    if not (isinstance(x, pd.Series) and isinstance(background, pd.DataFrame)):
        return
    if list(x.index) != list(background.columns):
        raise ValueError("x must have the columns of background, in the same order.")


def _ask(f: Predictor, X: Matrix) -> Vector:
    answers = np.array(f(X), dtype=float)
    if answers.shape != (len(X),):
        raise ValueError(
            f"f must return one number for each row, got shape {answers.shape}. "
            "For a classifier, pass lambda X: model.predict_proba(X)[:, 1]."
        )
    return answers


def individual_curves(f: Predictor, X: Matrix, j: int, grid: Vector) -> Matrix:
    """把第 j 列依次设成 grid 里的值，其余的不动。一行是一个样本的各次预测。"""
    f = _with_names(f, X)
    X, grid = _numbers(X, "X", 2).copy(), _numbers(grid, "grid", 1)
    if not isinstance(j, Integral) or not 0 <= j < X.shape[1]:
        raise ValueError(f"j must be a column from 0 to {X.shape[1] - 1}, got {j!r}.")
    curves = np.empty((len(X), len(grid)))
    for k, value in enumerate(grid):
        X[:, j] = value
        curves[:, k] = _ask(f, X)
    return curves


def partial_dependence(f: Predictor, X: Matrix, j: int, grid: Vector) -> Vector:
    """各个样本的曲线的平均。"""
    return individual_curves(f, X, j, grid).mean(axis=0)


def subsets(d: int) -> Matrix:
    """全部子集，一行一个：第 s 行含有 j，当且仅当 s 的第 j 个二进制位是 1。"""
    s = np.arange(2**d)
    return np.column_stack([s & 2**j > 0 for j in range(d)])


def subset_values(f: Predictor, x: Vector, background: Matrix) -> Vector:
    """每个子集的 v(S)：S 里的特征取自 x，其余的取自背景数据，预测的平均值。"""
    _check_names(x, background)
    f = _with_names(f, background)
    x, background = _numbers(x, "x", 1), _numbers(background, "background", 2)
    m, d = background.shape
    if len(x) != d:
        raise ValueError(f"x has {len(x)} features, but background has {d}.")
    if d > MAX_FEATURES:
        raise ValueError(
            f"Exact Shapley values need 2**{d} subsets; at most {MAX_FEATURES} "
            "features are supported. Sample orders, or use the shap package."
        )
    known, size, means = subsets(d), max(1, BATCH // m), []
    for start in range(0, 2**d, size):
        mixed = np.where(known[start : start + size, None], x, background)
        means.append(_ask(f, mixed.reshape(-1, d)).reshape(-1, m).mean(axis=1))
    return np.concatenate(means)


def share_out(v: Vector) -> Vector:
    """由各个子集的 v(S) 算 Shapley 值。"""
    d = len(v).bit_length() - 1
    if d < 1 or len(v) != 2**d:
        raise ValueError("v needs 2**d values.")
    known, phi = subsets(d), np.empty(d)
    size = known.sum(axis=1)
    # weight[k] 就是 k!(d − k − 1)! / d!
    ways = [comb(d - 1, k) for k in range(d)]
    weight = 1 / (d * np.array(ways))
    for j in range(d):
        S = np.flatnonzero(~known[:, j])
        added = v[S + 2**j] - v[S]
        phi[j] = added @ weight[size[S]]
    return phi


def shapley_values(f: Predictor, x: Vector, background: Matrix) -> Vector:
    """样本 x 的各个特征的 Shapley 值，总和是 f(x) 减去背景数据上的平均预测。"""
    return share_out(subset_values(f, x, background))
