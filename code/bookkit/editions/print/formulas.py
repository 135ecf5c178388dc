"""Has pandoc convert TeX to Typst, and mends or refuses what it would get wrong."""

import json
import re
from collections.abc import Iterable

from bookkit.editions.print.tools import pandoc
from bookkit.editions.print.tree import Node
from bookkit.editions.volume import Refused
from bookkit.problems import Problem
from bookkit.tex.portable import portable

_STACK = r"\\begin\{(?:aligned|gathered)\}"
# Pandoc takes these, and leaves out the colour, the rules or the grouping.
_LOST_IN_TYPST = re.compile(
    rf"\\(?:(?:text)?color|hline)\b|\\begin\{{array\}}|(?<=.){_STACK}"
    r"|\\end\{(?:aligned|gathered)\}(?![\s.,，。]*$)"
)
_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(
    rf"""(?P<kept>(?:(?:upright|bold|italic|mono|sans)\(|delim:\ ){_STRING})
      | (?P<operator>{_STRING})
      | \#scale\(x:\ (?P<size>\d+)%,\ y:\ \d+%\)\[(?P<bracket>\\.|[^\]]+)\]
      | (?P<bar>bar\.v\.double\b|\\\||∥)
      | \\.""",
    re.VERBOSE,
)


def _standard_tex(node: Node) -> str:
    """Pandoc takes `\\|` for the relation "is parallel to"."""
    tex = portable(node.text, node.tag == "equation").strip()
    return re.sub(r"\\.", lambda m: r"\Vert " if m[0] == r"\|" else m[0], tex)


def to_typst(formulas: Iterable[Node]) -> dict[Node, str]:
    """Raises `Refused`."""
    keys = {node: (node.tag, _standard_tex(node)) for node in formulas}
    distinct = list(dict.fromkeys(keys.values()))
    blocks = []
    for tag, tex in distinct:
        kind = {"t": "DisplayMath" if tag == "equation" else "InlineMath"}
        blocks.append({"t": "Para", "c": [{"t": "Math", "c": [kind, tex]}]})
        blocks.append({"t": "Plain", "c": [{"t": "Str", "c": "\ue002"}]})
    document = json.loads(pandoc("--from=markdown", "--to=json"))
    options = "--from=json", "--to=typst", "--wrap=none"
    output = pandoc(*options, text=json.dumps(document | {"blocks": blocks}))
    done = dict(zip(distinct, output.decode().split("\ue002")[:-1], strict=True))
    converted, problems = {}, []
    for node, key in keys.items():
        text = done[key].strip()
        lost = _LOST_IN_TYPST.search(key[1])
        # What pandoc cannot read, it passes on as text.
        if lost or not text.startswith("$"):
            what = f"`{lost[0]}` here" if lost else f"the formula `{key[1]}`"
            message = f"pandoc cannot convert {what}. Write it with plainer commands"
            problems.append(Problem(node.place, message))
        converted[node] = _with_gutters(_TOKEN.sub(_mended, text))
    if problems:
        raise Refused(problems)
    return converted


def _with_gutters(typst: str) -> str:
    """Typst leaves no gap in `cases`, nor between pairs of columns in `aligned`."""
    pieces, depth, column = [], 0, 0
    for piece in re.findall(rf"{_STRING}|\\.|.", typst, re.DOTALL):
        depth += {"(": 1, ")": -1}.get(piece, 0)
        if not depth and piece in ("&", "\\\n"):
            column = column + 1 if piece == "&" else 0
            piece += " wide " if column and column % 2 == 0 else ""
        elif piece == "&":
            piece += " quad "
        pieces.append(piece)
    return "".join(pieces)


def _mended(token: re.Match[str]) -> str:
    if name := token["operator"]:
        limits = ", limits: #true" if re.search("min|max", name) else ""
        return f" op({name}{limits})"
    if bracket := token["bracket"]:  # it would be scaled as a picture, strokes and all
        return f" lr({bracket}, size: #{token['size']}%)"
    if bar := token["bar"]:  # it would be spaced like the bar of a condition
        return f' class("normal", {bar.replace("∥", "bar.v.double")})'
    return token[0]
