"""“怎样选模型”一页的插图。"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ml.classic._support.arrays import Matrix, Vector
from ml.classic.figures.charts import curves
from ml.classic.figures.style import BLUE, GRAY, ORANGE, legend_above, new_figure


def routes(steps: Mapping[str, tuple[str, str]]) -> Figure:
    """一行一种数据：先试什么，再试什么。"""
    figure, ax = new_figure(height=0.4 + 0.62 * len(steps))
    for column, title in enumerate(["数据", "先试", "再试"]):
        ax.text(column, -0.7, title, ha="center", va="center")
    for row, (data, models) in enumerate(steps.items()):
        for column, text in enumerate([data, *models]):
            color, corner = (GRAY, BLUE, ORANGE)[column], (column - 0.41, row - 0.4)
            ax.add_patch(Rectangle(corner, 0.82, 0.8, fc=(color, 0.2), ec=color))
            ax.text(column, row, text, ha="center", va="center", size=9.5)
        for x in (0.5, 1.5):
            arrow = {"arrowstyle": "->", "color": GRAY}
            ax.annotate("", (x + 0.09, row), (x - 0.09, row), arrowprops=arrow)
    ax.set(xlim=(-0.45, 2.45), ylim=(len(steps) - 0.5, -0.95))
    ax.set_axis_off()
    return figure


def scoreboard(
    accuracy: Matrix, leading: Matrix, models: Sequence[str], datasets: Sequence[str]
) -> Figure:
    """一行一个模型，一列一份数据。leading 为真的格子加上框和底色。"""
    figure, ax = new_figure(height=0.6 + 0.36 * len(models))
    for (row, column), value in np.ndenumerate(accuracy):
        ax.text(column, row, f"{100 * value:.1f}", ha="center", va="center")
        if leading[row, column]:
            corner = column - 0.44, row - 0.4
            ax.add_patch(Rectangle(corner, 0.88, 0.8, fc=(BLUE, 0.2), ec=BLUE))
    ax.set_xticks(range(len(datasets)), datasets)
    ax.set_yticks(range(len(models)), models)
    ax.set(xlim=(-0.5, len(datasets) - 0.5), ylim=(len(models) - 0.5, -0.5))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.axhline(-0.5, color=GRAY, linewidth=1.5)
    return figure


def before_and_after(
    accuracy: Mapping[str, Sequence[float]], names: tuple[str, str]
) -> Figure:
    """每个模型在两种做法下的准确率，names 是两种做法的名字。"""
    table, rows = 100 * np.array(list(accuracy.values())), np.arange(len(accuracy))
    figure, ax = new_figure(height=1 + 0.32 * len(rows))
    ax.hlines(rows, *table.T, color=GRAY, linewidth=1.2)
    # 圆画成空心的，两个成绩相同时才都看得见
    ax.plot(table[:, 0], rows, "o", color=BLUE, ms=10, mfc="none", label=names[0])
    ax.plot(table[:, 1], rows, "^", color=ORANGE, ms=6, label=names[1])
    ax.set_yticks(rows, list(accuracy))
    ax.set(xlabel="准确率（%）", ylim=(len(rows) - 0.5, -0.5))
    ax.grid(axis="x")
    legend_above(figure)
    return figure


def learning_curves(
    sizes: Sequence[int], accuracy: Mapping[str, Mapping[str, Vector]]
) -> Figure:
    """一份数据一张小图：各个模型的准确率随训练样本数的变化。"""
    figure, axes = new_figure(1, len(accuracy), height=2.7, sharey=True)
    for ax, (task, lines) in zip(axes, accuracy.items(), strict=True):
        curves(ax, np.array(sizes), {name: 100 * v for name, v in lines.items()})
        ax.set(title=task, xlabel="训练的行数", xscale="log")
        ax.set_xticks(sizes, map(str, sizes))
        ax.minorticks_off()
    axes[0].set(ylabel="准确率（%）")
    legend_above(figure)
    return figure
