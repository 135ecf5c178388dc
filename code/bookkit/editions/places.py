"""Finds where something was typed, since converted Markdown keeps no lines."""

import re

from bookkit.problems import Place, Problem
from bookkit.weave.page import Example, Figure, Html, Markup, Passage, Shown, WovenPage


def places_of(page: WovenPage, pattern: str) -> list[Place]:
    """Each line where the page's Markdown or HTML has something that matches."""
    found = []
    for piece in page.pieces:
        if isinstance(piece, Example):
            shown = " ".join(map(_markup_of, piece.shown))
            found += [piece.cell.place] if re.search(pattern, shown) else []
        for part in piece.parts if isinstance(piece, Passage) else ():
            if isinstance(part, Markup):
                for match in re.finditer(pattern, part.text):
                    found.append(
                        part.place.down(part.text.count("\n", 0, match.start()))
                    )
    return found


def _markup_of(shown: Shown) -> str:
    if isinstance(shown, Html):
        return shown.markup
    parts = (
        shown.pictures[0].caption
        if isinstance(shown, Figure)
        else getattr(shown, "parts", ())
    )
    return " ".join(part.text for part in parts if isinstance(part, Markup))


def places_of_link(page: WovenPage, address: str) -> list[Place]:
    typed = rf"""(?<=[\s("'<=]){re.escape(address)}(?![^\s)"'>])"""
    return places_of(page, typed) or [Place(page.name)]


def dead_link(page: WovenPage, address: str, why: str) -> list[Problem]:
    message = f"this is a link '{address}', but {why}. Mend the address, or remove it"
    return [Problem(place, message) for place in places_of_link(page, address)]
