"""Reads the glossary page, which the tips and the search share."""

import re
from dataclasses import dataclass

from bookkit.weave.page import Passage, WovenPage, as_text

_ENTRY = re.compile(
    r"^\[(?P<name>.+?)\]\((?P<link>.+?)\)（(?P<english>.+?)）[ \t]*\n"
    r"(?P<senses>(?:\n?: +.+\n)+)",
    re.MULTILINE,
)
_ALIASES = re.compile(r"也叫([^。\n]+)。$")


@dataclass(frozen=True)
class Term:
    name: str
    english: tuple[str, ...]
    aliases: tuple[str, ...]
    senses: tuple[str, ...]
    link: str
    """To the chapter that teaches it, from the glossary page."""
    related: tuple[str, ...] = ()
    """Words that should find it in a search, and are no names of it."""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases, *self.english)

    @property
    def tip(self) -> str:
        """Nothing knows which sense a sentence means, so a tip gives them all."""
        if len(self.senses) == 1:
            return f"{self.name}（{self.english[0]}）：{self.senses[0]}"
        numbered = (
            f"{chr(ord('①') + n)} {sense}" for n, sense in enumerate(self.senses)
        )
        return f"{self.name}，视上下文：{' '.join(numbered)}"


@dataclass(frozen=True)
class Glossary:
    uri: str = ""
    terms: tuple[Term, ...] = ()
    unrelated: tuple[str, ...] = ()
    """Longer words that merely contain a term, such as 平方差. They get no tip."""

    @property
    def pattern(self) -> re.Pattern[str]:
        """Finds the longest of the terms and the unrelated words."""
        words = [*(term.name for term in self.terms), *self.unrelated]
        return re.compile(
            "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        )


def read_glossary(page: WovenPage) -> Glossary:
    text = "".join(as_text(p.parts) for p in page.pieces if isinstance(p, Passage))
    related = page.meta.get("related", {})
    terms = []
    for entry in _ENTRY.finditer(text):
        senses = re.findall(r"^: +(.*\S)", entry["senses"], re.MULTILINE)
        aliases = [
            n
            for s in senses
            for names in _ALIASES.findall(s)
            for n in names.split("、")
        ]
        terms.append(
            Term(
                entry["name"],
                tuple(entry["english"].split("，")),
                tuple(map(str.strip, aliases)),
                tuple(_ALIASES.sub("", sense) for sense in senses),
                entry["link"],
                tuple(related.get(entry["name"], ())),
            )
        )
    return Glossary(page.uri, tuple(terms), tuple(page.meta.get("unrelated", ())))
