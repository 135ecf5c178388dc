"""“数学与 NumPy 预备”的插图。"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Matrix, Vector
from ml.classic.figures.style import (
    BLUE,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    legend_above,
    new_figure,
)


def dot_products(a: Vector, others: Matrix) -> Figure:
    """一个向量与另外几个向量的点积，标在各自的箭头旁。"""
    figure, ax = new_figure(height=2.1)
    ax.set(xlim=(-3.6, 3.6), ylim=(-0.4, 2.9), aspect="equal")
    ax.axis("off")
    for tip, color in [(a, ORANGE), *((b, BLUE) for b in others)]:
        arrow = {"arrowstyle": "-|>", "color": color, "lw": 2, "shrinkA": 0}
        ax.annotate("", tip, (0, 0), arrowprops=arrow)
    ax.text(a[0] + 0.1, a[1], f"({a[0]:g}, {a[1]:g})", color=ORANGE, va="center")
    for b in others:
        label = f"({b[0]:g}, {b[1]:g})\n点积 {a @ b:g}".replace("-", "−")
        ax.text(b[0] * 1.15, b[1] + 0.1, label, ha="center", va="bottom")
    return figure


class Block(NamedTuple):
    """示意图里的一个矩阵。lit 是要涂深的那些格子的下标。"""

    name: str
    shape: tuple[int, int]
    color: str
    lit: tuple[int | slice, int | slice]


def draw_product(ax: Axes, blocks: Sequence[Block]) -> None:
    """左 × 中 = 右。每个矩阵画成格子，名字在上，形状在下。"""
    left = 0.0
    for block, sign in zip(blocks, ["×", "=", ""], strict=True):
        rows, columns = block.shape
        shade = np.full(block.shape, 0.1)
        shade[block.lit] = 0.6
        for (i, j), alpha in np.ndenumerate(shade):
            x = left + j + np.array([0, 1, 1, 0])
            y = rows / 2 - i - np.array([0, 0, 1, 1])
            ax.fill(x, y, fc=(block.color, alpha), ec=block.color, lw=0.8)
        middle = left + columns / 2
        ax.text(middle, rows / 2 + 0.2, block.name, ha="center", va="bottom")
        ax.text(middle, -rows / 2 - 0.3, f"{rows} × {columns}", ha="center", va="top")
        ax.text(left + columns + 1.5, 0, sign, ha="center", va="center", size=14)
        left += columns + 3
    reach = max(block.shape[0] for block in blocks) / 2 + 1.2
    ax.set(xlim=(-1, left - 2), ylim=(-reach, reach), aspect="equal")
    ax.axis("off")


def matrix_product(n: int, d: int, k: int) -> Figure:
    """两个矩阵相乘：一行乘一列，得到一格。"""
    figure, ax = new_figure(height=2.0)
    blocks = [
        Block("$A$", (n, d), BLUE, (1, slice(None))),
        Block("$B$", (d, k), ORANGE, (slice(None), 0)),
        Block("$AB$", (n, k), GREEN, (1, 0)),
    ]
    draw_product(ax, blocks)
    return figure


def _cells(ax: Axes, M: Matrix, left: float, color: str, real_rows: int) -> None:
    for (i, j), value in np.ndenumerate(M):
        x, real = left + j + np.array([0, 1, 1, 0]), i < real_rows
        y = i + np.array([0, 0, 1, 1])
        ax.fill(x, y, fc=(color, 0.2 * real), ec=color, ls="-" if real else ":")
        text = f"{value:g}".replace("-", "−")
        ax.text(
            x.mean(), i + 0.5, text, ha="center", va="center", alpha=1 if real else 0.5
        )


def broadcasting(X: Matrix, row: Vector) -> Figure:
    """矩阵减去一个向量。向量被重复出来的那几行画成虚线。"""
    n, d = X.shape
    figure, ax = new_figure(height=1.9)
    ax.set(xlim=(-0.1, 3 * d + 2.1), ylim=(n + 0.7, -0.1), aspect="equal")
    ax.axis("off")
    _cells(ax, X, 0, BLUE, n)
    _cells(ax, np.broadcast_to(row, X.shape), d + 1, ORANGE, 1)
    _cells(ax, X - row, 2 * d + 2, GREEN, n)
    for k, shape in enumerate([X.shape, row.shape, X.shape]):
        ax.text(k * (d + 1) + d / 2, n + 0.5, f"形状 {shape}", ha="center")
    for k, sign in enumerate("−="):
        ax.text(k * (d + 1) + d + 0.5, n / 2, sign, ha="center", va="center", size=14)
    return figure


def exp_and_log() -> Figure:
    """指数函数和自然对数。"""
    figure, ax = new_figure(height=2.9)
    x = np.linspace(-3, 1.6, 80)
    ax.plot(x, np.exp(x), color=BLUE, label="$e^x$")
    ax.plot(np.exp(x), x, "--", color=ORANGE, label=r"$\ln x$")
    ax.axline((0, 0), slope=1, color=GRAY, linestyle=":", linewidth=1)
    ax.plot([0, 1], [1, 0], "o", color=INK)
    ax.set(xlabel="$x$", xlim=(-3, 5), ylim=(-3, 5), aspect="equal")
    ax.grid()
    ax.legend(loc="upper left", framealpha=0)
    return figure


def secant(f: Callable[..., Vector], x: float, step: float, slope: float) -> Figure:
    """过曲线上两点的直线，和 x 处斜率为 slope 的切线。"""
    figure, ax = new_figure(height=2.8)
    grid, pair = np.linspace(x - 1.5, x + 2.2, 100), np.array([x, x + step])
    ax.plot(grid, f(grid), color=GRAY, label="函数")
    first, second = np.column_stack([pair, f(pair)])
    ax.axline(first, slope=slope, color=GREEN, ls="--", lw=1.4, label="切线")
    ax.axline(first, second, color=ORANGE, lw=1.4, label="过两点的直线")
    ax.plot(pair, f(pair), "o", color=ORANGE)
    ax.set(xlabel="$x$", ylabel="$f(x)$")
    legend_above(figure)
    return figure


def bayes_areas(rain: float, late_if_rain: float, late_if_dry: float) -> Figure:
    """用面积表示概率：左右按天气分，上下按是否迟到分。"""
    figure, ax = new_figure(height=2.6)
    for left, width, late, color, name in [
        (0, rain, late_if_rain, BLUE, "雨天"),
        (rain, 1 - rain, late_if_dry, ORANGE, "晴天"),
    ]:
        x = left + width / 2
        ax.bar(x, 1, width, fc=(color, 0.08), ec=color)
        ax.bar(x, late, width, fc=(color, 0.45), ec=color)
        ax.text(x, 1.03, f"{name} {width:g}", ha="center")
        ax.text(x, (1 + late) / 2, "准时", ha="center", va="center")
        ax.text(x, late / 2, f"迟到 {width:g} × {late:g}", ha="center", va="center")
    ax.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.12))
    ax.axis("off")
    return figure


def correlations(x: Vector, clouds: Sequence[Vector]) -> Figure:
    """并排的几团点，各自标着相关系数。"""
    figure, axes = new_figure(1, len(clouds), height=1.7)
    for ax, y in zip(axes, clouds, strict=True):
        ax.plot(x, y, "o", color=BLUE, alpha=0.7, markersize=3.5, markeredgewidth=0)
        r = round(np.corrcoef(x, y)[0, 1], 2) + 0  # 加 0，免得印出“−0”
        ax.set(title=f"相关系数 {r:g}".replace("-", "−"), xticks=[], yticks=[])
    return figure


def ellipses(people: Matrix, mean: Vector, cov: Matrix) -> Figure:
    """身高和体重的散点，以及马氏距离为 1 和 2 的两圈椭圆。"""
    figure, ax = new_figure()
    ax.plot(*people.T, "o", color=BLUE, alpha=0.45, markersize=3.5, markeredgewidth=0)
    angle = np.linspace(0, 2 * np.pi, 100)
    ring = np.linalg.cholesky(cov) @ [np.cos(angle), np.sin(angle)]
    for distance in (1, 2):
        ax.plot(*(mean[:, None] + distance * ring), color=ORANGE)
    ax.set(xlabel="身高（厘米）", ylabel="体重（千克）")
    return figure


def bell(samples: Vector, x: Vector, density: Vector) -> Figure:
    """身高的直方图和正态分布的密度曲线。"""
    figure, ax = new_figure(height=2.6)
    ax.hist(samples, 40, density=True, color=BLUE, alpha=0.4, label="抽到的样本")
    ax.plot(x, density, color=ORANGE, label="正态分布的密度")
    ax.set(xlabel="身高（厘米）", ylabel="概率密度")
    legend_above(figure)
    return figure
