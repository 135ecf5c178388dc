"""全书插图的样式。导入这个模块，matplotlib 就能显示中文。

图宽是固定的，缩到手机屏幕上，字也看得清。深色模式只调换纯黑和纯白，所以这里的颜色
在两种底色上都要醒目，色块都用半透明的。
"""

from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

try:  # 笔记本安装的那份代码自带字体，只含常用字，小得多
    from ml_classic_font import FONT_PATH
except ModuleNotFoundError:
    from noto_cjk_sans_otc import FONT_PATH

BLUE = "#2f7fd8"
ORANGE = "#e0700f"
GREEN = "#1e9e6a"
PURPLE = "#9a62d8"
RED = "#d9475a"
GRAY = "#858b96"
INK = "black"
PAPER = "white"
COLORS = (BLUE, ORANGE, GREEN, PURPLE, RED, GRAY)
MARKERS = ("o", "^", "s", "D", "v", "P")

# 从透明到蓝色，用于非负的量
SHADES = LinearSegmentedColormap.from_list("shades", [f"{BLUE}00", BLUE])
# 负为蓝，零透明，正为橙
SIGNED = LinearSegmentedColormap.from_list(
    "signed",
    [(0, BLUE), (0.4999, f"{BLUE}00"), (0.5001, f"{ORANGE}00"), (1, ORANGE)],
)

_CHINESE = "Noto Sans CJK SC"
font_manager.fontManager.addfont(str(FONT_PATH))
if _CHINESE not in font_manager.get_font_names():
    _CHINESE = "Noto Sans CJK JP"  # matplotlib 3.10 只读字体合集里的第一种
matplotlib.rc("font", family=[_CHINESE, "DejaVu Sans"], size=10.5)
matplotlib.rc("mathtext", fontset="custom", rm=_CHINESE, cal="STIXGeneral:italic")
matplotlib.rc("mathtext", it="DejaVu Sans:italic")  # 公式里的汉字要写在 \text{} 里
matplotlib.rc("mathtext", bf="DejaVu Sans:bold")
matplotlib.rc("axes", edgecolor=GRAY, titlesize=10.5, axisbelow=True)
matplotlib.rc("axes", prop_cycle=f"cycler(color={COLORS})")
matplotlib.rc("axes.spines", top=False, right=False)
matplotlib.rc("xtick", color=GRAY, labelcolor=INK, labelsize=9.5)
matplotlib.rc("ytick", color=GRAY, labelcolor=INK, labelsize=9.5)
matplotlib.rc("grid", color=GRAY, alpha=0.25, linewidth=0.6)
matplotlib.rc("legend", fontsize=9.5, edgecolor="none", handlelength=2.2)
matplotlib.rc("lines", linewidth=2, markersize=4.5)


def new_figure(
    rows: int = 1, columns: int = 1, height: float = 3.0, **options: Any
) -> tuple[Figure, Any]:
    """一张新图和它的坐标系，用法同 plt.subplots。高度的单位是英寸。"""
    figure = Figure(figsize=(4.4, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def legend_above(figure: Figure, columns: int = 3) -> None:
    """把第一个坐标系的图例放到图的上方，不挡住数据。"""
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        loc="outside upper center",
        ncols=columns,
        columnspacing=1.2,
        handletextpad=0.4,
    )
