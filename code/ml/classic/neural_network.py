"""多层感知机：几层“线性变换 + 激活函数”造出特征，最后一层是 softmax 回归。"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.fit_checks import (
    Seed,
    check_counts,
    check_non_negative,
    check_positive,
    encode_classes,
)
from ml.classic._support.numerics import without_overflow
from ml.classic.logistic import sigmoid
from ml.classic.optimizers import (
    KeepBest,
    Objective,
    Steps,
    adam,
    epochs,
    gradient_descent,
    minibatches,
    minimize,
    stalled,
    stochastic,
)
from ml.classic.penalties import Penalty
from ml.classic.softmax import cross_entropy, residuals, softmax
from ml.classic.standardize import standardize

Layers: TypeAlias = list[tuple[Matrix, Vector]]
"""每层一对 (W, b)，W 的形状是（输入个数，输出个数）。"""


class Activation(NamedTuple):
    """激活函数 a = apply(z)，以及它的导数 slope(a)：用输出来表示，就不必保存 z。"""

    apply: Callable[[Matrix], Matrix]
    slope: Callable[[Matrix], Matrix]


ACTIVATIONS = {
    "relu": Activation(lambda z: np.maximum(z, 0), lambda a: a > 0),
    "tanh": Activation(np.tanh, lambda a: 1 - a**2),
    "logistic": Activation(sigmoid, lambda a: a * (1 - a)),
    "identity": Activation(lambda z: z, np.ones_like),
}

OPTIMIZERS: dict[str, Callable[..., Steps]] = {"adam": adam, "sgd": gradient_descent}


def random_layers(
    sizes: Sequence[int],
    rng: np.random.Generator,
) -> Layers:
    """随机的初始参数，用来打破对称。"""
    layers = []
    for m, k in pairwise(sizes):
        # 让信号逐层传递时，方差大致不变
        bound = np.sqrt(6 / (m + k))
        W = rng.uniform(-bound, bound, (m, k))
        b = rng.uniform(-bound, bound, k)
        layers.append((W, b))
    return layers


def forward(
    layers: Layers,
    X: Matrix,
    activation: Activation,
) -> list[Matrix]:
    """依次返回输入、各隐藏层的输出和最后的打分。"""
    outputs = [X]
    for W, b in layers[:-1]:
        Z = outputs[-1] @ W + b
        outputs.append(activation.apply(Z))
    W, b = layers[-1]
    return [*outputs, outputs[-1] @ W + b]


def backpropagate(
    layers: Layers,
    X: Matrix,
    y: Labels,
    activation: Activation,
) -> Layers:
    """平均交叉熵对每层 (W, b) 的梯度。"""
    *inputs, Z = forward(layers, X, activation)
    delta = residuals(Z, y) / len(y)
    gradients = []
    for i in reversed(range(len(layers))):
        A, (W, _) = inputs[i], layers[i]
        gradients.append((A.T @ delta, delta.sum(axis=0)))
        if i > 0:  # 先穿过权重，再穿过上一层的激活函数
            delta = (delta @ W.T) * activation.slope(A)
    return gradients[::-1]


def flatten(layers: Layers) -> Vector:
    """把所有参数排成一个向量，优化器就不必知道网络的结构。"""
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def unflatten(w: Vector, sizes: Sequence[int]) -> Layers:
    """flatten 的逆运算。sizes 是从输入到输出每层的宽度。"""
    layers = []
    for m, k in pairwise(sizes):
        block, w = w[: (m + 1) * k].reshape(m + 1, k), w[(m + 1) * k :]
        layers.append((block[:-1], block[-1]))
    return layers


def objective(
    X: Matrix, y: Labels, sizes: Sequence[int], activation: Activation, l2: float = 0.0
) -> Objective:
    """网络的目标函数，参数是 flatten 之后的向量。截距不受惩罚。"""
    strengths = [(np.full((m, k), l2), np.zeros(k)) for m, k in pairwise(sizes)]

    def loss(w: Vector) -> float:
        return cross_entropy(forward(unflatten(w, sizes), X, activation)[-1], y)

    def gradient(w: Vector, rows: Labels | slice = slice(None)) -> Vector:
        return flatten(backpropagate(unflatten(w, sizes), X[rows], y[rows], activation))

    return Objective(loss, gradient, penalty=Penalty(l2=flatten(strengths)))


class MLPClassifier(ClassifierMixin, BaseEstimator):
    """多层感知机分类器。max_iter 和 n_iter_ 数的是轮（epoch）。

    与 scikit-learn 不同的地方：输入在内部标准化，所以默认的学习率可以大十倍，
    alpha 惩罚的也是标准化之后的权重；两个类别也用两个输出；"sgd" 不带动量。
    """

    def __init__(
        self,
        hidden_layer_sizes: Sequence[int] = (100,),
        activation: str = "relu",
        solver: str = "adam",
        alpha: float = 1e-4,
        batch_size: int = 200,
        learning_rate_init: float = 0.01,
        max_iter: int = 1000,
        tol: float = 1e-4,
        n_iter_no_change: int = 10,
        random_state: Seed = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.solver = solver
        self.alpha = alpha
        self.batch_size = batch_size
        self.learning_rate_init = learning_rate_init
        self.max_iter = max_iter
        self.tol = tol
        self.n_iter_no_change = n_iter_no_change
        self.random_state = random_state

    def fit(self, X: Matrix, y: Labels) -> Self:
        """从随机的参数出发，按小批量训练，直到损失不再下降。留下最好的一轮。"""
        self._check_parameters()
        X, y = validate_data(self, X, y, dtype=np.float64)
        self.classes_, y = encode_classes(y)
        Z, mean, scale = standardize(X)

        sizes = [X.shape[1], *np.ravel(self.hidden_layer_sizes), len(self.classes_)]
        l2 = self.alpha / min(self.batch_size, len(y))  # scikit-learn 按批量大小平均
        f = objective(Z, y, sizes, ACTIVATIONS[self.activation], l2)
        steps = self._steps(f, sizes, len(y))
        stop, best = stalled(self.tol, self.n_iter_no_change), KeepBest(f)
        _, self.loss_curve_ = minimize(best, steps, stop, self.max_iter)

        w, self.best_loss_, self.n_iter_ = best.w, best.loss, len(self.loss_curve_) - 1
        self.coefs_ = [W for W, _ in unflatten(w, sizes)]
        self.intercepts_ = [b for _, b in unflatten(w, sizes)]
        self.coefs_[0] /= scale[:, None]  # 把标准化并入第一层，预测时直接用原始数据
        self.intercepts_[0] -= mean @ self.coefs_[0]
        return self

    def _steps(self, f: Objective, sizes: Sequence[int], n: int) -> Steps:
        """每训练一轮，给出一次参数。"""
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        rng = np.random.default_rng(seed)
        w, rate = flatten(random_layers(sizes, rng)), self.learning_rate_init
        noisy = stochastic(f.gradient, minibatches(n, self.batch_size, rng))
        steps = OPTIMIZERS[self.solver](noisy, w, rate, f.penalty)
        return epochs(steps, n, self.batch_size)

    def _check_parameters(self) -> None:
        options = {"activation": list(ACTIVATIONS), "solver": list(OPTIMIZERS)}
        for name, choices in options.items():
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"{name} must be one of {choices}, got {value!r}.")
        for width in np.ravel(self.hidden_layer_sizes):
            check_counts(hidden_layer_sizes=width)
        check_counts(batch_size=self.batch_size, max_iter=self.max_iter)
        check_counts(n_iter_no_change=self.n_iter_no_change)
        check_non_negative(alpha=self.alpha, tol=self.tol)
        check_positive(learning_rate_init=self.learning_rate_init)

    def predict_proba(self, X: Matrix) -> Matrix:
        """每个类别一列概率，顺序同 classes_。"""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        layers = list(zip(self.coefs_, self.intercepts_, strict=True))
        activation = ACTIVATIONS[self.activation]
        Z = without_overflow(lambda X: forward(layers, X, activation)[-1], X)
        return softmax(Z)

    def predict(self, X: Matrix) -> Labels:
        """概率最大的类别。"""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
