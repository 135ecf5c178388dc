"""“随机森林”一章的插图。"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.charts import curves
from ml.classic.figures.plane import (
    draw_probability,
    draw_regions,
    draw_samples,
    sample_plane,
)
from ml.classic.figures.style import (
    BLUE,
    GRAY,
    GREEN,
    ORANGE,
    SHADES,
    legend_above,
    new_figure,
)

_STATES = ("正常", "故障")


def two_trees(
    cases: Mapping[str, tuple[Matrix, Labels, Callable[[Matrix], Labels]]],
) -> Figure:
    """两批记录，以及各自种出的树划出的区域。"""
    figure, axes = new_figure(1, 2, height=2.9, sharex=True, sharey=True)
    for ax, (title, (X, y, predict)) in zip(axes, cases.items(), strict=True):
        draw_regions(ax, predict, X)
        draw_samples(ax, X, y, _STATES)
        for line in ax.lines:
            line.set_markersize(3)
        ax.set(title=title, xlabel="温度（°C）")
    axes[0].set(ylabel="负载（%）")
    legend_above(figure)
    return figure


def average(X: Matrix, y: Labels, probability: Callable[[Matrix], Vector]) -> Figure:
    """若干棵树平均出来的故障概率。"""
    figure, ax = sample_plane(X, y, _STATES, "温度（°C）", "负载（%）")
    draw_probability(ax, probability, X)
    return figure


def bags(counts: Matrix, sample: int | None = None) -> Figure:
    """几次自助采样，一行一棵树。给了 sample，就圈出没抽到这个样本的树。"""
    figure, ax = new_figure(height=2.2)
    rows, columns = (np.arange(1, size + 1) for size in counts.shape)
    ax.pcolormesh(columns, rows, counts, cmap=SHADES, vmax=1.5 * counts.max())
    for (row, column), count in np.ndenumerate(counts):
        ax.text(column + 1, row + 1, str(count or "·"), ha="center", va="center")
    if sample is not None:
        voters = rows[counts[:, sample] == 0]
        ax.axvspan(sample + 0.5, sample + 1.5, fill=False, ec=ORANGE, linewidth=1.5)
        ring = {"ms": 15, "mfc": "none", "mec": ORANGE, "mew": 2}
        ax.plot(np.full(len(voters), sample + 1), voters, "o", **ring)
    ax.set_yticks(rows, [f"第 {row} 棵" for row in rows])
    ax.set(xticks=columns, xlabel="样本的编号")
    ax.invert_yaxis()
    return figure


def importances(features: Sequence[str], measures: Mapping[str, Vector]) -> Figure:
    """同一组特征的两种重要性，并排比较。"""
    figure, axes = new_figure(1, 2, height=2.3, sharey=True)
    panels = zip(axes, measures.items(), [BLUE, GREEN], strict=True)
    for ax, (title, values), color in panels:
        ax.barh(features, values, height=0.6, color=color)
        for row, value in enumerate(values):
            text = f" {value:.3f}".replace("-", "−")
            ax.text(max(value, 0), row, text, va="center", size=9.5)
        ax.axvline(0, color=GRAY, linewidth=0.8)
        ax.set(title=title, xticks=[], xlim=(min(values.min(), 0), 1.45 * values.max()))
        ax.spines[["left", "bottom"]].set_visible(False)
        ax.tick_params(length=0)
    axes[0].invert_yaxis()
    return figure


def flow(draws: Matrix, answers: Sequence[float]) -> Figure:
    """Bagging 的流程。draws 一行是一棵树抽到的样本，answers 是各棵树报出的概率。"""
    figure, ax = new_figure(height=3.2)
    middle = (len(draws) - 1) / 2

    def box(x: float, row: int, text: str, color: str) -> None:
        frame = {"boxstyle": "round,pad=0.35", "fc": (color, 0.18), "ec": color}
        ax.text(x, row, text, ha="center", va="center", size=10, bbox=frame)

    box(middle, 0, "训练集\n" + " ".join(map(str, range(1, draws.shape[1] + 1))), GRAY)
    box(middle, 3, f"平均：{np.mean(answers):.2f}", ORANGE)
    arrow = {"arrowstyle": "->", "color": GRAY, "shrinkA": 0, "shrinkB": 0}
    for m, (rows, answer) in enumerate(zip(draws, answers, strict=True)):
        box(m, 1, "自助采样\n" + " ".join(map(str, np.sort(rows) + 1)), BLUE)
        box(m, 2, f"第 {m + 1} 棵树\n报 {answer:.2f}", GREEN)
        near = middle + 0.2 * (m - middle)
        ax.annotate("", (m, 0.68), (near, 0.32), arrowprops=arrow)
        ax.annotate("", (m, 1.68), (m, 1.32), arrowprops=arrow)
        ax.annotate("", (near, 2.78), (m, 2.32), arrowprops=arrow)
    ax.set(xlim=(-0.5, len(draws) - 0.5), ylim=(3.3, -0.4))
    ax.axis("off")
    return figure


def two_days(
    hours: Vector, days: Mapping[str, tuple[Vector, Vector, Mapping[str, Vector]]]
) -> Figure:
    """两天里各份订单的时刻和用时，以及各个模型在 hours 上的预测。"""
    figure, axes = new_figure(1, 2, height=2.9, sharey=True)
    for ax, (title, (x, y, lines)) in zip(axes, days.items(), strict=True):
        ax.plot(x, y, "o", color=GRAY, ms=3, alpha=0.5, mew=0, label="订单")
        curves(ax, hours, lines, linewidth=1.6)
        ax.set(title=title, xlabel="下单的时刻（时）", xticks=[12, 15, 18, 21])
    axes[0].set(ylabel="配送时间（分钟）")
    legend_above(figure)
    return figure
