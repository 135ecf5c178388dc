"""“异常检测”一章的插图。"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.plane import on_grid
from ml.classic.figures.style import (
    BLUE,
    GRAY,
    INK,
    ORANGE,
    legend_above,
    new_figure,
)
from ml.classic.isolation import Cut


def _frame(ax: Axes) -> None:
    ax.set(xticks=[], yticks=[], aspect="equal")
    ax.spines[:].set(visible=True, linewidth=0.5)


def _ring(ax: Axes, X: Matrix, label: str = "") -> None:
    ax.plot(*X.T, "o", color=INK, markersize=10, fillstyle="none", mew=0.8, label=label)


def suspects(X: Matrix, bad: Labels, picked: Labels) -> Figure:
    """钻石的长和高，哪些记录有错，哪些被挑了出来。"""
    figure, ax = new_figure(height=3.3)
    ax.plot(*X[~bad].T, ".", markersize=3, alpha=0.5, rasterized=True, label="没查出错")
    ax.plot(*X[bad].T, "^", label="有错")
    _ring(ax, X[picked], "挑去核对")
    ax.set(xlabel="长（mm）", ylabel="高（mm）")
    legend_above(figure)
    return figure


def reaches(X: Matrix, radius: Vector, named: Mapping[str, int]) -> Figure:
    """几个点各要画多大的圆，才够得着 k 个邻居。"""
    figure, ax = new_figure(height=2.8)
    ax.plot(*X.T, "o", markersize=3)
    for name, i in named.items():
        ax.add_patch(Circle(X[i], radius[i], fc=f"{ORANGE}22", ec=ORANGE))
        ax.plot(*X[i], "^", color=ORANGE, markersize=6)
        ax.annotate(name, X[i], (0, -11.5), textcoords="offset points", ha="center")
    _frame(ax)
    return figure


def ringed(X: Matrix, picked: Labels, named: Mapping[str, int]) -> Figure:
    """圈出最可疑的几个点，给 named 里的点写上名字。"""
    figure, ax = new_figure(height=2.8)
    ax.plot(*X.T, "o", markersize=3)
    _ring(ax, X[picked])
    for name, i in named.items():
        ax.plot(*X[i], "^", color=ORANGE, markersize=5)
        ax.annotate(name, X[i], (6, 4), textcoords="offset points")
    ax.margins(0.1)
    _frame(ax)
    return figure


def cornering(X: Matrix, tree: Cut, targets: Sequence[int], steps: int) -> Figure:
    """同一棵树的前几刀，两格各跟着一个点。着色的是它还留在其中的那一块。"""
    figure, axes = new_figure(1, 2, height=2.3)
    box = np.array([X.min(axis=0) - 0.4, X.max(axis=0) + 0.4])
    for ax, i in zip(axes, targets, strict=True):
        node: Cut | float = tree
        cell, cuts = box.copy(), 0
        while isinstance(node, Cut) and cuts < steps:
            line, j = cell.copy(), node.feature
            line[:, j] = node.threshold
            ax.plot(*line.T, color=INK, linewidth=0.8)
            left = X[i, j] <= node.threshold
            cell[int(left), j] = node.threshold
            node, cuts = node.left if left else node.right, cuts + 1
        ax.add_patch(Rectangle(cell[0], *(cell[1] - cell[0]), fc=f"{ORANGE}30"))
        ax.plot(*X.T, "o", color=BLUE, markersize=2.5)
        ax.plot(*X[i], "^", color=ORANGE, markersize=7)
        inside = np.all((cell[0] < X) & (cell[1] >= X), axis=1).sum()
        ax.set_title(f"{cuts} 刀，剩 {inside} 个点")
        ax.set(xlim=tuple(box[:, 0]), ylim=tuple(box[:, 1]))
        _frame(ax)
    return figure


def gaps(x: Vector) -> Figure:
    """数轴上的几个点，和各个空隙的宽度。"""
    figure, ax = new_figure(height=1.0)
    ax.plot(x, 0 * x, "o-", color=GRAY, markerfacecolor=BLUE, markersize=9, mew=0)
    for value in x:
        ax.text(value, -0.4, f"{value:g}", ha="center", va="top")
    for middle, width in zip((x[1:] + x[:-1]) / 2, np.diff(x), strict=True):
        ax.text(middle, 0.4, f"宽 {width:g}", ha="center", color=ORANGE)
    ax.set_ylim(-1, 1)
    ax.axis("off")
    return figure


def normal_regions(
    X: Matrix, odd: Vector, scorers: Mapping[str, Callable[[Matrix], Vector]]
) -> Figure:
    """两个模型各自认为正常的区域，都恰好罩住 95% 的样本。打分越高越正常。"""
    figure, axes = new_figure(1, 2, height=2.4)
    for ax, (title, score) in zip(axes, scorers.items(), strict=True):
        x1, x2, scores = on_grid(score, 1.2 * X, 100)
        level = np.quantile(score(X), 0.05)
        ax.contourf(x1, x2, scores, levels=[level, np.inf], colors=f"{BLUE}30")
        ax.contour(x1, x2, scores, [level], colors=INK, linewidths=0.6, linestyles="-")
        ax.plot(*X.T, ".", color=BLUE, markersize=2, rasterized=True)
        ax.plot(*odd, "^", color=ORANGE, markersize=7)
        ax.set_title(title)
        _frame(ax)
    return figure


def luck(results: Mapping[str, Vector]) -> Figure:
    """每种情形一行，一次重抽一个点。"""
    figure, ax = new_figure(height=2.0)
    for row, values in enumerate(results.values()):
        heights = row + np.linspace(-0.25, 0.25, len(values))
        ax.plot(values, heights, "o", markersize=3, alpha=0.7, mew=0)
    ax.axvline(0, color=INK, linewidth=0.8)
    ax.set_yticks(range(len(results)), list(results))
    ax.set(xlabel="平均精确率之差", ylim=(len(results) - 0.5, -0.5))
    return figure
