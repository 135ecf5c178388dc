"""“感知机与线性判别”一章的插图。标签都取 ±1。"""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from ml.classic._support.arrays import Matrix, Vector
from ml.classic.figures.charts import curves
from ml.classic.figures.plane import draw_samples, sample_plane
from ml.classic.figures.style import (
    BLUE,
    GRAY,
    GREEN,
    INK,
    MARKERS,
    ORANGE,
    PURPLE,
    legend_above,
    new_figure,
)

_CRABS = ("蓝蟹", "橙蟹")
_SIZES = ("甲宽（标准化）", "额叶（标准化）")


def _arrow(ax: Axes, tail: Vector, tip: Vector, color: str, dashes: str = "-") -> None:
    style = {"arrowstyle": "-|>", "color": color, "lw": 1.8, "ls": dashes}
    style |= {"shrinkA": 0, "shrinkB": 0}
    ax.annotate("", (tip[0], tip[1]), (tail[0], tail[1]), arrowprops=style)


def _four_points(X: Matrix, y: Vector, w: Vector) -> tuple[Figure, Axes]:
    """带字母的几个点，和与 w 垂直、经过原点的边界。"""
    figure, ax = new_figure(height=3.9)
    draw_samples(ax, X, y > 0, ("负类", "正类"))
    for line in ax.lines:
        line.set_markersize(8)
    # 每个字母都摆在历次的边界和箭头不经过的一侧。
    sides = [(0.2, -0.8), (0, 0.75), (-0.7, 0), (-0.55, -0.7)]
    for name, (a, b) in zip("ABCD", X + sides, strict=True):
        ax.text(a, b, name, ha="center", va="center")
    along = 9 * np.array([-w[1], w[0]]) / np.linalg.norm(w)
    ax.plot(*np.array([along, -along]).T, color=INK, linewidth=1.2)
    ax.set(xlim=(-4.6, 4.6), ylim=(-4.6, 4.6), aspect="equal")
    ax.set(xticks=range(-4, 5, 2), yticks=range(-4, 5, 2))
    ax.set(xlabel="特征 $x_1$", ylabel="特征 $x_2$")
    ax.grid()
    legend_above(figure)
    return figure, ax


def update(X: Matrix, y: Vector, before: Vector, i: int) -> Figure:
    """第 i 个样本判错之后的一次更新。"""
    after, origin = before + y[i] * X[i], np.zeros(2)
    figure, ax = _four_points(X, y, after)
    along = 9 * np.array([-after[1], after[0]])
    side = np.array([along, -along, 9 * after - along, 9 * after + along])
    ax.fill(*side.T, color=ORANGE, alpha=0.1, linewidth=0)
    ax.plot(*X[i], "o", color=INK, markersize=15, fillstyle="none")
    if before.any():
        _arrow(ax, origin, before, GRAY)
        _arrow(ax, before, after, PURPLE, "--")
    _arrow(ax, origin, after, GREEN)
    ax.text(after[0] + 0.5, after[1], "$w$", color=GREEN, va="center")
    return figure


def radius_and_margin(X: Matrix, y: Vector, u: Vector) -> Figure:
    """半径为 R 的圆装得下所有的点，边界两侧各有宽为 γ 的空白。"""
    figure, ax = _four_points(X, y, u)
    radius, gamma = np.linalg.norm(X, axis=1).max(), (y * (X @ u)).min()
    along, origin = np.array([-u[1], u[0]]), np.zeros(2)
    corners = [(9, 1), (9, -1), (-9, -1), (-9, 1)]
    strip = np.array([a * along + b * gamma * u for a, b in corners])
    ax.fill(*strip.T, color=GRAY, alpha=0.2, linewidth=0)
    ax.add_patch(Circle((0, 0), radius, fill=False, color=GRAY, linestyle="--"))
    rim = radius * np.array([-0.8, 0.6])
    for tail, tip, name, color, shift in [
        (origin, u, "$u$", GREEN, (0.6, -0.7)),
        (origin, rim, "$R$", PURPLE, (0, 0.35)),
        (-4.5 * along, -4.5 * along + gamma * u, r"$\gamma$", INK, (0.35, -0.65)),
    ]:
        _arrow(ax, tail, tip, color)
        a, b = (tail + tip) / 2 + shift
        ax.text(a, b, name, color=color)
    return figure


def boundaries(X: Matrix, y: Vector, lines: Mapping[str, Vector]) -> Figure:
    """螃蟹和几条决策边界。每条边界是三个数：两个权重和截距。"""
    figure, ax = sample_plane(X, y > 0, _CRABS, *_SIZES)
    ends = np.array([X[:, 0].min(), X[:, 0].max()])
    ax.set_ylim(ax.get_ylim())
    for (name, w), (color, dashes) in zip(
        lines.items(), cycle([(INK, "-"), (GREEN, "--")])
    ):
        height = -(w[0] * ends + w[2]) / w[1]
        ax.plot(ends, height, dashes, color=color, linewidth=1.2, label=name)
    figure.legends.clear()
    legend_above(figure, 4)
    return figure


def squeeze(path: Matrix, radius: float, gamma: float) -> Figure:
    """权重的长度夹在两条线之间。path 的一行是一次更新之后的权重。"""
    figure, ax = new_figure(height=3.2)
    limit = (radius / gamma) ** 2
    t, done = np.array([1, 8 * limit]), np.arange(1, len(path) + 1)
    ax.plot(t, radius * np.sqrt(t), "--", color=PURPLE, label=r"上限 $R\sqrt{t}$")
    ax.plot(t, gamma * t, ":", color=BLUE, label=r"下限 $t\gamma$")
    ax.plot(done, np.linalg.norm(path, axis=1), color=GREEN, lw=1.2, label="实际的长度")
    ax.plot(limit, gamma * limit, "o", color=INK)
    ax.text(limit, 2 * gamma * limit, r"$t = R^2/\gamma^2$", ha="right")
    ax.set(xscale="log", yscale="log", xlabel="更新的次数 $t$", ylabel="权重的长度")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    legend_above(figure)
    return figure


def mistake_counts(X: Matrix, y: Vector, alpha: Vector) -> Figure:
    """被判错过的螃蟹，圈的面积正比于判错的次数。"""
    figure, ax = sample_plane(X, y > 0, _CRABS, *_SIZES)
    for count in np.unique(alpha[alpha > 0]):
        size = 5 * np.sqrt(count)
        ax.plot(*X[alpha == count].T, "o", color=INK, mfc="none", mew=0.6, ms=size)
    return figure


def wobble(lines: Mapping[str, Vector]) -> Figure:
    """每一轮结束时的准确率。"""
    figure, ax = new_figure(height=2.6)
    epochs = np.arange(1, len(next(iter(lines.values()))) + 1)
    curves(ax, epochs, lines, linewidth=1.4)
    ax.set(xlabel="轮数", ylabel="训练集上的准确率")
    ax.yaxis.set_major_formatter("{x:.0%}")
    legend_above(figure)
    return figure


def projection(X: Matrix, y: Vector, w: Vector) -> Figure:
    """上图是一半的样本和投影的方向 w，下图是两类的投影。"""
    figure, (top, bottom) = new_figure(2, height=4.8, height_ratios=[2.4, 1])
    w = w / np.linalg.norm(w)
    draw_samples(top, X[::2], y[::2] > 0, _CRABS)
    top.plot(*np.array([-4 * w, 4 * w]).T, color=GRAY, linewidth=1)
    _arrow(top, np.zeros(2), 2 * w, INK)
    top.set(xlim=(-3.4, 3.4), ylim=(-2.7, 2.7), aspect="equal")
    top.set(xlabel=_SIZES[0], ylabel=_SIZES[1])
    z = X @ w
    bins = np.linspace(z.min(), z.max(), 25)
    for label, color, dashes in [(-1, BLUE, "-"), (1, ORANGE, "--")]:
        heights = np.histogram(z[y == label], bins)[0]
        bottom.stairs(heights, bins, fill=True, fc=(color, 0.3))
        bottom.stairs(heights, bins, color=color, linestyle=dashes, linewidth=1.2)
    bottom.set(xlabel="投影（刻度随方向而变）", ylabel="只数", ylim=(0, 28))
    legend_above(figure)
    return figure


def rounded(panels: Mapping[str, Matrix], y: Vector) -> Figure:
    """同一批点在几种坐标里的样子，线段连着两类的均值。"""
    figure, axes = new_figure(1, len(panels), height=2.7)
    for ax, (title, X) in zip(axes, panels.items(), strict=True):
        draw_samples(ax, X, y > 0, _CRABS)
        for line in ax.lines:
            line.set(markersize=3.5, alpha=0.6)
        means = [X[y == label].mean(axis=0) for label in (-1, 1)]
        for mean, marker in zip(means, MARKERS, strict=False):
            ax.plot(*mean, marker, color=INK, markersize=6)
        ax.plot(*np.transpose(means), color=INK, linewidth=1.5)
        reach = 1.05 * np.abs(X).max()
        ax.set(title=title, aspect="equal", xticks=[], yticks=[])
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach))
    legend_above(figure)
    return figure
