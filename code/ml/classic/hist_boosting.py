"""直方图版的梯度提升：二阶的目标，按叶子生长的树，缺失值自己选一边。

找一刀的办法在 ml.classic.histograms 里。
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import islice
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.fit_checks import (
    check_counts,
    check_non_negative,
    check_positive,
    encode_classes,
)
from ml.classic.gradient_boosting import BINOMIAL, MULTINOMIAL, Loss, probabilities
from ml.classic.histograms import (
    Cut,
    Rules,
    best_cut,
    bin_edges,
    histogram,
    leaf_value,
    missing_bin,
    to_bins,
)


@dataclass
class Node:
    """一棵树是节点的列表，按长出来的先后排列，0 号是根。"""

    value: float  # 还没有乘学习率
    depth: int
    cut: Cut | None = None  # 叶子是 None
    left: int = 0  # 左孩子的编号，右孩子紧随其后


def goes_left(bins: Labels, rows: Labels, cut: Cut, missing: int) -> Labels:
    """rows 里的哪些样本去左边。missing 是缺失值的箱号。"""
    column = bins[rows, cut.feature]
    return np.where(column == missing, cut.missing_left, column <= cut.last_bin)


def grow(bins: Labels, g: Vector, h: Vector, missing: int, rules: Rules) -> list[Node]:
    """按叶子生长：总是切增益最大的那片叶子。"""
    tree: list[Node] = []
    waiting: list[tuple[float, int, Cut, Labels, Matrix]] = []

    def count(rows: Labels) -> Matrix:
        return histogram(bins[rows], g[rows], h[rows], missing + 1)

    def add_leaf(rows: Labels, hist: Matrix, depth: int) -> None:
        G, H, n = hist[:, 0].sum(axis=1)
        room = depth != rules.max_depth and n >= 2 * rules.min_samples_leaf
        if room and (cut := best_cut(hist, rules)):
            heappush(waiting, (-cut.gain, len(tree), cut, rows, hist))
        tree.append(Node(leaf_value(G, H, rules.lam), depth))

    everyone = np.arange(len(g))
    add_leaf(everyone, whole := count(everyone), 0)
    # k 片叶子的树有 2k − 1 个节点。
    while waiting and (len(tree) + 1) // 2 != rules.max_leaf_nodes:
        _, t, cut, rows, hist = heappop(waiting)
        left = goes_left(bins, rows, cut, missing)
        yes, no = rows[left], rows[~left]
        if not whole[2, cut.feature, missing]:  # 这一列从没缺过，将来缺了就随大流
            cut = cut._replace(missing_left=len(yes) > len(no))
        tree[t].cut, tree[t].left = cut, len(tree)
        # 只数人少的一边，另一边用减法。
        hist_yes = count(yes) if len(yes) < len(no) else hist - count(no)
        add_leaf(yes, hist_yes, tree[t].depth + 1)
        add_leaf(no, hist - hist_yes, tree[t].depth + 1)
    return tree


def ask(tree: list[Node], bins: Labels, missing: int) -> Vector:
    """每个样本所在叶子的值。"""
    values = np.empty(len(bins))
    pending = [(0, np.arange(len(bins)))]
    while pending:
        t, rows = pending.pop()
        node = tree[t]
        if node.cut is None:
            values[rows] = node.value
        elif len(rows):
            left = goes_left(bins, rows, node.cut, missing)
            pending += [(node.left, rows[left]), (node.left + 1, rows[~left])]
    return values


def step(trees: list[list[Node]], bins: Labels, missing: int) -> Matrix:
    """一轮的树给出的那一步，一棵树一列。"""
    return np.column_stack([ask(tree, bins, missing) for tree in trees])


def boost(
    bins: Labels, Y: Matrix, missing: int, loss: Loss, rate: float, rules: Rules
) -> Iterator[list[list[Node]]]:
    """每一轮给出新种的树，Y 的每一列一棵。"""
    F = np.tile(loss.start(Y.mean(axis=0)), (len(Y), 1))
    while True:
        P = loss.predict(F)
        # 和 scikit-learn 一样舍入到单精度，再用双精度去加。这样的和几乎没有误差，
        # 两刀并列时，胜负就不取决于相加的顺序。
        g, h = np.array([P - Y, P * (1 - P)], dtype=np.float32).astype(float)
        trees = [grow(bins, g[:, k], h[:, k], missing, rules) for k in range(len(Y.T))]
        F = F + rate * step(trees, bins, missing)
        yield trees


class HistGradientBoostingClassifier(ClassifierMixin, BaseEstimator):
    """交叉熵的直方图梯度提升。X 里可以有 NaN。总是种满 max_iter 轮，不早停。

    l2_regularization 是 λ。leaf_penalty 是 γ，即一片叶子的价钱：scikit-learn 没有
    这个参数；XGBoost 的增益不带 1/2，所以它的 gamma 是这里的两倍。
    """

    def __init__(
        self,
        *,
        learning_rate: float = 0.1,
        max_iter: int = 100,
        max_leaf_nodes: int | None = 31,
        max_depth: int | None = None,
        min_samples_leaf: int = 20,
        l2_regularization: float = 0.0,
        leaf_penalty: float = 0.0,
        max_bins: int = 255,
    ) -> None:
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.max_leaf_nodes = max_leaf_nodes
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.l2_regularization = l2_regularization
        self.leaf_penalty = leaf_penalty
        self.max_bins = max_bins

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _check_settings(self) -> None:
        check_counts(
            max_iter=self.max_iter,
            min_samples_leaf=self.min_samples_leaf,
            max_bins=self.max_bins,
        )
        check_non_negative(
            l2_regularization=self.l2_regularization, leaf_penalty=self.leaf_penalty
        )
        check_positive(learning_rate=self.learning_rate)
        if not 2 <= self.max_bins <= 255:  # 连同缺失值的那一箱，箱号恰好占一个字节
            raise ValueError(f"max_bins must be from 2 to 255, got {self.max_bins}.")
        if self.max_depth is not None:
            check_counts(max_depth=self.max_depth)
        if self.max_leaf_nodes is not None:
            check_counts(max_leaf_nodes=self.max_leaf_nodes)
            if self.max_leaf_nodes < 2:
                raise ValueError("max_leaf_nodes must be at least 2.")

    def fit(self, X: Matrix, y: Labels) -> Self:
        """分一次箱，再从各类的比例出发。二分类每轮种一棵树，多分类每轮每类一棵。"""
        X, y = validate_data(self, X, y, dtype=float, ensure_all_finite="allow-nan")
        self._check_settings()
        self.classes_, y = encode_classes(y)
        Y, loss = np.eye(len(self.classes_))[y], MULTINOMIAL
        if len(self.classes_) == 2:
            Y, loss = Y[:, 1:], BINOMIAL
        rules = Rules(
            self.l2_regularization,
            self.leaf_penalty,
            self.min_samples_leaf,
            self.max_leaf_nodes,
            self.max_depth,
        )
        self.bin_edges_ = [bin_edges(x, self.max_bins) for x in X.T]
        bins, missing = self._binned(X)
        rounds = boost(bins, Y, missing, loss, self.learning_rate, rules)
        self.start_ = loss.start(Y.mean(axis=0))
        self.trees_ = list(islice(rounds, self.max_iter))  # 一轮一个列表
        self.n_iter_ = len(self.trees_)
        return self

    def _binned(self, X: Matrix) -> tuple[Labels, int]:
        return to_bins(X, self.bin_edges_), missing_bin(self.bin_edges_)

    def staged_decision_function(self, X: Matrix) -> Iterator[Matrix]:
        """每一轮之后的打分。二分类时是向量。"""
        check_is_fitted(self)
        X = validate_data(
            self, X, dtype=float, ensure_all_finite="allow-nan", reset=False
        )
        (bins, missing), F = self._binned(X), self.start_
        for trees in self.trees_:
            F = F + self.learning_rate * step(trees, bins, missing)
            yield F[:, 0] if F.shape[1] == 1 else F

    def decision_function(self, X: Matrix) -> Matrix:
        """最后一轮之后的打分。"""
        return deque(self.staged_decision_function(X), maxlen=1).pop()

    def staged_predict_proba(self, X: Matrix) -> Iterator[Matrix]:
        """每一轮之后各类的概率。"""
        return map(probabilities, self.staged_decision_function(X))

    def predict_proba(self, X: Matrix) -> Matrix:
        """各类的概率，顺序同 classes_。"""
        return probabilities(self.decision_function(X))

    def predict(self, X: Matrix) -> Labels:
        """概率最大的那一类。"""
        best: Labels = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
