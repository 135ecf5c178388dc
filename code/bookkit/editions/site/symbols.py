"""Gives the symbols in a page's formulas the meanings that they have on that page.

A symbol gets the number of its meaning in `data-s`, and the meanings follow the page in
a `<template>`. Where the meaning is in doubt, it gets none.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bookkit.editions.addresses import Addresses
from bookkit.editions.site import markup
from bookkit.editions.site.atoms import Atom, Run, runs_of
from bookkit.editions.site.links import LinkedPage
from bookkit.editions.site.sections import section_of
from bookkit.problems import Place, Problem
from bookkit.tex.mathml import typeset
from bookkit.weave.notation import Notation, Sense
from bookkit.weave.page import Markup, WovenPage

_FORMULA = re.compile(r"<math\b[^>]* data-tex=.*?</math>", re.DOTALL)
_OPENING_TAG = re.compile(r"<\w+")
_ARITHMETIC = "+−=<>|/"


@dataclass(frozen=True)
class _Rule:
    pattern: Run
    where: range
    sense: Sense | None
    """None for a borrowed letter."""

    @property
    def is_general(self) -> bool:
        return self.sense is not None and not self.sense.link

    def matches(self, atoms: Run) -> bool:
        return len(atoms) >= len(self.pattern) and all(
            map(self._fits, self.pattern, atoms)
        )

    def _fits(self, wanted: Atom, atom: Atom) -> bool:
        if wanted.name != atom.name or wanted.sup not in ((), atom.sup):
            return False
        if wanted.sub == atom.sub or _is_sign(wanted.name):
            return True
        if not wanted.sub:  # w_1 is one of the weights, but d_max could be anything
            return not self.is_general or _are_indices(atom.sub)
        alike = len(wanted.sub) == len(atom.sub) and _are_indices(atom.sub)
        return alike and not _is_labelled(wanted)

    def rank(self, atom: Atom) -> tuple[int, ...]:
        """The closest likeness wins, and then the latest section."""
        head = self.pattern[0]
        likeness = len(self.pattern), len(head.sup), len(head.sub), head.sub == atom.sub
        return *likeness, self.where.start


def explained(
    content: str, page: WovenPage, notation: Notation, addresses: Addresses
) -> str:
    if page.uri == notation.uri:
        return content
    rules: dict[str, list[_Rule]] = {}
    for rule in _rules(content, page, notation, addresses):
        rules.setdefault(rule.pattern[0].name, []).append(rule)
    numbers: dict[Sense, int] = {}
    foreign = [
        range(*paragraph.span())
        for words in notation.foreign
        for paragraph in re.finditer(
            rf"<p>(?:<strong>)?{re.escape(words)}.*?</p>", content, re.DOTALL
        )
    ]

    def marked(formula: re.Match[str]) -> str:
        if any(formula.start() in paragraph for paragraph in foreign):
            return formula[0]
        found = dict(_meanings(runs_of(formula[0]), rules, formula.start()))
        elements = itertools.count()

        def tag(opening: re.Match[str]) -> str:
            senses = found.get(next(elements), ())
            listed = " ".join(str(numbers.setdefault(s, len(numbers))) for s in senses)
            return f'{opening[0]} data-s="{listed}"' if listed else opening[0]

        return _OPENING_TAG.sub(tag, formula[0])

    content = _FORMULA.sub(marked, content)
    if not numbers:
        return content
    meanings = "".join(map(_entry, numbers))
    return f'{content}<template id="book-symbols">{meanings}</template>'


def notation_problems(
    notation: Notation,
    woven: Mapping[str, WovenPage],
    linked: Mapping[str, LinkedPage],
    addresses: Addresses,
) -> Iterator[Problem]:
    """The links in its tables are checked like any others."""
    yield from notation.problems
    for one in notation.borrowed:
        place = Place(woven[notation.uri].name)
        target = addresses.target(notation.uri, one.link)
        whole = target in linked and not woven[target].failed
        if target not in woven or (
            whole and section_of(linked[target].content, one.link) is None
        ):
            message = f"`borrowed` names '{one.link}', which is not in the book"
            yield Problem(place, f"{message}. Mend the address, or remove it")
        for tex in one.symbols:
            if not _pattern(tex, False):
                yield Problem(place, f"`borrowed` has `{tex}`. Write a symbol in TeX")


def _rules(
    content: str, page: WovenPage, notation: Notation, addresses: Addresses
) -> Iterator[_Rule]:
    def section(link: str) -> range | None:
        here = addresses.target(notation.uri, link) == page.uri
        return section_of(content, link) if here else None

    own = [
        _Rule(pattern, range(start.start, len(content)), sense)
        for sense in notation.senses
        if sense.link and (start := section(sense.link))
        for pattern in _patterns(sense.symbols, False)
    ]
    yield from own
    # Above its section, a letter of the chapter's own may have either meaning.
    taken = {a.name for rule in own for a in rule.pattern if not _is_labelled(a)}
    for sense in notation.senses:
        for pattern in _patterns(() if sense.link else sense.symbols, True):
            name = pattern[0].name
            # Outside the chapters, a lone letter is just a variable.
            is_letter = len(pattern) == len(name) == 1 and not _is_sign(name)
            if name not in taken and (page.chapter or not is_letter):
                yield _Rule(pattern, range(len(content)), sense)
    for one in notation.borrowed:
        if where := section(one.link):
            yield from (_Rule(p, where, None) for p in _patterns(one.symbols, False))


def _patterns(symbols: Iterable[str], is_general: bool) -> Iterator[Run]:
    return filter(None, (_pattern(tex, is_general) for tex in symbols))


def _pattern(tex: str, is_general: bool) -> Run:
    """What stands for the symbol: ⊙ in A⊙B, and σ( in σ(z)."""
    try:
        runs = runs_of(_FORMULA.findall(typeset(tex, False))[0])
    except ValueError:
        return ()
    signs = [atom for run in runs for atom in run if _is_sign(atom.name)]
    if is_general and signs:
        return (signs[0],)
    line = runs[0]
    if not any(atom.name for atom in line):  # a bare fraction would match every other
        return ()
    return line[:2] if [atom.name for atom in line[1:2]] == ["("] else line


def _is_sign(name: str) -> bool:
    if len(name) != 1 or name in _ARITHMETIC:
        return False
    return name == "‖" or unicodedata.category(name) == "Sm"


def _are_indices(names: Iterable[str]) -> bool:
    return all(re.fullmatch(r"[a-z]|\d+", name) for name in names)


def _is_labelled(symbol: Atom) -> bool:
    """In the tables, x_0 and n_L each name one thing, while x_i stands for many."""
    return not all(re.fullmatch("[a-z]", name) for name in symbol.sub)


def _meanings(
    runs: Iterable[Run], rules: Mapping[str, Sequence[_Rule]], position: int
) -> Iterator[tuple[int, list[Sense]]]:
    """Several, where two rows fit equally well."""
    for run in runs:
        borrowed_until = 0
        for at, atom in enumerate(run):
            fitting = [
                rule
                for rule in rules.get(atom.name, ())
                if position in rule.where and rule.matches(run[at:])
            ]
            ends = (at + len(rule.pattern) for rule in fitting if not rule.sense)
            borrowed_until = max([borrowed_until, *ends])
            if fitting and at >= borrowed_until:
                best = max(rule.rank(atom) for rule in fitting)
                senses = (r.sense for r in fitting if r.sense and r.rank(atom) == best)
                yield atom.element, list(dict.fromkeys(senses))


def _entry(sense: Sense) -> str:
    symbols = "，".join(typeset(tex, False) for tex in sense.symbols)
    meaning = "".join(
        markup.text(part.text) if isinstance(part, Markup) else markup.inline(part)
        for part in sense.meaning
    )
    scope = "本章" if sense.link else "全书"
    return f"<p><span>{symbols}</span><span>{meaning.strip()}</span><i>{scope}</i></p>"
