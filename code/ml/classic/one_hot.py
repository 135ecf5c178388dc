"""独热编码：每列记住一份取值的清单，清单里的每种取值变成一列 0 和 1。"""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix


def categories(values: Labels) -> Labels:
    """排好序的清单。空缺也算一种，排在最后。"""
    gaps = pd.isna(values)
    known = np.sort(pd.unique(values[~gaps]))
    if gaps.any():
        return np.append(known, np.nan)
    return known


def one_hot(values: Labels, known: Labels) -> Matrix:
    """一行一个样本，一列一种取值。"""
    # NaN 不等于自己，要另外配对
    gaps = pd.isna(values)
    hot = np.outer(gaps, pd.isna(known))
    hot[~gaps] = values[~gaps, None] == known
    return hot


class OneHotEncoder(TransformerMixin, BaseEstimator):
    """把每一列类别换成若干列 0 和 1，结果是普通的数组。

    遇到训练时没见过的取值，handle_unknown="error" 报错，"ignore" 让那几列全是 0。
    NaN、None 和 pd.NA 算作同一种取值。
    """

    def __init__(self, handle_unknown: str = "error") -> None:
        self.handle_unknown = handle_unknown

    def fit(self, X: Matrix, y: object = None) -> Self:
        """记下每列的清单。"""
        if self.handle_unknown not in ("error", "ignore"):
            raise ValueError(
                "handle_unknown must be 'error' or 'ignore', "
                f"got {self.handle_unknown!r}."
            )
        X = self._table(X, reset=True)
        try:
            self.categories_ = [categories(column) for column in X.T]
        except TypeError as error:
            raise TypeError(
                "Each column of the argument must be all strings or all numbers."
            ) from error
        return self

    def transform(self, X: Matrix) -> Matrix:
        """按训练时的清单编码，各列的结果从左到右排开。"""
        check_is_fitted(self)
        X = self._table(X, reset=False)
        names = getattr(self, "feature_names_in_", range(X.shape[1]))
        blocks = []
        for name, column, known in zip(names, X.T, self.categories_, strict=True):
            blocks.append(one_hot(column, known))
            unknown = column[~blocks[-1].any(axis=1)]
            if len(unknown) and self.handle_unknown == "error":
                raise ValueError(
                    f"Column {name!r} has the unknown category {unknown.item(0)!r}. "
                    "Mend it, or set handle_unknown='ignore'."
                )
        return np.hstack(blocks).astype(float)

    def _table(self, X: Matrix, reset: bool) -> Matrix:
        # 统一类型会改变取值：整数挨着小数会被舍入，数和 NaN 挨着字符串会变成字符串
        if isinstance(X, pd.DataFrame):
            X = X.astype(object)
        elif isinstance(X, list | tuple):
            X = np.array(X, dtype=object)
        X = validate_data(self, X, dtype=None, ensure_all_finite=False, reset=reset)
        return X.astype(object) if X.dtype.kind in "US" else X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        tags.input_tags.allow_nan = True
        return tags
