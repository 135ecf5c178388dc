"""“从逻辑回归到神经网络”一章的插图。"""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.plane import draw_probability, draw_samples
from ml.classic.figures.style import (
    BLUE,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    SHADES,
    SIGNED,
    legend_above,
    new_figure,
)

Probability = Callable[[Matrix], Vector]

_LAMP = ("灯灭", "灯亮")
_DASHES = ("-", "--", ":")


def boundaries(X: Matrix, y: Labels, models: Mapping[str, Probability]) -> Figure:
    """两个模型在同一批开关记录上给出的概率。"""
    figure, axes = new_figure(1, 2, height=2.8, sharey=True)
    for ax, (name, probability) in zip(axes, models.items(), strict=True):
        draw_probability(ax, probability, X)
        draw_samples(ax, X, y, _LAMP)
        ax.set(title=name, xlabel="楼下的开关 $x_1$", xticks=[0, 1], yticks=[0, 1])
    axes[0].set_ylabel("楼上的开关 $x_2$")
    legend_above(figure)
    return figure


def wiring() -> Figure:
    """两个输入、两个隐藏的神经元、一个输出。"""
    figure, ax = new_figure(height=2.2)
    layers = [
        {"$x_1$": (0, 1), "$x_2$": (0, -1)},
        {"$h_1$": (1, 1), "$h_2$": (1, -1)},
        {"$p$": (2, 0)},
    ]
    arrow = {"arrowstyle": "-|>", "color": GRAY, "shrinkA": 17, "shrinkB": 17}
    for left, right in pairwise(layers):
        for start, end in product(left.values(), right.values()):
            ax.annotate("", end, start, arrowprops=arrow)
    roles = [("输入", GRAY), ("隐藏层", BLUE), ("输出", ORANGE)]
    for column, (role, color) in enumerate(roles):
        ax.text(column, -2.1, role, ha="center")
        for name, place in layers[column].items():
            ax.plot(*place, "o", ms=30, mfc=(color, 0.15), mec=color)
            ax.text(*place, name, ha="center", va="center")
    ax.set(xlim=(-0.35, 2.35), ylim=(-2.3, 1.6))
    ax.axis("off")
    return figure


def _node(ax: Axes, place: tuple[float, float], name: str, color: str) -> None:
    ax.plot(*place, "o", ms=28, mfc=(color, 0.15), mec=color)
    ax.text(*place, name, ha="center", va="center")


def chain(values: Vector, slopes: Vector, reached: int) -> Figure:
    """最瘦的网络。values 是五个结点的值，slopes 是相邻结点之间的导数。

    反向传播已经往回走了 reached 步。
    """
    figure, ax = new_figure(height=2.3)
    names = ["$x$", "$z_1$", "$a$", "$z_2$", r"$\ell$"]
    ahead = [r"$\times w_1$", "tanh", r"$\times w_2$", "损失"]
    back = ["", r"$\times g'$", r"$\times w_2$", r"$\times(p-y)$"]
    found = ["", r"$\delta_1$", r"$\partial\ell/\partial a$", r"$\delta_2$", "起点"]
    derivatives = [*np.cumprod(slopes[::-1])[::-1], 1.0]
    arrow = {"arrowstyle": "-|>", "shrinkA": 16, "shrinkB": 16}
    for i, (name, value) in enumerate(zip(names, values, strict=True)):
        _node(ax, (i, 0), name, ORANGE if reached and i == 4 - reached else BLUE)
        ax.text(i, 0.75, f"{value:.3f}", ha="center", color=BLUE)
        if reached and i >= 4 - reached:
            text = f"{found[i]}\n{derivatives[i]:.3f}"
            ax.text(i, -1.2, text, ha="center", va="top", color=ORANGE)
    for i in range(4):
        ax.annotate("", (i + 1, 0.1), (i, 0.1), arrowprops=arrow | {"color": BLUE})
        ax.text(i + 0.5, 0.3, ahead[i], ha="center", size=9.5)
        if i >= 4 - reached:
            style = arrow | {"color": ORANGE, "linestyle": "--"}
            ax.annotate("", (i, -0.15), (i + 1, -0.15), arrowprops=style)
            text = f"{back[i]}\n{slopes[i]:.3f}"
            ax.text(i + 0.5, -0.4, text, ha="center", va="top", size=9.5)
    ax.set(xlim=(-0.3, 4.3), ylim=(-2, 1.1))
    ax.axis("off")
    return figure


def fan_in() -> Figure:
    """一个隐藏的神经元从下一层的三个神经元分来责任。"""
    figure, ax = new_figure(height=2.3)
    arrow = {"arrowstyle": "-|>", "color": ORANGE, "shrinkA": 16, "shrinkB": 16}
    for k, height in enumerate([1, 0, -1], 1):
        _node(ax, (3, height), rf"$\delta_{k}$", ORANGE)
        ax.annotate("", (1.3, 0), (3, height), arrowprops=arrow)
        rise = 0.75 * height + (0.19 if height == 0 else 0.1 * height)
        ax.text(2.25, rise, rf"$\times W_{{j{k}}}$", ha="center", va="center")
    _node(ax, (1.3, 0), "+", GRAY)
    _node(ax, (0, 0), r"$\delta_j$", BLUE)
    ax.annotate("", (0, 0), (1.3, 0), arrowprops=arrow)
    ax.text(0.65, 0.13, r"$\times g'(z_j)$", ha="center")
    ax.text(0, -1.65, "这一层", ha="center")
    ax.text(3, -1.65, "下一层", ha="center")
    ax.set(xlim=(-0.35, 3.35), ylim=(-1.75, 1.35))
    ax.axis("off")
    return figure


def hinges(x: Vector, outputs: Matrix, weights: Vector) -> Figure:
    """三个 ReLU 神经元的输出（一列一个）各乘一个权重，以及它们的和。"""
    figure, (left, right) = new_figure(1, 2, height=2.5, sharey=True)
    for output, w, dashes in zip(outputs.T, weights, _DASHES, strict=True):
        left.plot(x, w * output, dashes, label=f"权重 ${w:g}$")
    right.plot(x, outputs @ weights, color=INK)
    left.set(title="三个神经元，各乘一个权重", xlabel="输入 $x$", ylabel="输出")
    right.set(title="加起来", xlabel="输入 $x$")
    legend_above(figure)
    return figure


def fences(
    X: Matrix, y: Labels, probability: Probability, lines: Sequence[Matrix]
) -> Figure:
    """网络给出的概率，和每个隐藏的神经元打分为零的直线。"""
    figure, ax = new_figure(height=3.7)
    draw_probability(ax, probability, X)
    draw_samples(ax, X, y, ("负类", "正类"))
    for start, end in lines:
        ax.plot(*np.transpose([start, end]), "--", color=INK, linewidth=0.9)
    (left, bottom), (right, top) = 1.1 * X.min(axis=0), 1.1 * X.max(axis=0)
    ax.set(xlim=(left, right), ylim=(bottom, top), xlabel="$x_1$", ylabel="$x_2$")
    legend_above(figure)
    return figure


def two_spaces(
    X: Matrix, y: Labels, hidden: Callable[[Matrix], Matrix], head: Probability
) -> Figure:
    """同一批样本，在输入的平面上，和在两个 tanh 神经元的输出的平面上。"""
    figure, (left, right) = new_figure(1, 2, height=2.7)
    draw_probability(left, lambda points: head(hidden(points)), X)
    draw_samples(left, X, y, _LAMP)
    draw_probability(right, head, np.array([[-1.05, -1.05], [1.05, 1.05]]))
    draw_samples(right, hidden(X), y, _LAMP)
    for ax, title, symbol in [(left, "输入", "x"), (right, "隐藏层的输出", "h")]:
        ax.set(title=title, xlabel=f"${symbol}_1$", xticks=[-1, 1], yticks=[-1, 1])
        ax.set_ylabel(f"${symbol}_2$", labelpad=-8)
    legend_above(figure)
    return figure


def activations(
    z: Vector, values: Mapping[str, Vector], slopes: Mapping[str, Vector]
) -> Figure:
    """三种激活函数和它们的导数。"""
    figure, axes = new_figure(1, 2, height=2.5)
    for ax, curves in zip(axes, (values, slopes), strict=True):
        for (name, curve), dashes in zip(curves.items(), _DASHES, strict=True):
            ax.plot(z, curve, dashes, label=name)
        ax.set_xlabel("打分 $z$")
        ax.grid(axis="y")
    axes[0].set(title="函数值", ylim=(-1.2, 2.2))
    axes[1].set(title="导数")
    legend_above(figure)
    return figure


def starts(curves: Mapping[str, Sequence[float]]) -> Figure:
    """从三种起点出发的损失曲线。"""
    figure, ax = new_figure(height=2.7)
    styles = zip(_DASHES, (BLUE, ORANGE, GREEN), strict=True)
    for (name, curve), (dashes, color) in zip(curves.items(), styles, strict=True):
        ax.plot(curve, dashes, color=color, label=name)
    ax.set(xlabel="梯度下降的步数", ylabel="交叉熵", ylim=(0, None))
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def pictures(images: Matrix, titles: Sequence[str], signed: bool = False) -> Figure:
    """十二张 28 × 28 的图，排成两行。signed 时负为蓝，正为橙。"""
    figure, axes = new_figure(2, 6, height=2.0)
    for ax, image, title in zip(axes.flat, images, titles, strict=True):
        limit = np.abs(image).max()
        ax.imshow(
            image.reshape(28, 28),
            cmap=SIGNED if signed else SHADES,
            clim=(-limit if signed else 0, limit),
            interpolation="none",
        )
        ax.set_title(title, size=9.5)
        ax.axis("off")
    return figure


def depths(curves: Mapping[str, Vector]) -> Figure:
    """各层的梯度是最后一层的多少倍。"""
    figure, ax = new_figure(height=3.0)
    for (name, curve), dashes in zip(curves.items(), (*_DASHES, "-."), strict=True):
        ax.plot(np.arange(len(curve)) + 1, np.log10(curve), dashes, label=name)
    ax.set(xlabel="第几层", ylabel="梯度是最后一层的多少倍", ylim=(-9, 1))
    ax.set_yticks(range(-8, 1, 2), [f"$10^{{{k}}}$" for k in range(-8, 1, 2)])
    ax.grid(axis="y")
    legend_above(figure, 2)
    return figure
