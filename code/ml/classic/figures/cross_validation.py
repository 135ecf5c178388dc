"""“交叉验证与调参”一章的插图。"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.charts import curves
from ml.classic.figures.style import (
    BLUE,
    COLORS,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    SHADES,
    legend_above,
    new_figure,
)


def _block(
    ax: Axes, row: float, left: float, width: float, color: str, text: str
) -> None:
    ax.barh(row, width, 0.75, left=left, fc=(color, 0.22), ec=color)
    ax.text(left + width / 2, row, text, ha="center", va="center", size=9.5)


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    ax.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": GRAY})


def strips(rows: Mapping[str, Vector], xlabel: str, mark: float) -> Figure:
    """每种做法一行，一个点是一次试验的结果；虚线画在 mark 处。"""
    figure, ax = new_figure(height=0.7 + 0.75 * len(rows))
    for row, (name, values) in enumerate(rows.items()):
        lanes = row + np.linspace(-0.12, 0.2, len(values))
        ax.plot(values, lanes, "o", color=COLORS[row], alpha=0.7)
        ax.text(0.01, row - 0.25, name, transform=ax.get_yaxis_transform())
        ax.vlines(mark, row - 0.2, row + 0.4, GRAY, "--", linewidth=1.2)
    ax.set(xlabel=xlabel, yticks=[], ylim=(len(rows) - 0.6, -0.55))
    ax.spines["left"].set_visible(False)
    return figure


def one_round(y: Vector, predicted: Vector, fold: Labels, current: int) -> Figure:
    """交叉验证做到第 current 折（从 0 数起）：考过的样本各有了一个预测。"""
    figure, (top, ax) = new_figure(2, 1, 3.5, height_ratios=[1, 7])
    for part in np.unique(fold):
        color, name = (ORANGE, "检验") if part == current else (BLUE, "训练")
        _block(top, 0, part, 0.94, color, name)
    top.axis("off")
    before, now = fold < current, fold == current
    ax.plot(y[before], predicted[before], ".", color=GRAY, label="已经考过的")
    ax.plot(y[now], predicted[now], "^", color=ORANGE, label="这一折")
    limits = (0, 1.05 * max(y.max(), predicted.max()))
    ax.plot(limits, limits, ":", color=GRAY, linewidth=1)
    ax.set(xlim=limits, ylim=limits)
    ax.set(xlabel="成交价（万美元）", ylabel="预测的价格（万美元）")
    ax.legend(loc="upper left")
    return figure


def pipeline() -> Figure:
    """示意图：一折之内，流水线的每一步都只从训练的部分学。"""
    figure, ax = new_figure(height=2.1)
    lanes = [
        (0, BLUE, ["训练的部分", "标准化\nfit_transform", "模型\nfit"]),
        (1.5, ORANGE, ["检验的部分", "标准化\ntransform", "模型\npredict"]),
    ]
    for row, color, steps in lanes:
        for left, step in enumerate(steps):
            _block(ax, row, left, 0.8, color, step)
            if left:
                _arrow(ax, (left - 0.2, row), (left, row))
    for x, learned in [(1.4, "均值、标准差"), (2.4, "权重")]:
        _arrow(ax, (x, 0.4), (x, 1.1))
        ax.text(x - 0.05, 0.75, learned, ha="right", va="center", size=9.5)
    ax.set(xlim=(-0.05, 2.85), ylim=(2, -0.5))
    ax.axis("off")
    return figure


def paired(scores: Mapping[str, Vector]) -> Figure:
    """两个模型在同样的各折上的误差。"""
    figure, ax = new_figure(height=2.6)
    folds = np.arange(1, len(next(iter(scores.values()))) + 1)
    curves(ax, folds, scores, marker="o", linewidth=1.3)
    ax.set(xlabel="第几次检验", ylabel="误差（万美元）", xticks=folds[4::5])
    legend_above(figure)
    return figure


def splits(kinds: Mapping[str, Sequence[tuple[Labels, Labels]]], n: int) -> Figure:
    """几种分法。一列是一个样本，一行是一轮。"""
    figure, axes = new_figure(len(kinds), 1, 0.4 + 1.05 * len(kinds))
    for ax, (name, folds) in zip(axes, kinds.items(), strict=True):
        for row, (seen, held) in enumerate(folds):
            labels = ("训练", "检验") if row == 0 else (None, None)
            ax.plot(seen, 0 * seen + row, "o", color=BLUE, label=labels[0])
            ax.plot(held, 0 * held + row, "^", color=ORANGE, ms=7, label=labels[1])
        ax.set(title=name, xlim=(-1, n), ylim=(len(folds) - 0.3, -0.6))
        ax.axis("off")
    legend_above(figure)
    return figure


def learning(sizes: Vector, panels: Mapping[str, Mapping[str, Vector]]) -> Figure:
    """几个模型的学习曲线，纵轴相同。"""
    figure, axes = new_figure(1, len(panels), 2.9, sharey=True)
    for ax, (name, lines) in zip(axes, panels.items(), strict=True):
        curves(ax, sizes, lines)
        ax.set(title=name, xscale="log", xlabel="训练的样本数")
        ax.xaxis.set_major_formatter("{x:g}")
    axes[0].set(ylabel="误差（万美元）", ylim=(0, None))
    legend_above(figure)
    return figure


def grid_scores(scores: Matrix, ks: Sequence[int], alphas: Sequence[float]) -> Figure:
    """网格搜索的成绩，一行一个 alpha，一列一个 k。"""
    figure, ax = new_figure(height=2.2)
    ax.pcolormesh(scores, cmap=SHADES, vmin=scores.min(), vmax=1.4)
    for row, column in np.ndindex(scores.shape):
        text = f"{scores[row, column]:.2f}"
        ax.text(column + 0.5, row + 0.5, text, ha="center", va="center")
    ax.set_xticks(np.arange(len(ks)) + 0.5, map(str, ks))
    ax.set_yticks(np.arange(len(alphas)) + 0.5, map(str, alphas))
    ax.set(xlabel="留下几个基因", ylabel="惩罚的强度")
    return figure


def coverage(panels: Mapping[str, Matrix], good: tuple[float, float]) -> Figure:
    """示意图：单位正方形里的候选。只有横坐标要紧，落在 good 之间才算好。"""
    figure, axes = new_figure(1, len(panels), 2.6, sharey=True)
    for ax, (name, points) in zip(axes, panels.items(), strict=True):
        ax.axvspan(*good, color=GREEN, alpha=0.22, linewidth=0)
        ax.vlines(points[:, 0], 0, points[:, 1], GRAY, ":", linewidth=0.8)
        ax.plot(*points.T, "o", color=BLUE)
        ax.plot(points[:, 0], 0 * points[:, 0], "|", color=INK, ms=9, clip_on=False)
        ax.set(title=name, xlabel="要紧的超参数", xlim=(0, 1), ylim=(0, 1))
        ax.set(xticks=[], yticks=[])
        ax.xaxis.labelpad = 9
    axes[0].set(ylabel="不要紧的超参数")
    return figure


def nested() -> Figure:
    """示意图：嵌套交叉验证的外层的一轮。"""
    figure, ax = new_figure(height=2.7)
    _block(ax, 0, 0, 2.94, BLUE, "外层的训练部分")
    _block(ax, 0, 3.2, 1.4, ORANGE, "外层留出的一折")
    for row, part in np.ndindex(3, 3):
        color, name = (GREEN, "比较候选") if row == part else (BLUE, "训练")
        _block(ax, 1.5 + 0.9 * row, part, 0.94, color, name)
    _block(ax, 4.8, 0, 2.94, BLUE, "用胜出的候选重新训练")
    _block(ax, 4.8, 3.2, 1.4, ORANGE, "只考一次")
    _arrow(ax, (1.47, 0.4), (1.47, 1.1))
    _arrow(ax, (1.47, 3.7), (1.47, 4.4))
    _arrow(ax, (3.9, 0.4), (3.9, 4.4))
    _arrow(ax, (2.94, 4.8), (3.2, 4.8))
    ax.text(-0.1, 2.4, "内\n层", ha="right", va="center", size=9.5)
    ax.set(xlim=(-0.35, 4.65), ylim=(5.3, -0.5))
    ax.axis("off")
    return figure
