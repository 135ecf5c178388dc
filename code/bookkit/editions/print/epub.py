"""The book as an EPUB 3. Pandoc splits it into files, and packs them."""

import io
import json
import re
import shutil
import tempfile
import uuid
import zipfile
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from bookkit.editions.fonts import MATH
from bookkit.editions.print.manuscript import Chapter, bind
from bookkit.editions.print.mathml import to_xml
from bookkit.editions.print.tools import pandoc, timestamp
from bookkit.editions.print.tree import HEADINGS, Node, is_block
from bookkit.editions.volume import Volume
from bookkit.tex.portable import one_line

_STYLE = Path(__file__).with_name("epub.css")
_ATTRIBUTES = ("id", "href", "src", "alt", "start", "colspan", "rowspan", "align")
# matplotlib draws a space as a path without `d`, which EPUB's schema demands.
_EMPTY_PATH = re.compile(rb"<path(?=[\s/])(?![^>]*\sd\s*=)")
# It names an image by its content, so two alike share an id, which nothing uses.
_IMAGE_ID = re.compile(rb' id="image[0-9a-f]{10}"')
# A line would break between a formula and its punctuation.
_PUNCTUATED = re.compile(
    r'[（“]*<code class="book-math">[^<]*</code>[，。；：、？！）”]+'
)
_BOX_NAMES = {"exercise": "动手", "detour": "选读", "question": "问"}


def to_epub(volume: Volume) -> bytes:
    """Raises `Refused`."""
    manuscript, publication = bind(volume), volume.publication
    writer = _Writer()
    text = "".join(map(writer.chapter, manuscript.chapters)) + writer.notes()
    text = _PUNCTUATED.sub(r'<span class="together">\g<0></span>', text)
    parsed = pandoc("--from=html", "--to=json", "--preserve-tabs", text=text)
    document = json.loads(parsed, object_hook=_with_mathml)
    name = f"{publication.title} {volume.origin.commit}"
    words = {
        "title": publication.title,
        "subtitle": publication.description,
        "lang": "zh-Hans",
        "toc-title": "目录",
        "rights": "　".join(volume.imprint),
        "identifier": uuid.uuid5(uuid.NAMESPACE_URL, name).urn,
    }
    document["meta"] = {k: {"t": "MetaString", "c": v} for k, v in words.items() if v}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for file, content in manuscript.images.items():
            valid = content
            if file.endswith(".svg"):
                valid = _IMAGE_ID.sub(b"", _EMPTY_PATH.sub(rb'<path d=""', content))
            (folder / file).write_bytes(valid)
        shutil.copyfile(MATH.file, folder / "math.ttf")
        epub = pandoc(
            *("--from=json", "--to=epub3", "--output=-", "--wrap=none"),
            *("--toc", "--toc-depth=3", "--split-level=2", "--fail-if-warnings"),
            *(f"--css={_STYLE}", "--epub-embed-font=math.ttf"),
            text=json.dumps(document),
            folder=folder,
            time=timestamp(volume.origin),
        )
    return _with_formulas_declared(epub)


def _with_formulas_declared(epub: bytes) -> bytes:
    """Pandoc copies a heading's formula to the contents, and does not declare it."""
    mended = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(epub)) as old, zipfile.ZipFile(mended, "w") as new:
        if b"<math" not in old.read("EPUB/nav.xhtml"):
            return epub
        for entry in old.infolist():
            content = old.read(entry)
            if entry.filename.endswith(".opf"):
                content = content.replace(
                    b'properties="nav"', b'properties="nav mathml"'
                )
            new.writestr(entry, content)
    return mended.getvalue()


def _element(tag: str, content: str, **attributes: str) -> str:
    written = "".join(
        f' {name.rstrip("_")}="{escape(value)}"'
        for name, value in attributes.items()
        if value or name == "alt"
    )
    end = "" if tag in ("br", "hr", "img") else f"{content}</{tag}>"
    return f"<{tag}{written}>{end}"


class _Writer:
    """Writes the HTML that pandoc reads without loss."""

    def __init__(self) -> None:
        self._notes: list[str] = []
        self._depth = 1

    def chapter(self, chapter: Chapter) -> str:
        self._depth = chapter.depth
        return self._node(chapter.heading) + self._content(chapter.body.children)

    def notes(self) -> str:
        items = (
            _element("li", text, id=f"fn{n}") for n, text in enumerate(self._notes)
        )
        notes = _element("ol", "".join(items))
        return _element("section", notes, role="doc-endnotes") if self._notes else ""

    def _content(self, children: Iterable[Node | str]) -> str:
        return "".join(
            escape(child) if isinstance(child, str) else self._node(child)
            for child in children
        )

    def _node(self, node: Node) -> str:
        tag, anchor, kind = node.tag, node["id"], node["kind"]
        match tag:
            case "math" | "equation":
                return _formula(node)
            case "listing":
                return _listing(node)
            case "figure":
                frames = (self._frame(node, n) for n in range(len(node.nodes)))
                return _element("div", "".join(frames), id=anchor, class_="figure")
            case "box":
                name = _BOX_NAMES.get(kind, "")
                title, *body = node.nodes
                words = (name and f"{name}　") + self._content(title.children)
                content = _element("div", f"<p>{words}</p>", class_="box-title")
                content += self._content(body)
                return _element("div", content, id=anchor, class_=f"box box-{kind}")
        content = self._content(node.children)
        if tag in HEADINGS:
            # Pandoc splits at the second level, so a section is never above the third.
            level = self._depth if tag == "h1" else min(int(tag[1]) + 1, 6)
            number = node["number"] and f"{node['number']}　"
            role = "chapter-title" if tag == "h1" else ""
            return _element(f"h{level}", number + content, id=anchor, class_=role)
        if tag == "note":
            is_inline = not any(map(is_block, node.children))
            self._notes.append(f"<p>{content}</p>" if is_inline else content)
            address = f"#fn{len(self._notes) - 1}"
            return _element("a", "*", href=address, role="doc-noteref")
        attributes = {name: node[name] for name in _ATTRIBUTES if node[name]}
        if tag == "span":
            return _element(tag, content, id=anchor) if anchor else content
        if anchor and tag in ("p", "li", "dt", "dd", "strong", "em", "del", "img"):
            content = _element("span", "", id=attributes.pop("id")) + content
        if tag == "img":
            return content + _element(tag, "", **attributes | {"alt": node["alt"]})
        written = _element(tag, content, class_=kind, **attributes)
        wrapper = "wide" if tag == "table" else kind if tag == "p" else ""
        return _element("div", written, class_=wrapper) if wrapper else written

    def _frame(self, figure: Node, index: int) -> str:
        frame, name = figure.nodes[index], figure["number"]
        image, *caption = frame.nodes
        if len(figure.nodes) > 1:
            name = f"{name} ({chr(ord('a') + index)})　{frame['label']}".strip()
        words = f"<p><strong>{escape(name)}</strong>　{self._content(caption)}</p>"
        below = _element("div", words, class_="caption") if caption else ""
        return _element("div", f"<p>{self._node(image)}</p>{below}", class_="frame")


def _formula(node: Node) -> str:
    """Pandoc carries it as code, and `_with_mathml` then puts it in."""
    formula = _element("code", escape(one_line(node.text)), class_=f"book-{node.tag}")
    if node.tag == "math":
        return formula
    content = _element("div", formula, class_="wide")
    if node["number"]:
        content += _element("div", escape(f"({node['number']})"), class_="number")
    return _element("div", content, id=node["id"], class_="equation")


def _with_mathml(element: dict[str, Any]) -> dict[str, Any]:
    """Pandoc's own MathML would set a bold vector in italics."""
    match element:
        case {"t": "Code", "c": [[_, ["book-math" | "book-equation" as kind], _], tex]}:
            return {"t": "RawInline", "c": ["html", to_xml(tex, kind != "book-math")]}
    return element


def _listing(node: Node) -> str:
    classes = f"{node['language']} {'numberLines' if node['first'] else ''}".strip()
    code = _element("code", escape(node.text))
    content = _element("pre", code, class_=classes, startFrom=node["first"])
    if node["label"]:
        content = _element("div", escape(node["label"]), class_="aside") + content
    return _element("div", content, class_=f"listing {node['kind']}".strip())
