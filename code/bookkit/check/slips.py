"""Refuses near misses of the book's syntax, which Markdown would print as typed.

Most come from a Chinese input method, which types · for a backtick, ￥ for a dollar,
、 for a backslash and 【】 for brackets.
"""

import difflib
import itertools
import re
from collections.abc import Iterator

from bookkit.problems import Place, Problem
from bookkit.source.blocks import ODD_SPACE
from bookkit.source.document import (
    OBJECT,
    Cell,
    Document,
    Formula,
    Verbatim,
    lines_of,
)

BOX = re.compile(
    r"(?P<indent>[ >]*)(?P<mark>!!!|\?\?\?\+?|===[+!]*(?= +\"))"
    r' ?(?P<kind>[\w-]+(?: +[\w-]+)*)?(?: +"(?P<title>.*)")? *(?<=[\w" ])',
    re.ASCII,
)
TABLE_RULE = re.compile(r"(?=.*\|)[ >]*\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *")
_KINDS = (
    *("note", "abstract", "info", "tip", "success", "question", "warning"),
    *("failure", "danger", "bug", "example", "quote", "detour", "exercise"),
)
_LIKE_A_BOX = re.compile(
    r'[\s>]*(?:[!！?？]{2,}[+＋]?\s*[a-zA-Z"“]|[!！?？]{3}\s+\w|[=＝]{2,}\s*["“”\'])'
)
_ROLES = ("python", "py", "cite", "const", "ref")
_LIKE_A_ROLE = re.compile(r"`\s*([{｛【(（\[])\s*(\w+)\s*([}｝】)）\]]?)")
_ROLE = "|".join(_ROLES)
_TARGET = r"[^\s()（）]*(?:\.(?:md|ipynb|png|svg|jpe?g|gif)|://|#)"
_START = r"^[\s>]*"
_SLIPS = {
    rf"{_START}[·•｀´'‘’＇～]{{3,}}\s*[a-zA-Z]+\s*$": "a fence is ```python",
    rf"[{{｛]\s*(?:{_ROLE})\s*[}}｝]": "put this between backticks: `{python} x`",
    r"(?<!\\)`|｀": "this backtick is never closed. Close it, or write \\`",
    r"(?<![a-zA-Z])·[a-zA-Z_][\w.()=]*·(?![a-zA-Z])": "code goes between backticks",
    r"(?<![\\\d])\$(?!\d)|(?<!\\)\$[^$]*\\[a-zA-Z]{2,}|\\(?:begin|end)\{": (
        r"this formula is never closed. Close it, or write \$ for a dollar"
    ),
    r"[￥¥＄]{2}|[￥¥＄][^￥¥＄。]+[￥¥＄](?!\s*\d)|[￥¥＄][a-zA-Z\\、]": (
        "a formula goes between half-width dollars: $x$"
    ),
    rf"{_START}[:：]{{2,}}\s*\w": "quote source alone on a line: ::: module.name",
    rf"^[ >]*[{ODD_SPACE}][\s>]*(?:[#|]|[-*+] |\d+\. |[:!?=]{{3}})": (
        "a full-width or invisible space starts this line. Indent with plain spaces"
    ),
    rf"{_START}(?:[-*+]|\d+\.)[{ODD_SPACE}]|{_START}(?:[－＊＋》＞：]|\d+[．。])\s": (
        "write this mark and the space after it in half width"
    ),
    rf"{_START}(?:[-+]|\d+\.)[一-鿿]": "put a space after the mark of a list",
    rf"{_START}#*＃": "a heading starts with half-width #",
    rf"{_START}｜|{_START}\|.*｜": "a table is drawn with half-width |",
    r"＊＊": "bold goes between half-width **",
    rf"(?:\]\s+\(|[【［][^\[\]]*\]\(|[\]】］]\s*（|[】］]\s*\(){_TARGET}"
    rf"|\]\({_TARGET}[^()]*）[^()]*$": (
        "write a link in half width, with no space: [text](address)"
    ),
    r"！\[[^\]]*\]\([^)]*\.(?:png|svg|jpe?g|gif)": "an image starts with half-width !",
    r"[【［](?:[\^＾@＠]|……)\w|\[(?:[＾＠]|……)\w|\[\s*@[^\]]*(?:\](?![(\[])|】)": (
        "write a footnote as [^name] and a citation as [@key, where], in half width"
    ),
    r"<!--|[<《]！--|《!--": "write a comment as <!-- text -->, and close it",
    r"^[ >]*> *\[![A-Z]+\]": 'write a box as: !!! note "title"',
}
_ANY_SLIP = re.compile("|".join(_SLIPS))
_TEX_SLIP = re.compile(r"、[a-zA-Z]{2,}|(?:——|……)[\w{]|[｛｝＼＾＿]", re.ASCII)
# After a number that is filled in, or where LaTeX would lose the closing dollar.
_PER_CENT = re.compile(rf"{OBJECT} *%|%[^\n]*\Z")


def check_slips(document: Document) -> Iterator[Problem]:
    lines = list(document.lines())
    cells = [block for block in document.blocks if isinstance(block, Cell)]
    for place, line in itertools.chain(lines, *(lines_of(c.caption) for c in cells)):
        if _ANY_SLIP.search(line):
            yield Problem(
                place, next(m for p, m in _SLIPS.items() if re.search(p, line))
            )
    yield from _boxes(lines)
    yield from _tables(lines)
    for part in document.inlines():
        if isinstance(part, Verbatim) and (message := _span(part.text)):
            yield Problem(part.place, message)
        elif isinstance(part, Formula):
            if _PER_CENT.search(re.sub(r"\\.", "x", part.typed)):
                message = r"`%` hides the rest of this formula. Per cent is `\%`"
                yield Problem(part.place, message)
            maths = re.sub(r"\\(?:text\w*|mbox)\{[^{}]*\}", "", part.typed)
            if slip := _TEX_SLIP.search(maths):
                message = f"`{slip[0]}` is not TeX. Type \\ _ ^ {{ }} in half width"
                yield Problem(part.place, message)


def _span(span: str) -> str | None:
    if re.match(r"`+ ?(python|py)\s*\n", span, re.IGNORECASE):
        return "a fence is three backticks on a line of their own: ```python"
    if role := _LIKE_A_ROLE.match(span):
        opener, name, closer = role.groups()
        close = difflib.get_close_matches(name.lower(), _ROLES, 1, 0.75)
        exact = name in _ROLES and (closer or opener in "{｛")
        if exact or (close and opener in "{｛" and closer and span[role.end()] == " "):
            return f"cannot read this. Write it as `{{{close[0]}}} ...`, in half width"
    return None


def _tables(lines: list[tuple[Place, str]]) -> Iterator[Problem]:
    """Markdown drops the cells that a row has too many."""
    columns = 0
    for place, line in lines:
        cells = len(re.split(r"(?<!\\)\|", line.strip(" >").strip("|")))
        if TABLE_RULE.fullmatch(line) or not line.strip(" >"):
            columns = cells if line.strip(" >") else 0
        elif 0 < columns < cells:
            yield Problem(
                place, r"this row has more cells than its table. Write \| for |"
            )


def _boxes(lines: list[tuple[Place, str]]) -> Iterator[Problem]:
    for at, (place, line) in enumerate(lines):
        if not _LIKE_A_BOX.match(line):
            continue
        box = BOX.fullmatch(line.rstrip(" "))
        if not box or not (box["kind"] or box["mark"][0] == "="):
            example = (
                '=== "title"' if re.search("[=＝]{2}", line) else '??? note "title"'
            )
            yield Problem(
                place, f"cannot read this box. Write it in half width: {example}"
            )
            continue
        kind = (box["kind"] or "note").split()[0].lower()
        if kind not in _KINDS and (
            close := difflib.get_close_matches(kind, _KINDS, 1, 0.8)
        ):
            yield Problem(
                place, f"there is no `{kind}` box. Did you mean `{close[0]}`?"
            )
        later = (text for _, text in lines[at + 1 :] if text.strip(" >"))
        body = next(later, OBJECT)
        depth = len(body) - len(body.lstrip(" >")) - len(box["indent"])
        only_a_title = box["mark"] == "!!!" and box["title"] and not body[0].isspace()
        if depth < 4 and not only_a_title:
            yield Problem(place, "this box is empty. Indent its content by four spaces")
