"""The Markdown extension that swaps tokens for HTML and marks glossary terms."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from bookkit.weave.glossary import Glossary

TOKEN = re.compile("\ue000[0-9a-f]{16}\ue001")
_RUNNING_TEXT = {"p", "li", "td"}
_CONTAINERS = {"div", "details", "ul", "ol", "blockquote", "table", "tbody", "tr"}


class BookExtension(Extension):
    def __init__(self, html: Mapping[str, str], glossary: Glossary) -> None:
        self._html, self._glossary = html, glossary

    def extendMarkdown(self, md: Markdown) -> None:
        md.ESCAPED_CHARS += ["$", "~", "@"]
        md.block_level_elements.remove("math")  # or a lone formula is no paragraph
        # After whitespace is normalised, which would drop the stash's markers.
        md.preprocessors.register(_Tokens(md, self._html), "book-tokens", 29)
        if self._glossary.terms:
            md.treeprocessors.register(_Terms(md, self._glossary), "book-terms", 3)


class _Tokens(Preprocessor):
    def __init__(self, md: Markdown, html: Mapping[str, str]) -> None:
        super().__init__(md)
        self._html = html

    def run(self, lines: list[str]) -> list[str]:
        def stash(token: re.Match[str]) -> str:
            return self.md.htmlStash.store(self._html.get(token[0], token[0]))

        return [TOKEN.sub(stash, line) for line in lines]


class _Terms(Treeprocessor):
    """Marks the first use of each term in running text."""

    def __init__(self, md: Markdown, glossary: Glossary) -> None:
        super().__init__(md)
        self._unseen = {term.name: term for term in glossary.terms}
        self._pattern = glossary.pattern

    def run(self, root: Element) -> None:
        children = list(root)
        if root.tag in _RUNNING_TEXT and "class" not in root.attrib:
            root.text, rebuilt = self._split(root.text)
            for child in children:
                child.tail, marked = self._split(child.tail)
                rebuilt += [child, *marked]
            root[:] = rebuilt
        for child in children:
            if child.tag in _RUNNING_TEXT | _CONTAINERS:
                self.run(child)

    def _split(self, text: str | None) -> tuple[str | None, list[Element]]:
        for match in self._pattern.finditer(text or ""):
            if term := self._unseen.pop(match[0], None):
                attributes = {
                    "class": "book-term",
                    "tabindex": "0",
                    "data-tip": term.tip,
                }
                span = Element("span", attributes)
                span.text = match[0]
                span.tail, later = self._split(match.string[match.end() :])
                return match.string[: match.start()], [span, *later]
        return text, []
