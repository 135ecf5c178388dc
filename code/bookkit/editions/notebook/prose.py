"""Woven text as the Markdown that Jupyter reads."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from bookkit.check.footnotes import FOOTNOTE
from bookkit.editions.addresses import EDITION, is_elsewhere
from bookkit.editions.notebook.screen import ScreenFilter
from bookkit.reader.notebook import escaped
from bookkit.source.document import Cell, Formula, Text, Value
from bookkit.tex.literal import literal
from bookkit.weave.page import SEARCH_HINT, Link, Markup, Math, Part, Plain

Locate: TypeAlias = Callable[[str], str | None]
"""Where a relative address of the page leads from its notebook, if anywhere."""

_ADDRESS = re.compile(
    r"""(?P<start>(?:\]\(|^ *\[[^\]^]+\]: +)<?|<\w+ [^<>]*(?:src|href)=["'])"""
    r"""(?P<address>[^)\s"'<>]+)""",
    re.M,
)
_NOWHERE = "\ue000"
_DEAD_LINK = re.compile(rf"\[((?:\\.|[^\[\]\\]|\[[^\[\]]*\])*)\]\(<?{_NOWHERE}[^)]*\)")
_ATTRIBUTES = re.compile(r"[ ]?\{:? ?[.#][^{}\n]*\}")
_IN_TEXT, _IN_TEX = "\ue001", "\ue002"


class Prose:
    """For one page, from top to bottom: it numbers the footnotes."""

    def __init__(self, chapter: str, locate: Locate) -> None:
        self._chapter, self._locate = chapter, locate
        self._footnotes: dict[str, int] = {}

    def inline(self, parts: Iterable[Part]) -> str:
        text = _DEAD_LINK.sub(r"\1", "".join(map(self._part, parts)))
        # CommonMark leaves the stars of `**提醒：**先` in place.
        return re.sub(
            r"\*\*(?=[^\s\x00-\x7f])([^*\n]+)\*\*",
            r"<strong>\1</strong>",
            text.replace(_NOWHERE, ""),
        )

    def caption(self, parts: Iterable[Part]) -> str:
        return self.inline(ScreenFilter().parts(parts))

    def template(self, cell: Cell, caption: Sequence[Part]) -> tuple[str, list[str]]:
        """A caption for `show_frame`, and the f-string field of each of its values."""
        formulas = (
            part
            for part in cell.caption
            if isinstance(part, Formula)
            and not all(isinstance(inner, Text) for inner in part.parts)
        )
        blanked = [
            _with_slots(part, next(formulas))
            if isinstance(part, Math) and part.values
            else part
            for part in caption
        ]
        parts, fields = [], []
        for part in ScreenFilter().parts(blanked):
            if isinstance(part, Plain) and part.field:
                fields.append(part.field)
                part = Plain(_IN_TEXT)
            elif isinstance(part, Math):
                fields += [value.field for value in part.values]
            parts.append(part)
        text = re.sub("[{}]", r"\g<0>\g<0>", self.inline(parts))
        return text.replace(_IN_TEXT, "{}").replace(_IN_TEX, "{:tex}"), fields

    def _part(self, part: Part) -> str:
        match part:
            case Plain():
                return escaped(part.text)
            case Math():
                dollars = "$$" if part.display else "$"
                tag = rf" \tag{{{part.number}}}" if part.number else ""
                return dollars + " ".join(part.tex.split()) + tag + dollars
            case Link():
                return self._located(f"[{escaped(part.text)}]({part.address})")
            case Markup():
                text = SEARCH_HINT.sub("", part.text)
                text = FOOTNOTE.sub(self._footnote, _ATTRIBUTES.sub("", text))
                if self._chapter and (title := re.search("^# ", text, re.MULTILINE)):
                    text = (
                        f"{text[: title.end()]}{self._chapter}　{text[title.end() :]}"
                    )
                    self._chapter = ""
                return self._located(text)
        return part.text

    def _footnote(self, match: re.Match[str]) -> str:
        number = self._footnotes.setdefault(match["name"], len(self._footnotes) + 1)
        return "\n" * bool(match["text"]) + f"{match['start'] or ''}<sup>{number}</sup>"

    def _located(self, text: str) -> str:
        def located(link: re.Match[str]) -> str:
            if is_elsewhere(address := link["address"]):
                return link[0]
            found = not address.startswith(EDITION) and self._locate(address)
            return link["start"] + (found or _NOWHERE)

        return _ADDRESS.sub(located, text)


def _with_slots(math: Math, typed: Formula) -> Math:
    """Its TeX has had macros expanded, so a value is found by counting its likes."""
    values, before, slots = iter(math.values), "", []
    for part in typed.parts:
        if isinstance(part, Text):
            before += part.text
            continue
        written = literal((value := next(values)).text, before)
        starts = [*_starts(written, math.tex)]
        earlier = len([*_starts(written, before + written)]) - 1
        if isinstance(part, Value) and written and earlier < len(starts):
            slots.append((starts[earlier], len(written), value))
        before += written
    slots.sort(key=lambda slot: slot[0])
    tex = math.tex
    for start, length, _ in reversed(slots):
        tex = tex[:start] + _IN_TEX + tex[start + length :]
    return replace(math, tex=tex, values=tuple(value for *_, value in slots))


def _starts(part: str, text: str) -> Iterator[int]:
    return (match.start() for match in re.finditer(f"(?={re.escape(part)})", text))
