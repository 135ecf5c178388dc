# scikit-learn 的 available_if 没有类型标注。
# mypy: allow-untyped-decorators
"""一对其余：每个类别训练一个二分类器，回答“是这一类，还是别的”。"""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.fit_checks import encode_classes


def normalize(P: Matrix) -> Matrix:
    """各个分类器互不通气，概率加起来不是 1，只好除以总和。全是 0 就平分。"""
    P = P + np.finfo(float).tiny
    return P / P.sum(axis=1, keepdims=True)


class OneVsRestClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):
    """把二分类器 estimator 变成多分类器。它要有 decision_function 或 predict_proba。"""

    def __init__(self, estimator: BaseEstimator) -> None:
        self.estimator = estimator

    def fit(self, X: Matrix, y: Labels) -> Self:
        """每个类别轮流当正类。只有两类时，一个分类器就够了。"""
        y = validate_data(self, y=y)
        # X 原样转交，收不收由 estimator 决定
        validate_data(self, X, skip_check_array=True)
        self.classes_, y = encode_classes(y)
        positives = range(len(self.classes_)) if len(self.classes_) > 2 else [1]
        self.estimators_ = [
            clone(self.estimator).fit(X, (y == k).astype(int)) for k in positives
        ]
        return self

    def _ask_each(self, method: str, X: Matrix) -> list[Matrix]:
        check_is_fitted(self)
        return [getattr(model, method)(X) for model in self.estimators_]

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))
    def decision_function(self, X: Matrix) -> Matrix | Vector:
        """每个分类器的打分，一个一列。只有两类时是一个向量。"""
        scores = self._ask_each("decision_function", X)
        return np.column_stack(scores) if len(scores) > 1 else scores[0]

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: Matrix) -> Matrix:
        """每个分类器给正类的概率，归一化之后的结果。"""
        answers = self._ask_each("predict_proba", X)
        if len(answers) == 1:
            return answers[0]
        return normalize(np.column_stack([P[:, 1] for P in answers]))

    def predict(self, X: Matrix) -> Labels:
        """哪个分类器最有把握，就听哪个的。优先比打分：概率贴近 1 时分不出高下。"""
        has_scores = hasattr(self, "decision_function")
        Z = self.decision_function(X) if has_scores else self.predict_proba(X)
        best = Z.argmax(axis=1) if Z.ndim == 2 else (Z > 0).astype(int)
        return self.classes_[best]
