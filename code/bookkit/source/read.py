"""Reads a chapter or a notebook."""

import base64
import re
from typing import Any
from urllib.parse import quote

import yaml

from bookkit.problems import Place, Problem
from bookkit.source.blocks import parse_blocks
from bookkit.source.document import Block, Document
from bookkit.source.exercises import find_exercises
from bookkit.source.front_matter import repeated_keys, well_shaped
from bookkit.source.options import parse_cell

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?:(?:#.*)?\n)*\w[\w-]*[:：](?s:.*?)\n(?:---|\.\.\.)[ \t]*\n"
)
_JUPYTER_TAG = re.compile(r"(hide|remove|skip)[-_]")


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def decode(name: str, content: bytes) -> str | Problem:
    try:
        text, line = content.decode("utf-8-sig"), 1
        if "\0" not in text:  # as UTF-16 without a byte order mark has
            return text
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
    message = "this file is not UTF-8. Save it again with the encoding UTF-8"
    return Problem(Place(name, line=line), message, fatal=True)


def read_document(name: str, content: bytes) -> Document:
    text = decode(name, content)
    if isinstance(text, Problem):
        return Document(name, problems=(text,))
    return _notebook(name, text) if is_notebook(name) else _chapter(name, text)


def unreadable(place: Place, message: str) -> Document:
    return Document(place.path, problems=(Problem(place, message, fatal=True),))


def _newlines(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def _chapter(name: str, text: str) -> Document:
    text = _newlines(text)
    front = match[0] if (match := _FRONT_MATTER.match(text)) else ""
    try:
        meta: Any = next(yaml.safe_load_all(front), {})
    except (yaml.YAMLError, ValueError):
        meta = None
    if not isinstance(meta, dict):
        message = "cannot read the front matter. Write each line as `name: value`"
        return unreadable(Place(name, line=2), message)
    problems: list[Problem] = []
    problems += repeated_keys(front, Place(name))
    meta = well_shaped(meta, Place(name), problems)
    top = Place(name).down(front.count("\n"))
    blocks = tuple(parse_blocks(text[len(front) :], top, problems))
    exercises = find_exercises(blocks, problems)
    return Document(name, blocks, meta, {}, tuple(problems), exercises)


def _notebook(name: str, text: str) -> Document:
    import nbformat  # slow to import, and many books have no notebook

    formats: Any = nbformat
    problems: list[Problem] = []
    blocks: list[Block] = []
    attachments: dict[str, bytes] = {}
    try:
        # Not validated: editors add fields of their own, and only sources matter.
        notebook = formats.convert(formats.reader.reads(text), 4)
        cells = [
            (cell.cell_type, _newlines(cell.source), _attached(cell), _tags(cell))
            for cell in notebook.cells
        ]
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        cause = error.__cause__ or error
        return unreadable(
            Place(name, line=getattr(cause, "lineno", 1)),
            f"this is not a readable notebook ({cause}). "
            "Look for a merge conflict, or save it again from Jupyter",
        )
    for number, (kind, source, attached, tags) in enumerate(cells, 1):
        top = Place(name, cell=number)
        for tag in filter(_JUPYTER_TAG.match, tags):
            message = f"the tag `{tag}` does nothing here. Use `#| hide` or `#| skip`"
            problems.append(Problem(top, message))
        if kind == "code" and source.strip():
            blocks.append(parse_cell(source, top, problems, in_notebook=True))
        elif kind == "markdown":
            for filename, content in attached.items():
                # Every cell may have an `image.png` of its own.
                address = f"attachment:{number}/{quote(filename)}"
                for typed in {filename, quote(filename)}:
                    source = source.replace(f"attachment:{typed}", address)
                attachments[address] = content
            blocks += parse_blocks(source + "\n", top, problems)
        elif source.strip():
            message = f"a {kind} cell is not shown. Make it Markdown, or delete it"
            problems.append(Problem(top, message))
    exercises = find_exercises(blocks, problems)
    return Document(name, tuple(blocks), {}, attachments, tuple(problems), exercises)


def _tags(cell: Any) -> list[str]:
    return [str(tag) for tag in cell.get("metadata", {}).get("tags") or ()]


def _attached(cell: Any) -> dict[str, bytes]:
    """Editors save an SVG as base64 or as its own text."""
    return {
        filename: data.encode() if "<" in data else base64.b64decode(data)
        for filename, bundle in (cell.get("attachments") or {}).items()
        for data in bundle.values()
    }
