"""“朴素贝叶斯”一章的插图。"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.plane import draw_regions, draw_samples, sample_plane
from ml.classic.figures.style import (
    BLUE,
    COLORS,
    GRAY,
    INK,
    MARKERS,
    ORANGE,
    legend_above,
    new_figure,
)

_SPECIES = ("阿德利", "帽带", "巴布亚")
_MEASURES = ("喙长（毫米）", "鳍肢长（毫米）")


def evidence(names: Sequence[str], steps: Vector) -> Figure:
    """对数几率怎样一项一项累加起来：每支箭头从上一支的终点出发。"""
    figure, ax = new_figure(height=2.9)
    ends = np.cumsum(steps)
    for row, (step, end) in enumerate(zip(steps, ends, strict=True)):
        arrow = {"color": ORANGE if step > 0 else BLUE, "width": 3, "headlength": 7}
        ax.annotate("", (end, row), (end - step, row), arrowprops=arrow)
        ax.plot([end, end], [row, row + 1], ":", color=GRAY, lw=1)
        label = f"{step:+.2f}".replace("-", "−")
        ax.text(max(end, end - step, 0) + 0.08, row, label, va="center")
    ax.axvline(0, color=GRAY, lw=1)
    ax.set_yticks(range(len(names)), names)
    ax.set(
        xlabel="← 像正常短信　　对数几率　　像垃圾短信 →",
        xlim=(min(ends.min(), 0) - 0.3, max(ends.max(), 0) + 0.6),
        ylim=(len(names) - 0.4, -0.6),
    )
    return figure


def bayes_areas(prior: float, in_spam: float, in_normal: float, n: int) -> Figure:
    """示意图：整个方框是 n 条短信，宽是先验，涂色的高是各类里带链接的比例。"""
    figure, ax = new_figure(height=2.7)
    parts = [(0, prior, in_spam, ORANGE), (prior, 1 - prior, in_normal, BLUE)]
    for left, width, share, color in parts:
        ax.add_patch(Rectangle((left, 0), width, 1, fill=False, ec=GRAY))
        ax.add_patch(Rectangle((left, 0), width, share, fc=(color, 0.35), ec=color))
        count = f"{n * width * share:.0f}"
        ax.text(left + width / 2, share / 2, count, ha="center", va="center")
    ax.set_xticks(
        [prior / 2, (1 + prior) / 2],
        [f"垃圾 {n * prior:.0f} 条", f"正常 {n * (1 - prior):.0f} 条"],
    )
    ax.set(xlim=(0, 1.005), ylim=(0, 1.005), yticks=[in_normal, in_spam, 1])
    ax.set_ylabel("带链接的比例")
    ax.yaxis.set_major_formatter("{x:.0%}")
    return figure


def independence(words: Sequence[str]) -> Figure:
    """示意图：类别决定每一个词，词与词之间没有箭头。"""
    figure, ax = new_figure(height=1.6)
    box = {"boxstyle": "round,pad=0.5", "fc": (BLUE, 0.15), "ec": BLUE}
    middle = (len(words) - 1) / 2
    top = box | {"fc": (ORANGE, 0.2), "ec": ORANGE}
    ax.text(middle, 1, "类别 $k$", ha="center", va="center", bbox=top)
    for x, word in enumerate(words):
        ax.text(x, 0, word, ha="center", va="center", bbox=box)
        arrow = {"arrowstyle": "->", "color": INK}
        ax.annotate("", (x, 0.18), (middle, 0.83), arrowprops=arrow)
    ax.set(xlim=(-0.5, len(words) - 0.5), ylim=(-0.25, 1.25))
    ax.axis("off")
    return figure


def telling_words(words: Sequence[str], weights: Vector) -> Figure:
    """一些词的权重：负的指向差评，正的指向好评。"""
    figure, ax = new_figure(height=3.4)
    for row, (word, weight) in enumerate(zip(words, weights, strict=True)):
        good = weight > 0
        ax.barh(row, weight, 0.7, color=ORANGE if good else BLUE, alpha=0.8)
        side = "right" if good else "left"
        ax.text(-0.08 if good else 0.08, row, word, ha=side, va="center", size=9.5)
    ax.set(xlabel="← 像差评　　权重 $w$　　像好评 →", yticks=[])
    ax.spines["left"].set_visible(False)
    return figure


def word_probabilities(words: Sequence[str], theta: Matrix, top: float) -> Figure:
    """几个词在两类短信里的概率。theta 的第 0 行是正常短信，第 1 行是垃圾短信。"""
    figure, ax = new_figure(height=2.7)
    x = np.arange(len(words))
    ax.bar(x - 0.19, theta[0], 0.36, color=BLUE, label="正常短信")
    ax.bar(x + 0.19, theta[1], 0.36, label="垃圾短信", fc=(ORANGE, 0.25), ec=ORANGE)
    for k, j in np.argwhere(theta == 0):
        ax.text(j - 0.19 + 0.38 * k, 0.02 * top, "0", ha="center")
    ax.set_xticks(x, words)
    ax.set(ylabel=r"词的概率 $\theta$", ylim=(0, top))
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def bells(X: Matrix, y: Labels, mean: Matrix, variance: Matrix) -> Figure:
    """企鹅的两个特征各画一幅：每一类的直方图，和为它拟合的正态分布。"""
    figure, axes = new_figure(2, height=4.2)
    for j, (ax, feature) in enumerate(zip(axes, _MEASURES, strict=True)):
        t = np.linspace(X[:, j].min(), X[:, j].max(), 200)
        for k, (name, dashes) in enumerate(
            zip(_SPECIES, ["-", "--", ":"], strict=True)
        ):
            heights, edges = np.histogram(X[y == k, j], 20, (t[0], t[-1]), density=True)
            ax.stairs(heights, edges, fill=True, color=COLORS[k], alpha=0.25)
            bell = np.exp(-((t - mean[k, j]) ** 2) / (2 * variance[k, j]))
            bell /= np.sqrt(2 * np.pi * variance[k, j])
            ax.plot(t, bell, dashes, color=COLORS[k], label=name)
        ax.set(xlabel=feature, ylabel="概率密度")
    legend_above(figure)
    return figure


def penguin_regions(
    X: Matrix, y: Labels, predict: Callable[[Matrix], Labels]
) -> Figure:
    """企鹅的喙长和鳍肢长，底色是模型的判断。"""
    figure, ax = sample_plane(X, y, _SPECIES, *_MEASURES)
    draw_regions(ax, predict, X)
    return figure


def learning_curves(sizes: Sequence[int], errors: Mapping[str, Vector]) -> Figure:
    """错误率随训练样本的个数怎样变化。"""
    figure, ax = new_figure(height=2.8)
    for (name, curve), style in zip(errors.items(), ["o-", "^--"], strict=True):
        ax.plot(sizes, curve, style, label=name)
    ax.set(xscale="log", xlabel="训练样本数（对数刻度）", ylabel="错误率", ylim=0)
    ax.set_xticks(sizes, [str(n) for n in sizes])
    ax.minorticks_off()
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def reliability(curves: Mapping[str, tuple[Vector, Vector]]) -> Figure:
    """可靠性图。每条曲线是一对（实际的频率，预测的概率）。"""
    figure, ax = new_figure(height=3.3)
    ax.plot([0, 1], [0, 1], ":", color=GRAY, lw=1.2)
    for (name, (actual, said)), marker in zip(curves.items(), MARKERS, strict=False):
        ax.plot(said, actual, marker=marker, lw=1.5, label=name)
    ax.set(xlabel="预测的概率", ylabel="实际是正类的比例")
    legend_above(figure)
    return figure


def real_and_imagined(X: Matrix, imagined: Matrix, y: Labels) -> Figure:
    """左边是数据，右边是模型按自己的理解生成的数据。"""
    figure, axes = new_figure(1, 2, height=2.8, sharex=True, sharey=True)
    panels = {"实际的数据": X, "模型眼里的数据": imagined}
    for ax, (title, points) in zip(axes, panels.items(), strict=True):
        draw_samples(ax, points, y, ("负类", "正类"))
        ax.set(title=title, xlabel="第一个传感器", aspect="equal")
        for line in ax.lines:
            line.set_markersize(3.5)
    axes[0].set_ylabel("第二个传感器")
    legend_above(figure)
    return figure
