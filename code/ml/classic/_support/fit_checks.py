"""各个模型在训练之前做的检查：参数、种子和类别。"""

from numbers import Integral, Real
from typing import TypeAlias

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets

from ml.classic._support.arrays import Labels

Seed: TypeAlias = int | np.random.RandomState | None
"""random_state 的取值，同 scikit-learn。None 表示听从 np.random.seed。"""


def check_counts(**params: int) -> None:
    """每个参数都必须是正整数。"""
    for name, value in params.items():
        if not isinstance(value, Integral) or value < 1:
            raise ValueError(f"{name} must be an integer >= 1, got {value!r}.")


def check_non_negative(**params: float) -> None:
    """每个参数都必须是有限的非负数。"""
    for name, value in params.items():
        if not isinstance(value, Real) or not 0 <= value < np.inf:
            raise ValueError(f"{name} must be a finite number >= 0, got {value!r}.")


def check_positive(**params: float) -> None:
    """每个参数都必须是有限的正数。"""
    for name, value in params.items():
        if not isinstance(value, Real) or not 0 < value < np.inf:
            raise ValueError(f"{name} must be a finite number > 0, got {value!r}.")


def check_settings(C: float, max_iter: int, tol: float, l1_ratio: float = 0.0) -> None:
    """各种逻辑回归共有的参数。"""
    if not isinstance(C, Real) or not C > 0:
        raise ValueError(f"C must be a number > 0 (np.inf for no penalty), got {C!r}.")
    if not isinstance(l1_ratio, Real) or not 0 <= l1_ratio <= 1:
        raise ValueError(f"l1_ratio must be between 0 and 1, got {l1_ratio!r}.")
    check_counts(max_iter=max_iter)
    check_non_negative(tol=tol)


def make_rng(seed: Seed) -> np.random.Generator:
    """由 random_state 得到随机数生成器。"""
    if seed is None or isinstance(seed, np.random.RandomState):
        seed = check_random_state(seed).randint(2**31 - 1)
    return np.random.default_rng(seed)


def encode_classes(y: Labels) -> tuple[Labels, Labels]:
    """返回排好序的类别，以及每个样本的类别在其中的下标。"""
    if len(y) == 0:
        raise ValueError("y is empty.")
    check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes[0]}; at least 2 are needed.")
    return classes, np.searchsorted(classes, y)


def encode_two_classes(y: Labels) -> tuple[Labels, Labels]:
    """同 encode_classes，但只接受两个类别。排在后面的是正类。"""
    classes, indices = encode_classes(y)
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} classes: "
            "use SoftmaxRegression or OneVsRestClassifier."
        )
    return classes, indices
