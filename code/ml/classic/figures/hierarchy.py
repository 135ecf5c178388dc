"""“层次聚类与 DBSCAN”一章里，层次聚类的插图。"""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import dendrogram
from scipy.spatial.distance import cdist

from ml.classic._support.arrays import Labels, Matrix
from ml.classic.figures.style import BLUE, GRAY, INK, ORANGE, new_figure


def _branches(tree: Matrix) -> tuple[Matrix, list[int]]:
    """每次合并画成的折线（由低到高），以及叶子的次序。第 i 片叶子的横坐标是 i。"""
    drawn = dendrogram(tree, no_plot=True)
    lines = np.dstack([np.divide(drawn["icoord"], 10) - 0.5, drawn["dcoord"]])
    return lines[lines[:, 1, 1].argsort()], drawn["leaves"]


def _draw_tree(ax: Axes, lines: Matrix, color: str, width: float) -> None:
    # 用 nan 隔开，整棵树就只是一条线，文件小得多
    apart = np.pad(lines, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
    ax.plot(*apart.reshape(-1, 2).T, color=color, linewidth=width)


def tree_with_kinds(
    tree: Matrix, kinds: Labels, names: Sequence[str], height: float
) -> Figure:
    """树状图和切开它的高度；下面一类一行，标出每片叶子真实的类别。"""
    figure, (top, bottom) = new_figure(2, 1, 4.2, height_ratios=[3, 2], sharex=True)
    lines, leaves = _branches(tree)
    _draw_tree(top, lines, BLUE, 0.7)
    top.axhline(height, color=ORANGE, linestyle="--", linewidth=1.2)
    top.set(ylabel="合并的高度", xticks=[], ylim=(0, None), xlim=(-2, len(leaves) + 1))
    bottom.plot(kinds[leaves], "|", color=INK, markersize=9, markeredgewidth=1)
    bottom.set_yticks(range(len(names)), names)
    bottom.set(ylim=(len(names) - 0.5, -0.5), xlabel="样本")
    bottom.grid(axis="y")
    return figure


def merge_step(X: Matrix, names: str, tree: Matrix, step: int) -> Figure:
    """合并了 step 次之后的点和树。连线是两个簇之间最近的一对，最新的一次是橙色。"""
    figure, (plane, ax) = new_figure(1, 2, height=2.4)
    groups = [[i] for i in range(len(X))]
    for t, (a, b) in enumerate(tree[:step, :2].astype(int), start=1):
        A, B = X[groups[a]], X[groups[b]]
        i, j = divmod(int(cdist(A, B).argmin()), len(B))
        color, width = (ORANGE, 3) if t == step else (BLUE, 1.5)
        plane.plot(*np.transpose([A[i], B[j]]), color=color, linewidth=width)
        groups.append(groups[a] + groups[b])
    plane.plot(*X.T, "o", color=INK)
    for name, point in zip(names, X, strict=True):
        plane.annotate(name, point, (-14, 3), textcoords="offset points")
    plane.margins(0.15)
    plane.set_aspect("equal")
    plane.axis("off")
    lines, leaves = _branches(tree)
    _draw_tree(ax, lines[: step - 1], BLUE, 1.5)
    _draw_tree(ax, lines[step - 1 : step], ORANGE, 3)
    ax.set_xticks(range(len(X)), [names[i] for i in leaves])
    ax.set(xlim=(-0.5, len(X) - 0.5), ylim=(0, 1.1 * tree[-1, 2]), ylabel="合并的高度")
    return figure


def four_linkages(A: Matrix, B: Matrix) -> Figure:
    """同样的两个簇，四种链接各看哪些距离。"""
    figure, axes = new_figure(2, 2, height=2.9)
    pairs, D = [np.array([a, b]) for a in A for b in B], cdist(A, B)
    center = np.vstack([A, B]).mean(axis=0)
    panels = {
        "单链接：最近的一对": [pairs[D.argmin()]],
        "全链接：最远的一对": [pairs[D.argmax()]],
        "平均链接：每一对": pairs,
        "Ward 链接：到新的中心": [np.array([x, center]) for x in [*A, *B]],
    }
    for ax, (title, lines) in zip(axes.flat, panels.items(), strict=True):
        color, width = (INK, 1.6) if len(lines) == 1 else (GRAY, 0.8)
        ax.add_collection(LineCollection(lines, colors=color, linewidths=width))
        ax.plot(*A.T, "o", *B.T, "^", markersize=7)
        ax.margins(0.12)
        ax.set(title=title, aspect="equal")
        ax.axis("off")
    ax.plot(*center, "X", color=INK, markersize=8)
    return figure


def points_and_tree(X: Matrix, tree: Matrix) -> Figure:
    """左边是数据，右边是它的树状图。"""
    figure, (plane, ax) = new_figure(1, 2, height=2.1)
    plane.plot(*X.T, "o", markersize=3)
    plane.set(aspect="equal", xticks=[], yticks=[])
    plane.spines[:].set(visible=True, linewidth=0.5)
    _draw_tree(ax, _branches(tree)[0], BLUE, 0.8)
    ax.set(xticks=[], ylabel="合并的高度", ylim=(0, None))
    return figure
