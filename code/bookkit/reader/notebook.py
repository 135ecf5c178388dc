"""What a downloaded notebook calls. No browser imports this.

A notebook from an earlier edition installs today's code, so these signatures stay.
"""

import importlib
import random
import re
import string
import textwrap
from pathlib import Path

import numpy

from bookkit.reader import checker
from bookkit.reader.packing import unpack
from bookkit.tex.literal import literal

_VERDICTS = {"pass": "✓", "fail": "✗", "error": "✗"}
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|$&~]")


def prepare() -> None:
    """What the builder does ahead of a page: Chinese in figures, and the seeds."""
    from bookkit.reader.figures import set_defaults  # matplotlib is slow to import

    try:
        font = importlib.import_module("ml_classic_font")
    except ModuleNotFoundError:  # as in a checkout
        font = importlib.import_module("noto_cjk_sans_otc")
    set_defaults(str(font.FONT_PATH))
    random.seed(0)
    numpy.random.seed(0)  # noqa: NPY002 (for pages that use the global generator)


def escaped(text: str) -> str:
    """As Markdown that means nothing but itself."""
    return _MARKDOWN.sub(r"\\\g<0>", text.replace("\n", " "))


def show_frame(figure: object, caption: str, *values: object) -> None:
    """One frame of a slider. In `caption`, a value goes at `{}` or at `{:tex}`."""
    from IPython import display
    from matplotlib import pyplot

    if figure is not None:
        display.display(figure)  # type: ignore[no-untyped-call]
        if isinstance(figure, pyplot.Figure):  # type: ignore[attr-defined]
            pyplot.close(figure)
    pyplot.show()  # Jupyter would keep pyplot's figures for the end of the cell
    texts = (f"{v:g}" if isinstance(v, float) else str(v) for v in values)
    text = ""
    for typed, field, form, _ in string.Formatter().parse(caption):
        text += typed
        if field is not None:
            text += literal(next(texts), text) if form else escaped(next(texts))
    display.display(display.Markdown(text))  # type: ignore[no-untyped-call]


def check_answer(file: str, packed: str) -> None:
    """It prints its verdict and raises nothing, so that "Run All" goes on."""
    if not Path(file).is_file():
        print(f"✗ 还没有 {file}。请先运行上一个单元格，并保留它的第一行。")
        return
    spec = unpack(packed)
    # The cell's first line is `%%writefile`, so its lines count from 2.
    report = checker.check(spec, "\n" + Path(file).read_text(encoding="utf-8-sig"))
    print(_VERDICTS[report.verdict], report.message)
    rows = [("提示", report.hint), *report.rows, ("你打印的", report.printed.rstrip())]
    for label, text in rows:
        if text:
            print(f"{label}：\n{textwrap.indent(text, '    ')}")
