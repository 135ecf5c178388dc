"""“层次聚类与 DBSCAN”一章里，带噪声点的插图。"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.style import (
    BLUE,
    COLORS,
    GRAY,
    INK,
    MARKERS,
    ORANGE,
    legend_above,
    new_figure,
)


def _draw(ax: Axes, X: Matrix, labels: Labels, size: float) -> None:
    """−1 画成灰色的叉。簇多于五个时，颜色和形状错开着轮换。"""
    style: dict[str, Any] = {"ls": "", "rasterized": len(X) > 400}
    noise = X[labels < 0]
    ms = size if len(noise) > 50 else max(size, 4)  # 叉多了再放大，会盖住小簇
    ax.plot(*noise.T, marker="x", color=GRAY, ms=ms, mew=0.7, **style)
    for k in range(labels.max() + 1):
        color, marker = COLORS[k % 5], MARKERS[k % 6]
        own = X[labels == k]
        ms = size if len(own) > 2 else 6  # 一两个点的簇，不放大就找不到
        ax.plot(*own.T, marker=marker, color=color, ms=ms, mew=0, **style)
    ax.set_aspect("equal")


def panels(X: Matrix, results: Mapping[str, Labels]) -> Figure:
    """同一份数据的两种或四种聚类，每行两格。"""
    rows = len(results) // 2
    figure, axes = new_figure(rows, 2, height=1.75 * rows)
    for ax, (title, labels) in zip(axes.flat, results.items(), strict=True):
        _draw(ax, X, labels, 3)
        ax.set(title=title, xticks=[], yticks=[], adjustable="datalim")
        ax.spines[:].set(visible=True, linewidth=0.5)
        for line in ax.lines:
            line.set_rasterized(len(X) * len(results) > 400)
    return figure


def three_kinds(X: Matrix, core: Labels, labels: Labels, eps: float) -> Figure:
    """核心点、边界点和噪声点，每种的头一个画出邻域。"""
    figure, ax = new_figure(height=2.5)
    kinds = [
        ("核心点", core, "o", BLUE),
        ("边界点", ~core & (labels >= 0), "^", ORANGE),
        ("噪声点", labels < 0, "X", GRAY),
    ]
    for name, rows, marker, color in kinds:
        ax.plot(*X[rows].T, marker, color=color, markersize=7, label=name)
        center = X[rows][0]
        ax.add_patch(Circle(center, eps, facecolor=f"{color}22", edgecolor=color))
        ax.plot(*center, "o", color=INK, markersize=12, fillstyle="none")
    ax.set_aspect("equal")
    ax.axis("off")
    legend_above(figure)
    return figure


def spreading(X: Matrix, labels: Labels, frontier: Labels, eps: float) -> Figure:
    """扩散中的一刻。frontier 是还没有向外看过的核心点，画出它们的邻域。"""
    figure, ax = new_figure(height=2.7)
    _draw(ax, X, labels, 4.5)
    for center in X[frontier]:
        ax.add_patch(Circle(center, eps, fill=False, edgecolor=INK, linewidth=0.7))
    xlim, ylim = np.transpose([X.min(axis=0) - eps, X.max(axis=0) + eps])
    ax.set(xlim=tuple(xlim), ylim=tuple(ylim), xticks=[], yticks=[])
    ax.spines[:].set(visible=True, linewidth=0.5)
    return figure


def sorted_distances(distances: Vector, eps: float) -> Figure:
    """每个点成为核心点所需的半径，从小到大排好。"""
    figure, ax = new_figure(height=2.4)
    ax.plot(np.sort(distances))
    ax.axhline(eps, color=ORANGE, linestyle="--", linewidth=1.2)
    ax.set(xlabel="地震，按所需的半径排队", ylabel="所需的半径（km）", ylim=(0, None))
    return figure


def quake_map(X: Matrix, labels: Labels) -> Figure:
    """震中的位置，单位是千米。"""
    figure, ax = new_figure(height=3.6)
    _draw(ax, X, labels, 2.5)
    ax.set(xlabel="在 180° 经线以东（km）", ylabel="在赤道以北（km）")
    return figure
