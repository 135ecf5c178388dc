"""“t-SNE”一章的插图。"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.charts import curves
from ml.classic.figures.clusters import draw_clusters
from ml.classic.figures.style import (
    BLUE,
    COLORS,
    GRAY,
    INK,
    ORANGE,
    legend_above,
    new_figure,
)


def _frame(ax: Axes) -> None:
    """坐标没有含义，所以不画刻度。"""
    ax.set(xticks=[], yticks=[], aspect="equal", adjustable="datalim")
    ax.spines[:].set(visible=True, linewidth=0.5)


def digit_map(Y: Matrix, digits: Labels) -> Figure:
    """每个样本画成它所写的那个数字。"""
    figure, ax = new_figure(height=3.5)
    # 颜色不够十种，让常常挨着的数字（0 和 6，3、8 和 9）不同色
    colors = [*COLORS, ORANGE, COLORS[3], BLUE, INK]
    for k in np.unique(digits):
        style = {"marker": f"${k}$", "markersize": 7, "markeredgewidth": 0.2}
        ax.plot(*Y[digits == k].T, linestyle="", color=colors[k])[0].set(**style)
    _frame(ax)
    return figure


def chosen_neighbors(X: Matrix, chances: Mapping[int, Vector]) -> Figure:
    """两个点各自挑邻居的概率：圆的面积与它成正比。"""
    figure, ax = new_figure(height=2.9)
    ax.plot(*X.T, ".", color=GRAY, markersize=4)
    for color, (i, row) in zip((BLUE, ORANGE), chances.items(), strict=True):
        ax.scatter(*X[row > 1e-3].T, s=700 * row[row > 1e-3], c=color, alpha=0.5, lw=0)
        ax.plot(*X[i], "X", color=INK, markersize=6, markeredgewidth=0)
    _frame(ax)
    return figure


def pair_chances(P: Matrix, digits: Labels) -> Figure:
    """P 的每一格，行和列都按数字排好。"""
    figure, ax = new_figure(height=3.3)
    order = np.argsort(digits, kind="stable")
    # 浓淡用透明度表示，空白处在深色模式下才也是空白
    image = np.tile(to_rgba(BLUE), (*P.shape, 1))
    image[..., 3] = np.minimum(P[order][:, order] / np.quantile(P, 0.98), 1)
    ax.imshow(image, interpolation="none")
    kinds, counts = np.unique(digits, return_counts=True)
    middles, names = counts.cumsum() - (counts + 1) / 2, [str(k) for k in kinds]
    ax.set_xticks(middles, names)
    ax.set_yticks(middles, names)
    ax.set(xlabel="样本 $j$ 写的数字", ylabel="样本 $i$ 写的数字")
    ax.grid(False)
    ax.spines[:].set(visible=True, linewidth=0.5)
    return figure


def two_tails(level: float) -> Figure:
    """两种由距离得到亲近程度的办法，以及各自在多远处降到 level。"""
    figure, ax = new_figure(height=2.6)
    d = np.linspace(0, 6, 120)
    curves(ax, d, {"$e^{-d^2}$": np.exp(-(d**2)), "$1/(1+d^2)$": 1 / (1 + d**2)})
    near, far = np.sqrt([-np.log(level), 1 / level - 1])
    ax.annotate("", (far, level), (near, level), arrowprops={"arrowstyle": "->"})
    ax.plot([near, far], [level, level], "o", color=INK)
    ax.set(xlabel="距离 $d$", ylabel="亲近程度")
    legend_above(figure)
    return figure


def springs() -> Figure:
    """一对点之间的引力和斥力。"""
    figure, ax = new_figure(height=1.9)
    rows = [
        (1, 2.0, -1, BLUE, "$p>q$：画得太远，互相吸引"),
        (0, 0.5, 1, ORANGE, "$p<q$：画得太近，互相排斥"),
    ]
    for y, half, outward, color, text in rows:
        arrow = {"arrowstyle": "-|>", "color": color, "linewidth": 2}
        for side in (-1, 1):
            tip = side * (half + outward), y
            ax.annotate("", tip, (side * half, y), arrowprops=arrow)
        ax.plot([-half, half], [y, y], "o", color=INK, markersize=9, zorder=4)
        ax.text(0, y + 0.25, text, ha="center")
    ax.set(xlim=(-2.6, 2.6), ylim=(-0.25, 1.6))
    ax.axis("off")
    return figure


def side_by_side(
    pictures: Mapping[str, Matrix], groups: Labels, names: Sequence[str] = ()
) -> Figure:
    """同一批样本的两种摆法。给了各群的名字，就添上图例。"""
    figure, axes = new_figure(1, 2, height=2.7 if names else 2.4)
    for ax, (title, Y) in zip(axes, pictures.items(), strict=True):
        draw_clusters(ax, Y, groups, size=3)
        ax.set_title(title)
        _frame(ax)
    if names:
        dots = axes[0].lines
        figure.legend(dots, names, loc="outside upper center", ncols=3, markerscale=2)
    return figure
