"""The one walk over a page that puts its results in place."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from bookkit.check.hosts import other_hosts
from bookkit.problems import Place, Problem
from bookkit.run.job import ERROR, WARNING, Frame, Input, Output, StepResult
from bookkit.source.bibliography import Work
from bookkit.source.blocks import split_fences
from bookkit.source.document import (
    Block,
    Cell,
    Document,
    Inline,
    Listing,
    Prose,
    Quote,
    Value,
    values_in,
)
from bookkit.source.inline import parse_inline
from bookkit.source.symbols import Source
from bookkit.weave.images import asset_uri, to_image
from bookkit.weave.inlines import InlineWeaver, address_from
from bookkit.weave.markdown import fenced
from bookkit.weave.numbering import Numbers, Target
from bookkit.weave.outputs import as_shown, in_house_style
from bookkit.weave.page import (
    Activity,
    Example,
    Excerpt,
    Figure,
    Html,
    Markup,
    Passage,
    Picture,
    Piece,
    Plain,
    Printout,
    Shown,
    WovenPage,
)

_ATTACHMENT = re.compile(r"attachment:\d+/[\w%.~-]+")
_KINDS = {WARNING: "warning", ERROR: "error"}


@dataclass(frozen=True)
class Threads:
    """All that goes into one page. While it stays equal, so does the page."""

    uri: str
    document: Document
    results: Mapping[Cell | Value, StepResult]
    """Nothing has one after a failure that stopped the page."""
    sources: Mapping[Quote, Source]
    numbers: Numbers
    labels: Mapping[str, Target]
    works: Mapping[str, Work]
    problems: tuple[Problem, ...]
    inputs: tuple[Input, ...]


def weave(threads: Threads) -> WovenPage:
    walk, document, chapter = _Walk(threads), threads.document, threads.numbers.chapter
    pieces = [piece for block in document.blocks for piece in walk.block(block)]
    pieces.append(Passage(tuple(walk.inlines.works_cited(Place(document.name)))))
    return WovenPage(
        threads.uri,
        document.name,
        document.meta,
        chapter.name if chapter else "",
        tuple(pieces),
        walk.files,
        tuple(sorted(set(walk.problems))),
        threads.inputs,
    )


class _Walk:
    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self.files: dict[str, bytes] = {}
        self.problems = list(threads.problems)
        self.inlines = InlineWeaver(
            threads.uri, threads.numbers, threads.labels, threads.works, self.problems
        )
        self._solutions = {one.solution for one in threads.document.exercises}
        self._values = {
            node: result.frames[0].values[0]
            for node, result in threads.results.items()
            if isinstance(node, Value)
        }

    def block(self, block: Block) -> Iterator[Piece]:
        match block:
            case Prose():
                yield self._passage(block.parts)
            case Listing():
                yield block
            case Quote() if source := self._threads.sources.get(block):
                yield Excerpt(block.symbol, source, block.indent)
            case Cell() if block.starter and (spec := self._spec(block)):
                yield Activity(
                    "exercise", block.starter, block.code, spec, block.indent
                )
            case Cell() if block in self._solutions:
                yield Listing(fenced(block.code), block.indent, block.place)
            case Cell() if not (block.claim or block.cases or block.wrong):
                yield self._example(block)
            case _:  # what is left out still ends a paragraph
                yield Passage((Markup(block.indent.rstrip() + "\n", block.place),))

    def _passage(self, parts: Iterable[Inline]) -> Passage:
        return Passage(
            tuple(
                replace(part, text=_ATTACHMENT.sub(self._attachment, part.text))
                if isinstance(part, Markup)
                else part
                for part in self.inlines.weave(parts, self._values)
            )
        )

    def _attachment(self, address: re.Match[str]) -> str:
        content = self._threads.document.attachments.get(address[0])
        if content is None:
            return address[0]
        uri = asset_uri(content, PurePosixPath(address[0]).suffix)
        self.files[uri] = content
        return address_from(self._threads.uri, uri)

    def _spec(self, cell: Cell) -> str:
        result = self._threads.results.get(cell)
        return result.frames[0].spec if result else ""

    def _example(self, cell: Cell) -> Example:
        last = cell.place.down(cell.code.count("\n"))
        failures = [
            Printout(str(problem), "error")
            for problem in self._threads.problems
            if problem.fatal and cell.place <= problem.place <= last
        ]
        activity = None
        if spec := self._spec(cell):
            kind = "editable" if cell.editable else "playground"
            activity = Activity(
                kind, cell.editable or cell.label, cell.code, spec, cell.indent
            )
        shown: list[Shown] = []
        if result := self._threads.results.get(cell):
            frames = result.frames
            shown += (
                [self._slider(cell, frames)]
                if cell.slider
                else self._outputs(cell, *frames)
            )
        return Example(
            cell, (*shown, *failures), bool(failures) or not cell.hide, activity
        )

    def _outputs(self, cell: Cell, frame: Frame) -> Iterator[Shown]:
        images = [out for out in frame.outputs if out.mime.startswith("image/")]
        if cell.caption and not images:
            self._complain(
                cell, "this cell has a caption but shows no figure. End it with one"
            )
        for kind, group in itertools.groupby(frame.outputs, _kind):
            if kind is None:
                for output in group:
                    is_last = bool(images) and output is images[-1]
                    yield from self._displayed(cell, frame, output, is_last)
            elif text := "".join(
                o.data.removesuffix("\n") + "\n" for o in group
            ).rstrip():
                yield Printout(as_shown(text).rstrip(), kind)

    def _displayed(
        self, cell: Cell, frame: Frame, output: Output, is_last: bool
    ) -> Iterator[Shown]:
        if output.mime.startswith("image/"):
            figure = Figure((self._picture(cell, frame, output),))
            yield self._captioned(cell, figure) if is_last else figure
        elif output.mime == "text/html":
            for _, message in other_hosts(output.data):
                self._complain(cell, message)
            yield Html(in_house_style(output.data))
        else:
            for text, is_fenced in split_fences(output.data):
                if is_fenced:
                    yield Printout(as_shown(text), "")
                else:
                    yield self._displayed_prose(cell, text, output.mime)

    def _displayed_prose(self, cell: Cell, text: str, mime: str) -> Passage:
        parts = parse_inline(text, cell.place)
        if mime == "text/latex" and len(parts) == 1:  # it has no delimiters
            parts = parse_inline(f"$${text}$$", cell.place)
        if values_in(parts):
            self._complain(
                cell, "`{python}` is not computed in an output. Use an f-string"
            )
        return self._passage(parts)

    def _slider(self, cell: Cell, frames: tuple[Frame, ...]) -> Figure:
        if not -len(frames) <= cell.start < len(frames):
            self._complain(
                cell, f"`start` is a frame's index. Keep it below {len(frames)}"
            )
        pictures = tuple(self._picture(cell, frame, *frame.outputs) for frame in frames)
        return self._captioned(cell, Figure(pictures, cell.start % len(frames)))

    def _captioned(self, cell: Cell, figure: Figure) -> Figure:
        if target := self._threads.numbers.targets.get(cell):
            return replace(figure, number=target.name, anchor=target.anchor)
        return figure

    def _picture(self, cell: Cell, frame: Frame, output: Output) -> Picture:
        if not (cell.caption or output.title):
            self._complain(
                cell, "this figure has no caption and no title. Add `#| caption: ...`"
            )
        image = to_image(output)
        self.files |= image.files
        values = dict(zip(values_in(cell.caption), frame.values, strict=True))
        caption = tuple(self.inlines.weave(cell.caption, values))
        title = Plain(as_shown(output.title.replace("$", "")))
        label = cell.stop_labels.replace("{}", frame.label)
        return Picture(image, caption or (title,), label)

    def _complain(self, cell: Cell, message: str) -> None:
        self.problems.append(Problem(cell.place, message))


def _kind(output: Output) -> str | None:
    """That of a `Printout`, if the output is mere text."""
    rich = output.mime.startswith(
        ("image/", "text/html", "text/markdown", "text/latex")
    )
    return None if rich else _KINDS.get(output.mime, "")
