"""“主成分分析”一章的插图。"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ml.classic._support.arrays import Labels, Matrix, Vector
from ml.classic.figures.plane import draw_samples
from ml.classic.figures.style import (
    BLUE,
    GRAY,
    GREEN,
    INK,
    ORANGE,
    SHADES,
    SIGNED,
    legend_above,
    new_figure,
)


def recipes(components: Matrix, features: Sequence[str]) -> Figure:
    """前两个主成分里，每个特征各占多大的系数。"""
    figure, axes = new_figure(1, 2, height=2.6, sharex=True, sharey=True)
    for ax, v, name in zip(axes, components, "一二", strict=True):
        ax.barh(features, v, 0.6, color=[ORANGE if c > 0 else BLUE for c in v])
        ax.axvline(0, color=GRAY, lw=1)
        ax.set(title=f"第{name}主成分", xlabel="系数")
        ax.grid(axis="x")
    axes[0].invert_yaxis()
    return figure


def projection(centered: Matrix, v: Vector) -> Figure:
    """把身高和胸围投影到方向 v 上。下方的横条是总方差的去向。"""
    figure, (ax, bar) = new_figure(2, height=4.4, height_ratios=[12, 1])
    feet = np.outer(centered @ v, v)
    segments = np.stack([centered, feet, np.full_like(feet, np.nan)], axis=1)
    ax.plot(*segments.reshape(-1, 2).T, color=ORANGE, lw=0.8, label="残差")
    ax.axline((0, 0), tuple(v), color=GRAY, lw=1)
    ax.plot(*centered.T, "o", color=BLUE, markersize=3.5, label="样本")
    ax.plot(*feet.T, "s", color=GREEN, markersize=3, label="投影")
    reach = 1.05 * np.linalg.norm(centered, axis=1).max()
    ax.set(xlim=(-reach, reach), ylim=(-0.8 * reach, 0.8 * reach), aspect="equal")
    ax.set(xlabel="身高减去均值（厘米）", ylabel="胸围减去均值（厘米）")
    kept = np.sum(feet**2) / np.sum(centered**2)
    bar.barh(0, [kept, 1 - kept], left=[0, kept], color=[GREEN, ORANGE], alpha=0.35)
    bar.text(0.01, 0, f"留下 {kept:.0%}", va="center")
    bar.text(0.99, 0, f"丢掉 {1 - kept:.0%}", va="center", ha="right")
    bar.set_xlim(0, 1)
    bar.axis("off")
    legend_above(figure)
    return figure


def _arrow(ax: Axes, tip: Vector, color: str, width: float = 1.6) -> None:
    style = {"arrowstyle": "-|>", "color": color, "lw": width}
    ax.annotate("", tuple(tip), (0, 0), arrowprops=style | {"shrinkA": 0, "shrinkB": 0})


def stretching(matrix: Matrix, vectors: Mapping[str, Vector]) -> Figure:
    """几个单位向量，和它们被同一个矩阵乘过之后的样子。"""
    figure, axes = new_figure(1, len(vectors), height=2.2)
    for ax, (title, v) in zip(axes, vectors.items(), strict=True):
        image = matrix @ v
        ax.axline((0, 0), tuple(v), color=GRAY, lw=0.8, linestyle=":")
        _arrow(ax, image, ORANGE)
        _arrow(ax, v, BLUE, 2.6)
        ax.text(v[0] + 0.12, v[1] - 0.3, r"$\mathrm{v}$", color=BLUE, size=12)
        ax.text(image[0] + 0.05, image[1] - 0.35, r"$\Sigma\mathrm{v}$", color=ORANGE)
        ax.set(title=title, xlim=(-0.8, 3.4), ylim=(-0.6, 2.6), aspect="equal")
        ax.set(xticks=[], yticks=[])
        ax.spines[["left", "bottom"]].set_position("zero")
    return figure


def scree(variances: Vector) -> Figure:
    """碎石图：从大到小的特征值。"""
    figure, ax = new_figure(height=2.3)
    bars = ax.bar(np.arange(len(variances)) + 1, variances, 0.6, color=BLUE)
    ax.bar_label(bars, fmt="{:.1f}", size=9.5)
    ax.set(xlabel="第几个主成分", ylabel="特征值（平方厘米）")
    ax.margins(y=0.15)
    return figure


def two_axes(X: Matrix, lines: Sequence[Matrix]) -> Figure:
    """身高和胸围，以及它们的两根主轴。"""
    figure, ax = new_figure(height=3.3)
    draw_samples(ax, X, np.zeros(len(X), dtype=int), [""])
    for line in lines:
        ax.plot(*np.transpose(line), color=INK, lw=1.5)
    x, y = X.mean(axis=0)
    ax.set(xlim=(x - 28, x + 28), ylim=(y - 21, y + 21), aspect="equal")
    ax.set(xlabel="身高（厘米）", ylabel="胸围（厘米）")
    return figure


def svd_stages(U: Matrix, D: Vector, Vt: Matrix) -> Figure:
    """二维数据的奇异值分解。U 乘上 √n，D 除以 √n，三幅图才能用同一把尺子。"""
    figure, axes = new_figure(1, 3, height=1.95)
    root = np.sqrt(len(U))
    stages = {
        "$U$\n一样宽": np.eye(2),
        "$UD$\n沿坐标轴拉伸": np.diag(D / root),
        "$UDV^T=X$\n再转过去": np.diag(D / root) @ Vt,
    }
    reach = 2.7 * D[0] / root
    for ax, (title, change) in zip(axes, stages.items(), strict=True):
        ax.plot(*(root * U @ change).T, ".", color=BLUE, markersize=3, alpha=0.5)
        _arrow(ax, 2.4 * change[0], INK)
        _arrow(ax, 2.4 * change[1], ORANGE)
        ax.set(title=title, xlim=(-reach, reach), ylim=(-reach, reach))
        ax.set(aspect="equal", xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color=GRAY, linewidth=0.5)
    return figure


def svd_blocks(n: int, d: int, k: int) -> Figure:
    """X = UDVᵀ 里各个矩阵的形状，涂色的是前 k 个主成分用到的部分。"""
    figure, ax = new_figure(height=2.0)
    blocks = [  # 名字，行数和列数，涂色的行数和列数
        ("$X$\n$n\\times d$", (n, d), (0, 0)),
        ("$U$\n$n\\times d$", (n, d), (n, k)),
        ("$D$\n$d\\times d$", (d, d), (0, 0)),
        ("$V^T$\n$d\\times d$", (d, d), (k, d)),
    ]
    step = d + 2.5
    for i, (name, (rows, columns), (high, wide)) in enumerate(blocks):
        ax.add_patch(Rectangle((i * step, 0), columns, rows, fill=False, ec=GRAY))
        ax.add_patch(Rectangle((i * step, 0), wide, high, fc=(ORANGE, 0.45)))
        ax.text(i * step + d / 2, -0.5, name, ha="center", va="bottom")
    for j in range(d):
        shade = (ORANGE, 0.45) if j < k else (GRAY, 0.3)
        ax.add_patch(Rectangle((2 * step + j, j), 1, 1, fc=shade))
    for i, sign in enumerate("=××", 1):
        ax.text(i * step - 1.25, d / 2, sign, ha="center", va="center", size=13)
    ax.set(xlim=(-0.5, 3 * step + d + 0.5), ylim=(n + 0.3, -4), aspect="equal")
    ax.axis("off")
    return figure


def eigendigits(mean: Vector, components: Matrix) -> Figure:
    """平均的图片和九个主成分。橙色为正，蓝色为负，均值缩放到同样的浓淡。"""
    figure, axes = new_figure(2, 5, height=2.25)
    limit = np.abs(components).max()
    images = np.vstack([mean * limit / mean.max(), components])
    for k, (ax, image) in enumerate(zip(axes.flat, images, strict=True)):
        square = image.reshape(28, 28)
        ax.imshow(square, cmap=SIGNED, clim=(-limit, limit), interpolation="none")
        ax.set_title(f"第 {k} 个" if k else "均值", size=9.5)
        ax.axis("off")
    return figure


def digit_rows(rows: Mapping[str, Matrix]) -> Figure:
    """上下对照的几行 28 × 28 的图片，像素在 0 到 1 之间。"""
    figure, axes = new_figure(len(rows), height=0.78 * len(rows), squeeze=False)
    for ax, (name, images) in zip(axes.flat, rows.items(), strict=True):
        strip = np.hstack(list(images.reshape(-1, 28, 28)))
        ax.imshow(strip, cmap=SHADES, clim=(0, 1), interpolation="none")
        ax.set_title(name, loc="left", size=9.5)
        ax.axis("off")
    return figure


def how_many(ratios: Vector, accuracy: Mapping[int, float]) -> Figure:
    """主成分的个数，对累计的方差比例，和对下游分类的准确率。"""
    figure, ax = new_figure(height=2.8)
    ax.plot(np.arange(len(ratios)) + 1, np.cumsum(ratios), label="累计的方差贡献率")
    ax.plot(list(accuracy), list(accuracy.values()), "^--", label="k 近邻的准确率")
    ax.set(xlabel="保留的主成分个数 $K$", ylim=(0, 1.04), xscale="log")
    ax.set_xticks(list(accuracy), [str(k) for k in accuracy])
    ax.minorticks_off()
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.grid(axis="y")
    legend_above(figure)
    return figure


def two_maps(maps: Mapping[str, Matrix], y: Labels) -> Figure:
    """同一批葡萄酒在两种做法下的前两个主成分。"""
    figure, axes = new_figure(1, 2, height=2.8)
    for ax, (title, Z) in zip(axes, maps.items(), strict=True):
        draw_samples(ax, Z, y, ["第 1 类", "第 2 类", "第 3 类"])
        ax.set(title=title, xlabel="第一主成分")
        for line in ax.lines:
            line.set_markersize(3.5)
    axes[0].set_ylabel("第二主成分")
    legend_above(figure)
    return figure


def blind_spots(panels: Mapping[str, tuple[Matrix, Labels, Vector]]) -> Figure:
    """每幅图是一组（样本，类别，第一主成分的方向）。"""
    figure, axes = new_figure(1, 2, height=2.7)
    for ax, (title, (X, y, v)) in zip(axes, panels.items(), strict=True):
        draw_samples(ax, X, y, ("负类", "正类"))
        for line in ax.lines:
            line.set_markersize(3)
        mean, reach = X.mean(axis=0), 1.05 * np.abs(X).max()
        ax.axline(tuple(mean), tuple(mean + v), color=INK, lw=1.2, label="第一主成分")
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
        ax.set(title=title, xlabel="$x_1$")
    axes[0].set_ylabel("$x_2$")
    legend_above(figure)
    return figure
