"""An IPython shell whose output is collected instead of shown."""

import base64
import functools
import gc
import importlib
import io
import logging
import os
import re
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sklearn
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from matplotlib import pyplot
from matplotlib.figure import Figure
from PIL import Image
from traitlets.config import Config

from bookkit.run import plots
from bookkit.run.job import PRINTED_TEXT, Output

_PRELOADED = ("linear_model", "metrics", "model_selection", "pipeline", "datasets")
_RICHEST_FIRST = (
    "image/svg+xml",
    "image/png",
    "image/jpeg",
    "image/gif",
    "image/webp",
    "text/markdown",
    "text/latex",
    "text/html",
    "text/plain",
)
_SVG = "image/svg+xml"
_STAND_IN = re.compile(r"<IPython\.[\w.]+ (object|at 0x\w+)>")


def _is_picture(encoded: str) -> bool:
    try:
        Image.open(io.BytesIO(base64.b64decode(encoded))).load()
    except (OSError, ValueError):
        return False
    return True


class _Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        shell().show(format_dict, md_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        name = (options.get("transient") or {}).get("display_id")
        shell().show(data, metadata, name, options.get("update", False))

    def clear_output(self, wait: bool = False) -> None:
        shell().clear(wait)


class _NoKeyboard(io.TextIOBase):
    def read(self, *_: object) -> str:
        raise RuntimeError("a page cannot wait for input. Put the value in the code")

    def readline(self, *_: object) -> Any:
        return self.read()


class Shell(InteractiveShell):
    assert_failed: Callable[[], object]
    """Called by a cell in place of stopping at a failed assert."""

    def attach(self, printed: Path, complain: Callable[[str], None]) -> None:
        """Sends everything printed, by Python or by C, to the file `printed`."""
        descriptor = os.open(printed, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.dup2(descriptor, 1)
        os.dup2(descriptor, 2)
        sys.stdout = sys.stderr = os.fdopen(
            descriptor, "w", 1, encoding="utf-8", errors="backslashreplace", newline=""
        )
        sys.stdin = _NoKeyboard()
        self._printed = printed.open("r+b", buffering=0)
        self._complain = complain
        self._outputs: list[tuple[Output, str | None]] = []  # with its `display_id`
        self._cleared = 0  # so many outputs go, once there is another
        self._drawn: set[Figure] = set()

    def add(self, output: Output, name: str | None = None) -> None:
        self._take_printed()
        self._outputs.append((output, name))

    def show(
        self,
        bundle: dict[str, Any],
        metadata: Any = None,
        name: str | None = None,
        update: bool = False,
    ) -> None:
        mime = next((mime for mime in _RICHEST_FIRST if mime in bundle), "text/plain")
        data = bundle.get(mime, "")
        others = [kind for kind in bundle if kind != "text/plain"]
        if mime == "text/plain" and (others or _STAND_IN.fullmatch(data)):
            what = others[0] if others else data
            self._complain(f"a page cannot show {what}. Print it, or draw a figure")
            return
        if isinstance(data, bytes):
            data = base64.b64encode(data).decode()
        if mime.startswith("image/") and mime != _SVG and not _is_picture(data):
            self._complain(f"this {mime} is damaged, or no picture. Save it again")
            return
        output = Output(mime, data, (metadata or {}).get(mime, {}).get("title", ""))
        earlier = [
            at for at, old in enumerate(self._outputs) if name and old[1] == name
        ]
        for at in earlier:
            self._outputs[at] = output, name
        if not update:
            self.add(output, name)
        elif not earlier:
            self._complain("this updates another cell's output. Display it here")

    def clear(self, wait: bool) -> None:
        self._take_printed()
        self._drawn.clear()
        if not wait:
            self._outputs.clear()
        elif len(self._outputs) > self._cleared:
            del self._outputs[: self._cleared]
        self._cleared = len(self._outputs)

    def draw(self, figure: Figure) -> tuple[str, dict[str, str]]:
        self._drawn.add(figure)
        self.last_figure = figure
        svg, title = plots.to_svg(figure)
        return svg, {"title": title}

    def draw_open_figures(self, *_: object, **__: object) -> None:
        for figure in map(pyplot.figure, pyplot.get_fignums()):
            if figure not in self._drawn and figure.get_children()[1:]:
                svg, about = self.draw(figure)
                self.add(Output(_SVG, svg, about["title"]))
        pyplot.close("all")
        self._drawn.clear()

    def collect(self) -> list[Output]:
        self._take_printed()
        self._printed.truncate(self._printed.seek(0))
        outputs = self._outputs[self._cleared :] or self._outputs
        self._outputs, self._cleared = [], 0
        return [output for output, _ in outputs]

    def discard(self) -> None:
        """What was printed or drawn aside from a cell must not show under the next."""
        pyplot.close("all")
        self.collect()

    def _take_printed(self) -> None:
        sys.stdout.flush()
        if data := self._printed.read():
            text = data.decode(errors="replace")
            self._outputs.append((Output(PRINTED_TEXT, text), None))

    def ask_exit(self) -> None:
        raise RuntimeError("`exit()` would end the page here. Remove it")

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        """`%matplotlib inline` is how figures work here already."""
        return None, "inline"

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Keeps the first error of a cell. IPython swallows those of a `repr`."""
        self.error: BaseException | None = self.error or sys.exception()

    showsyntaxerror = showindentationerror = show_usage_error = showtraceback


class _MissingGlyphs(logging.Handler):
    """In a string with `$`, matplotlib only logs a missing glyph."""

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if "glyph" in message.lower():
            warnings.warn(message, stacklevel=1)


@functools.cache
def shell() -> Shell:
    """Everything slow that all pages share. Where pages fork, it happens once."""
    for name in _PRELOADED:
        importlib.import_module(f"sklearn.{name}")
    sklearn.set_config(display="text")
    plots.configure()
    warm_up = pyplot.figure(layout="constrained")
    warm_up.subplots().plot([0, 1])
    plots.to_svg(warm_up)
    pyplot.close("all")

    config = Config()
    config.HistoryManager.enabled = False
    made: Any = Shell.instance(
        config=config,
        colors="nocolor",
        system_raise_on_error=True,
        displayhook_class=_Hook,
        display_pub_class=_Publisher,
    )
    made.display_formatter.formatters[_SVG].for_type(Figure, made.draw)
    pyplot.show = made.draw_open_figures
    logger = logging.getLogger("matplotlib")
    logger.addHandler(_MissingGlyphs(logging.WARNING))
    logger.propagate = False
    gc.freeze()  # a collection in a fork would copy every page of memory
    ready: Shell = made
    return ready
