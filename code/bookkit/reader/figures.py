"""What a figure starts from, in the build and in a notebook. No browser imports it."""

import matplotlib
from matplotlib.font_manager import fontManager

_CHINESE = "Noto Sans CJK SC"
FAMILIES = (_CHINESE, "DejaVu Sans")


def set_defaults(font_file: str) -> None:
    fontManager.addfont(font_file)
    matplotlib.rc("font", family=[*FAMILIES])
    matplotlib.rc("mathtext", fontset="custom", cal="STIXGeneral:italic")
    matplotlib.rc("mathtext", rm=_CHINESE, it=_CHINESE, bf=_CHINESE)
    matplotlib.rc("figure", figsize=(4.4, 3.2))
