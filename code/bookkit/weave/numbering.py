"""Numbers chapters, figures and equations. No page needs to run for that."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from bookkit.problems import Place, Problem
from bookkit.source.document import OBJECT, Cell, Document, Formula, Prose
from bookkit.source.options import LABEL

NUMBERING = re.compile(
    r"\\(label|tag\*?)\s*\{((?:[^{}]|\{[^{}]*\})*)\}|\\no(?:tag|number)\b"
)
_NUMBERED_ENVIRONMENT = re.compile(
    r"\\begin\{(equation|align|gather|multline|eqnarray)\}"
)


@dataclass(frozen=True)
class Target:
    """Something that has a number."""

    uri: str
    form: str
    number: str
    anchor: str = ""
    page_title: str = ""
    """Only where the number does not tell the page: outside the chapters."""

    @property
    def name(self) -> str:
        return self.form.format(self.number)


@dataclass(frozen=True, eq=False)
class Numbers:
    """Of one page."""

    chapter: Target | None
    targets: Mapping[Cell | Formula, Target]
    labels: tuple[tuple[str, Target, Place], ...]
    problems: tuple[Problem, ...]


def number_page(uri: str, document: Document, chapter: int | None) -> Numbers:
    prefix, title = (f"{chapter}.", "") if chapter else ("", title_of(uri, document))
    counters = {"fig": itertools.count(1), "eq": itertools.count(1)}
    targets, labels, problems = {}, [], list[Problem]()
    for node, label, tag in _chosen(document, problems):
        kind, form = ("fig", "图 {}") if isinstance(node, Cell) else ("eq", "式 {}")
        number = tag or f"{prefix}{next(counters[kind])}"
        targets[node] = Target(uri, form, number, label and f"{kind}-{label}", title)
        labels += [(label, targets[node], node.place)] if label else []
    titles = {one.starter: one.title.replace(OBJECT, "…") for one in document.exercises}
    for cell in document.blocks:
        if isinstance(cell, Cell) and (name := cell.starter or cell.editable):
            target = Target(
                uri, "“{}”", titles.get(cell, "可以改的代码"), f"try-{name}"
            )
            labels.append((name, target, cell.place))
    whole = Target(uri, "第 {} 章", str(chapter)) if chapter else None
    if whole and "label" in document.meta:
        labels.append((str(document.meta["label"]), whole, Place(document.name)))
    return Numbers(whole, targets, tuple(labels), tuple(problems))


def gather_labels(pages: Iterable[Numbers]) -> tuple[dict[str, Target], list[Problem]]:
    """A chapter's file name is a label too, unless something else has that name."""
    pages = list(pages)
    stems = [(PurePosixPath(p.chapter.uri).stem, p.chapter) for p in pages if p.chapter]
    uses = Counter(stem for stem, _ in stems)
    labels = {stem: chapter for stem, chapter in stems if uses[stem] == 1}
    first: dict[str, Place] = {}
    problems = []
    for label, target, place in (entry for page in pages for entry in page.labels):
        if label in first or labels.get(label, target) != target:
            owner = first.get(label) or labels[label].uri
            problems.append(
                Problem(place, f"{owner} has the label `{label}`. Rename one")
            )
        else:
            first[label], labels[label] = place, target
    return labels, problems


def title_of(uri: str, document: Document) -> str:
    headings = (
        re.fullmatch(r"# +(.*?)( *\{.*\})?", line) for _, line in document.lines()
    )
    heading = next(filter(None, headings), None)
    return heading[1].replace(OBJECT, "…") if heading else PurePosixPath(uri).stem


def _chosen(
    document: Document, problems: list[Problem]
) -> Iterator[tuple[Cell | Formula, str, str]]:
    """Each captioned figure and each chosen equation, with its label and own tag."""
    for block in document.blocks:
        if isinstance(block, Cell) and block.caption:
            yield block, block.label, ""
        for part in block.parts if isinstance(block, Prose) else ():
            if not (isinstance(part, Formula) and part.display):
                continue
            marks = NUMBERING.findall(part.typed)
            labels = [text for kind, text in marks if kind == "label"]
            tags = [text for kind, text in marks if kind.startswith("tag")]
            if len(labels) > 1 or len(tags) > 1:
                message = (
                    "a formula has one number. Split it, or keep one label and tag"
                )
                problems.append(Problem(part.place, message))
            if not all(re.fullmatch(LABEL, label) for label in labels):
                message = "a label is made of letters, digits and `-`. Rename it"
                problems.append(Problem(part.place, message))
            unmarked_rows = part.typed.count(r"\\") + 1 - len(marks)
            automatic = _NUMBERED_ENVIRONMENT.search(part.typed) and unmarked_rows > 0
            if labels or tags or automatic:
                yield part, "".join(labels[:1]), "".join(tags[:1])
