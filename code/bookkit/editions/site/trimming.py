"""Takes from Material's style sheet the rules for classes that a site never has."""

import re
from collections.abc import Set
from pathlib import Path

SHEET = "assets/stylesheets/main.*.min.css"
_RULE = re.compile(r"([^{};]+)(\{[^{}]*\})")
_COMMA = re.compile(r",(?![^()\[\]]*[)\]])")
_CONDITION = re.compile(r"\(.*\)|\[[^\]]*\]")  # `:not(.x)` holds without any `.x`
_CLASS = re.compile(r"\.([A-Za-z_][\w-]*)")
_WORD = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_MARKUP = re.compile(
    r"""\sclass=(?:"[^"]*"|'[^']*'|[^\s>]*)|<script.*?</script>""", re.S
)
_FOREIGN = {"runtime", "katex"}
"""Folders whose large scripts know nothing of the theme."""


def trim_styles(site: Path) -> None:
    """For a finished site. A word in any of its scripts counts as a class."""
    texts = {
        found
        for page in site.rglob("*.html")
        for found in _MARKUP.findall(page.read_text("utf-8", "replace"))
    }
    texts |= {
        script.read_text("utf-8", "replace")
        for script in site.rglob("*.js")
        if _FOREIGN.isdisjoint(script.relative_to(site).parts)
    }
    words = set(_WORD.findall(" ".join(texts)))
    for sheet in site.glob(SHEET):
        sheet.write_bytes(trimmed(sheet.read_text("utf-8"), words).encode())


def trimmed(sheet: str, classes: Set[str]) -> str:
    def needed(rule: re.Match[str]) -> str:
        selectors = [
            selector
            for selector in _COMMA.split(rule[1])
            if classes >= set(_CLASS.findall(_CONDITION.sub("", selector)))
        ]
        return ",".join(selectors) + rule[2] if selectors else ""

    return _RULE.sub(needed, sheet)
