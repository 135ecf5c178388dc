"""随机森林：每棵树看一份重抽的样本、每一刀只试几个特征，最后把概率平均起来。"""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Bunch, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.fit_checks import Seed, check_counts, encode_classes, make_rng
from ml.classic._support.tree_arrays import normalise
from ml.classic.tree import DecisionTreeClassifier


def bootstrap(n: int, rng: np.random.Generator) -> Labels:
    """有放回地抽 n 次，每个样本各被抽中几次。"""
    draws = rng.integers(n, size=n)
    return np.bincount(draws, minlength=n)


def bagging(
    base: DecisionTreeClassifier,
    X: Matrix,
    y: Labels,
    rng: np.random.Generator,
) -> Iterator[tuple[DecisionTreeClassifier, Labels]]:
    """不停地种树，给出树和它的采样次数。"""
    while True:
        counts = bootstrap(len(X), rng)
        seed = int(rng.integers(2**32))
        tree = clone(base).set_params(random_state=seed)
        tree.fit(X, y, sample_weight=counts)
        yield tree, counts


def out_of_bag_proba(
    trees: list[DecisionTreeClassifier],
    counts: Matrix,
    X: Matrix,
) -> Matrix:
    """只问没见过它的树。没有树可问，就是 NaN。"""
    total = np.zeros((len(X), len(trees[0].classes_)))
    for m, tree in enumerate(trees):
        unseen = counts[m] == 0
        total[unseen] += tree.tree_.predict(X[unseen])
    voters = np.sum(counts == 0, axis=0)[:, None]
    return total / np.where(voters > 0, voters, np.nan)


def out_of_bag_accuracy(proba: Matrix, y: Labels) -> float:
    """袋外准确率，只算有袋外预测的样本。y 是类别的下标。"""
    known = ~np.isnan(proba[:, 0])
    if not known.all():
        warnings.warn(
            f"{np.sum(~known)} samples were never out of bag, so oob_score_ "
            "leaves them out. Increase n_estimators.",
            stacklevel=3,
        )
    correct = proba[known].argmax(axis=1) == y[known]
    return float(np.mean(correct)) if known.any() else np.nan


def shuffle_column(X: Matrix, j: int, rng: np.random.Generator) -> Matrix:
    """X 的副本，第 j 列打乱了。DataFrame 的列名和各列的类型都不变。"""
    X, order = X.copy(), rng.permutation(len(X))
    if isinstance(X, pd.DataFrame):
        X.isetitem(j, X.iloc[:, j].array[order])
    else:
        X[:, j] = X[order, j]
    return X


def permutation_importance(
    model: Any,
    X: Matrix,
    y: Vector,
    n_repeats: int = 5,
    random_state: Seed = 0,
) -> Bunch:
    """把一列打乱，model.score 下降多少。"""
    check_counts(n_repeats=n_repeats)
    # 收不收 NaN 和文字列，由模型决定
    if not isinstance(X, pd.DataFrame):
        X = check_array(X, ensure_all_finite=False)
    rng = make_rng(random_state)
    before = model.score(X, y)
    drops = np.empty((X.shape[1], n_repeats))
    for j, r in np.ndindex(drops.shape):
        shuffled = shuffle_column(X, j, rng)
        drops[j, r] = before - model.score(shuffled, y)
    return Bunch(
        importances=drops,
        importances_mean=drops.mean(axis=1),
        importances_std=drops.std(axis=1),
    )


class RandomForestClassifier(ClassifierMixin, BaseEstimator):
    """随机森林。max_features=None 时每一刀都试遍所有特征，就是 Bagging。"""

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        max_features: float | str | None = "sqrt",
        oob_score: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.oob_score = oob_score
        self.random_state = random_state

    def _base_tree(self) -> DecisionTreeClassifier:
        return DecisionTreeClassifier(
            criterion=self.criterion,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            # 1.0 也是全部特征，但顺序会打乱，并列时才不会棵棵都偏向靠前的特征。
            max_features=1.0 if self.max_features is None else self.max_features,
        )

    def fit(self, X: Matrix, y: Labels) -> Self:
        """种 n_estimators 棵树。和 scikit-learn 一样，树学的是类别的下标。"""
        X, y = validate_data(self, X, y, dtype=float)
        check_counts(n_estimators=self.n_estimators)
        self.classes_, y = encode_classes(y)
        rng = make_rng(self.random_state)
        bags = bagging(self._base_tree(), X, y, rng)
        trees, counts = zip(*islice(bags, self.n_estimators), strict=True)
        self.estimators_: list[DecisionTreeClassifier] = list(trees)
        if self.oob_score:
            proba = out_of_bag_proba(self.estimators_, np.array(counts), X)
            self.oob_decision_function_ = proba
            self.oob_score_ = out_of_bag_accuracy(proba, y)
        elif hasattr(self, "oob_score_"):  # 上一片森林留下的
            del self.oob_score_, self.oob_decision_function_
        return self

    def predict_proba(self, X: Matrix) -> Matrix:
        """各棵树给出的概率的平均。"""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        total = np.zeros((len(X), len(self.classes_)))
        for tree in self.estimators_:
            total += tree.tree_.predict(X)
        return total / len(self.estimators_)

    def predict(self, X: Matrix) -> Labels:
        """平均概率最大的那一类。"""
        best: Labels = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    @property
    def feature_importances_(self) -> Vector:
        """各棵树的不纯度重要性的平均。它偏爱取值多的特征，哪怕那只是噪声。"""
        check_is_fitted(self)
        each = [tree.feature_importances_ for tree in self.estimators_]
        return normalise(np.sum(each, axis=0))
