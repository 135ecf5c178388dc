"""“支持向量机”一章的插图。标签 y 都取 ±1。"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.plane import draw_samples, on_grid
from ml.classic.figures.style import (
    BLUE,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    PURPLE,
    SHADES,
    legend_above,
    new_figure,
)

Score = Callable[[Matrix], Vector]

_PARTS = ("合格", "次品")
_SIGNED_SCORE = "函数间隔 $m = yz$"


def _draw_edges(ax: Axes, x1: Matrix, x2: Matrix, z: Matrix) -> None:
    ax.contour(x1, x2, z, levels=[-1, 1], colors=GRAY, linestyles="--", linewidths=0.9)
    ax.contour(x1, x2, z, levels=[0], colors=INK, linewidths=1.4)


def _draw_rings(ax: Axes, X: Matrix) -> None:
    ax.plot(*X.T, "o", ms=9, mfc="none", mec=INK, mew=0.7, label="支持向量")


def margin(X: Matrix, y: Labels, score: Score, support: Labels) -> Figure:
    """零件、决策边界和间隔。两个轴的比例相同，看到的距离才是真的距离。"""
    figure, ax = new_figure(height=3.5)
    grid = on_grid(score, X, 80)
    ax.contourf(*grid, levels=[-1, 1], colors=GRAY, alpha=0.17)
    _draw_edges(ax, *grid)
    draw_samples(ax, X, (y > 0).astype(int), _PARTS)
    _draw_rings(ax, X[support])
    ax.set(xlabel="孔径偏差（μm）", ylabel="圆度偏差（μm）", aspect="equal")
    legend_above(figure)
    return figure


def competing_lines(
    X: Matrix, y: Labels, scores: Mapping[str, Score], chosen: str
) -> Figure:
    """几条都能分对的直线，和其中一条两侧的空白地带。打分是 ±1 的地方碰到样本。"""
    figure, ax = new_figure(height=3.5)
    ax.contourf(*on_grid(scores[chosen], X, 2), levels=[-1, 1], colors=GRAY, alpha=0.25)
    draw_samples(ax, X, (y > 0).astype(int), _PARTS)
    styles = [(GREEN, "-."), (PURPLE, ":"), (INK, "-")]
    for (name, score), (color, dashes) in zip(scores.items(), styles, strict=True):
        ax.contour(*on_grid(score, X, 2), levels=[0], colors=color, linestyles=dashes)
        ax.plot([], [], dashes, color=color, label=name)
    ax.set(xlabel="孔径偏差（μm）", ylabel="圆度偏差（μm）", aspect="equal")
    legend_above(figure, 5)
    return figure


def _arrow(ax: Axes, start: Vector, end: Vector, color: str, tips: str = "->") -> None:
    style = {"arrowstyle": tips, "color": color, "lw": 1.6, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(end), tuple(start), arrowprops=style)


def distance_to_plane() -> Figure:
    """示意图：顺着 w 量一个点到边界的距离。"""
    figure, ax = new_figure(height=2.7)
    along, across = np.array([0.92, -0.39]), np.array([0.39, 0.92])
    ax.plot(*np.outer(along, [-3, 3.2]), color=INK, lw=1.4)
    foot = 0.5 * along
    point = foot + 2.1 * across
    ax.plot(*np.transpose([foot, point]), "--", color=ORANGE, lw=1.6)
    corner = foot + 0.25 * np.array([along, along + across, across])
    ax.plot(*corner.T, color=GRAY, lw=1)
    ax.plot(*point, "^", color=ORANGE, ms=9)
    ax.plot(*foot, "o", color=INK)
    _arrow(ax, -1.7 * along, -1.7 * along + 1.2 * across, BLUE)
    ax.text(-1.1, 1.85, r"$\mathbf{w}$", ha="center")
    ax.text(point[0] + 0.2, point[1], r"$\mathbf{x}$，打分是 $z$", va="center")
    ax.text(1.05, 0.6, r"$r = z\,/\,|\!|\mathbf{w}|\!|$")
    ax.text(2.3, -0.8, "边界：$z=0$")
    ax.text(-2.5, -0.6, "这一侧 $z<0$")
    ax.set(xlim=(-3, 4), ylim=(-1.4, 2.3), aspect="equal")
    ax.axis("off")
    return figure


def slack() -> Figure:
    """示意图：四个正类样本，和它们各自的松弛变量。"""
    figure, ax = new_figure(height=2.6)
    ax.axhspan(-1, 1, color=GRAY, alpha=0.17, linewidth=0)
    ax.axhline(0, color=INK, lw=1.4)
    ax.hlines([-1, 1], -0.5, 3.8, color=GRAY, linestyles="--", lw=0.9)
    notes = [r"$\xi=0$", r"$\xi=0$", r"$0<\xi<1$", r"$\xi>1$"]
    for x, (z, note) in enumerate(zip([1.6, 1, 0.3, -0.7], notes, strict=True)):
        ax.plot(x, z, "^", color=ORANGE, ms=9)
        ax.text(x, max(z, 1) + 0.2, note, ha="center")
        if z < 1:
            _arrow(ax, np.array([x, 1]), np.array([x, z + 0.1]), ORANGE)
    ax.set_xticks(range(4), ["地带之外", "边缘上", "越界但判对", "判错"])
    ax.set(xlim=(-0.5, 3.6), ylim=(-1.3, 2.2), yticks=[-1, 0, 1], ylabel="打分 $z$")
    return figure


def clipped_parabolas() -> Figure:
    """示意图：SMO 的一步走到抛物线的顶点，或者半路被上下限拦住。"""
    figure, axes = new_figure(1, 2, height=2.1, sharey=True)
    t = np.linspace(0, 2, 60)
    titles = {1.55: "走到顶点", 0.5: "半路被拦住"}
    for ax, (room, title) in zip(axes, titles.items(), strict=True):
        stop = min(1, room)
        ax.plot(t, t * (2 - t), color=BLUE)
        ax.axvspan(room, 2, color=GRAY, alpha=0.25, linewidth=0)
        ax.text((room + 2) / 2, 1.13, "出界", ha="center", size=9.5)
        ax.plot(
            [stop, stop],
            [0, stop * (2 - stop)],
            "o:",
            color=ORANGE,
            markevery=[1],
            ms=7,
        )
        ax.set(title=title, xlabel="挪动的量 $t$", xlim=(0, 2), ylim=(0, 1.35))
        ax.set(xticks=[0], yticks=[])
    axes[0].set_ylabel(r"$D$ 的增量")
    return figure


def smo_frame(
    X: Matrix, y: Labels, score: Score, support: Labels, pair: Labels
) -> Figure:
    """SMO 走到半路时的边界，刚调过的一对样本连着线。"""
    figure = margin(X, y, score, support)
    figure.axes[0].plot(*X[pair].T, color=GREEN, lw=2, zorder=1)
    return figure


def easy_and_hard(rows: Mapping[str, Matrix]) -> Figure:
    """几行 28 × 28 的图片，每行有自己的标题。"""
    figure, axes = new_figure(len(rows), height=0.85 * len(rows))
    for ax, (title, images) in zip(axes, rows.items(), strict=True):
        strip = np.hstack(list(images.reshape(-1, 28, 28)))
        ax.imshow(strip, cmap=SHADES, interpolation="none")
        ax.set_title(title, loc="left", size=9.5)
        ax.axis("off")
    return figure


def tube(x: Vector, y: Vector, z: Vector, epsilon: float, support: Labels) -> Figure:
    """支持向量回归的曲线 z 和它周围的管道。x 从小到大排好。"""
    figure, ax = new_figure(height=2.8)
    ax.fill_between(x, z - epsilon, z + epsilon, color=GRAY, alpha=0.25, linewidth=0)
    ax.plot(x, z, color=INK, lw=1.4, label="预测")
    ax.plot(x, y, "o", color=BLUE, label="样本")
    _draw_rings(ax, np.column_stack([x, y])[support])
    ax.set(xlabel="特征 $x$", ylabel="标签 $y$", ylim=(y.min() - 0.4, y.max() + 0.4))
    legend_above(figure)
    return figure


def curved_margin(X: Matrix, y: Labels, score: Score, support: Labels) -> Figure:
    """用了核函数之后，弯曲的决策边界和间隔。"""
    figure, ax = new_figure(height=3.3)
    grid = on_grid(score, X, 80)
    # 边界弯了以后会分成几段，不着色就看不出哪一侧是哪一类
    shades = [(BLUE, 0.14), (ORANGE, 0.3)]
    ax.contourf(*grid, levels=[-np.inf, 0, np.inf], colors=shades)
    _draw_edges(ax, *grid)
    draw_samples(ax, X, (y > 0).astype(int), ("负类", "正类"))
    _draw_rings(ax, X[support])
    ax.set(xlabel="特征 $x_1$", ylabel="特征 $x_2$")
    legend_above(figure)
    return figure


def hinge_and_log(m: Vector, hinge: Vector, log: Vector) -> Figure:
    """合页损失和交叉熵，横轴都是标签乘以打分。"""
    figure, ax = new_figure(height=2.8)
    ax.axvspan(-1, 1, color=GRAY, alpha=0.17, linewidth=0)
    ax.plot(m, hinge, color=BLUE, label="合页损失")
    ax.plot(m, log, "--", color=ORANGE, label="交叉熵")
    ax.text(0, 0.9 * hinge.max(), "间隔之内", ha="center")
    ax.set(xlabel=f"{_SIGNED_SCORE}（小于 0 是判错了）", ylabel="损失")
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def fines(m: Vector, lines: Mapping[str, Vector]) -> Figure:
    """每种单价对应一条直线，它们的上沿是合页损失。"""
    figure, ax = new_figure(height=3)
    highest = np.max(list(lines.values()), axis=0)
    ax.plot(m, highest, color=BLUE, linewidth=7, alpha=0.35, label="最大的罚款")
    styles = [(GREEN, "-"), (PURPLE, ":"), (ORANGE, "--")]
    for (name, line), (color, dashes) in zip(lines.items(), styles, strict=True):
        ax.plot(m, line, dashes, color=color, linewidth=1.5, label=name)
    ax.set(xlabel=_SIGNED_SCORE, ylabel=r"罚款 $\alpha(1-m)$")
    ax.legend()
    return figure


def closing_gap(primal: Sequence[float], dual: Sequence[float]) -> Figure:
    """原问题和对偶问题的目标值，从两边夹住最优值。"""
    figure, ax = new_figure(height=2.8)
    steps = np.arange(len(dual))
    ax.fill_between(steps, dual, primal, color=GRAY, alpha=0.17, linewidth=0)
    ax.plot(steps, primal, "^--", color=ORANGE, lw=1.4, label="原问题 $P$")
    ax.plot(steps, dual, "o-", color=BLUE, lw=1.4, label="对偶问题 $D$")
    ax.locator_params(axis="x", integer=True)
    ax.set(xlabel="SMO 的步数", ylabel="目标值")
    ax.legend()
    return figure
