"""两个特征的平面：样本点，以及模型把平面分成的区域。几章共用。"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.path import Path

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.style import (
    COLORS,
    INK,
    MARKERS,
    SIGNED,
    legend_above,
    new_figure,
)

# COLORS 的亮度相近。各类的底色深浅不同，在深色背景上、在色弱的人看来才分得开。
_DEPTHS = (0.14, 0.34, 0.24, 0.38, 0.2, 0.3)
# 轮廓画在样本的下面，否则小岛的轮廓会盖住岛上的那个样本。
_OUTLINE: dict[str, Any] = {"colors": INK, "zorder": 1.5}


def draw_samples(ax: Axes, X: Matrix, y: Labels, names: Sequence[str]) -> None:
    """y 取 0、1、2……每一类有自己的颜色，也有自己的形状。"""
    for k, name in enumerate(names):
        style = {"color": COLORS[k], "marker": MARKERS[k], "markeredgewidth": 0}
        ax.plot(*X[y == k].T, linestyle="", alpha=0.85, label=name)[0].set(**style)


def sample_plane(
    X: Matrix, y: Labels, names: Sequence[str], xlabel: str, ylabel: str
) -> tuple[Figure, Axes]:
    """一张画好了样本和图例的图，留给调用者添上模型。"""
    figure, ax = new_figure(height=3.5)
    draw_samples(ax, X, y, names)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    legend_above(figure, 4)
    return figure, ax


def on_grid(
    function: Callable[[Matrix], Vector], X: Matrix, size: int = 120
) -> tuple[Matrix, Matrix, Matrix]:
    """在盖住 X 的网格上求值，返回横坐标、纵坐标和函数值。"""
    margin = 0.05 * np.ptp(X, axis=0)
    ticks = np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, size)
    x1, x2 = np.meshgrid(*ticks.T)
    return x1, x2, function(np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)


def draw_probability(
    ax: Axes, probability: Callable[[Matrix], Vector], X: Matrix
) -> None:
    """第 1 类的概率：越橙越大，越蓝越小，实线处是 0.5。"""
    x1, x2, p = on_grid(probability, X)
    levels = [-0.001, 0.1, 0.3, 0.5, 0.7, 0.9, 1.001]
    shades = SIGNED([0.33, 0.385, 0.44, 0.58, 0.635, 0.69])
    _thin(ax.contourf(x1, x2, p, levels=levels, colors=shades), X)
    if p.min() < 0.5 < p.max():
        _thin(ax.contour(x1, x2, p, levels=[0.5], linewidths=1.3, **_OUTLINE), X)


def draw_regions(ax: Axes, predict: Callable[[Matrix], Labels], X: Matrix) -> None:
    """按预测的类别（0、1、2……）给平面着色，并描出区域之间的边界。"""
    x1, x2, labels = on_grid(predict, X, 160)
    corner = np.array([x1[0, 0], x2[0, 0]])
    cell = np.array([x1[1, 1], x2[1, 1]]) - corner
    classes = np.unique(labels).astype(int)
    for k in classes:
        grid = x1, x2, (labels == k).astype(float)
        color, depth = COLORS[k], _DEPTHS[k]
        drawn = [ax.contourf(*grid, levels=[0.5, 1.5], colors=color, alpha=depth)]
        if k != classes[-1]:  # 最后一类的边界，别的类都已经描过
            drawn.append(ax.contour(*grid, levels=[0.5], linewidths=0.7, **_OUTLINE))
        for contours in drawn:
            (path,) = contours.get_paths()
            path.vertices = _onto_boundary(
                np.asarray(path.vertices), predict, corner, cell
            )
            _thin(contours, X)


def _onto_boundary(
    points: Matrix, predict: Callable[[Matrix], Labels], corner: Vector, cell: Vector
) -> Matrix:
    """等高线的顶点都在两个格点的正中，连起来有锯齿。用二分法把它们挪到边界上。"""
    steps = np.round(2 * (points - corner) / cell) / 2
    near, far = corner + np.floor(steps) * cell, corner + np.ceil(steps) * cell
    side = predict(near)
    for _ in range(4):
        middle = (near + far) / 2
        same = (predict(middle) == side)[:, None]
        near, far = np.where(same, middle, near), np.where(same, far, middle)
    return (near + far) / 2


def _thin(contours: ContourSet, X: Matrix) -> None:
    """等高线每过一格就有一个顶点。去掉几乎共线的那些，图的文件就小得多。"""
    unit = np.ptp(X, axis=0) / 120  # matplotlib 容许的偏差是它的九分之一
    thinned = []
    for path in contours.get_paths():
        scaled = Path(np.asarray(path.vertices) / unit, path.codes)
        kept = scaled.cleaned(simplify=True)
        points, codes = np.asarray(kept.vertices), np.asarray(kept.codes)
        thinned.append(Path(points[:-1] * unit, codes[:-1]))  # 末尾是一个结束记号
    contours.set_paths(thinned)
