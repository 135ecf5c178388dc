"""The notation page keeps up with the formulas of the real book."""

import re
from xml.etree.ElementTree import fromstring

from real_book import LESSONS, url_of

PAGES = ["basics/primer.md", *LESSONS]
SCRIPTED = {"msub", "msup", "msubsup", "munder", "munderover"}


def formulas(site, page):
    content = (site / url_of(page) / "index.html").read_text(encoding="utf-8")
    for math in re.findall(r"<math\b[^>]* data-tex=.*?</math>", content, re.DOTALL):
        yield fromstring(re.sub(r"&(?!amp;|lt;|gt;|quot;)\w+;", " ", math))


def letters(element):
    """Without those in scripts, which may be labels, and without Euler's number."""
    text = element.text or ""
    if element.tag == "mi" and len(text) == 1 and text.isalpha() and text != "e":
        yield element
    for child in element[:1] if element.tag in SCRIPTED else element:
        yield from letters(child)


def test_nearly_every_letter_of_a_displayed_formula_has_a_tip(site):
    found = [
        (page, letter)
        for page in PAGES
        for formula in formulas(site, page)
        if formula.get("display") == "block"
        for letter in letters(formula)
    ]
    bare = [f"{page}: {one.text}" for page, one in found if not one.get("data-s")]
    assert len(bare) / len(found) <= 0.05, sorted(set(bare))


def test_no_symbol_is_given_two_meanings_at_once(site):
    doubled = {
        f"{page}: {element.text}"
        for page in PAGES
        for formula in formulas(site, page)
        for element in formula.iter()
        if " " in element.get("data-s", "")
    }
    assert doubled == set()
