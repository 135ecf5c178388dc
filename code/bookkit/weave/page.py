"""A finished page: computed, numbered and cross-referenced, in no edition's format."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from bookkit.problems import Place, Problem
from bookkit.run.job import Input
from bookkit.source.document import Cell, Listing
from bookkit.source.symbols import Source
from bookkit.weave.images import Image

_LEEWAY = {
    "sign": "向量可以整个反号",
    "column-sign": "每一列可以整个反号",
    "renaming": "编号可以不同",
    "order": "顺序可以不同",
}
SEARCH_HINT = re.compile(r"<!--\s*搜索\s*[:：](.*?)-->", re.DOTALL)
"""The one kind of comment that stays in a woven page's `Markup`."""
REFERENCES = "参考文献"
"""The heading over the works that a page cites."""
NOT_COMPUTED = "？"
"""Stands for a value or a reference that a problem kept from the page."""


@dataclass(frozen=True)
class Markup:
    """Markdown as its author typed it. An address in it is relative to the page."""

    text: str
    place: Place


@dataclass(frozen=True)
class Span:
    """A code span, with its backticks."""

    text: str

    @property
    def code(self) -> str:
        return self.text.strip("`").strip()


@dataclass(frozen=True)
class Plain:
    """Text that is never read as Markdown, HTML or TeX."""

    text: str
    field: str = ""
    """The expression that gave it, if it is a value."""
    source: str = ""
    """The publication that gave it, if it is a quoted number."""


@dataclass(frozen=True)
class Math:
    tex: str
    display: bool
    values: tuple[Plain, ...] = ()
    """Those that are already written into `tex`."""
    number: str = ""
    anchor: str = ""


@dataclass(frozen=True)
class Link:
    text: str
    address: str


Part: TypeAlias = Markup | Span | Plain | Math | Link


@dataclass(frozen=True)
class Passage:
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Excerpt:
    """Quoted source."""

    symbol: str
    source: Source
    indent: str


@dataclass(frozen=True)
class Printout:
    text: str
    kind: str = ""
    """Empty, or `warning` or `error`."""


@dataclass(frozen=True)
class Html:
    markup: str


@dataclass(frozen=True)
class Picture:
    image: Image
    caption: tuple[Part, ...]
    """Its alternative text, and what is printed if its figure has a number."""
    label: str = ""
    """The slider's position, such as `k = 3`."""


@dataclass(frozen=True)
class Figure:
    """With several pictures, a slider."""

    pictures: tuple[Picture, ...]
    start: int = 0
    number: str = ""
    """Such as 图 3.2. Only a figure with a caption has one."""
    anchor: str = ""


Shown: TypeAlias = Printout | Html | Passage | Figure


@dataclass(frozen=True)
class Activity:
    """Code that a reader can change and run."""

    kind: str
    """`exercise`, `editable` or `playground`."""
    id: str
    """Unique in the book. The reader's work is kept under it."""
    code: str
    spec: str
    """For `bookkit.reader`, as JSON."""
    indent: str

    @property
    def anchor(self) -> str:
        return f"try-{self.id}"

    @property
    def terms(self) -> str:
        """What the reader is given, and how an answer is judged."""
        spec = json.loads(self.spec)
        said = [f"可以直接用 {'、'.join(spec['names'])}。"] if spec.get("names") else []
        if self.kind == "exercise":
            said.append(f"误差在 {spec['tolerance']:g} 以内就算对".replace("e-0", "e-"))
            said += [
                f"，{_LEEWAY[word]}"
                for word in dict.fromkeys(spec["up_to"])
                if word in _LEEWAY
            ]
            said.append("。")
        return "".join(said)


@dataclass(frozen=True)
class Example:
    """A cell, and what it showed."""

    cell: Cell
    shown: tuple[Shown, ...]
    visible: bool
    """Whether its code is on the page. That of a hidden cell is, if it failed."""
    activity: Activity | None = None

    @property
    def indent(self) -> str:
        return self.cell.indent


Piece: TypeAlias = Passage | Listing | Excerpt | Example | Activity
"""An `Activity` by itself is an exercise. The rest of its box is the answer."""


@dataclass(frozen=True, eq=False)
class WovenPage:
    uri: str
    name: str
    """What messages call it."""
    meta: Mapping[str, Any]
    chapter: str
    """Such as 第 3 章, or empty."""
    pieces: tuple[Piece, ...]
    files: Mapping[str, bytes]
    """Its images, by their path from the top of the docs."""
    problems: tuple[Problem, ...]
    inputs: tuple[Input, ...] = ()
    """What its code read, and where it looked for modules."""
    running: bool = False
    """Then it is only a title. `mkdocs serve` alone does not wait for a page."""

    @property
    def failed(self) -> bool:
        return any(problem.fatal for problem in self.problems)

    @property
    def cells(self) -> list[Cell]:
        return [piece.cell for piece in self.pieces if isinstance(piece, Example)]


def as_text(parts: Iterable[Part]) -> str:
    """For a terminal or a report."""
    return "".join(f"${p.tex}$" if isinstance(p, Math) else p.text for p in parts)
