"""TF-IDF：给词的次数加权，压低到处都有的词，再把每一行缩放到长度为 1。

函数里的 X 是 CSR 格式的稀疏矩阵，一行一篇文本，而且没有存下多余的 0。
"""

from typing import Self

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Matrix, Vector


def inverse_frequency(X: csr_array) -> Vector:
    """每个词的逆文档频率。"""
    n, d = X.shape
    df = np.bincount(X.indices, minlength=d)
    return np.log((1 + n) / (1 + df)) + 1


def unit_rows(X: csr_array) -> csr_array:
    """每一行除以自己的长度，空行不变。"""
    length = np.sqrt(X.power(2).sum(axis=1))
    stored = np.diff(X.indptr)  # 每行存了几个数
    X = X.copy()
    X.data = X.data / np.repeat(length, stored)
    return X


class TfidfTransformer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """把计数换成 TF-IDF。传入稀疏矩阵就返回稀疏矩阵，传入普通的数组就返回数组。

    sublinear_tf 把次数 c 换成 1 + ln c；use_idf=False 不乘逆文档频率；
    norm=None 不缩放各行。
    """

    def __init__(
        self,
        *,
        norm: str | None = "l2",
        use_idf: bool = True,
        sublinear_tf: bool = False,
    ) -> None:
        self.norm = norm
        self.use_idf = use_idf
        self.sublinear_tf = sublinear_tf

    def _counts(self, X: Matrix, reset: bool) -> csr_array:
        """检查输入，返回一份可以随意改写的副本。"""
        if self.norm not in ("l2", None):
            raise ValueError(f"norm must be 'l2' or None, got {self.norm!r}.")
        X = validate_data(self, X, dtype=float, accept_sparse="csr", reset=reset)
        counts = csr_array(X, copy=True)
        # 稀疏矩阵允许一个位置存几次，也允许存下 0，两者都会把文档频率数多
        counts.sum_duplicates()
        counts.eliminate_zeros()
        if (counts.data < 0).any():
            raise ValueError("Negative values in data: TF-IDF expects counts.")
        return counts

    def fit(self, X: Matrix, y: object = None) -> Self:
        self.idf_ = inverse_frequency(self._counts(X, reset=True))
        return self

    def transform(self, X: Matrix) -> Matrix | csr_array:
        check_is_fitted(self)
        F = self._counts(X, reset=False)
        if self.sublinear_tf:
            if (F.data < 1).any():
                raise ValueError("sublinear_tf needs counts, but X has fractions < 1.")
            F.data = 1 + np.log(F.data)
        if self.use_idf:
            F.data *= self.idf_[F.indices]
        if self.norm:
            F = unit_rows(F)
        return F if issparse(X) else F.toarray()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
