"""“决策树”一章的插图。"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic._support.tree_arrays import Tree
from ml.classic.figures.charts import curves
from ml.classic.figures.plane import draw_regions, draw_samples, sample_plane
from ml.classic.figures.style import (
    COLORS,
    GRAY,
    GREEN,
    INK,
    PURPLE,
    RED,
    legend_above,
    new_figure,
)
from ml.classic.tree import Node, prune

_STATES = ("正常", "故障")


class Box(NamedTuple):
    """示意图里的一个框，以及它下面的各个分支：线上的字，和线那头的框。"""

    text: str
    branches: Sequence[tuple[str, "Box"]] = ()
    color: str = GRAY


def _depth(box: Box) -> int:
    return max((1 + _depth(child) for _, child in box.branches), default=0)


def _draw(ax: Axes, box: Box, depth: int, columns: Iterator[int]) -> float:
    """叶子从左到右各占一列，其余的框在孩子们的正中。返回框的横坐标。"""
    below = [_draw(ax, child, depth + 1, columns) for _, child in box.branches]
    x = (below[0] + below[-1]) / 2 if below else next(columns)
    frame = {"boxstyle": "round,pad=0.35", "fc": (box.color, 0.18), "ec": box.color}
    ax.text(
        x,
        depth,
        box.text,
        ha="center",
        va="center",
        size=10,
        bbox=frame,
        linespacing=1.4,
    )
    for (answer, _), end in zip(box.branches, below, strict=True):
        side = 1 if end >= x else -1
        ends = [x + 0.15 * np.sign(end - x), end]
        ax.plot(ends, [depth + 0.3, depth + 0.7], color=GRAY, linewidth=1.2)
        height = 0.68 if end == x else 0.5  # 正中的分支要让开两旁的斜线
        place = float(np.mean(ends)) + 0.06 * side, depth + height
        align = "left" if side > 0 else "right"
        ax.text(*place, answer, ha=align, va="bottom", size=9.5)
    return x


def sketch(trees: Mapping[str, Box]) -> Figure:
    """从上到下画几棵小树，键是各自的标题。一棵至多放得下五片叶子。"""
    depths = [_depth(box) for box in trees.values()]
    heights = [0.6 + 0.95 * depth for depth in depths]
    figure, axes = new_figure(
        len(trees), height=sum(heights), height_ratios=heights, squeeze=False
    )
    for ax, (title, box), depth in zip(axes.flat, trees.items(), depths, strict=True):
        columns = count()
        _draw(ax, box, 0, columns)
        ax.set(title=title, xlim=(-0.5, next(columns) - 0.5))
        ax.set(ylim=(depth + 0.35, -0.35))
        ax.axis("off")
    return figure


def diagram(tree: Tree, features: Sequence[str], classes: Sequence[str]) -> Figure:
    """画出一棵小的分类树，每个节点注明各类的样本数。"""

    def box(t: int) -> Box:
        counts = tree.value[t] * tree.n_node_samples[t]
        tally = " : ".join(f"{n:.0f}" for n in counts)
        if not tree.is_split[t]:
            k = counts.argmax()
            return Box(f"{classes[k]}\n{tally}", color=COLORS[k])
        question = f"{features[tree.feature[t]]} ≤ {tree.threshold[t]:g}？"
        yes, no = box(tree.children_left[t]), box(tree.children_right[t])
        return Box(f"{question}\n{tally}", [("是", yes), ("否", no)])

    return sketch({"": box(0)})


def ledger(root: Node, price: float, depth: int) -> Figure:
    """从下往上剪枝，算到 depth 这一层时的账。要剪掉的节点是红色的。"""

    def box(node: Node, level: int, doomed: bool) -> Box:
        best, cost = prune(node, price)
        done = level >= depth
        lost = doomed or (done and not best.children)
        branches = [("", box(child, level + 1, lost)) for child in node.children]
        color = RED if doomed else GREEN if done else GRAY
        note = "剪掉" if doomed else f"$J$ = {cost:.2f}" if done else "$J$ = ？"
        return Box(f"$R$ = {node.weight * node.impurity:.2f}\n{note}", branches, color)

    return sketch({"": box(root, 0, False)})


def prefix_sums(x: Vector, y: Labels, cut: int) -> Figure:
    """排好序的几台设备，和标签的前缀和。竖线切在前 cut 台之后。"""
    figure, ax = new_figure(height=1.9)
    sums = np.cumsum(y)
    for (row, i), value in np.ndenumerate(np.array([x, y, sums])):
        used = row == 2 and i in (cut - 1, len(y) - 1)
        color = GREEN if used else COLORS[y[i]] if row == 1 else GRAY
        frame = {"boxstyle": "square", "fc": (color, 0.3 if used else 0.15), "lw": 0}
        ax.text(i, row, f"{value:g}", ha="center", va="center", bbox=frame)
    left, total = sums[cut - 1], sums[-1]
    ax.plot([cut - 0.5] * 2, [-0.4, 3.3], color=INK, linewidth=1.3)
    ax.text(cut - 0.7, 3, f"左边故障 {left} 台", ha="right", va="center")
    ax.text(cut - 0.3, 3, f"右边 {total} − {left} = {total - left} 台", va="center")
    ax.set_yticks(range(3), ["温度（°C）", "故障", "前缀和"])
    ax.set(xlim=(-0.5, len(y) - 0.5), ylim=(3.4, -0.5), xticks=[])
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return figure


def regions(X: Matrix, y: Labels, predict: Callable[[Matrix], Labels]) -> Figure:
    """设备的记录，以及模型在温度和负载的平面上划出的区域。"""
    figure, ax = sample_plane(X, y, _STATES, "温度（°C）", "负载（%）")
    draw_regions(ax, predict, X)
    return figure


def impurities(
    p: Vector, measures: Mapping[str, Vector], name: str, sides: Sequence[float]
) -> Figure:
    """几种不纯度。在名为 name 的曲线上标出对半切的一刀，sides 是两边的正类比例。"""
    figure, ax = new_figure(height=3.4)
    curves(ax, p, measures)
    after = np.interp(sides, p, measures[name])
    middle = float(np.mean(sides))
    before = float(np.interp(middle, p, measures[name]))
    ax.plot(sides, after, "o-", color=INK, linewidth=0.8)
    ax.plot([middle, middle], [after.mean(), before], color=INK, linewidth=3)
    pointer = {"arrowstyle": "-", "color": GRAY, "linewidth": 0.8}
    for text, point, place in [
        ("左边", (sides[0], after[0]), (0.13, 0.02)),
        ("右边", (sides[1], after[1]), (0.46, 0.33)),
        ("切之前", (middle, before), (-0.02, 0.44)),
        ("切之后", (middle, after.mean()), (0.3, 0.14)),
    ]:
        ax.annotate(text, point, place, arrowprops=pointer)
    ax.set(xlabel="正类的比例 $p$", ylabel="不纯度")
    legend_above(figure)
    return figure


def scans(gains: Mapping[str, tuple[Vector, Vector]]) -> Figure:
    """每个特征的候选阈值和各自带来的不纯度下降，最好的一刀用圆点标出。"""
    figure, ax = new_figure(height=2.8)
    for (name, scan), dashes in zip(gains.items(), ["-", "--"], strict=True):
        ax.plot(*scan, dashes, label=name)
    thresholds, gain = np.hstack(list(gains.values()))
    best = thresholds[gain.argmax()], gain.max()
    ax.plot(*best, "o", color=INK)
    ax.annotate(f"{best[0]:g}", best, (7, -2), textcoords="offset points")
    ax.set(xlabel="阈值", ylabel="基尼不纯度的下降")
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def staircase(x: Vector, y: Vector, grid: Vector, predicted: Vector) -> Figure:
    """回归树的预测。没有训练数据的那一段涂成灰色。"""
    figure, ax = new_figure(height=2.9)
    ax.plot(x, y, "o", alpha=0.65, markeredgewidth=0, label="订单")
    ax.plot(grid, predicted, color=GREEN, label="回归树的预测")
    ax.axvspan(x.max(), grid[-1], color=GRAY, alpha=0.15, linewidth=0)
    ax.text((x.max() + grid[-1]) / 2, y.mean(), "没有\n训练数据", ha="center", va="top")
    ax.set(xlabel="距离（公里）", ylabel="配送时间（分钟）", xlim=(0, grid[-1]))
    legend_above(figure)
    return figure


def slanted(X: Matrix, y: Labels, predict: Callable[[Matrix], Labels]) -> Figure:
    """真正的边界是对角线，树只能用台阶去逼近。"""
    figure, ax = new_figure(height=3.4)
    draw_regions(ax, predict, X)
    draw_samples(ax, X, y, ("负类", "正类"))
    ax.axline((0, 0), slope=1, color=PURPLE, linestyle="--", lw=1.3, label="真正的边界")
    ax.set(xlabel="特征 $x_1$", ylabel="特征 $x_2$")
    legend_above(figure)
    return figure
