"""“概率校准”一章的插图。"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.style import (
    BLUE,
    COLORS,
    GRAY,
    GREEN,
    INK,
    MARKERS,
    PURPLE,
    legend_above,
    new_figure,
)

_DASHES = ("-", "--", "-.")


def _diagram(ax: Axes, curves: Mapping[str, tuple[Vector, Vector]]) -> None:
    ax.plot([0, 1], [0, 1], ":", color=GRAY, linewidth=1.4)
    for k, (name, (actual, claimed)) in enumerate(curves.items()):
        style = MARKERS[k] + _DASHES[k]
        ax.plot(claimed, actual, style, color=COLORS[k], linewidth=1.5, label=name)
    ax.set(ylabel="正类的实际比例", xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    ax.grid()


def reliability(curves: Mapping[str, tuple[Vector, Vector]]) -> Figure:
    """可靠性图。字典的值是 calibration_curve 的返回值。"""
    figure, ax = new_figure(height=3.4)
    _diagram(ax, curves)
    ax.set(xlabel="预测的概率")
    legend_above(figure)
    return figure


def reliability_with_counts(curve: tuple[Vector, Vector], p: Vector) -> Figure:
    """可靠性图，下面附上预测的概率在十个等宽的箱里的分布。"""
    figure, (top, bottom) = new_figure(2, height=4, sharex=True, height_ratios=[3, 1])
    _diagram(top, {"": curve})
    top.text(0.02, 0.92, "对角线上方：报低了", va="center")
    top.text(0.98, 0.08, "对角线下方：报高了", va="center", ha="right")
    counts, edges = np.histogram(p, bins=10, range=(0, 1))
    bottom.bar(edges[:-1] + 0.05, 100 * counts / len(p), 0.09, color=BLUE, alpha=0.6)
    bottom.set(xlabel="预测的概率", ylabel="样本（%）", ylim=(0, 75))
    return figure


def honest_report(p: Vector, losses: Mapping[str, Vector]) -> Figure:
    """报出的概率是 p 时的平均损失。黑点是每条曲线的最低点。"""
    figure, ax = new_figure(height=2.8)
    for k, (name, loss) in enumerate(losses.items()):
        ax.plot(p, loss, _DASHES[k], color=COLORS[k], label=name)
        ax.plot(p[loss.argmin()], loss.min(), "o", color=INK, zorder=3)
    ax.set(xlabel="报出的概率 $p$", ylabel="平均损失", ylim=(0, 1.2))
    ax.grid()
    legend_above(figure)
    return figure


def mappings(score: Vector, curves: Mapping[str, Vector], gate: float) -> Figure:
    """几种从打分到概率的对应关系，以及自动合并的阈值。"""
    figure, ax = new_figure()
    for k, (name, p) in enumerate(curves.items()):
        ax.plot(score, p, _DASHES[k], color=COLORS[k], linewidth=1.6, label=name)
    ax.axhline(gate, color=GRAY, linestyle=":", linewidth=1.4)
    ax.text(score[0], gate - 0.03, f"阈值 {gate:g}", va="top")
    ax.set(xlabel="机器人的打分 $z$", ylabel="没有问题的概率", ylim=(0, 1.03))
    legend_above(figure)
    return figure


def _outcomes(ax: Axes, x: Vector, y: Labels) -> None:
    for k, name in enumerate(["负类", "正类"]):
        ax.plot(x[y == k], y[y == k], MARKERS[k], color=COLORS[k], ms=6, label=name)


def binning(y: Labels, p: Vector, curve: tuple[Vector, Vector]) -> Figure:
    """可靠性图的来历：样本落进等宽的箱，每个箱变成一个点。不能有空箱。"""
    figure, ax = new_figure(height=3.1)
    actual, claimed = curve
    edges = np.linspace(0, 1, len(actual) + 1)
    for left, right in zip(edges[::2], edges[1::2], strict=False):
        ax.axvspan(left, right, color=GRAY, alpha=0.15, linewidth=0)
    _outcomes(ax, p, y)
    ax.plot([0, 1], [0, 1], ":", color=GRAY, linewidth=1.4)
    ax.plot(claimed, actual, "s-", color=GREEN, markersize=7, label="箱内的平均")
    for x, share, n in zip(claimed, actual, np.histogram(p, edges)[0], strict=True):
        side = 1 if share > x else -1  # 写在背对着对角线的一侧
        at = x - 0.04 * side, share + 0.08 * side
        ax.text(*at, f"{share * n:.0f}/{n}", ha="center", va="center", size=9.5)
    ax.set(xlabel="预测的概率", ylabel="结果、正类的比例", xlim=(0, 1), xticks=edges)
    legend_above(figure)
    return figure


def pooling(y: Labels, fitted: Vector) -> Figure:
    """保序回归处理完前 len(fitted) 个样本时的台阶。样本已按打分排好。"""
    figure, ax = new_figure(height=2.4)
    done = len(fitted)
    ax.axvspan(0.5, done + 0.5, color=GRAY, alpha=0.15, linewidth=0)
    edges = np.arange(done + 1) + 0.5
    ax.stairs(fitted, edges, baseline=None, color=GREEN, lw=2, label="各组的比例")
    places = np.arange(1, len(y) + 1)
    _outcomes(ax, places, y)
    ax.set(xlabel="按打分从低到高的名次", ylabel="概率", xticks=places)
    ax.set(xlim=(0.4, len(y) + 0.6), ylim=(-0.1, 1.1))
    legend_above(figure)
    return figure


def two_fits(points: Matrix, lines: Sequence[Matrix]) -> Figure:
    """一批打分和结果，以及 Platt 缩放和保序回归拟合出的两条线。"""
    figure, ax = new_figure(height=2.8)
    ax.plot(*points.T, "o", color=BLUE)
    for line, color in zip(lines, (PURPLE, GREEN), strict=True):
        ax.plot(*line.T, color=color, linewidth=1.6)
    ax.set(xlabel="打分", ylabel="结果、概率", xlim=(-4, 4), ylim=(-0.15, 1.15))
    return figure
