"""“实战：中文评论分类”的插图。"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ml.classic._support.arrays import Vector
from ml.classic.figures.style import (
    BLUE,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    legend_above,
    new_figure,
)


def windows(text: str) -> Figure:
    """宽度为 1、2、3 的窗口在一句话上滑过，各截出哪些片段。"""
    figure, ax = new_figure(height=2.5)
    top = 0.0
    for n, color in enumerate([BLUE, GREEN, ORANGE], start=1):
        ax.text(-0.3, top + 0.4, f"{n} 个字", ha="right", va="center")
        for i in range(len(text) - n + 1):
            row = top + i % n  # 相互重叠的片段错开画
            corner = (i + 0.05, row)
            ax.add_patch(Rectangle(corner, n - 0.1, 0.8, fc=(color, 0.15), ec=color))
            for k in range(i, i + n):
                ax.text(k + 0.5, row + 0.43, text[k], ha="center", va="center")
        top += n + 0.4
    ax.set(xlim=(-1.6, len(text) + 0.1), ylim=(top - 0.4, -0.1))
    ax.axis("off")
    return figure


def rarity(n: int, df: Mapping[str, int]) -> Figure:
    """逆文档频率的曲线，和几个片段在上面的位置。n 是文本的总数。"""
    figure, ax = new_figure(height=2.7)
    grid = np.geomspace(1, n, 60)
    ax.plot(grid, np.log((1 + n) / (1 + grid)) + 1, color=GRAY, linewidth=1.3)
    for name, count in df.items():
        at = (count, np.log((1 + n) / (1 + count)) + 1)
        ax.plot(*at, "o", color=INK)
        ax.annotate(name, at, (4, 5), textcoords="offset points")
    ax.set(xscale="log", xlabel="用过它的评论有几条（对数刻度）")
    ax.set(ylabel="逆文档频率", ylim=(0, 10))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.grid(axis="y")
    return figure


def pieces(names: Sequence[str], values: Vector, label: str) -> Figure:
    """每个片段一根横条，负的是蓝色，正的是橙色。"""
    figure, ax = new_figure(height=0.8 + 0.24 * len(names))
    colors = [(ORANGE if value > 0 else BLUE, 0.75) for value in values]
    bars = ax.barh(names, values, color=colors, height=0.65)
    ax.bar_label(bars, fmt=lambda v: f"{v:.2f}".replace("-", "−"), padding=3, size=9.5)
    ax.axvline(0, color=GRAY, linewidth=0.8)
    ax.margins(x=0.2, y=0.02)
    ax.invert_yaxis()
    ax.set(xlabel=label)
    return figure


def paired_scores(
    scores: Mapping[str, Sequence[float]], names: Sequence[str]
) -> Figure:
    """每场考试一组柱子，组里是两个模型的准确率，名字在 names 里。"""
    figure, ax = new_figure(height=2.6)
    places = np.arange(len(scores))
    columns = np.transpose(list(scores.values()))
    for k, (name, color) in enumerate(zip(names, [BLUE, ORANGE], strict=True)):
        shade = (color, 0.35 + 0.45 * k)
        bars = ax.bar(places + 0.32 * k - 0.16, columns[k], 0.3, fc=shade, label=name)
        ax.bar_label(bars, fmt="{:.0%}", size=9.5, padding=2)
    ax.set_xticks(places, list(scores))
    ax.set(ylabel="准确率", ylim=(0, 1.1), yticks=[])
    legend_above(figure)
    return figure
