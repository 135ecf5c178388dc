"""“多分类”一章的插图。"""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.plane import draw_regions, sample_plane
from ml.classic.figures.style import (
    BLUE,
    COLORS,
    GRAY,
    GREEN,
    INK,
    MARKERS,
    ORANGE,
    SHADES,
    SIGNED,
    legend_above,
    new_figure,
)
from ml.classic.softmax import softmax

_SIDE = 28


def _number(value: float, form: str) -> str:
    return format(value, form).replace("-", "−")


def digits(images: Matrix, titles: Sequence[str], signed: bool = False) -> Figure:
    """十幅 28×28 的图，排成两行。signed 时负为蓝，正为橙。"""
    figure, ax = new_figure(height=2.25)
    step, line, limit = _SIDE + 2, _SIDE + 11, np.abs(images).max()
    # 拼成一幅再画，比逐幅画快；间隙填 0，它在两种配色里都是透明的。
    sheet = np.zeros((2 * line, 5 * step))
    for i, (image, title) in enumerate(zip(images, titles, strict=True)):
        x, y = step * (i % 5) + 1, line * (i // 5) + 1
        sheet[y : y + _SIDE, x : x + _SIDE] = image.reshape(_SIDE, _SIDE)
        corner = (x - 0.5, y - 0.5)
        ax.add_patch(Rectangle(corner, _SIDE, _SIDE, fill=False, ec=GRAY, lw=0.6))
        ax.text(x + _SIDE / 2, y + _SIDE + 1, title, ha="center", va="top", size=9.5)
    colors, low = (SIGNED, -limit) if signed else (SHADES, 0)
    ax.imshow(sheet, cmap=colors, clim=(low, limit), interpolation="nearest")
    ax.axis("off")
    return figure


def flow(z: Vector) -> Figure:
    """一组打分怎样变成概率：取指数，求和，再各自除以这个和。"""
    figure, ax = new_figure(height=3.0)
    ax.set(xlim=(-0.55, len(z) + 0.55), ylim=(2.35, -0.6))
    ax.axis("off")

    def box(x: float, y: float, text: str, color: str) -> None:
        frame = {"boxstyle": "round,pad=0.4", "fc": (color, 0.15), "ec": color}
        ax.text(x, y, text, ha="center", va="center", bbox=frame)

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        ax.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": GRAY})

    for k, values in enumerate(zip(z, np.exp(z), softmax(z), strict=True)):
        ax.text(k, -0.4, f"第 {k + 1} 类", ha="center", va="center")
        for row, value in enumerate(values):
            box(k, row, _number(value, ".2f"), COLORS[k])
        arrow((k, 0.2), (k, 0.8))
        arrow((k, 1.2), (k, 1.8))
    total = np.exp(z).sum()
    notes = ["打分 $z$", "↓ 取指数", f"总和 {total:.2f}", "↓ 除以总和", "概率，总和 1"]
    for row, note in enumerate(notes):
        ax.text(len(z) - 0.5, row / 2, note, va="center")
    return figure


def pushes(p: Vector, correct: int) -> Figure:
    """每个类别的概率和事实差多少，它的打分就被推动多少。"""
    figure, ax = new_figure(height=2.5)
    names = [f"第 {k + 1} 类" + "（正确）" * (k == correct) for k in range(len(p))]
    truth = np.eye(len(p))[correct]
    ax.bar(names, p, color=(BLUE, 0.4), width=0.5, label="预测 $p$")
    middle = np.arange(len(p))
    ax.hlines(truth, middle - 0.25, middle + 0.25, color=INK, label="事实 $Y$")
    for k, (start, end) in enumerate(zip(p, truth, strict=True)):
        arrow = {"arrowstyle": "-|>", "color": ORANGE, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (k, end), (k, start), arrowprops=arrow | {"lw": 1.8})
        text = f"{'抬高' if end > start else '压低'} {abs(end - start):.2f}"
        ax.text(k, max(start, end) + 0.05, text, ha="center", size=9.5)
    ax.set(ylabel="概率", ylim=(-0.05, 1.2), yticks=[0, 0.5, 1])
    legend_above(figure)
    return figure


def shapes() -> Figure:
    """XWᵀ = Z 里三个矩阵的形状：一个样本配一个类别，得到一个打分。"""
    figure, ax = new_figure(height=2.0)
    n, d, K = 5, 4, 3
    blocks = [
        (0.0, n, d, "$X$：$n$ 行 $d$ 列"),
        (6.0, d, K, "$W^T$：$d$ 行 $K$ 列"),
        (11.5, n, K, "打分：$n$ 行 $K$ 列"),
    ]
    for left, rows, columns, name in blocks:
        ax.hlines(range(rows + 1), left, left + columns, color=GRAY, lw=0.7)
        ax.vlines(left + np.arange(columns + 1), 0, rows, color=GRAY, lw=0.7)
        ax.text(left + columns / 2, n + 0.9, name, ha="center", size=9.5)
    marked = [(0, 1, d, 1, BLUE), (8, 0, 1, d, ORANGE), (13.5, 1, 1, 1, GREEN)]
    for x, y, width, height, color in marked:
        ax.add_patch(Rectangle((x, y), width, height, fc=(color, 0.5)))
    for x, sign in [(5, "×"), (10.25, "=")]:
        ax.text(x, 2, sign, ha="center", va="center", size=14)
    ax.set(xlim=(-0.3, 15.4), ylim=(n + 1.2, -0.2), aspect="equal")
    ax.axis("off")
    return figure


def confusion(counts: Matrix, names: Sequence[str]) -> Figure:
    """混淆矩阵，右边注明每一类的召回率。"""
    figure, ax = new_figure(height=2.4)
    ax.imshow(counts, cmap=SHADES, clim=(0, 1.6 * counts.max()), aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        ax.text(column, row, f"{count}", ha="center", va="center")
    ticks = range(len(names))
    ax.set_xticks(ticks, names)
    ax.set_yticks(ticks, names)
    ax.set(xlabel="模型的回答", ylabel="实际的种类")
    recalls = np.diag(counts) / counts.sum(axis=1)
    right = ax.secondary_yaxis("right")
    right.set_ticks(ticks, [f"{recall:.0%}" for recall in recalls])
    right.set_ylabel("召回率")
    return figure


def gears(t: Vector, P: Matrix) -> Figure:
    """风扇每个档位的概率随温度怎样变化，P 的一列是一个档位。"""
    figure, ax = new_figure(height=2.8)
    for k, p in enumerate(P.T):
        style = {"color": COLORS[k], "marker": MARKERS[k], "markevery": (3 * k, 16)}
        ax.plot(t, p, linewidth=1.6, label=f"{k + 1} 档", **style)
    ax.set(xlabel="温度（°C）", ylabel="概率", ylim=(-0.04, 1.04))
    ax.grid(axis="y")
    legend_above(figure, 5)
    return figure


def regions(
    X: Matrix, y: Labels, names: Sequence[str], predict: Callable[[Matrix], Labels]
) -> Figure:
    """几种企鹅的喙，以及模型分给每一种的区域。"""
    figure, ax = sample_plane(X, y, names, "喙长（毫米）", "喙厚（毫米）")
    draw_regions(ax, predict, X)
    return figure


def candidates(names: Sequence[str], p: Vector) -> Figure:
    """几个候选字的概率；剩下的概率合成最后一根柱子。"""
    figure, ax = new_figure(height=2.5)
    colors = [BLUE] * len(p) + [GRAY]
    bars = ax.bar([*names, "其余合计"], [*p, max(0, 1 - p.sum())], color=colors)
    ax.bar_label(bars, fmt="{:.0%}", padding=2, size=9.5)
    ax.set(xlabel="下一个字", ylabel="概率", ylim=(0, 1.1))
    ax.yaxis.set_major_formatter("{x:.0%}")
    return figure
