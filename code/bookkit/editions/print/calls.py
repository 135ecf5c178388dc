"""Writes a manuscript as calls of the functions in `book.typ`.

It is all code, and no markup: text is only ever a string, so nothing in it has a
meaning to Typst.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from bookkit.editions.print.index import Entry
from bookkit.editions.print.manuscript import Chapter
from bookkit.editions.print.tree import HEADINGS, Node, is_block
from bookkit.problems import Place

_CALLS = {
    **{"strong": "bold", "em": "emph", "del": "strike", "sub": "sub", "sup": "super"},
    **{"note": "footnote", "blockquote": "quoted", "dt": "term", "dd": "meaning"},
}
_LONG_WORD = re.compile(r"[!-~]{25,}")
_CHUNK = re.compile(r"[^._/(,=]{1,20}[._/(,=]*|[._/(,=]{1,20}")
_ATOM = re.compile(r"[!-~]{1,24}")
_SHORT_LISTING = 10
_LONG_FORMULA = 60
_LONG_CELL = 200


def string(text: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", text)
    return (
        '"' + re.sub(r"[\x00-\x1f]", lambda m: f"\\u{{{ord(m[0]):x}}}", escaped) + '"'
    )


def array(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item},\n" for item in items) + ")"


def index(groups: Mapping[str, list[Entry]]) -> str:
    def entry(one: Entry) -> str:
        name, english, taught, see = map(
            string, (one.name, one.english, one.taught, one.see)
        )
        return f"({name}, {english}, {taught}, {array(map(string, one.used))}, {see})"

    listed = (f"({string(k)}, {array(map(entry, v))})" for k, v in groups.items())
    return f"index({array(listed)})" if groups else ""


class Writer:
    def __init__(self, formulas: Mapping[Node, str]) -> None:
        self._formulas = formulas
        self._depth = 1
        self._in_note = False
        self.places: list[Place] = []
        """A call that can fail names its place by the index in here."""

    def _at(self, node: Node) -> int:
        self.places.append(node.place)
        return len(self.places) - 1

    def _formula(self, node: Node) -> str:
        """In a scope of its own, where `bold` and `accent` are not `book.typ`'s."""
        return f"eval({string(self._formulas[node])}) /*@{self._at(node)}*/"

    def chapter(self, chapter: Chapter) -> str:
        self._depth = chapter.depth
        heading = self._heading(
            chapter.heading, "part" if chapter.is_part else "chapter"
        )
        return f"{heading}\n{self._content(chapter.body.children)}"

    def _content(self, children: Iterable[Node | str]) -> str:
        children = list(children)
        calls = [
            _breakable(child) if isinstance(child, str) else self._node(child, after)
            for child, after in zip(children, [*children[1:], ""], strict=False)
        ]
        return "{[]\n" + "\n".join(calls) + "\n}"

    def _heading(self, node: Node, role: str) -> str:
        # The contents and the running heads repeat it, and an id must not be repeated.
        ids = [inner.attributes.pop("id", "") for inner in list(node.walk())[1:]]
        level = self._depth + int(node.tag[1]) - 1
        arguments = string(role), str(level), string(node["number"]), string(node["id"])
        call = f"head({', '.join(arguments)}, {self._content(node.children)})"
        return "\n".join([call, *(f"mark({string(name)})" for name in ids if name)])

    def _node(self, node: Node, after: Node | str = "") -> str:
        if node.tag in HEADINGS:
            return self._heading(node, node.tag)
        mark = f"mark({string(node['id'])})" if node["id"] else "none"
        at = self._at(node)
        match node.tag:
            case "box":
                title, *body = node.nodes
                name = self._content(title.children)
                kind, whole = string(node["kind"]), str(_is_short(node)).lower()
                return f"boxed({kind}, {whole}, {mark}, {name}, {self._content(body)})"
            case "figure":
                frames = array(map(self._frame, node.nodes))
                return f"pictures({mark}, {string(node['number'])}, {frames})"
            case "equation":
                number = string(node["number"])
                return f"equation({at}, {mark}, {number}, {self._formula(node)})"
        call = self._unmarked(node, after, at)
        return f"{mark}\n{call}" if node["id"] else call

    def _unmarked(self, node: Node, after: Node | str, at: int) -> str:
        match node.tag:
            case "math" if len(node.text) > _LONG_FORMULA:
                return f"long-math({at}, {self._formula(node)})"
            case "math":
                return self._formula(node)
            case "code":
                return f"code({array(map(string, _chunks(node.text)))})"
            case "listing":
                return _listing(node, after)
            case "img":
                return f"picture({self._image(node)})"
            case "br":
                return "linebreak()"
            case "hr":
                return "rule()"
            case "ul" | "ol":
                start = f"start: {node['start'] or 1}, " if node.tag == "ol" else ""
                items = array(map(self._node_content, node.nodes))
                loose = any(sum(map(is_block, li.children)) > 1 for li in node.nodes)
                options = start + "spacing: 1.7em, " * loose
                return f"{'enum' if start else 'list'}({options}..{items})"
            case "table":
                return self._table(node, at)
            case "a":
                return self._link(node)
        inside, self._in_note = self._in_note, self._in_note or node.tag == "note"
        body = self._content(node.children)
        self._in_note = inside
        only_anchors = all(n.tag == "span" for n in node.nodes) and not node.text
        if node.tag == "p" and not only_anchors:
            # A sentence that leads into a formula or a listing stays with it.
            leads = node.text.endswith(("：", ":")) and is_block(after)
            leads |= getattr(after, "tag", "") == "equation"
            aside = node["kind"] == "aside"
            if leads and len(node.text) < _LONG_CELL:
                return f"lead({body})"
            return f"{'aside' if aside else 'par'}({body})"
        return f"{_CALLS[node.tag]}({body})" if node.tag in _CALLS else body

    def _node_content(self, node: Node) -> str:
        anchor = Node("span", node.place, [], {"id": node["id"]})
        return self._content([anchor] * bool(node["id"]) + node.children)

    def _link(self, node: Node) -> str:
        address, body = node["href"], self._content(node.children)
        if not address.startswith("#"):
            noted = node["paged"] and node.text != address and not self._in_note
            note = f"\nfootnote({{{_breakable(unquote(address))}}})" if noted else ""
            return f"outside({string(address)}, {body}){note}"
        name = node["kind"] or ("paged" if node["paged"] else "inside")
        return f"{name}({string(address[1:])}, {body})"

    def _frame(self, frame: Node) -> str:
        image, *caption = frame.nodes
        label = string(frame["label"])
        return f"({self._image(image)}, {label}, {self._content(caption)})"

    def _image(self, node: Node) -> str:
        file, alt = string(node["src"]), string(node["alt"])
        return f"size => image({file}, alt: {alt}, width: size) /*@{self._at(node)}*/"

    def _table(self, table: Node, at: int) -> str:
        rows = [node for node in _own(table) if node.tag == "tr"]
        heads = sum(len(node.nodes) for node in table.nodes if node.tag == "thead")
        cells: list[list[str]] = []
        columns: dict[int, list[Node]] = {}
        taken: set[tuple[int, int]] = set()
        for y, row in enumerate(rows):
            cells.append([])
            x = 0
            for cell in row.nodes:
                while (x, y) in taken:
                    x += 1
                wide, high = (max(int(cell[n] or 1), 1) for n in ("colspan", "rowspan"))
                taken |= {(x + a, y + b) for a in range(wide) for b in range(high)}
                for column in range(x, x + wide):
                    columns.setdefault(column, []).extend([cell] * (wide == 1))
                body = self._node_content(cell)
                cells[-1].append(
                    f"table.cell(x: {x}, y: {y}, colspan: {wide}, rowspan: {high}, "
                    f"align: {cell['align'] or 'left'}, "
                    f"breakable: {str(len(cell.text) > _LONG_CELL).lower()}, "
                    f"{f'bold({body})' if cell.tag == 'th' else body})"
                )
        atoms = array(array(self._atoms(columns[x])) for x in sorted(columns))
        head, body = (
            array(c for row in part for c in row)
            for part in (cells[:heads], cells[heads:])
        )
        captions = [node for node in table.nodes if node.tag == "caption"]
        lead = "".join(f"lead({self._node_content(node)})\n" for node in captions)
        call = f"tabular({at}, {len(rows)}, {heads}, {atoms}, {head}, {body})"
        return lead + call * bool(columns)

    def _atoms(self, cells: list[Node]) -> Iterator[str]:
        """What cannot be broken, and so decides how narrow a column can be."""
        found: dict[str, int] = {}
        for node in (node for cell in cells for node in cell.walk()):
            if node.tag in ("math", "equation"):
                yield self._formula(node)
            elif node.tag == "code":
                found |= {f"code(({string(c)},))": len(c) for c in _chunks(node.text)}
        for cell in cells:
            words = _ATOM.findall(_words(cell))
            found |= {f"bold({string(word)})": len(word) for word in words}
        yield from sorted(found, key=found.__getitem__, reverse=True)[:6]


def _is_short(box: Node) -> bool:
    """A short question stays on one page with its code, or with its answer."""
    plain = all(node.tag in ("title", "p", "listing") for node in box.nodes)
    plain &= not any(node.tag in ("img", "br") for node in box.walk())
    few_lines = len(box.nodes) + box.text.count("\n") <= _SHORT_LISTING + 4
    asks = box["kind"] in ("exercise", "question")
    return asks and plain and few_lines and len(box.text) < 2 * _LONG_CELL


def _words(node: Node) -> str:
    return "".join(
        child
        if isinstance(child, str)
        else (" " if child.tag in ("math", "code", "note", "br") else _words(child))
        for child in node.children
    )


def _own(table: Node) -> Iterator[Node]:
    for node in table.nodes:
        yield from node.nodes if node.tag in ("thead", "tbody") else [node]


def _chunks(code: str) -> list[str]:
    """A line may break between them."""
    return _CHUNK.findall(code) if len(code) > 12 else [code]


def _breakable(text: str) -> str:
    """An empty box lets the line break, and adds nothing to what a reader copies."""
    marked = _LONG_WORD.sub(lambda word: "\0".join(_CHUNK.findall(word[0])), text)
    return "; box(); ".join(map(string, marked.split("\0")))


def _listing(node: Node, after: Node | str) -> str:
    text = node.text.expandtabs(4 if node["language"] else 8)
    lines = text.split("\n")
    widest = max(
        sum(1 + (unicodedata.east_asian_width(char) in "WFA") for char in line)
        for line in lines
    )
    then_output = isinstance(after, Node) and after.tag == "listing" and after["kind"]
    options = {
        "language": string(node["language"]),
        "kind": string(node["kind"]),
        "name": string(node["label"]),
        "first": node["first"] or "none",
        "widest": widest,
        "whole": len(lines) <= _SHORT_LISTING,
        "joined": bool(then_output and not node["kind"]),
    }
    written = (
        f"{name}: {str(value).lower() if isinstance(value, bool) else value}"
        for name, value in options.items()
    )
    return f"listing({string(text)}, {', '.join(written)})"
