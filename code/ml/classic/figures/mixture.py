"""“高斯混合与 EM”一章的插图。"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.clusters import cluster_panels
from ml.classic.figures.plane import draw_samples
from ml.classic.figures.style import (
    BLUE,
    COLORS,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    PURPLE,
    legend_above,
    new_figure,
)
from ml.classic.mixture import Mixture, e_step, log_joint

_LATENCY = "耗时（ms）"
_TIMES = np.linspace(10, 90, 240)
_COMPONENTS = (("快的成分", BLUE, "--"), ("慢的成分", ORANGE, "-."))


def _draw_densities(ax: Axes, mixture: Mixture) -> None:
    parts = np.exp(log_joint(_TIMES[:, None], mixture))
    ax.plot(_TIMES, parts.sum(axis=1), color=INK, linewidth=1, label="两者之和")
    for part, (name, color, dashes) in zip(parts.T, _COMPONENTS, strict=True):
        ax.plot(_TIMES, part, dashes, color=color, label=name)
    ax.set(ylabel="概率密度（1/ms）", xlim=(10, 90), ylim=(0, 0.075))


def histogram(X: Matrix, mixture: Mixture) -> Figure:
    """耗时的直方图和两个成分。每根柱子按责任度分成两种颜色。"""
    figure, ax = new_figure()
    edges, resp = np.arange(10, 91, 2), e_step(X, mixture)[0]
    fast, slow = (np.histogram(X[:, 0], edges, weights=r)[0] for r in resp.T)
    fast, slow = fast / (2 * len(X)), slow / (2 * len(X))
    ax.stairs(slow, edges, fill=True, color=ORANGE, alpha=0.3)
    ax.stairs(slow + fast, edges, baseline=slow, fill=True, color=BLUE, alpha=0.3)
    _draw_densities(ax, mixture)
    ax.set(xlabel=_LATENCY)
    legend_above(figure)
    return figure


def soft_and_hard(mixture: Mixture, cut: float) -> Figure:
    """慢的成分的责任度，和 k 均值在 cut 处的一刀切。"""
    figure, ax = new_figure(height=2.6)
    resp = e_step(_TIMES[:, None], mixture)[0]
    ax.plot(_TIMES, resp[:, 1], color=ORANGE, label="高斯混合")
    ax.plot([10, cut, cut, 90], [0, 0, 1, 1], "--", color=GRAY, label="k 均值")
    ax.set(xlabel=_LATENCY, ylabel="属于慢的一群的程度", xlim=(10, 90))
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def jensen(ends: tuple[float, float]) -> Figure:
    """ln 的图像上两点之间的弦，在曲线的下方。"""
    figure, ax = new_figure(height=2.7)
    u, middle = np.linspace(0.7 * ends[0], 1.1 * ends[1], 100), np.mean(ends)
    high, low = np.log(middle), np.log(ends).mean()
    ax.plot(u, np.log(u), color=BLUE)
    ax.plot(ends, np.log(ends), "o--", color=GRAY, linewidth=1.3)
    ax.plot([middle, middle], [low, high], ":", color=INK, linewidth=1.2)
    marks = [
        ("先平均，再取对数", high, "s", BLUE, (0, 9), "right"),
        ("先取对数，再平均", low, "^", GREEN, (4, -16), "left"),
    ]
    for text, height, marker, color, offset, side in marks:
        ax.plot(middle, height, marker, color=color, markersize=7)
        ax.annotate(text, (middle, height), offset, textcoords="offset points", ha=side)
    ax.set_xticks([ends[0], middle, ends[1]], ["$u_1$", "平均", "$u_2$"])
    ax.set(ylabel=r"$\ln u$", yticks=[])
    return figure


def climbing(
    means: Vector, likelihood: Vector, bounds: Mapping[float, Vector]
) -> Figure:
    """对数似然和两轮的下界。bounds 的键是下界贴住似然的位置。"""
    figure, ax = new_figure(height=3.3)
    ax.plot(means, likelihood, color=BLUE, label="对数似然")
    styles = [("第一轮的下界", GREEN, "--"), ("第二轮的下界", PURPLE, "-.")]
    for (at, bound), (name, color, dashes) in zip(bounds.items(), styles, strict=True):
        ax.plot(means, bound, dashes, color=color, linewidth=1.5, label=name)
        ax.plot(at, np.interp(at, means, likelihood), "o", color=INK, zorder=3)
        top = means[bound.argmax()]
        ax.plot(top, bound.max(), "^", color=color, markersize=6)
        rise = [bound.max(), np.interp(top, means, likelihood)]
        ax.plot([top, top], rise, ":", color=INK, linewidth=1.2)
    span = np.ptp(likelihood)
    ax.set_ylim(likelihood.min(), likelihood.max() + 0.08 * span)
    ax.set(xlabel="慢的成分的均值（ms）", ylabel="平均对数似然及其下界")
    legend_above(figure)
    return figure


def _draw_ellipses(ax: Axes, mixture: Mixture) -> None:
    """离均值两个标准差的等高线：把半径为 2 的圆按 Σ = LLᵀ 的 L 变形。"""
    angle = np.linspace(0, 2 * np.pi, 80)
    circle = 2 * np.column_stack([np.cos(angle), np.sin(angle)])
    for mean, covariance in zip(mixture.means, mixture.covariances, strict=True):
        outline = mean + circle @ np.linalg.cholesky(covariance).T
        ax.plot(*outline.T, color=INK, linewidth=1)


def ellipses(
    cases: Mapping[str, tuple[Matrix, Labels]], mixtures: Sequence[Mixture]
) -> Figure:
    """高斯混合在四份数据上给出的簇和椭圆。"""
    figure, axes = cluster_panels(cases)
    for ax, mixture in zip(axes, mixtures, strict=True):
        _draw_ellipses(ax, mixture)
    return figure


def covariances(clouds: Sequence[Matrix], matrices: Sequence[Matrix]) -> Figure:
    """几个均值为 0 的二维正态分布：协方差矩阵，抽出的样本，以及等高线。"""
    figure, axes = new_figure(1, len(clouds), height=2.15)
    for ax, cloud, matrix in zip(axes, clouds, matrices, strict=True):
        ax.plot(*cloud.T, ".", color=BLUE, markersize=3, alpha=0.7)
        _draw_ellipses(ax, Mixture(np.ones(1), np.zeros((1, 2)), matrix[None]))
        rows = "".join(rf"{{{a:g}\quad {b:g}}}" for a, b in matrix)
        title = rf"$\Sigma=\left[\genfrac{{}}{{}}{{0}}{{0}}{rows}\right]$"
        ax.set_title(title, pad=12)
        ax.set(xlim=(-5, 5), ylim=(-5, 5), aspect="equal")
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color=GRAY, linewidth=0.5)
    return figure


def geyser(X: Matrix, labels: Labels, outlines: Sequence[Matrix]) -> Figure:
    """老忠实泉的喷发，和各个成分的椭圆。"""
    figure, ax = new_figure(height=3.2)
    draw_samples(ax, X, labels, [""] * len(outlines))
    for outline in outlines:
        ax.plot(*outline.T, color=INK, linewidth=1)
    ax.set(xlabel="这次喷了多久（分钟）", ylabel="下次要等多久（分钟）")
    ax.set(xlim=(0.8, 6), ylim=(35, 105))
    return figure


def bills(X: Matrix, species: Labels, mixture: Mixture) -> Figure:
    """企鹅的喙。mixture 有四个特征，这里只画前两个。"""
    figure, ax = new_figure()
    draw_samples(ax, X[:, :2], species, ("阿德利企鹅", "帽带企鹅", "巴布亚企鹅"))
    weights, means, matrices = mixture
    _draw_ellipses(ax, Mixture(weights, means[:, :2], matrices[:, :2, :2]))
    ax.set(xlabel="喙的长度（标准化）", ylabel="喙的厚度（标准化）")
    legend_above(figure)
    return figure


def collapse(X: Matrix, means: Vector, widths: Vector) -> Figure:
    """一个成分在相继的几轮里的密度。底下的短线是落在图里的记录。"""
    figure, ax = new_figure(height=2.6)
    x = np.linspace(60, 200, 400)
    styles = zip(COLORS, [":", "-.", "--", "-"], strict=False)
    for t, (color, dashes) in zip(range(len(means)), styles, strict=False):
        bell = np.exp(-(((x - means[t]) / widths[t]) ** 2) / 2)
        height = 1 / (np.sqrt(2 * np.pi) * widths[t])
        ax.plot(x, height * bell, dashes, color=color, label=f"$s$ = {widths[t]:.1f}")
    slow = X[X[:, 0] > x[0], 0]
    ax.plot(slow, 0 * slow, "|", color=INK, markersize=10)
    ax.set(xlabel=_LATENCY, ylabel="概率密度（1/ms）", xlim=(x[0], x[-1]))
    legend_above(figure, 4)
    return figure


def criteria(ks: Sequence[int], curves: Mapping[str, Vector]) -> Figure:
    """加上参数的代价之前和之后，成绩随成分的个数怎样变化。"""
    figure, ax = new_figure(height=2.8)
    styles = zip(COLORS, ["o-", "^--"], strict=False)
    for (name, curve), (color, style) in zip(curves.items(), styles, strict=True):
        ax.plot(ks, curve, style, color=color, label=name)
    ax.set(xlabel="成分的个数 $K$", ylabel="越小越好", xticks=ks)
    ax.grid(axis="y")
    legend_above(figure)
    return figure
