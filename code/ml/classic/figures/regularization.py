"""“过拟合与正则化”一章的插图。"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from ml.classic._support.arrays import Matrix, Vector
from ml.classic.figures.style import (
    BLUE,
    COLORS,
    GRAY,
    GREEN,
    INK,
    MARKERS,
    ORANGE,
    PURPLE,
    legend_above,
    new_figure,
)

_HOUR, _MINUTES = "下单时刻（点）", "配送时间（分钟）"
_ALPHA = r"惩罚的强度 $\alpha$（对数刻度）"
_RANGE = (15, 60)
_LINES = ((ORANGE, "--"), (BLUE, "-"), (GREEN, "-."))


def _log_x(ax: Axes) -> None:
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()


def fits(
    hour: Vector, y: Vector, t: Vector, truth: Vector, curves: Mapping[str, Vector]
) -> Figure:
    """订单、真实的规律，以及在时刻 t 上求值的一两条拟合曲线。"""
    figure, ax = new_figure(height=3.2)
    ax.plot(hour, y, "o", color=INK, markersize=3.5, label="订单", zorder=3)
    ax.plot(t, truth, ":", color=GRAY, label="真实的规律")
    styles = _LINES[2 - len(curves) : 2]
    for (name, curve), (color, dashes) in zip(curves.items(), styles, strict=True):
        ax.plot(t, curve, dashes, color=color, linewidth=1.7, label=name)
    ax.set(xlabel=_HOUR, ylabel=_MINUTES, ylim=_RANGE, xticks=range(10, 15))
    legend_above(figure, 4)
    return figure


def one_fit(hour: Vector, y: Vector, t: Vector, curve: Vector) -> Figure:
    """订单和一条拟合曲线。"""
    figure, ax = new_figure(height=3.2)
    ax.plot(hour, y, "o", color=BLUE)
    ax.plot(t, curve, color=ORANGE)
    ax.set(xlabel=_HOUR, ylabel=_MINUTES, ylim=_RANGE, xticks=range(10, 15))
    return figure


def targets() -> Figure:
    """示意图：四个靶子，偏差和方差各有大小两种。"""
    figure, axes = new_figure(2, 2, height=3.7)
    # 十几个随机的点容易挤在一起，显不出散得多开，所以沿着螺线均匀地摆。
    k = np.arange(14)
    shots = (np.sqrt((k + 0.5) / 14) * [np.cos(2.4 * k), np.sin(2.4 * k)]).T
    shots -= shots.mean(axis=0)
    for (biased, scattered), ax in np.ndenumerate(axes):
        for radius in (1, 2, 3):
            ax.add_patch(Circle((0, 0), radius, fc=(GRAY, 0.1), ec=GRAY, lw=0.8))
        hits = biased * np.array([1.1, 1.2]) + (0.5, 1.6)[scattered] * shots
        ax.plot(*hits.T, "o", color=ORANGE, markersize=4, markeredgewidth=0)
        ax.plot(0, 0, "+", color=INK, markersize=8)
        title = f"偏差{'小大'[biased]}，方差{'小大'[scattered]}"
        note = {(0, 1): "（过拟合）", (1, 0): "（欠拟合）"}.get((biased, scattered), "")
        ax.set_title(title + note, size=9.5)
        ax.set(xlim=(-3.2, 3.2), ylim=(-3.2, 3.2), aspect="equal")
        ax.axis("off")
    return figure


def many_fits(t: Vector, truth: Vector, panels: Mapping[str, Matrix]) -> Figure:
    """同一个模型在许多批数据上学到的曲线。每个矩阵一列是一条曲线。"""
    figure, axes = new_figure(len(panels), height=5.0, sharex=True, sharey=True)
    for ax, (name, curves) in zip(axes, panels.items(), strict=True):
        lines = ax.plot(t, curves, color=BLUE, alpha=0.5, linewidth=0.9)
        lines[0].set_label("一批数据学到的曲线")
        ax.plot(t, truth, "--", color=INK, linewidth=1.4, label="真实的规律")
        ax.set(title=name, ylim=_RANGE, xticks=range(10, 15))
    axes[1].set(ylabel=_MINUTES)
    axes[-1].set(xlabel=_HOUR)
    legend_above(figure)
    return figure


def trade_off(alphas: Vector, bias2: Vector, variance: Vector, noise: float) -> Figure:
    """新数据上的误差，以及它的三个组成部分。"""
    figure, ax = new_figure(height=3.1)
    total = bias2 + variance + noise
    ax.plot(alphas, total, color=BLUE, label="总误差")
    ax.plot(alphas, bias2, "--", color=ORANGE, label="偏差的平方")
    ax.plot(alphas, variance, "-.", color=GREEN, label="方差")
    ax.axhline(noise, color=GRAY, linestyle=":", label="噪声")
    ax.plot(alphas[total.argmin()], total.min(), "o", color=INK)
    ax.set_xscale("log")
    ax.minorticks_off()
    ax.set(xlabel=_ALPHA, ylabel="均方误差（分钟²）")
    legend_above(figure, 4)
    return figure


def corner(
    w: Vector, objectives: Mapping[str, Vector], u: Vector, maps: Mapping[str, Vector]
) -> Figure:
    """上：L1 的目标函数和它的最低点。下：两种惩罚把最小二乘解 u 变成了什么。"""
    figure, (top, bottom) = new_figure(2, height=5.2)
    colors = [(GRAY, ":"), (PURPLE, "-."), (BLUE, "-")]
    for (name, J), (color, dashes) in zip(objectives.items(), colors, strict=True):
        top.plot(w, J, dashes, color=color, label=name)
        top.plot(w[J.argmin()], J.min(), "o", color=INK, zorder=3)
    top.set(xlabel="权重 $w$", ylabel="目标值 $J$", ylim=(-0.15, 2.6))
    top.legend(loc="upper center", framealpha=0)
    bottom.plot(u, u, ":", color=GRAY, label="不加惩罚")
    for (name, shrunk), (color, dashes) in zip(maps.items(), _LINES, strict=False):
        bottom.plot(u, shrunk, dashes, color=color, label=name)
    bottom.set(xlabel="最小二乘解 $u$", ylabel="加了惩罚的解 $w$")
    bottom.grid()
    bottom.legend(framealpha=0)
    return figure


def _quadratic(H: Matrix, w: Matrix) -> Matrix:
    return np.sum(w @ H * w, axis=-1) / 2


def budgets(H: Matrix, best: Vector, by_l1: Vector, by_l2: Vector) -> Figure:
    """损失的等高线碰到 L1 的菱形和 L2 的圆。best 是不加惩罚的解。"""
    figure, axes = new_figure(1, 2, height=2.9)
    w1, w2 = np.meshgrid(np.linspace(-1.5, 2, 80), np.linspace(-1.4, 3.6, 80))
    loss = _quadratic(H, np.stack([w1, w2], axis=-1) - best)
    angle = np.linspace(0, 2 * np.pi, 121)
    rays = np.column_stack([np.cos(angle), np.sin(angle)])
    for ax, w, order in zip(axes, (by_l1, by_l2), (1, 2), strict=True):
        edge = rays.T * np.linalg.norm(w, order) / np.linalg.norm(rays, order, axis=1)
        ax.fill(*edge, fc=(BLUE, 0.2), ec=BLUE)
        levels = _quadratic(H, w - best) * np.array([0.12, 0.45, 1])
        ax.contour(w1, w2, loss, levels=levels, colors=ORANGE, linewidths=1.1)
        ax.axhline(0, color=GRAY, linewidth=0.8)
        ax.axvline(0, color=GRAY, linewidth=0.8)
        ax.plot(*best, "*", color=GREEN, markersize=11)
        ax.plot(*w, "o", color=INK, markersize=6)
        ax.text(2, -0.1, "$w_1$", ha="right", va="top")
        ax.text(0.1, 3.7, "$w_2$", va="center")
        ax.set(title=f"L{order}", aspect="equal", ylim=(-1.4, 3.9))
        ax.axis("off")
    return figure


def staircase(H: Matrix, c: Vector, l1: float, path: Matrix) -> Figure:
    """Lasso 的目标的等高线，和坐标下降横平竖直的路。"""
    figure, ax = new_figure(height=3.1)
    w1, w2 = np.meshgrid(np.linspace(-1.5, 2.5, 81), np.linspace(-0.4, 2.8, 65))
    w = np.stack([w1, w2], axis=-1)
    J = _quadratic(H, w) - w @ c + l1 * np.abs(w).sum(axis=-1)
    levels = J.min() + np.array([0.05, 0.2, 0.5, 1.2, 2.2])
    ax.contour(w1, w2, J, levels, colors=GRAY, linewidths=0.8, linestyles="-")
    ax.axhline(0, color=GRAY, linewidth=0.6, linestyle=":")
    ax.axvline(0, color=GRAY, linewidth=0.6, linestyle=":")
    ax.plot(*path.T, "o-", color=ORANGE, linewidth=1.5, label="走过的路")
    ax.plot(*path[0], "s", color=INK, label="起点")
    lowest = w.reshape(-1, 2)[J.argmin()]
    ax.plot(*lowest, "*", color=GREEN, markersize=11, label="最低点")
    ax.set(xlabel="权重 $w_1$", ylabel="权重 $w_2$")
    legend_above(figure)
    return figure


def priors(w: Vector, densities: Mapping[str, Vector]) -> Figure:
    """权重的两种先验分布。"""
    figure, ax = new_figure(height=2.4)
    for (name, f), (color, dashes) in zip(densities.items(), _LINES, strict=False):
        ax.plot(w, f, dashes, color=color, label=name)
    ax.set(xlabel="权重 $w$", ylabel="概率密度", ylim=(0, None))
    legend_above(figure)
    return figure


def folds(k: int) -> Figure:
    """示意图：k 折交叉验证，一行是一次训练。"""
    figure, ax = new_figure(height=2.2)
    for row, part in np.ndindex(k, k):
        color, alpha, name = (BLUE, 0.15, "训练")
        if row == part:
            color, alpha, name = (ORANGE, 0.45, "验证")
        ax.barh(row, 0.94, 0.8, left=part, fc=(color, alpha), ec=color)
        ax.text(part + 0.47, row, name, ha="center", va="center", size=9.5)
    for row in range(k):
        ax.text(-0.12, row, f"第 {row + 1} 次", ha="right", va="center", size=9.5)
    middle = (k - 1) / 2
    ax.barh(middle, 1.1, k - 0.2, left=k + 0.25, fc=(GRAY, 0.15), ec=GRAY)
    ax.text(k + 0.8, middle, "测试集\n留到最后", ha="center", va="center", size=9.5)
    ax.set(xlim=(-1.1, k + 1.4), ylim=(k - 0.5, -0.5))
    ax.axis("off")
    return figure


def lasso_path(
    alphas: Vector,
    path: Matrix,
    alpha: float,
    w: Vector,
    names: Sequence[str],
    marked: Sequence[str],
) -> Figure:
    """上：每个权重随 α 的变化，path 一行对应一个 α。下：竖线处的权重 w。

    十条线的名字写不下，只有 marked 里的写在线的左端。
    """
    figure, (top, bottom) = new_figure(2, height=4.6, sharey=True)
    colors = [*COLORS[:5], *COLORS[:5]]
    for j, color in enumerate(colors):
        top.plot(alphas, path[:, j], "-" if j < 5 else "--", color=color, lw=1.3)
    for name in marked:
        height = path[0, names.index(name)]
        top.text(0.85 * alphas[0], height, name, ha="right", va="center", size=9.5)
    top.axvline(alpha, color=INK, linewidth=1)
    top.plot(np.full(len(w), alpha), w, "o", color=INK, markersize=3)
    _log_x(top)
    top.set(xlabel=_ALPHA, ylabel="权重", xlim=(0.4 * alphas[0], None))
    top.set(ylim=(path.min() - 0.4, path.max() + 0.4))
    bars = bottom.bar(names, w, color=[(c, 0.6) for c in colors], edgecolor=colors)
    for bar in bars[5:]:
        bar.set(linestyle="--", facecolor=(bar.get_facecolor()[:3], 0.2))
    for dropped in np.flatnonzero(w == 0):
        bottom.text(dropped, 0, "0", ha="center", va="bottom")
    bottom.axhline(0, color=GRAY, linewidth=0.8)
    bottom.set(ylabel="竖线处的权重")
    return figure


def validation(alphas: Vector, curves: Mapping[str, Vector], best: float) -> Figure:
    """训练误差和交叉验证的误差，竖线是选中的 α。"""
    figure, ax = new_figure(height=2.9)
    for (name, curve), (color, dashes) in zip(curves.items(), _LINES, strict=False):
        ax.plot(alphas, curve, dashes, color=color, label=name)
    ax.axvline(best, color=GRAY, linestyle=":", linewidth=1.2)
    _log_x(ax)
    ax.set(xlabel=_ALPHA, ylabel="均方误差（万美元²）", ylim=(0, None))
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def weight_clouds(clouds: Mapping[str, Matrix]) -> Figure:
    """两个传感器的权重。一个点是在一批数据上训练的结果。"""
    figure, ax = new_figure(height=3.2)
    for k, (name, W) in enumerate(clouds.items()):
        ax.plot(*W.T, MARKERS[k], color=COLORS[k], alpha=0.75, label=name)
    ax.axhline(0, color=GRAY, linewidth=0.8)
    ax.axvline(0, color=GRAY, linewidth=0.8)
    ax.set(xlabel="传感器甲的权重（每 °C）", ylabel="传感器乙的权重（每 °C）")
    legend_above(figure)
    return figure
