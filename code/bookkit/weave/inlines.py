"""Finishes a run of prose: values, formulas, references and citations."""

import difflib
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from urllib.parse import quote

from bookkit.problems import Place, Problem
from bookkit.settings import BIBLIOGRAPHY
from bookkit.source.bibliography import Work
from bookkit.source.document import (
    Citation,
    Cited,
    Constant,
    Formula,
    Inline,
    Reference,
    Text,
    Value,
    Verbatim,
)
from bookkit.tex.literal import literal
from bookkit.tex.macros import Macros
from bookkit.tex.mathml import typeset
from bookkit.weave.numbering import NUMBERING, Numbers, Target
from bookkit.weave.outputs import as_shown
from bookkit.weave.page import (
    NOT_COMPUTED,
    REFERENCES,
    SEARCH_HINT,
    Link,
    Markup,
    Math,
    Part,
    Plain,
    Span,
)

_TEX_REFERENCE = re.compile(r"\\(eq)?ref\s*\{([^{}]*)\}")
_NEEDLESS = "[一-鿿）”] [一-鿿《“]"
_LIKE_A_KEY = re.compile(r"[a-z]+\d{4}[a-z]*")


def address_from(uri: str, target: str) -> str:
    return quote(posixpath.relpath(f"/{target}", f"/{posixpath.dirname(uri)}"))


class InlineWeaver:
    """For one page, from top to bottom: it keeps the macros and the works cited."""

    def __init__(
        self,
        uri: str,
        numbers: Numbers,
        labels: Mapping[str, Target],
        works: Mapping[str, Work],
        problems: list[Problem],
    ) -> None:
        self._uri, self._numbers, self._labels = uri, numbers, labels
        self._works, self._problems = works, problems
        self._macros = Macros()
        self._cited: dict[str, Work] = {}

    def weave(
        self, parts: Iterable[Inline], values: Mapping[Value, str]
    ) -> Iterator[Part]:
        woven = list(self._finished(parts, values))
        for before, part, after in zip(
            [None, *woven], woven, [*woven[1:], None], strict=False
        ):
            if isinstance(part, Markup):
                # An author cannot know whether a reference starts or ends in Chinese.
                if isinstance(before, Link) and re.match(
                    _NEEDLESS, before.text[-1] + part.text
                ):
                    part = replace(part, text=part.text[1:])
                if isinstance(after, Link) and re.match(
                    _NEEDLESS, part.text[-2:] + after.text
                ):
                    part = replace(part, text=part.text[:-1])
            yield part

    def _finished(
        self, parts: Iterable[Inline], values: Mapping[Value, str]
    ) -> Iterator[Part]:
        for part in parts:
            match part:
                case Text():
                    yield Markup(part.text, part.place)
                case Verbatim() if part.text.startswith("`"):
                    yield Span(part.text)
                case Verbatim() if SEARCH_HINT.fullmatch(part.text):
                    yield Markup(part.text, part.place)
                case Value() | Cited() | Constant():
                    yield self._number(part, values)
                case Reference():
                    yield self._reference(part.label, part.place)
                case Citation():
                    yield self._citation(part)
                case Formula():
                    yield from self._formula(part, values)

    def works_cited(self, place: Place) -> Iterator[Part]:
        if self._cited:
            yield Markup(f"\n\n## {REFERENCES}\n\n", place)
        for work in self._cited.values():
            yield Markup(f'- <span id="ref-{work.key}"></span>', place)
            yield Plain(f"{work.by(6)}（{work.year}）. ")
            yield Link(work.title, work.url) if work.url else Plain(work.title)
            yield Plain(f". {work.venue}." if work.venue else ".")
            yield Markup("\n", place)

    def _number(
        self, part: Value | Cited | Constant, values: Mapping[Value, str]
    ) -> Plain:
        if isinstance(part, Value):
            return Plain(as_shown(values.get(part, NOT_COMPUTED)), field=part.field)
        source = getattr(part, "source", "")
        is_key = source in self._works or _LIKE_A_KEY.fullmatch(source)
        if is_key and (work := self._work(source, part.place)):
            source = f"{work.by(2)}，{work.year}"
        return Plain(part.text, source=source)

    def _missing(
        self, place: Place, what: str, name: str, known: Iterable[str]
    ) -> None:
        close = difflib.get_close_matches(name, list(known), 1)
        mend = f"Did you mean `{close[0]}`?" if close else "Add it, or mend the name"
        self._problems.append(Problem(place, f"{what} `{name}`. {mend}"))

    def _work(self, key: str, place: Place) -> Work | None:
        if key not in self._works:
            self._missing(place, f"{BIBLIOGRAPHY} has no entry", key, self._works)
            return None
        return self._cited.setdefault(key, self._works[key])

    def _citation(self, part: Citation) -> Part:
        if not (work := self._work(part.key, part.place)):
            return Plain(NOT_COMPUTED)
        when = "，".join(filter(None, [work.year, part.locator]))
        return Link(f"{work.by(2)}（{when}）", f"#ref-{work.key}")

    def _reference(self, label: str, place: Place, form: str = "") -> Link | Plain:
        if not (target := self._labels.get(label)):
            self._missing(place, "nothing has the label", label, self._labels)
            return Plain(NOT_COMPUTED)
        text = (form or target.form).format(target.number)
        if target.uri != self._uri and target.page_title and not form:
            text = f"《{target.page_title}》{text}"
        address = f"{address_from(self._uri, target.uri)}#{target.anchor}"
        return Link(text, address.removesuffix("#"))

    def _formula(self, formula: Formula, values: Mapping[Value, str]) -> Iterator[Part]:
        def refer(match: re.Match[str]) -> Link | Plain:
            return self._reference(
                match[2], formula.place, "({})" if match[1] else "{}"
            )

        if only := _TEX_REFERENCE.fullmatch(formula.typed.strip()):
            yield refer(only)
            return
        tex, filled = "", []
        for part in formula.parts:
            if isinstance(part, Text):
                tex += part.text
            else:
                filled.append(self._number(part, values))
                tex += literal(filled[-1].text, tex)
        target = self._numbers.targets.get(formula)
        try:
            if not target and any(kind for kind, _ in NUMBERING.findall(tex)):
                raise ValueError("only a display formula in prose can have a number")
            tex = _TEX_REFERENCE.sub(
                lambda match: rf"\text{{{refer(match).text}}}", tex
            )
            if tex := self._macros.expand(NUMBERING.sub("", tex)).strip():
                typeset(tex, formula.display)
                number = (target.number, target.anchor) if target else ()
                yield Math(tex, formula.display, tuple(filled), *number)
        except ValueError as error:
            self._problems.append(Problem(formula.place, str(error)))
            yield Plain(tex)
