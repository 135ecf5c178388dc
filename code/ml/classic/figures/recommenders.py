"""“推荐系统与矩阵分解”一章的插图。"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ml.classic._support.arrays import Matrix, Vector
from ml.classic.figures.style import BLUE, GRAY, GREEN, ORANGE, new_figure


def rating_table(
    R: Matrix, users: Sequence[str], films: Sequence[str], guess: Matrix | None = None
) -> Figure:
    """一张评分表。空格里写问号；给了 guess，就在括号里写出预测。"""
    figure, ax = new_figure(height=2.7)
    for (u, j), r in np.ndenumerate(R):
        if not np.isnan(r):
            text, fill = f"{r:.0f}", (BLUE, 0.11 * r)
        elif guess is None:
            text, fill = "?", (GRAY, 0)
        else:
            text, fill = f"({guess[u, j]:.1f})", (ORANGE, 0.11 * guess[u, j].clip(0, 5))
        ax.add_patch(Rectangle((j - 0.47, u - 0.45), 0.94, 0.9, fc=fill))
        ax.text(j, u, text, ha="center", va="center")
    ax.set(xlim=(-0.5, len(films) - 0.5), ylim=(len(users) - 0.5, -0.5))
    ax.set_xticks(range(len(films)), [f"{name[:2]}\n{name[2:]}" for name in films])
    ax.set_yticks(range(len(users)), list(users))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    return figure


def popularity(counts: Vector, least: int) -> Figure:
    """各部电影得到的评分数，从多到少排列。"""
    figure, ax = new_figure(height=2.3)
    ranked = np.sort(counts)[::-1]
    ax.plot(np.arange(1, len(ranked) + 1), ranked)
    ax.axhline(least, color=GRAY, linestyle="--", linewidth=1.2)
    ax.text(len(ranked), least, f"{least} 条", ha="right", va="bottom")
    ax.set(xlabel="电影的名次", ylabel="评分的条数")
    return figure


def shrinkage(counts: Vector, means: Mapping[str, Vector]) -> Figure:
    """评分条数相同的电影，得分从最低到最高的范围。每种算法一幅。"""
    figure, axes = new_figure(1, len(means), height=2.6, sharey=True)
    sizes = np.unique(counts)
    for ax, (name, values) in zip(axes, means.items(), strict=True):
        groups = [values[counts == n] for n in sizes]
        ends = [[group.min(), group.max(), np.nan] for group in groups]
        ax.plot(sizes.repeat(3), np.ravel(ends), linewidth=1.5, solid_capstyle="round")
        ax.set(title=name, xscale="log", xlabel="评分的条数")
        ax.xaxis.set_major_formatter("{x:g}")
    axes[0].set_ylabel("得分（星）")
    return figure


def agreement(name: str, x: Vector, others: Mapping[str, Vector]) -> Figure:
    """一部电影的残差，对另外几部的残差。一个点是一位用户，NaN 是没看过。"""
    figure, axes = new_figure(1, len(others), height=2.5, sharex=True, sharey=True)
    for ax, (other, y) in zip(axes, others.items(), strict=True):
        ax.axhline(0, color=GRAY, linewidth=0.8)
        ax.axvline(0, color=GRAY, linewidth=0.8)
        ax.plot(y, x, ".", alpha=0.6)
        ax.set_xlabel(f"《{other}》的残差（星）")
    axes[0].set_ylabel(f"《{name}》的残差（星）")
    return figure


def product_blocks() -> Figure:
    """评分表的一格，来自 P 的一行和 Qᵀ 的一列。"""
    figure, ax = new_figure(height=2.0)
    for left, width, height, name in [
        (0, 8, 6, "$n$ 位用户 × $m$ 部电影"),
        (10.5, 2, 6, "$P$：$n$ × $K$"),
        (15, 8, 2, "$Q^T$：$K$ × $m$"),
    ]:
        ax.add_patch(Rectangle((left, 0), width, height, fill=False, ec=GRAY))
        ax.text(left + width / 2, -0.4, name, ha="center", va="bottom", size=9.5)
    for u, j in np.ndindex(6, 8):
        if (3 * u + 2 * j) % 7 in (0, 3) and (u, j) != (3, 5):
            ax.add_patch(Rectangle((j, u), 1, 1, fc=(GRAY, 0.4)))
    ax.add_patch(Rectangle((5, 3), 1, 1, fc=ORANGE))
    ax.add_patch(Rectangle((10.5, 3), 2, 1, fc=(BLUE, 0.6)))
    ax.add_patch(Rectangle((20, 0), 1, 2, fc=(GREEN, 0.6)))
    ax.text(12.8, 3.5, "这位用户", va="center", size=9.5)
    ax.text(20.5, 2.3, "这部电影", ha="center", va="top", size=9.5)
    ax.text(9.25, 1, "≈", ha="center", va="center", size=13)
    ax.text(13.75, 1, "×", ha="center", va="center", size=13)
    ax.set(xlim=(-0.7, 23.3), ylim=(6.3, -1.8), aspect="equal")
    ax.axis("off")
    return figure


def taste_plane(Q: Matrix, films: Sequence[str], users: Mapping[str, Vector]) -> Figure:
    """电影是点，用户是从原点出发的箭头。"""
    figure, ax = new_figure(height=3.2)
    ax.plot(*Q.T, "o", color=BLUE)
    for (x, y), name in zip(Q, films, strict=True):
        side = np.sign(x)  # 名字写在外侧，让开箭头
        align = "left" if side > 0 else "right"
        ax.text(x + 0.08 * side, y, name, ha=align, va="center", size=9.5)
    for name, p in users.items():
        ax.annotate("", p, (0, 0), arrowprops={"arrowstyle": "-|>", "color": ORANGE})
        x, y = p / 2 + 0.17 * np.array([p[1], -p[0]]) / np.linalg.norm(p)
        ax.text(x, y, name, ha="center", va="center")
    reach = abs(np.vstack([Q, *users.values()])).max()
    ax.set(xlim=(-1.7 * reach, 1.7 * reach), ylim=(-1.15 * reach, 1.15 * reach))
    ax.set(xlabel="第一个隐因子", ylabel="第二个隐因子", aspect="equal")
    return figure


def film_map(Z: Matrix, films: Sequence[str]) -> Figure:
    """几部电影的隐因子，投影到两个主成分上。"""
    figure, ax = new_figure(height=3.6)
    ax.plot(*Z.T, "o", color=BLUE)
    for point, name in zip(Z, films, strict=True):
        ax.annotate(name, point, (5, -3), textcoords="offset points", size=9.5)
    ax.set_xlim(right=Z[:, 0].max() + 0.3 * np.ptp(Z[:, 0]))
    ax.set(xlabel="第一主成分", ylabel="第二主成分")
    return figure


def precisions(scores: Mapping[str, float]) -> Figure:
    """各种排法的前十名精确率。"""
    figure, ax = new_figure(height=2.3)
    bars = ax.barh(list(scores), list(scores.values()), color=(BLUE, 0.7))
    ax.bar_label(bars, fmt="{:.1%}", padding=3)
    ax.invert_yaxis()
    ax.margins(x=0.18)
    ax.xaxis.set_major_formatter("{x:.0%}")
    ax.set_xlabel("前十名的精确率")
    return figure
