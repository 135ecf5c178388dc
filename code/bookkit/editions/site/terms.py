"""Holds each glossary entry to a section that speaks of its term."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import urlsplit

from bookkit.editions.addresses import Addresses
from bookkit.editions.places import places_of
from bookkit.editions.site.links import LinkedPage
from bookkit.editions.site.sections import LISTING, section_of
from bookkit.problems import Place, Problem
from bookkit.tex.mathml import plain_text
from bookkit.weave.glossary import Glossary, Term
from bookkit.weave.page import WovenPage


def misplaced_terms(
    glossary: Glossary,
    woven: Mapping[str, WovenPage],
    linked: Mapping[str, LinkedPage],
    addresses: Addresses,
) -> Iterator[Problem]:
    for term in glossary.terms:
        target = addresses.target(glossary.uri, term.link)
        if target not in linked or woven[target].failed:
            continue  # reported already
        if fault := _fault(term, linked[target].content):
            page = woven[glossary.uri]
            places = places_of(page, re.escape(f"[{term.name}]({term.link})"))
            message = f"the link of {term.name} {fault}. Link where it is defined"
            yield Problem(places[0] if places else Place(page.name), message)


def _fault(term: Term, content: str) -> str:
    if not urlsplit(term.link).fragment:
        return "has no anchor"
    if not (section := section_of(content, term.link)):
        return ""  # a dead anchor, which is reported as such
    # Not in a listing, where DecisionTreeClassifier would pass for "decision tree".
    prose = LISTING.sub("", content[section.start : section.stop])
    text = _folded(plain_text(prose))
    if any(_folded(name) in text for name in term.names):
        return ""
    return "leads to a section that has none of its names"


def _folded(text: str) -> str:
    return "".join(text.casefold().split())
