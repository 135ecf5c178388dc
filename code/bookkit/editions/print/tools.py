"""The programs and packages that only these editions need."""

import importlib.util
import os
import re
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from bookkit.editions.provenance import Provenance

_OLDEST_PANDOC = (3, 9)
_PACKAGES = ("typst", "noto_cjk_sans_jp_bold")


def missing_for_epub() -> list[str]:
    """What to install, in words."""
    how = (
        f"Install pandoc {'.'.join(map(str, _OLDEST_PANDOC))} or later, from "
        "https://pandoc.org/installing.html or with `conda install pandoc`"
    )
    try:
        first = pandoc("--version").decode(errors="replace").partition("\n")[0]
    except OSError as error:
        return [f"{error}. {how}"]
    if tuple(map(int, re.findall(r"\d+", first)[:2])) < _OLDEST_PANDOC:
        return [f"{first.strip()} is too old. {how}"]
    return []


def missing_for_pdf() -> list[str]:
    names = [n.replace("_", "-") for n in _PACKAGES if not importlib.util.find_spec(n)]
    how = 'In the repository, run `uv sync --extra print` or `pip install ".[print]"`'
    packages = [f"the PDF needs {', '.join(names)}. {how}"] if names else []
    return [*missing_for_epub(), *packages]


def timestamp(origin: Provenance) -> int:
    """The commit's day and not the clock, so that a commit gives the same bytes."""
    day = datetime.fromisoformat(origin.date or "1980-01-01")  # where zip's time starts
    return int(day.replace(hour=12, tzinfo=UTC).timestamp())


def pandoc(
    *arguments: str, text: str = "", folder: Path | None = None, time: int = 0
) -> bytes:
    """Raises `OSError`."""
    if not (program := shutil.which("pandoc")):
        raise OSError("pandoc is not on PATH")
    # A user's own templates and styles would change the book.
    no_user_files = f"--data-dir={Path(__file__).parent}"
    done = subprocess.run(
        [program, no_user_files, *arguments],
        input=text.encode(),
        cwd=folder,
        env={**os.environ, "SOURCE_DATE_EPOCH": str(time)},
        capture_output=True,
        check=False,
    )
    if done.returncode:
        raise OSError(f"pandoc failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
