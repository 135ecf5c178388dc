"""聚类的结果。k 均值和高斯混合两章共用。"""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.classic._support.arrays import Labels, Matrix
from ml.classic.figures.plane import draw_samples
from ml.classic.figures.style import GRAY, new_figure


def draw_clusters(ax: Axes, X: Matrix, labels: Labels, size: float = 3.5) -> None:
    """簇没有名字，所以不进图例。两轴的比例相同，图上的远近才是真的远近。"""
    draw_samples(ax, X, labels, [""] * (labels.max() + 1))
    for line in ax.lines:
        line.set_markersize(size)
    ax.set_aspect("equal")


def cluster_panels(
    cases: Mapping[str, tuple[Matrix, Labels]],
) -> tuple[Figure, list[Axes]]:
    """四份数据各占一格，留给调用者添上模型。"""
    figure, axes = new_figure(2, 2, height=4.0)
    for ax, (title, (X, labels)) in zip(axes.flat, cases.items(), strict=True):
        draw_clusters(ax, X, labels)
        ax.set(title=title, xticks=[], yticks=[], adjustable="datalim")
        ax.spines[:].set(visible=True, color=GRAY, linewidth=0.5)
    return figure, list(axes.flat)
