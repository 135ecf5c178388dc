"""“分类模型的评估”一章的插图。"""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.plane import draw_regions, sample_plane
from ml.classic.figures.style import (
    BLUE,
    COLORS,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    RED,
    legend_above,
    new_figure,
)

_DASHES = ("-", "--", "-.")


def four_outcomes(counts: Matrix) -> Figure:
    """订单的混淆矩阵。各格的数量悬殊，所以颜色只表示对错。"""
    names = [["正确放行 TN", "误报 FP"], ["漏报 FN", "正确拦下 TP"]]
    figure, ax = new_figure(height=2.4)
    for i, j in np.ndindex(2, 2):
        color = GREEN if i == j else RED
        ax.fill_between(
            [j - 0.48, j + 0.48], i - 0.47, i + 0.47, color=color, alpha=0.18, lw=0
        )
        ax.text(j, i - 0.17, names[i][j], ha="center", va="center")
        ax.text(j, i + 0.17, counts[i, j], ha="center", va="center", size=15)
    ax.set_xticks([0, 1], ["判为正常", "判为欺诈"])
    ax.set_yticks([0, 1], ["实为\n正常", "实为\n欺诈"])
    ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5))
    ax.tick_params(length=0, labeltop=True, labelbottom=False, labelsize=10.5)
    ax.spines[:].set_visible(False)
    return figure


def threshold_and_cost(
    y: Labels, p: Vector, threshold: float, grid: Vector, costs: Vector
) -> Figure:
    """上图是两类订单的概率分布，下图是 grid 里各个阈值的总代价（元）。"""
    figure, (top, bottom) = new_figure(2, height=4.2, sharex=True)
    edges = np.geomspace(p.min(), 1, 45)
    for k, (name, color) in enumerate([("正常", BLUE), ("欺诈", ORANGE)]):
        share = 100 * np.histogram(p[y == k], edges)[0] / np.sum(y == k)
        top.stairs(share, edges, color=color, ls=_DASHES[k], lw=1.6, label=name)
    bottom.plot(grid, costs / 1e4, color=GREEN)
    bottom.plot(threshold, np.interp(threshold, grid, costs) / 1e4, "o", color=INK)
    for ax in (top, bottom):
        ax.axvspan(threshold, 1, color=GRAY, alpha=0.2, linewidth=0)
    top.set(ylabel="占本类的比例（%）", xscale="log", xlim=(1e-4, 1))
    bottom.set(xlabel="预测的概率、阈值（对数刻度）", ylabel="总代价（万元）")
    bottom.set_ylim(bottom=0)
    bottom.xaxis.set_major_formatter("{x:g}")
    bottom.minorticks_off()
    bottom.grid(axis="y")
    legend_above(figure)
    return figure


def staircase(
    labels: Labels, fpr: Vector, tpr: Vector, thresholds: Vector, taken: int
) -> Figure:
    """上面是按打分排好的队伍，下面是拦下前 taken 个为止的 ROC 曲线。没有同分。"""
    figure, (queue, ax) = new_figure(2, height=3.7, height_ratios=[1, 4])
    for i, (label, score) in enumerate(zip(labels, thresholds[1:], strict=True)):
        queue.plot(i, 0, "o^"[label], color=COLORS[label], markersize=9)
        queue.text(i, 0.45, "负正"[label], ha="center", size=9.5)
        queue.text(i, -0.45, f"{score:g}", ha="center", va="top", size=9.5)
    queue.axvspan(-0.5, taken - 0.5, color=GRAY, alpha=0.2, linewidth=0)
    queue.axvline(taken - 0.5, color=INK, linewidth=1.3)
    queue.set(xlim=(-0.6, len(labels) - 0.4), ylim=(-1.3, 1.3))
    queue.axis("off")
    x, y = fpr[: taken + 1], tpr[: taken + 1]
    ax.fill_between(x, y, color=GREEN, alpha=0.18, linewidth=0)
    ax.plot(x, y, "o-", color=GREEN, clip_on=False)
    ax.plot(x[-1], y[-1], "o", color=INK, markersize=7, clip_on=False)
    ax.set(xlabel="假正率", ylabel="真正率", xlim=(0, 1.03), ylim=(0, 1.05))
    ax.set(xticks=np.unique(fpr), yticks=np.unique(tpr))
    ax.xaxis.set_major_formatter("{x:.2g}")
    ax.yaxis.set_major_formatter("{x:.2g}")
    ax.grid(alpha=0.6)
    return figure


def roc_and_pr(
    roc: Mapping[str, tuple[Vector, ...]], pr: Mapping[str, tuple[Vector, ...]]
) -> Figure:
    """并排的两种曲线。字典的值是 roc_curve 和 precision_recall_curve 的返回值。"""
    figure, (left, right) = new_figure(1, 2, height=2.7)
    for k, name in enumerate(roc):
        style = {"color": COLORS[k], "linestyle": _DASHES[k], "linewidth": 1.5}
        left.plot(*roc[name][:2], label=name, **style)
        right.plot(pr[name][1], pr[name][0], drawstyle="steps-post", **style)
    left.plot([0, 1], [0, 1], ":", color=GRAY, linewidth=1.2)
    left.set(title="ROC 曲线", xlabel="假正率", ylabel="真正率")
    right.set(title="PR 曲线", xlabel="召回率", ylabel="精确率")
    for ax in (left, right):
        ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
        ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        ax.grid()
    legend_above(figure)
    return figure


def stopped_region(X: Matrix, y: Labels, stop: Callable[[Matrix], Labels]) -> Figure:
    """平面上被拦下的区域。判错的订单带着圈。"""
    labels = "金额（标准化）", "近期的下单次数（标准化）"
    figure, ax = sample_plane(X, y, ("正常", "欺诈"), *labels)
    draw_regions(ax, stop, X)
    ax.plot(*X[stop(X) != y].T, "o", color=INK, fillstyle="none", markersize=10)
    return figure


def leak_in_time() -> Figure:
    """一笔订单的时间线：预测的那一刻之后才有的信息，不能当特征。"""
    events = [
        (0.9, "注册", "账号年龄", GREEN),
        (3.1, "下单", "金额", GREEN),
        (6.5, "持卡人投诉", "是否投诉", RED),
        (9.0, "查实", "标签", GRAY),
    ]
    figure, ax = new_figure(height=2.3)
    ax.annotate("", (10, 2), (0, 2), arrowprops={"arrowstyle": "->", "color": INK})
    ax.fill_between([0, 10], 0, 1.25, color=GRAY, alpha=0.12, linewidth=0)
    for x, event, column, color in events:
        ax.plot(x, 2, "X" if color == RED else "o", color=color, markersize=9)
        ax.text(x, 2.25, event, ha="center", va="bottom", size=9.5)
        ax.plot([x, x], [1.05, 2], color=color, linewidth=1)
        box = {"boxstyle": "round", "fc": f"{color}30", "ec": color}
        ax.text(x, 0.85, column, ha="center", va="center", size=9.5, bbox=box)
    ax.plot([4.6, 4.6], [1.3, 3.4], "--", color=INK, linewidth=1.3)
    ax.text(4.6, 3.5, "做预测的那一刻", ha="center", va="bottom")
    ax.text(2.1, 2.95, "已经知道", ha="center", color=GREEN)
    ax.text(7.4, 2.95, "还没发生", ha="center", color=RED)
    ax.text(5, 0.12, "事后导出的表里，四列并排放着", ha="center", size=9.5)
    ax.set(xlim=(-0.1, 10.1), ylim=(0, 4))
    ax.axis("off")
    return figure


def leak_in_split(splits: Mapping[str, Matrix]) -> Figure:
    """两种划分。每个矩阵一行是一个人，一列是一条记录，True 表示用于训练。"""
    figure, axes = new_figure(1, 2, height=2.3, sharey=True)
    for ax, (name, train) in zip(axes, splits.items(), strict=True):
        for k, part in enumerate(["训练", "测试"]):
            person, record = np.nonzero(train == (k == 0))
            ax.plot(record, person, "o^"[k], color=COLORS[k], ms=8, label=part)
        people, records = train.shape
        ax.barh(range(people), records, 0.8, -0.5, color=GRAY, alpha=0.12)
        ax.set_yticks(range(people), [f"用户 {i + 1}" for i in range(people)])
        ax.set(title=name, xticks=[], ylim=(people - 0.5, -0.5))
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
    legend_above(figure)
    return figure


def savings(thresholds: Vector, saved: Matrix, chosen: float) -> Figure:
    """每个阈值省下的代价占多少。saved 的一行是一次划分，chosen 是公式给出的阈值。"""
    figure, ax = new_figure(height=2.8)
    ax.plot(thresholds, saved.T, color=GREEN, linewidth=1, alpha=0.6)
    ax.axhline(0, color=GRAY, linewidth=1.2)
    ax.axvline(chosen, color=INK, linestyle="--", linewidth=1.2)
    ax.text(chosen + 0.01, -0.17, "公式给出的阈值", size=9.5)
    ax.set(xlabel="阈值", ylabel="比全部都投省下的代价", ylim=(-0.2, 0.2))
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.grid(axis="y")
    return figure
