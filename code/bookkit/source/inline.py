"""Finds values, references, formulas and code spans in a run of prose."""

import re
from collections.abc import Iterator

from bookkit.problems import Place
from bookkit.source.document import (
    Citation,
    Cited,
    Constant,
    Formula,
    Inline,
    Reference,
    Text,
    Value,
    Verbatim,
)

_IN_PARAGRAPH = r"(?!\n[\s>]*\n)"
_SPAN = rf"(?<!`)(?P<ticks>`+)(?!`)(?:{_IN_PARAGRAPH}.)+?(?<!`)(?P=ticks)(?!`)"
_TEX = rf"(?:`\{{[^`\n]*`|\\.|{_IN_PARAGRAPH}[^\\$`])"
_WORDS = r"\\(?:text\w*|mbox)\{[^{}\n]*\}"
_NO_CHINESE = rf"(?:{_WORDS}|(?![\u3000-\u9fff，；：]){_TEX})"
_INLINE = re.compile(
    rf"""
      (?P<verbatim> <!--.*?--> | {_SPAN} )
    | \$\$ (?P<dollars> (?:\\.|[^\\`]|`\{{[^`\n]*`)+? ) \$\$
    | \\\[ (?P<brackets> {_TEX}+? ) \\\]
    | (?P<environment> \\begin\{{(?P<name>[a-zA-Z]+\*?)\}} .+? \\end\{{(?P=name)\}} )
    | \\\( (?P<parens> {_TEX}+? ) \\\)
    | (?P<reference> \\(?:eq)?ref\{{[^{{}}\n]*\}} )
      # As in Pandoc, "$5 or $6" is money. A space beside a dollar is a slip.
    | \$ (?P<dollar>
          (?!\s)(?:{_WORDS}|{_TEX})++(?<!\s) | [ ]{_TEX}++(?<=[ ]) | {_NO_CHINESE}++
      ) \$ (?!\d)
    | \[ (?P<citations> @[\w:./-]+ (?:[,，;；][^\[\]\n]*)? ) \] (?![(\[])
    | (?P<escape> \\[\\$`] )
    """,
    re.VERBOSE | re.DOTALL,
)
_ROLE = re.compile(r"`\{(python|py|cite|const|ref)\}\s*([^`]*[^`\s])\s*`", re.I)
_CITATION = re.compile(r"@([\w:./-]+)[,，\s]*([^@]*?)[;；,，、\s]*(?=@|$)")
_MARGIN = re.compile(r"(?:[ >]|[-*+] |\d+[.)] )*")
_ROLES = re.compile(r"(`\{[^`\n]*`)")


def parse_inline(text: str, place: Place) -> tuple[Inline, ...]:
    parts: list[Inline] = []
    done = 0
    for match in _INLINE.finditer(text):
        kind = match.lastgroup or ""
        if kind == "escape":
            continue
        before = text[done : match.start()]
        parts.append(Text(before, place))
        place = place.down(before.count("\n"))
        if kind == "verbatim":
            parts.append(_role(match[0], place) or Verbatim(match[0], place))
        elif kind == "citations":
            for index, (key, locator) in enumerate(_CITATION.findall(match[kind])):
                parts += [Text("、", place)] * bool(index)
                parts.append(Citation(key, locator, place))
        else:
            display = kind in ("dollars", "brackets", "environment")
            parts.append(Formula(tuple(_tex(_unquoted(match), place)), display, place))
        place = place.down(match[0].count("\n"))
        done = match.end()
    return (*parts, Text(text[done:], place))


def _role(span: str, place: Place) -> Value | Cited | Constant | Reference | None:
    if not (match := _ROLE.fullmatch(span)):
        return None
    body = re.sub(r"\n[\s>]*", " ", match[2])
    match match[1].lower():
        case "cite":
            text, _, source = body.partition("@")
            return Cited(text.strip(), source.strip(), place)
        case "const":
            return Constant(body, place)
        case "ref":
            return Reference(body, place)
    return Value(body.replace(r"\|", "|"), place)


def _unquoted(formula: re.Match[str]) -> str:
    """Its TeX, without the marks of the block quotes that its first line is in."""
    text = formula.string
    margin = _MARGIN.match(text, text.rfind("\n", 0, formula.start()) + 1)
    depth = margin[0].count(">") if margin else 0
    return re.sub(rf"\n(?: *>){{0,{depth}}}", "\n", formula[formula.lastgroup or ""])


def _tex(tex: str, place: Place) -> Iterator[Text | Value | Cited | Constant]:
    for piece in _ROLES.split(tex):
        role = _role(piece, place)
        if isinstance(role, Reference):
            yield Text(rf"\ref{{{role.label}}}", place)
        else:
            yield role or Text(piece, place)
        place = place.down(piece.count("\n"))
