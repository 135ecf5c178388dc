"""The wheel that notebooks install: the book's code and the checker, no builder."""

import base64
import csv
import hashlib
import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import bookkit
from bookkit.editions.archive import zipped
from bookkit.editions.fonts import CHINESE
from bookkit.editions.notebook.font import font_package, rare_characters
from bookkit.editions.notebook.project import NAME, Project, name_of, read_project
from bookkit.memo import Memo
from bookkit.settings import Settings
from bookkit.store import digest
from bookkit.weave.page import WovenPage

# A site has only its latest wheel, and last year's notebook must still find it. So the
# version never changes, and a file in the wheel tells editions apart.
WHEEL_NAME = "ml_classic-0-py3-none-any.whl"
WHEEL_URI = f"assets/{WHEEL_NAME}"
_INFO = "ml_classic-0.dist-info"
_WHEEL = (
    "Wheel-Version: 1.0\nGenerator: bookkit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
)
_BUILDER = Path(bookkit.__file__).parent
_FOR_READERS = ("__init__.py", "reader/*.py", "tex/__init__.py", "tex/literal.py")
_SHIPPED_WITH_THE_BUILDER = "ml"


@dataclass(frozen=True)
class Wheel:
    edition: str
    """A digest of what it holds."""
    project: Project
    content: bytes = field(compare=False, repr=False)


def make_wheel(pages: Iterable[WovenPage], settings: Settings, memo: Memo) -> Wheel:
    rare = frozenset[str]().union(
        *(memo(("rare", p.uri), p, partial(rare_characters, p)) for p in pages)
    )
    files = {name: file.read_bytes() for name, file in sorted(_sources(settings))}
    parts = files | font_package(rare), read_project()
    return memo("wheel", parts, partial(_wheel, *parts))


def _sources(settings: Settings) -> Iterator[tuple[str, Path]]:
    for pattern in _FOR_READERS:
        for file in _BUILDER.glob(pattern):
            yield file.relative_to(_BUILDER.parent).as_posix(), file
    # As on a page's import path, the book's own code comes first.
    tops = {_SHIPPED_WITH_THE_BUILDER: _BUILDER.with_name(_SHIPPED_WITH_THE_BUILDER)}
    tops |= {top.name: top for top in settings.code.glob("*")}
    tops.pop(_BUILDER.name, None)
    for top in tops.values():
        for file in filter(Path.is_file, [top, *top.rglob("*")]):
            path = file.relative_to(top.parent)
            if not any(map(_is_litter, path.parts)):
                yield path.as_posix(), file


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.endswith(("__pycache__", "~", "-info"))


def _wheel(sources: Mapping[str, bytes], project: Project) -> Wheel:
    about = [
        "Metadata-Version: 2.1",
        f"Name: {NAME}",
        "Version: 0",
        "Summary: The code that the book's notebooks import",
        f"Requires-Python: {project.python}",
        *(
            f"Requires-Dist: {line}"
            for line in project.dependencies
            if name_of(line) != CHINESE.distribution
        ),
    ]
    files = {
        **sources,
        f"{_INFO}/LICENSE": project.licence,
        f"{_INFO}/METADATA": "".join(f"{line}\n" for line in about).encode(),
        f"{_INFO}/WHEEL": _WHEEL.encode(),
    }
    edition = digest(*files, *files.values())[:12]
    files[f"{_INFO}/EDITION"] = edition.encode()
    files[f"{_INFO}/RECORD"] = _record(files)
    return Wheel(edition, project, zipped(files))


def _record(files: Mapping[str, bytes]) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    for path, content in files.items():
        mark = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        table.writerow([path, f"sha256={mark.decode()}", len(content)])
    table.writerow([f"{_INFO}/RECORD", "", ""])
    return text.getvalue().encode()
