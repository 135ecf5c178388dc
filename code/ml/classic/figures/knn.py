"""“k 近邻”一章的插图。"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.plane import draw_regions, draw_samples, sample_plane
from ml.classic.figures.style import (
    BLUE,
    GRAY,
    INK,
    ORANGE,
    PAPER,
    RED,
    SHADES,
    legend_above,
    new_figure,
)
from ml.classic.kd_tree import Node

_SPECIES = ("阿德利", "帽带", "巴布亚")
_STATES = ("正常", "掉线")
_EAST, _NORTH = "向东（公里）", "向北（公里）"


def coverage(
    X: Matrix, y: Labels, predict: Callable[[Matrix], Labels], towers: Matrix
) -> Figure:
    """路测的记录和基站，底色是模型对每个位置的判断。"""
    figure, ax = new_figure(height=4.1)
    draw_regions(ax, predict, X)
    draw_samples(ax, X, y, _STATES)
    ax.plot(*towers.T, "P", color=INK, markersize=9, label="基站")
    ax.set(xlabel=_EAST, ylabel=_NORTH, aspect="equal")
    legend_above(figure)
    return figure


def one_query(X: Matrix, y: Labels, query: Vector, nearest: Labels) -> Figure:
    """放大看一个查询点，和恰好圈住它的邻居的那个圆。"""
    figure, ax = new_figure(height=3.5)
    draw_samples(ax, X, y, _STATES)
    for line in ax.lines:
        line.set_markersize(8)
    for neighbor in X[nearest]:
        ax.plot(*np.transpose([query, neighbor]), color=GRAY, lw=1, zorder=1)
    radius = float(np.linalg.norm(X[nearest] - query, axis=1).max())
    ax.add_patch(Circle(tuple(query), radius, fill=False, color=GRAY, ls="--"))
    ax.plot(*query, "*", color=INK, markersize=12, label="查询点")
    xlim, ylim = query[:, None] + radius * np.array([[-2, 2], [-1.5, 1.5]])
    ax.set(xlabel=_EAST, ylabel=_NORTH, xlim=xlim, ylim=ylim, aspect="equal")
    legend_above(figure)
    return figure


def error_curves(
    ks: Sequence[int], curves: Mapping[str, Vector], floor: float
) -> Figure:
    """错误率随 k 的变化。floor 是任何模型都突破不了的下限。"""
    figure, ax = new_figure()
    for (name, curve), style in zip(curves.items(), ["o-", "^--"], strict=True):
        ax.plot(ks, curve, style, label=name)
    ax.axhline(floor, color=GRAY, linestyle=":", lw=1.5, label="贝叶斯错误率")
    ax.set(xscale="log", xlabel="邻居的个数 $k$（对数刻度）", ylabel="错误率")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def unit_circles() -> Figure:
    """三种距离下，与原点相距 1 的点。"""
    figure, axes = new_figure(1, 3, height=1.9)
    angle = np.linspace(0, 2 * np.pi, 161)
    rays = np.array([np.cos(angle), np.sin(angle)])
    names = {1: "曼哈顿，$p=1$", 2: "欧氏，$p=2$", np.inf: r"切比雪夫，$p=\infty$"}
    for ax, (p, name) in zip(axes, names.items(), strict=True):
        ax.fill(*rays / np.linalg.norm(rays, p, axis=0), fc=(BLUE, 0.15), ec=BLUE, lw=2)
        ax.plot([-1.3, 1.3], [0, 0], [0, 0], [-1.3, 1.3], color=GRAY, lw=0.8)
        ax.text(1.06, -0.08, "1", va="top", size=9.5)
        ax.set_title(name, size=9.5)
        ax.set_aspect("equal")
        ax.axis("off")
    return figure


def penguin_regions(
    X: Matrix, y: Labels, predict: Callable[[Matrix], Labels], units: Sequence[str]
) -> Figure:
    """企鹅的喙长和体重，底色是模型的判断。units 是两个轴的单位。"""
    figure, ax = sample_plane(
        X, y, _SPECIES, f"喙长（{units[0]}）", f"体重（{units[1]}）"
    )
    draw_regions(ax, predict, X)
    for contours in ax.collections:  # 横带很密，轮廓太重就盖住了底色
        contours.set_linewidth(0.35)
    return figure


def digit_neighbors(images: Matrix, labels: Labels) -> Figure:
    """每行一个查询：第 0 列是它自己，其后是邻居。标签与它不同的，用红色虚线框出。"""
    rows, columns = labels.shape
    figure, ax = new_figure(height=0.9 * rows + 0.2)
    lefts = 31 * np.arange(columns) + 8 * (np.arange(columns) > 0)
    sheet = np.zeros((42 * rows, lefts[-1] + 28))
    for (i, j), label in np.ndenumerate(labels):
        x, y = int(lefts[j]), 42 * i
        sheet[y : y + 28, x : x + 28] = images[i, j].reshape(28, 28)
        frame = Rectangle((x - 0.5, y - 0.5), 28, 28, fill=False, ec=GRAY, lw=0.6)
        if label != labels[i, 0]:
            frame.set(edgecolor=RED, linestyle="--", linewidth=1.6)
        ax.add_patch(frame).set_clip_on(False)
        ax.text(x + 14, y + 30, str(label), ha="center", va="top", size=9.5)
    ax.imshow(sheet, cmap=SHADES, interpolation="none")
    ax.text(14, -4, "查询", ha="center")
    ax.text((lefts[1] + lefts[-1]) / 2 + 14, -4, "邻居，由近到远", ha="center")
    ax.axis("off")
    return figure


def _draw_cuts(ax: Axes, X: Matrix, node: Node | None, cell: Matrix) -> None:
    """cell 的两行是这一块的左下角和右上角。叶子不必再切。"""
    if node is None or (node.left is None and node.right is None):
        return
    cut, lower, upper = cell.copy(), cell.copy(), cell.copy()
    j = node.axis
    cut[:, j] = lower[1, j] = upper[0, j] = X[node.row, j]
    ax.plot(*cut.T, color=GRAY, lw=1.2)
    _draw_cuts(ax, X, node.left, lower)
    _draw_cuts(ax, X, node.right, upper)


def _draw_branches(
    ax: Axes, node: Node, x: float = 0, depth: int = 0
) -> dict[int, tuple[float, float]]:
    """画出树枝，返回每个样本在树上的位置。"""
    places: dict[int, tuple[float, float]] = {node.row: (x, -depth)}
    for child, side in [(node.left, -1), (node.right, 1)]:
        if child is not None:
            below = x + side / 2**depth
            ax.plot([x, below], [-depth, -depth - 1], color=GRAY, lw=1.2)
            places |= _draw_branches(ax, child, below, depth + 1)
    return places


def kd_search(X: Matrix, root: Node, query: Vector, seen: Sequence[int]) -> Figure:
    """上面是被切开的平面，下面是 kd 树。seen 是已经量过的样本，名字依次是 A、B……"""
    figure, (plane, tree) = new_figure(2, height=4.9, height_ratios=[5, 2])
    _draw_cuts(plane, X, root, np.array([[0.0, 0], [10, 8]]))
    for row, place in _draw_branches(tree, root).items():
        for ax, point in [(plane, X[row]), (tree, place)]:
            ax.plot(*point, "o", ms=15, mfc=PAPER, mec=GRAY)
            if row in seen:
                ax.plot(*point, "s", ms=15, mfc=(ORANGE, 0.35), mec=ORANGE)
            ax.text(*point, chr(65 + row), ha="center", va="center_baseline", size=9.5)
    if seen:
        radius = np.linalg.norm(X[list(seen)] - query, axis=1).min()
        plane.add_patch(Circle(tuple(query), radius, fc=(BLUE, 0.15), ec=BLUE, ls="--"))
    plane.plot(*query, "*", color=INK, ms=11)
    plane.add_patch(Rectangle((0, 0), 10, 8, fill=False, ec=GRAY, clip_on=False))
    plane.set(xlim=(0, 10), ylim=(0, 8), aspect="equal")
    for depth, name in enumerate(["竖切", "横切", "竖切"]):
        tree.text(-2.45, -depth, name, va="center", size=9.5)
    tree.set(xlim=(-2.5, 2.1), ylim=(-3.4, 0.4))
    plane.axis("off")
    tree.axis("off")
    return figure


def distance_histograms(distances: Mapping[str, Vector]) -> Figure:
    """一个点到其余各点的距离，各自除以平均距离，一组画一行。"""
    figure, axes = new_figure(len(distances), height=3.8, sharex=True)
    for ax, (name, values) in zip(axes, distances.items(), strict=True):
        counts, edges = np.histogram(values / values.mean(), 70, range=(0, 2.2))
        ax.stairs(counts, edges, fill=True, alpha=0.8)
        ax.text(1, 0.95, name, transform=ax.transAxes, ha="right", va="top")
        ax.set(ylabel="点数", xlim=(0, 2.4))
    axes[-1].set_xlabel("距离 ÷ 平均距离")
    return figure
