"""几章共用的折线图。"""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Vector
from ml.classic.figures.style import legend_above, new_figure


def curves(ax: Axes, x: Vector, lines: Mapping[str, Vector], **options: Any) -> None:
    """几条曲线，颜色和线型都不同。"""
    for (name, line), dashes in zip(lines.items(), cycle(["-", "--", ":", "-."])):
        ax.plot(x, line, linestyle=dashes, label=name, **options)
    ax.grid(axis="y")


def line_chart(x: Vector, lines: Mapping[str, Vector], **settings: Any) -> Figure:
    """一张折线图。settings 是坐标轴的名称、范围和刻度，原样交给 Axes.set。"""
    figure, ax = new_figure()
    curves(ax, x, lines)
    ax.set(**settings)
    ax.xaxis.set_major_formatter("{x:g}")
    if len(lines) > 1:
        legend_above(figure)
    return figure
