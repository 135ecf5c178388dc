"""A woven page as a tree.

Its Markdown is read by the library and the extensions that the site uses, so that every
edition agrees on what is bold, what is a list and what an anchor is called. Whatever
was computed goes through as a token, and so is never read as Markdown.
"""

import html
import itertools
import re
from collections.abc import Iterable, Iterator

from bookkit.editions.markdown.dialect import adapt
from bookkit.editions.markdown.extension import BookExtension
from bookkit.editions.markdown.leftovers import leftovers
from bookkit.editions.print.tidying import Tidier
from bookkit.editions.print.tree import Node, parse
from bookkit.editions.volume import Publication
from bookkit.problems import Place, Problem
from bookkit.source.document import Listing
from bookkit.tex.mathml import plain_text, typeset
from bookkit.weave.glossary import Glossary
from bookkit.weave.markdown import indented, not_run
from bookkit.weave.page import (
    SEARCH_HINT,
    Activity,
    Example,
    Excerpt,
    Figure,
    Html,
    Link,
    Markup,
    Math,
    Part,
    Passage,
    Piece,
    Plain,
    Printout,
    Shown,
    Span,
    WovenPage,
)

_MOST_FRAMES = 8
"""Up to here all are printed, since the prose may speak of any."""
_SAMPLE = 6
_FENCE = re.compile(r"[`~]+[ {.]*(?P<language>[\w+#-]*(?![\w=]))?(?P<options>.*)")
_OPTION = re.compile(r"""(\w+)=["'](.*?)["']""")


def read_page(
    page: WovenPage, publication: Publication, problems: list[Problem]
) -> Node:
    """Its addresses and ids are still those of the sources."""
    return _Reader(page, publication, problems).read()


def chosen_frames(count: int, start: int) -> list[int]:
    """Evenly spread from the first to the last, with the one that the site opens on."""
    if count <= _MOST_FRAMES:
        return list(range(count))
    spread = [round(n * (count - 1) / (_SAMPLE - 1)) for n in range(_SAMPLE)]
    if start not in spread:
        spread.remove(min(spread[1:-1], key=lambda index: abs(index - start)))
    return sorted({*spread, start})


class _Reader:
    def __init__(
        self, page: WovenPage, publication: Publication, problems: list[Problem]
    ) -> None:
        self._page, self._problems = page, problems
        self._place = Place(page.name)
        self._stand_ins: dict[str, str] = {}
        self._finished: list[Node] = []
        self._tidier = Tidier(page, self._finished, problems)
        extension = BookExtension(self._stand_ins, Glossary())
        self._markdown = publication.extensions.converter(extension)

    def read(self) -> Node:
        tree = self._convert(adapt("".join(map(self._piece, self._page.pieces))))
        return self._tidier.tidy(tree)

    def _convert(self, markdown: str) -> Node:
        converted = self._markdown.reset().convert(markdown)
        self._problems += leftovers(self._page, converted)
        return parse(converted, Place(self._page.name))

    def _node(self, tag: str, *children: Node | str, **attributes: str) -> Node:
        return Node(tag, self._place, list(children), attributes)

    def _token(self, node: Node, tag: str = "div", text: str = "") -> str:
        """`text` is what the site has there, from which a heading takes its anchor."""
        number = len(self._finished)
        self._finished.append(node)
        token = f"\ue000{number:016x}\ue001"
        opening = f'<{tag} data-finished="{number}">'
        self._stand_ins[token] = f"{opening}{html.escape(text)}</{tag}>"
        return token

    def _piece(self, piece: Piece) -> str:
        match piece:
            case Passage():
                return self._prose(piece.parts)
            case Listing():
                self._place = piece.place
                first, *lines = piece.text.strip("\n").split("\n")
                fence = _FENCE.match(first.strip())
                assert fence
                code, language = "\n".join(lines[:-1]), fence["language"] or ""
                chunks = [self._listing(code, language, fence["options"])]
            case Excerpt():
                title = f'title="源码 {piece.symbol}"'
                chunks = [self._listing(piece.source.code, "python", title)]
            case Activity():
                chunks = [
                    self._token(self._node("div", id=piece.anchor)),
                    self._listing(piece.code, "python"),
                    self._aside(piece.terms),
                ]
            case Example():
                chunks = list(self._example(piece))
        return indented(chunks, piece.indent)

    def _prose(self, parts: Iterable[Part]) -> str:
        text = ""
        for part in parts:
            if isinstance(part, Markup):
                text += SEARCH_HINT.sub("", part.text)
                self._place = part.place.down(part.text.count("\n"))
            else:
                text += self._token(self._inline(part), "code", _site_text(part))
        return text

    def _inline(self, part: Span | Plain | Math | Link) -> Node:
        match part:
            case Span():
                return self._node("code", re.sub(r"\n\s*", " ", part.code))
            case Plain():
                return self._node("span", part.text, source=part.source)
            case Link():
                # A chapter, a figure or an equation is found by its number.
                paged = "yes" if "#try-" in part.address else ""
                return self._node("a", part.text, href=part.address, paged=paged)
            case Math():
                return self._node(
                    "equation" if part.display else "math",
                    part.tex,
                    number=part.number,
                    id=part.anchor,
                    source=next((v.source for v in part.values if v.source), ""),
                )

    def _aside(self, text: str) -> str:
        return self._token(self._node("p", text, kind="aside"))

    def _listing(self, code: str, language: str, options: str = "") -> str:
        given = dict(_OPTION.findall(options))
        label, first = given.get("title", ""), given.get("linenums", "").split()[:1]
        if ranges := given.get("hl_lines", "").split():  # paper may have no colour
            first = first or ["1"]
            shift = int(first[0]) - 1
            lines = re.sub(r"\d+", lambda n: str(int(n[0]) + shift), "、".join(ranges))
            label = f"{label}（留意第 {lines} 行）"
        return self._token(
            self._node(
                "listing", code, language=language, label=label, first="".join(first)
            )
        )

    def _example(self, example: Example) -> Iterator[str]:
        cell = example.cell
        self._place = cell.place
        if example.activity:
            yield self._token(self._node("div", id=example.activity.anchor))
        if example.visible:
            yield self._listing(cell.code, "python", cell.attributes)
        if cell.skip:
            yield self._aside(not_run(cell.skip))
        for shown in example.shown:
            self._place = cell.place
            yield self._shown(shown)

    def _shown(self, shown: Shown) -> str:
        match shown:
            case Passage():
                return self._prose(shown.parts)
            case Printout():
                kind = shown.kind or "output"
                return self._token(self._node("listing", shown.text, kind=kind))
            case Html():
                return self._token(self._tidier.output(shown.markup, self._place))
            case Figure():
                return self._token(self._figure(shown))

    def _figure(self, figure: Figure) -> Node:
        node = self._node("figure", number=figure.number, id=figure.anchor)
        frames = chosen_frames(len(figure.pictures), figure.start)
        for picture in (figure.pictures[index] for index in frames):
            # The "x" keeps a caption that starts with "1." or "#" a paragraph.
            tree = self._convert("x " + self._prose(picture.caption))
            first, *rest = itertools.chain(*(p.children for p in tree.nodes))
            caption = self._node("span", str(first)[1:].lstrip(), *rest)
            caption = self._tidier.tidy(caption)
            alt = " ".join(filter(None, [figure.number, picture.label])) or caption.text
            image = self._node("img", file=picture.image.light, alt=alt)
            captioned = [caption] if figure.number or len(frames) > 1 else []
            frame = self._node("frame", image, *captioned, label=picture.label)
            node.children.append(frame)
        return node


def _site_text(part: Span | Plain | Math | Link) -> str:
    if isinstance(part, Math):
        return plain_text(typeset(part.tex, part.display))
    return part.code if isinstance(part, Span) else part.text
