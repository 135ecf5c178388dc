"""A page's pieces as a notebook's cells."""

import base64
import enum
import json
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bookkit.check.slips import BOX
from bookkit.editions.notebook.cells import (
    FOLDED,
    NotebookCell,
    code_cell,
    markdown_cell,
)
from bookkit.editions.notebook.prose import Locate, Prose
from bookkit.editions.notebook.rewriting import as_loop, without_asserts
from bookkit.editions.notebook.screen import ScreenFilter
from bookkit.editions.notebook.wanted import Wanted
from bookkit.reader.notebook import escaped
from bookkit.reader.packing import pack
from bookkit.source.document import Cell, Listing
from bookkit.weave.markdown import fenced, indented, not_run
from bookkit.weave.page import (
    Activity,
    Example,
    Excerpt,
    Figure,
    Html,
    Passage,
    Picture,
    Piece,
    Printout,
    Shown,
    WovenPage,
)


class Answers(enum.Enum):
    NONE = enum.auto()
    """For homework."""
    UNCHECKED = enum.auto()
    """Those of the questions that no check can answer, for a reader alone."""
    ALL = enum.auto()


@dataclass(frozen=True)
class _LeftOut:
    """Code that goes, unless later code needs it."""

    code: str


def has_code(page: WovenPage) -> bool:
    """A page that shows no code has nothing for a reader to run."""
    exercises = any(isinstance(piece, Activity) for piece in page.pieces)
    return exercises or any(not (cell.hide or cell.skip) for cell in page.cells)


def write_cells(
    page: WovenPage, answers: Answers, locate: Locate
) -> list[NotebookCell]:
    writer = _Writer(page, answers, locate)
    for piece in page.pieces:
        writer.add(piece)
    wanted, cells = Wanted(), []
    for cell in reversed(writer.finish()):
        if not isinstance(cell, _LeftOut):
            if cell["cell_type"] == "code":
                wanted.by(cell["source"])
            cells.append(cell)
        elif code := wanted.part_of(cell.code):
            cells.append(code_cell(f"# 后面的代码要用到这几行\n{code}", **FOLDED))
    return cells[::-1]


def _is_answer(box: re.Match[str]) -> bool:
    """Under `??? question`, the title asks and the rest answers."""
    kinds = set((box["kind"] or "").split())
    return box["mark"].startswith("???") and bool(
        kinds & {"success", "question"} or box["title"] in ("答案", "参考答案", "解答")
    )


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" >"))


def _code_of(cell: Cell) -> str:
    return without_asserts(cell.code) if cell.hide and not cell.raises else cell.code


def _f_string(field: str) -> str:
    quotes = "'''" if '"' in field else '"""' if "\n" in field else '"'
    return f"f{quotes}{{{' ' * field.startswith('{')}{field}}}{quotes}"


class _Writer:
    def __init__(self, page: WovenPage, answers: Answers, locate: Locate) -> None:
        self._page, self._answers = page, answers
        self._prose, self._screen = Prose(page.chapter, locate), ScreenFilter()
        self._cells: list[NotebookCell | _LeftOut] = []
        self._text = ""  # prose whose last line may go on
        self._lines: list[str] = []  # of the Markdown cell to come
        self._margins = [0]
        self._skipped = 0  # the margin of an answer that is being left out
        self._unsolved: Activity | None = None

    def add(self, piece: Piece) -> None:
        if isinstance(piece, Passage):
            self._text += self._prose.inline(self._screen.parts(piece.parts))
            return
        self._take_text()
        if self._skips(f"{piece.indent}x") or self._screen.within:
            if isinstance(piece, Example) and not piece.cell.skip:
                self._leave_out(piece.cell)
            return
        match piece:
            case Listing() if self._unsolved:
                self._solve(self._unsolved, "\n".join(piece.text.split("\n")[1:-1]))
            case Excerpt() if self._unsolved:
                self._solve(self._unsolved, textwrap.dedent(piece.source.code))
            case Listing():
                self._verbatim([piece.text], piece.indent)
            case Excerpt():
                code = fenced(piece.source.code)
                self._verbatim([f"`{piece.symbol}`", code], piece.indent)
            case Example(cell=cell) if cell.skip:
                self._verbatim([fenced(cell.code), not_run(cell.skip)], cell.indent)
            case Activity():
                self._exercise(piece)
            case Example():
                self._example(piece)

    def finish(self) -> Sequence[NotebookCell | _LeftOut]:
        self._take_text()
        self._append()
        return self._cells

    def _append(self, *cells: NotebookCell | _LeftOut) -> None:
        if source := re.sub(r"\n{3,}", "\n\n", "\n".join(self._lines)).strip("\n "):
            self._cells.append(markdown_cell(source))
        self._lines = []
        self._cells += cells

    def _skips(self, line: str) -> bool:
        if line.strip(" >") and _depth(line) < self._skipped:
            self._skipped = 0
        return bool(self._skipped)

    def _take_text(self) -> None:
        """Jupyter has no admonitions or tabs, so they become a bold line and text."""
        text, self._text = self._text, ""
        for line in text.split("\n"):
            if self._skips(line):
                continue
            if not (box := BOX.fullmatch(line.strip())):
                self._line(line)
                continue
            self._leave_boxes(line)
            hidden = self._answers is Answers.NONE and _is_answer(box)
            if hidden:
                self._skipped = _depth(line) + 4
            if hidden and box["kind"] != "question":
                self._append(code_cell("# 在这里作答", tags=["answer"]))
            else:
                title = box["title"] or box["kind"]
                self._lines += ["", f"<strong>{title}</strong>", ""]
                self._margins.append(len(line) - len(line.lstrip(" ")) + 4)

    def _leave_boxes(self, line: str) -> None:
        while line.strip() and len(line) - len(line.lstrip(" ")) < self._margins[-1]:
            self._margins.pop()

    def _line(self, line: str) -> None:
        self._leave_boxes(line)
        self._lines.append(line[self._margins[-1] :])

    def _verbatim(self, chunks: Sequence[str], indent: str) -> None:
        for line in indented(chunks, indent).split("\n"):
            self._line(line)

    def _leave_out(self, cell: Cell) -> None:
        if not cell.raises:
            last = f"*_, {cell.slider[0]} = {cell.slider[1]}\n" if cell.slider else ""
            self._append(_LeftOut(last + without_asserts(cell.code)))

    def _exercise(self, exercise: Activity) -> None:
        self._verbatim([escaped(exercise.terms)], exercise.indent)
        self._append(*self._checked(exercise, exercise.code, "exercise"))
        if self._answers is not Answers.ALL:
            self._skipped = len(exercise.indent)
            return
        self._unsolved = exercise
        for wrong in json.loads(exercise.spec)["wrong"]:
            said = f"<strong>常见的错误</strong>　{escaped(wrong['hint'])}"
            self._verbatim([said, fenced(wrong["code"])], exercise.indent)

    def _solve(self, exercise: Activity, solution: str) -> None:
        self._append(*self._checked(exercise, solution, "solution"))
        self._unsolved = None

    def _checked(self, exercise: Activity, code: str, tag: str) -> list[NotebookCell]:
        """In a file, the reader's function does not replace the book's namesake."""
        file, spec = f"{exercise.id.replace('-', '_')}.py", exercise.spec
        if self._answers is Answers.NONE:  # a typical mistake is nearly the solution
            spec = json.dumps(json.loads(spec) | {"wrong": []}, ensure_ascii=False)
        check = (
            "from bookkit.reader.notebook import check_answer\n\n"
            f'check_answer("{file}", "{pack(spec)}")'
        )
        return [
            code_cell(source, tags=[tag])
            for source in (f"%%writefile {file}\n{code}", check)
        ]

    def _example(self, example: Example) -> None:
        cell, code = example.cell, _code_of(example.cell)
        if not code.strip():
            self._lines.append("")
            return
        metadata: dict[str, Any] = {**FOLDED} if cell.hide else {}
        if cell.raises:
            metadata["tags"] = ["raises-exception"]  # "Run All" goes on past it
        figures = [shown for shown in example.shown if isinstance(shown, Figure)]
        if cell.slider:
            self._append(self._slider(cell, code, cell.slider, figures[0], metadata))
        else:
            self._append(code_cell(code, map(self._bundle, example.shown), **metadata))
            for figure in figures:
                if figure.number:
                    caption = self._prose.caption(figure.pictures[0].caption)
                    self._append(markdown_cell(f"{figure.number}　{caption}"))
        self._leave_boxes(f"{example.indent}x")
        self._margins.append(len(example.indent.partition(">")[0]))

    def _slider(
        self,
        cell: Cell,
        code: str,
        slider: tuple[str, str],
        figure: Figure,
        metadata: dict[str, Any],
    ) -> NotebookCell:
        def headed(label: str, caption: str) -> str:
            head = f"{figure.number}（{label}）" if figure.number else label
            return f"<strong>{head}</strong>　{caption}".rstrip("　")

        # Without a caption, a picture has its title, which is in the figure already.
        captions = [p.caption if cell.caption else () for p in figure.pictures]
        shown = []
        for picture, caption in zip(figure.pictures, captions, strict=True):
            said = headed(escaped(picture.label), self._prose.caption(caption))
            shown += [self._image(picture), {"text/markdown": said}]
        around = [
            re.sub("[{}]", r"\g<0>\g<0>", escaped(text))
            for text in cell.stop_labels.split("{}")
        ]
        template, fields = self._prose.template(cell, captions[0])
        arguments = [
            json.dumps(headed("{}".join(around), template), ensure_ascii=False),
            *[slider[0]] * (len(around) - 1),
            *map(_f_string, fields),
        ]
        return code_cell(as_loop(code, *slider, arguments), shown, **metadata)

    def _bundle(self, shown: Shown) -> dict[str, str]:
        match shown:
            case Printout():
                return {"text/plain": shown.text}
            case Html():
                return {"text/html": shown.markup}
            case Passage():
                return {"text/markdown": self._prose.caption(shown.parts)}
            case Figure():
                return self._image(shown.pictures[0])

    def _image(self, picture: Picture) -> dict[str, str]:
        uri = picture.image.light
        content, kind = self._page.files[uri], uri.rpartition(".")[2]
        if kind == "svg":
            return {"image/svg+xml": content.decode()}
        return {f"image/{kind}": base64.b64encode(content).decode()}
