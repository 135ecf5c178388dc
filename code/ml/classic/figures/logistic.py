"""“逻辑回归”一章的插图。"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.plane import (
    draw_probability,
    draw_samples,
    on_grid,
    sample_plane,
)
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
from ml.classic.logistic import sigmoid

_STATES = ("正常", "故障")
_TEMPERATURE = "温度（°C）"


def _outcomes(
    ax: Axes, X: Matrix, y: Labels, names: Sequence[str], size: float = 4.5
) -> None:
    draw_samples(ax, np.column_stack([X[:, 0], y]), y, names)
    for line in ax.lines:
        line.set(alpha=0.55, markersize=size)
    ax.grid(axis="y")


def sigmoid_fit(X: Matrix, y: Labels, w: float, b: float) -> Figure:
    """设备的记录、拟合出的概率曲线和决策边界。"""
    figure, ax = new_figure()
    _outcomes(ax, X, y, _STATES)
    t = np.linspace(X.min(), X.max(), 200)
    ax.plot(t, sigmoid(w * t + b), color=GREEN, label="预测的概率")
    if w and t[0] < (boundary := -b / w) < t[-1]:
        ax.plot([t[0], boundary, boundary], [0.5, 0.5, 0], "--", color=GRAY, lw=1.2)
        ax.plot(boundary, 0.5, "o", color=INK)
        ax.annotate(
            f"{boundary:.2f} °C", (boundary, 0.5), (8, -12), textcoords="offset points"
        )
    ax.set(xlabel=_TEMPERATURE, ylabel="故障的概率", ylim=(-0.07, 1.07))
    ax.set_yticks([0, 0.25, 0.5, 0.75, 1])
    legend_above(figure)
    return figure


def straight_lines(X: Matrix, y: Labels, lines: Mapping[str, Vector]) -> Figure:
    """用直线去拟合 0 和 1。每条直线是一对（斜率，截距）。"""
    figure, ax = new_figure(height=3.2)
    _outcomes(ax, X, y, _STATES)
    t = np.array([X.min(), X.max()])
    styles = [(GREEN, "-"), (PURPLE, "--")]
    for (name, line), (color, dashes) in zip(lines.items(), styles, strict=True):
        ax.plot(t, np.polyval(line, t), dashes, color=color, label=name)
    ax.axhline(0.5, color=GRAY, linestyle=":", linewidth=1.2)
    ax.set(xlabel=_TEMPERATURE, ylabel="直线的输出", ylim=(-0.35, 1.5))
    legend_above(figure, 2)
    return figure


def three_steps(t: float, w: float, b: float) -> Figure:
    """一个温度怎样变成一个判断：打分、sigmoid、阈值。"""
    z = w * t + b
    p = float(sigmoid(np.array(z)))
    boxes = [f"温度 $x$ = {t:g}", f"打分 $z$ = {z:.2f}", f"概率 $p$ = {p:.3f}"]
    boxes.append(f"判断：{_STATES[p > 0.5]}")
    arrows = ["加权求和：$z = wx + b$", r"压到 0 和 1 之间：$p = \sigma(z)$"]
    arrows.append("和阈值比较：$p > 0.5$ 吗？")
    figure, ax = new_figure(height=2.9)
    ax.set(xlim=(0, 1), ylim=(3.35, -0.35))
    ax.axis("off")
    for row, color in enumerate([GRAY, BLUE, GREEN, ORANGE]):
        frame = {"boxstyle": "round,pad=0.45", "fc": (color, 0.15), "ec": color}
        ax.text(0.22, row, boxes[row], ha="center", va="center", bbox=frame)
    for row, text in enumerate(arrows):
        arrow = {"arrowstyle": "-|>", "color": GRAY}
        ax.annotate("", (0.22, row + 0.77), (0.22, row + 0.23), arrowprops=arrow)
        ax.text(0.42, row + 0.5, text, va="center")
    return figure


def sigmoid_shapes(t: Vector, w: float, x0: float) -> Figure:
    """界线 x0 管曲线的位置，权重 w 管曲线有多陡。"""
    figure, (left, right) = new_figure(1, 2, height=2.5, sharey=True)
    styles = [(BLUE, ":"), (GREEN, "-"), (ORANGE, "--")]
    for k, (color, dashes) in enumerate(styles, start=-1):
        shifted, slope = x0 + 10 * k, w * 4.0**k
        left.plot(t, sigmoid(w * (t - shifted)), dashes, color=color)
        right.plot(t, sigmoid(slope * (t - x0)), dashes, color=color)
    left.set(title="改变 $x_0$：左右平移", ylabel="概率", xlabel=_TEMPERATURE)
    right.set(title="改变 $w$：变缓或变陡", xlabel=_TEMPERATURE)
    for ax in (left, right):
        ax.set_yticks([0, 0.5, 1])
        ax.grid(axis="y")
    return figure


def three_rulers(p: Vector) -> Figure:
    """同样的几件事，在概率、几率和对数几率三把尺子上的位置。"""
    odds = p / (1 - p)
    rulers = [
        ("概率：两头都有界", p, (0, 1), "-"),
        ("几率：拆掉了上界", odds, (0, 1.15 * odds.max()), "->"),
        ("对数几率：两头都没有界", np.log(odds), (-2.2, 2.2), "<->"),
    ]
    figure, axes = new_figure(3, height=2.8)
    for ax, (name, values, (low, high), heads) in zip(axes, rulers, strict=True):
        arrow = {"arrowstyle": heads, "color": GRAY, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (high, 0), (low, 0), arrowprops=arrow)
        for end, head in [(low, "<"), (high, ">")]:
            if head not in heads:
                ax.plot(end, 0, "|", color=INK, markersize=12)
                ax.text(end, 0.45, f"{end}", ha="center", size=9.5)
        for value, color, marker in zip(values, COLORS, MARKERS, strict=False):
            ax.plot(value, 0, marker, color=color, markersize=8)
            label = f"{value:.3g}".replace("-", "−")
            ax.text(value, -0.4, label, ha="center", va="top", size=9.5)
        ax.set(title=name, ylim=(-1, 0.6))
        ax.set_xlim(low - 0.03 * (high - low), high + 0.03 * (high - low))
        ax.axis("off")
    return figure


def likelihoods(x: Vector, y: Labels, curves: Mapping[str, Vector]) -> Figure:
    """竖线的长度是实际的结果得到的概率。每条曲线是一对（w，b）。"""
    figure, axes = new_figure(1, len(curves), height=2.7, sharey=True)
    t = np.linspace(x.min() - 4, x.max() + 4, 100)
    for ax, (name, line) in zip(axes, curves.items(), strict=True):
        p = sigmoid(np.polyval(line, x))
        _outcomes(ax, np.column_stack([x]), y, _STATES, size=9)
        ax.vlines(x, 1 - y, p, colors=[(BLUE, ORANGE)[k] for k in y], linewidth=2)
        ax.plot(t, sigmoid(np.polyval(line, t)), color=GREEN)
        product = np.where(y == 1, p, 1 - p).prod()
        ax.set(title=f"{name}：乘积 {product:.3f}", xlabel=_TEMPERATURE)
    axes[0].set(ylabel="故障的概率", yticks=[0, 0.5, 1], ylim=(-0.08, 1.08))
    legend_above(figure)
    return figure


def bowl(loss: Callable[[Vector], float], paths: Sequence[Matrix]) -> Figure:
    """两个参数的损失的等高线，以及从几个起点下山的路。"""
    figure, ax = new_figure()
    points = np.vstack(paths)
    v1, v2, height = on_grid(lambda V: np.apply_along_axis(loss, 1, V), points, 36)
    levels = height.min() + np.ptp(height) * np.linspace(0.04, 1, 12) ** 2.5
    ax.contour(v1, v2, height, levels, colors=GRAY, linewidths=0.7)
    for path, color, marker in zip(paths, COLORS, MARKERS, strict=False):
        ax.plot(*path.T, color=color, marker=marker, markevery=[0], markersize=7)
    ax.plot(*paths[0][-1], "*", color=INK, markersize=11)
    ax.set(xlabel="标准化之后的权重", ylabel="截距")
    return figure


def two_losses(
    z: Vector, losses: Mapping[str, Vector], gradients: Mapping[str, Vector]
) -> Figure:
    """一个正类样本的损失和梯度，随打分怎样变化。"""
    figure, (top, bottom) = new_figure(2, height=4.6, sharex=True)
    for ax, curves in ((top, losses), (bottom, gradients)):
        styles = [(BLUE, "-"), (ORANGE, "--")]
        for (name, curve), (color, dashes) in zip(curves.items(), styles, strict=True):
            ax.plot(z, curve, dashes, color=color, label=name)
        ax.axvspan(z[0], -4, color=GRAY, alpha=0.15, linewidth=0)
        ax.grid(axis="y")
    bottom.text((z[0] - 4) / 2, -0.5, "自信地\n答错", ha="center", va="center")
    top.set(ylabel="损失", xlim=(z[0], z[-1]))
    bottom.set(xlabel="打分 $z$（真实标签是 1）", ylabel="损失对 $z$ 的导数")
    legend_above(figure)
    return figure


def loss_curves(curves: Mapping[str, Sequence[float]]) -> Figure:
    """交叉熵随步数下降。横轴取对数，快慢悬殊的方法才能画在一起。"""
    figure, ax = new_figure(height=2.8)
    for (name, curve), style in zip(curves.items(), ["-", "o--"], strict=True):
        ax.plot(np.arange(len(curve)), curve, style, label=name)
    ax.set_xscale("symlog", linthresh=1, linscale=0.4)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set(xlabel="步数（对数刻度）", ylabel="交叉熵 $L$", xlim=(-0.1, None))
    ax.grid(axis="y")
    ax.legend()
    return figure


def boundary(X: Matrix, y: Labels, probability: Callable[[Matrix], Vector]) -> Figure:
    """温度和机龄两个特征上的决策边界。"""
    figure, ax = sample_plane(X, y, _STATES, _TEMPERATURE, "机龄（年）")
    draw_probability(ax, probability, X)
    return figure


def flights(X: Matrix, y: Labels, w: float, b: float, coldest: float) -> Figure:
    """航天飞机的记录。没有数据的温度上，曲线画成虚线。"""
    figure, ax = new_figure()
    _outcomes(ax, X, y, ("完好", "受损"), size=8)
    seen, unseen = np.linspace(X.min(), X.max()), np.linspace(coldest, X.min())
    ax.plot(seen, sigmoid(w * seen + b), color=GREEN, label="预测的概率")
    ax.plot(unseen, sigmoid(w * unseen + b), "--", color=GREEN)
    ax.axvspan(coldest, X.min(), color=GRAY, alpha=0.15, linewidth=0)
    ax.text(unseen.mean(), 0.5, "从未在这样的\n温度下发射", ha="center", va="center")
    ax.set(xlabel="发射时的温度（°F）", ylabel="O 形环受损的概率")
    legend_above(figure)
    return figure


def weights(names: Sequence[str], w: Vector) -> Figure:
    """各个特征的权重，从小到大排列。"""
    figure, ax = new_figure(height=2.7)
    order = np.argsort(w)
    colors = [ORANGE if weight > 0 else BLUE for weight in w[order]]
    bars = ax.barh(np.array(names)[order], w[order], color=colors, height=0.6)
    ax.bar_label(bars, fmt=lambda v: f"{v:+.2f}".replace("-", "−"), padding=3, size=9.5)
    ax.axvline(0, color=GRAY, linewidth=0.8)
    ax.margins(x=0.2)
    ax.set(xlabel="权重（正的表示更容易违约）")
    return figure


def risk_groups(predicted: Vector, observed: Vector) -> Figure:
    """按预测的概率从低到高分组，比较每组的预测和事实。"""
    figure, ax = new_figure(height=2.6)
    groups = np.arange(1, len(observed) + 1)
    ax.bar(groups, observed, color=(ORANGE, 0.6), width=0.6, label="实际违约的比例")
    ax.plot(groups, predicted, "o--", color=GREEN, label="预测的概率")
    ax.set(xlabel="按预测的概率从低到高分组", ylabel="违约率", xticks=groups)
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def one_feature(
    X: Matrix, y: Labels, t: Vector, curves: Mapping[str, Vector]
) -> Figure:
    """同一批记录上的几条概率曲线。"""
    figure, ax = new_figure(height=3.1)
    _outcomes(ax, X, y, _STATES)
    styles = [(GREEN, "-"), (PURPLE, "--")]
    for (name, p), (color, dashes) in zip(curves.items(), styles, strict=True):
        ax.plot(t, p, dashes, color=color, label=name)
    ax.set(xlabel=_TEMPERATURE, ylabel="故障的概率")
    legend_above(figure, 2)
    return figure
