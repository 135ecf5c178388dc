"""Brings HTML down to the tags that `tree` lists, and refuses the rest.

Left out on purpose is what only a screen has: `screen-only` text, buttons, scripts,
style sheets and hidden elements.
"""

import copy
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from bookkit.editions.places import places_of
from bookkit.editions.print.tree import BLOCKS, HEADINGS, INLINES, Node, is_block, parse
from bookkit.problems import Place, Problem
from bookkit.weave.page import WovenPage

SCREEN_ONLY = 'Remove it, or wrap it in <div class="screen-only" markdown>'
_ON_SCREEN = {"screen-only", "md-button", "headerlink", "footnote-backref"}
_SYNONYMS = {
    **{"b": "strong", "i": "em", "s": "del", "kbd": "code", "samp": "code"},
    **{"small": "span", "abbr": "span", "section": "div", "tfoot": "tbody"},
    **{"figure": "div", "figcaption": "p", "summary": "p"},
}
_ALIGNMENT = re.compile(r"\s*text-align:\s*(left|right|center)\s*;?\s*")
_KEPT = ("id", "href", "src", "alt", "start", "colspan", "rowspan")
_ONLY_HOLDS = {
    "ul": {"li"},
    "ol": {"li"},
    "dl": {"dt", "dd"},
    "table": {"caption", "thead", "tbody", "tr"},
    "thead": {"tr"},
    "tbody": {"tr"},
    "tr": {"th", "td"},
}
_PARTS = set[str]().union(*_ONLY_HOLDS.values())
_BETWEEN_CHINESE = re.compile(
    r"(?<=[\u3000-\u9fff，；：？！）])\n(?=[\u3000-\u9fff（])"
)


class Tidier:
    """For one page. A `data-finished` element stands for that node of `finished`."""

    def __init__(
        self, page: WovenPage, finished: Sequence[Node], problems: list[Problem]
    ) -> None:
        self._page, self._finished, self._problems = page, finished, problems
        self._notes: dict[str, Node] = {}
        self._cell: Place | None = None

    def tidy(self, root: Node) -> Node:
        self._notes = {f"#{n['id']}": n for n in root.walk() if n["id"][:3] == "fn:"}
        root.children = self._children(root)
        return root

    def output(self, markup: str, place: Place) -> Node:
        """HTML that a cell displayed."""
        self._cell, whole = place, parse(markup, place)
        has_script = any(node.tag == "script" for node in whole.walk())
        marked = any("screen-only" in node.classes for node in whole.walk())
        count = len(self._problems)
        tree = self.tidy(whole)
        self._cell = None
        if has_script and not (marked or tree.children or self._problems[count:]):
            message = "only a script draws this output. Give it a text for paper"
            self._problems.append(Problem(place, message))
        return tree

    def _refuse(self, what: str, pattern: str) -> None:
        places = [self._cell] if self._cell else places_of(self._page, pattern)
        message = f"{what} cannot be printed. {SCREEN_ONLY}"
        self._problems += [
            Problem(place, message) for place in places or [Place(self._page.name)]
        ]

    def _children(self, node: Node) -> list[Node | str]:
        children = [new for old in node.children for new in self._child(old, node)]
        if node.tag in _ONLY_HOLDS:
            children = [c for c in children if isinstance(c, Node) or c.strip()]
            for child in children:
                if getattr(child, "tag", "") not in _ONLY_HOLDS[node.tag]:
                    self._refuse(f"what stands loose in <{node.tag}>", f"<{node.tag}")
            return children
        if node.tag in INLINES or _SYNONYMS.get(node.tag) in INLINES:
            return children
        if node.tag in ("div", "details") or any(map(is_block, children)):
            return list(_in_paragraphs(children, node.place))
        return _trimmed(children)

    def _child(self, node: Node | str, parent: Node) -> Iterator[Node | str]:
        if isinstance(node, str):
            yield re.sub(r"[ \t\r\n]+", " ", _BETWEEN_CHINESE.sub("", node))
        elif self._real(node) is not node:
            yield self._real(node)
        elif _is_for_screen(node):
            # A link to something in it still has somewhere to go.
            ids = [n["id"] for n in map(self._real, node.walk()) if n["id"]]
            yield from (Node("span", node.place, [], {"id": name}) for name in ids)
        elif node.tag == "sup" and node.nodes and node.nodes[0]["href"] in self._notes:
            note = self._notes[node.nodes[0]["href"]]
            # A copy, since a note can have several marks.
            yield Node("note", node.place, copy.deepcopy(self._children(note)))
        elif "tabbed-set" in node.classes:
            labels, blocks = (part.nodes for part in node.nodes[-2:])
            for label, block in zip(labels, blocks, strict=True):
                yield self._box("tab", label, block)
        elif "task-list-control" in node.classes:
            yield "☑" if "checked" in node.nodes[0].attributes else "☐"
        elif node.tag == "details" or "admonition" in node.classes:
            first = next(iter(node.nodes), node)
            titled = first.tag == "summary" or "admonition-title" in first.classes
            node.children = [c for c in node.children if not (titled and c is first)]
            kind = next((c for c in node.classes if c != "admonition"), "note")
            yield self._box(kind, first if titled else Node("p", node.place), node)
        elif node.tag == "pre":
            for inner in self._finished_in(node):
                message = "an indented block is printed as typed. Fence it, or dedent"
                self._problems.append(Problem(inner.place, message))
            yield Node("listing", node.place, [node.text.strip("\n")])
        elif node.tag != "wbr" and "footnote" not in node.classes:
            yield from self._plain(node, parent)

    def _real(self, node: Node) -> Node:
        stands_in = node["data-finished"] and not self._cell
        return self._finished[int(node["data-finished"])] if stands_in else node

    def _finished_in(self, node: Node) -> list[Node]:
        return [self._real(n) for n in node.walk() if self._real(n) is not n]

    def _place_of(self, node: Node) -> Place:
        """Markdown keeps no lines, so a table or an image is found by what it says."""
        if self._cell or node.tag not in ("table", "img"):
            return node.place
        if finished := self._finished_in(node):
            return finished[0].place
        texts = [c for n in node.walk() for c in n.children if isinstance(c, str)]
        typed = node["src"] or max(map(str.strip, texts), key=len, default="")
        bar = "" if node["src"] else r"(?=.*(?:\||</t))"
        return next(iter(places_of(self._page, re.escape(typed) + bar)), node.place)

    def _box(self, kind: str, title: Node, body: Node) -> Node:
        heading = Node("title", title.place, self._children(title))
        children = _in_paragraphs(self._children(body), body.place)
        return Node("box", body.place, [heading, *children], {"kind": kind})

    def _plain(self, node: Node, parent: Node) -> Iterator[Node | str]:
        tag = _SYNONYMS.get(node.tag, node.tag)
        if tag not in BLOCKS | INLINES or (
            tag in _PARTS
            and tag not in _ONLY_HOLDS.get(_SYNONYMS.get(parent.tag, parent.tag), ())
        ):
            self._refuse(f"<{node.tag}>", rf"(?i)<{re.escape(node.tag)}\b")
            return
        attributes = {name: node[name] for name in _KEPT if node[name]}
        for name in ("start", "colspan", "rowspan"):
            if not attributes.get(name, "1").isdecimal():
                self._refuse(f'{name}="{node[name]}"', re.escape(node[name]))
        if aligned := _ALIGNMENT.fullmatch(node["style"]):
            attributes["align"] = aligned[1]
        elif node["style"]:
            self._refuse(f"the style `{node['style']}`", re.escape(node["style"]))
        if tag == "a":
            attributes |= {"paged": "yes", "id": node["id"] or node["name"]}
        children = self._children(node)
        if any(map(is_block, children)):
            if tag in HEADINGS | INLINES - {"span"}:
                self._refuse(f"a block inside <{tag}>", rf"<{tag}\b")
            if tag in ("p", "span"):
                tag, children = "div", list(_in_paragraphs(children, node.place))
        if tag in ("p", "div") and not attributes.get("id"):
            if tag == "div" or not children:
                yield from children
                return
        elif tag == "li" and node.children and not children:  # all was for a screen
            return
        yield Node(tag, self._place_of(node), children, attributes)


def _is_for_screen(node: Node) -> bool:
    return (
        node.tag in ("script", "link")
        or "hidden" in node.attributes
        or not _ON_SCREEN.isdisjoint(node.classes)
    )


def _trimmed(children: Iterable[Node | str]) -> list[Node | str]:
    joined: list[Node | str] = []
    for is_text, group in itertools.groupby(children, lambda c: isinstance(c, str)):
        run = list(group)
        joined += [re.sub(" +", " ", "".join(map(str, run)))] if is_text else run
    if joined and isinstance(joined[0], str):
        joined[0] = joined[0].lstrip(" ")
    if joined and isinstance(joined[-1], str):
        joined[-1] = joined[-1].rstrip(" \xa0")
    return [child for child in joined if child != ""]


def _in_paragraphs(
    children: Iterable[Node | str], place: Place
) -> Iterator[Node | str]:
    for blocks, group in itertools.groupby(children, is_block):
        if blocks:
            yield from group
        elif run := _trimmed(group):
            yield Node("p", place, run)
