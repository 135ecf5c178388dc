"""“真实的表格”一章的插图。"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Vector
from ml.classic.figures.charts import curves
from ml.classic.figures.style import (
    BLUE,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    PURPLE,
    legend_above,
    new_figure,
)

Cells = Sequence[Sequence[object]]


def _cells(
    ax: Axes, rows: Cells, left: float, top: float, color: str, width: float = 1
) -> None:
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            x, y = left + column * width, top + row
            ax.barh(y, width, 1, left=x, fc=(color, 0.18), ec=color, lw=0.7)
            ax.text(x + width / 2, y, str(value), ha="center", va="center", size=9.5)


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    ax.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": GRAY})


def anatomy(names: Sequence[str], index: Sequence[int], rows: Cells) -> Figure:
    """示意图：DataFrame 的列名、索引和其中的一列。"""
    figure, ax = new_figure(height=2.0)
    _cells(ax, [names], 0, 0, GRAY)
    _cells(ax, [[i] for i in index], -0.5, 1, GRAY, 0.5)
    _cells(ax, [row[:-1] for row in rows], 0, 1, BLUE)
    _cells(ax, [row[-1:] for row in rows], len(names) - 1, 1, ORANGE)
    below = len(rows) + 1.2
    ax.text(len(names) / 2, -1.1, "列名 columns", ha="center", va="center")
    ax.text(-0.5, below, "索引 index", va="center")
    ax.text(len(names), below, "一列是一个 Series", ha="right", va="center")
    ax.set(xlim=(-0.55, len(names) + 0.05), ylim=(below + 0.5, -1.6))
    ax.axis("off")
    return figure


def rates_by_group(groups: Sequence[str], bars: Mapping[str, Vector]) -> Figure:
    """每组里两种人的违约率。"""
    figure, ax = new_figure(height=2.6)
    x = np.arange(len(groups))
    # SVG 里的斜线会融进同色的底，所以画斜线的柱子不填色。
    styles = [(-0.2, BLUE, 0.6, ""), (0.2, ORANGE, 0, "////")]
    for name, (shift, color, depth, hatch) in zip(bars, styles, strict=True):
        fill = (color, depth) if depth else "none"
        ax.bar(x + shift, bars[name], 0.36, fc=fill, ec=color, hatch=hatch, label=name)
    ax.set_xticks(x, groups)
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.set(ylabel="违约的比例")
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def filling(values: Vector, typical: float) -> Figure:
    """示意图：一列有空缺的数，变成填好的一列和标记空缺的一列。"""
    figure, ax = new_figure(height=1.9)
    for row, value in enumerate(values):
        gap = bool(np.isnan(value))
        color = ORANGE if gap else BLUE
        _cells(ax, [["NaN" if gap else f"{value:g}"]], 0, row, color)
        _cells(ax, [[f"{typical if gap else value:g}", int(gap)]], 2, row, color)
    for x, name in [(0.5, "收入"), (2.5, "填补之后"), (3.5, "原来空着吗")]:
        ax.text(x, -1, name, ha="center", va="center")
    middle = (len(values) - 1) / 2
    _arrow(ax, (1.15, middle), (1.85, middle))
    ax.set(xlim=(-0.1, 4.1), ylim=(len(values) - 0.4, -1.5))
    ax.axis("off")
    return figure


def steps(edges: Vector, chances: Vector, middles: Vector, rates: Vector) -> Figure:
    """分箱之后，预测是一级一级的台阶。"""
    figure, ax = new_figure(height=2.8)
    ax.plot(middles, rates, "o", color=INK, label="实际的比例", zorder=3)
    ax.stairs(chances, edges, baseline=None, color=GREEN, lw=1.8, label="分箱的预测")
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.set(xlabel="下单的钟点", ylabel="超时的概率", ylim=(-0.03, 0.8))
    legend_above(figure)
    return figure


def long_tail(values: Vector, name: str) -> Figure:
    """同一列数在取对数前后的直方图。"""
    figure, axes = new_figure(1, 2, 2.2)
    panels = {name: values, "以 2 为底的对数": np.log2(values)}
    for ax, (xlabel, column) in zip(axes, panels.items(), strict=True):
        ax.hist(column, 25, histtype="stepfilled", fc=(BLUE, 0.4), ec=BLUE)
        ax.set(xlabel=xlabel)
    axes[0].set(ylabel="订单数")
    return figure


def seasons(
    days: Vector, prices: Vector, lines: Mapping[str, Vector], cut: np.datetime64
) -> Figure:
    """每天的平均房价和几个模型的预测。cut 之后的日子没有参加训练。"""
    figure, ax = new_figure(height=2.8)
    ax.plot(days[::3], prices[::3], ".", color=GRAY, label="实际")
    curves(ax, days, lines)
    ax.axvspan(cut, days[-1], color=GRAY, alpha=0.15, linewidth=0)
    months = np.unique(days.astype("datetime64[M]"))[::4]
    ax.set_xticks(months.astype(days.dtype), map(str, months))
    ax.set(xlabel="入住的日期", ylabel="每晚的平均房价")
    legend_above(figure)
    return figure


def branches(routes: Mapping[str, Sequence[str]]) -> Figure:
    """示意图：几组列各走各的步骤，再拼成一个矩阵。"""
    figure, ax = new_figure(height=3.1)
    colors = [BLUE, ORANGE, GREEN][: len(routes)]
    bottom = 1.6 * (max(map(len, routes.values())) + 1)
    for left, (name, color) in enumerate(zip(routes, colors, strict=True)):
        tops = [*(1.6 * np.arange(len(routes[name]) + 1)), bottom]
        for row, text in enumerate([name, *routes[name]]):
            _cells(ax, [[text]], left + 0.06, tops[row], color, 0.88)
            _arrow(ax, (left + 0.5, tops[row] + 0.5), (left + 0.5, tops[row + 1] - 0.5))
    _cells(ax, [["左右拼成一个矩阵，交给模型"]], 0.06, bottom, GRAY, len(routes) - 0.12)
    ax.set(xlim=(0, len(routes)), ylim=(bottom + 0.6, -0.6))
    ax.axis("off")
    return figure


def late_rates(
    middles: Vector, rates: Vector, curves: Mapping[str, Vector], xlabel: str
) -> Figure:
    """按某一列分组，每组实际的超时比例，和两个模型在这一组里的平均预测。"""
    figure, ax = new_figure(height=2.8)
    ax.plot(middles, rates, "o", color=INK, label="实际的比例", zorder=3)
    styles = [(PURPLE, "--"), (GREEN, "-")]
    for (name, p), (color, dashes) in zip(curves.items(), styles, strict=True):
        ax.plot(middles, p, dashes, color=color, label=name)
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.set(xlabel=xlabel, ylabel="超时的概率")
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def odds_ratios(
    names: Sequence[str], ratios: Vector, low: Vector, high: Vector
) -> Figure:
    """每个因素让几率乘以多少，以及这个倍数的区间。"""
    figure, ax = new_figure(height=2.8)
    rows = np.arange(len(names))
    ax.hlines(rows, low, high, color=BLUE)
    ax.plot(ratios, rows, "o", color=BLUE, markersize=6)
    edge = ax.get_yaxis_transform()
    for row, ratio in enumerate(ratios):
        ax.text(1.02, row, f"×{ratio:.2f}", va="center", transform=edge)
    ax.axvline(1, color=GRAY, linestyle=":", linewidth=1.2, zorder=0)
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_yticks(rows, names)
    ax.set(xlabel="几率的倍数（对数刻度）", ylim=(len(names) - 0.5, -0.5))
    return figure
