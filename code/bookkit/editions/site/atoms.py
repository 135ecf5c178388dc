"""Reads a typeset formula as runs of symbols, each with its scripts."""

import functools
import re
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element, fromstring

_TOKENS = {"mi", "mo", "mn", "mtext"}
_GROUPS = {"math", "mrow", "mstyle", "mpadded", "mspace"}
_SCRIPTS = {
    "msub": ("sub",),
    "msup": ("sup",),
    "msubsup": ("sub", "sup"),
    "munder": ("sub",),
    "mover": ("sup",),
    "munderover": ("sub", "sup"),
}
_SHIFT = re.compile(r"(?<=[a-z]) (?:[+−] \d+|′)")
_HTML_ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;)\w+;")


@dataclass(frozen=True)
class Atom:
    name: str
    """With its accent, if it has one."""
    element: int
    """Counted by opening tags, from `<math>` as 0."""
    sub: tuple[str, ...] = ()
    sup: tuple[str, ...] = ()


Run = tuple[Atom, ...]


@functools.lru_cache(maxsize=8192)
def runs_of(mathml: str) -> tuple[Run, ...]:
    """The formula's own line, and then each script, numerator, cell and so on."""
    root = fromstring(_HTML_ENTITY.sub("", mathml))
    numbers = {element: number for number, element in enumerate(root.iter())}
    inner: list[Run] = []

    def read(element: Element) -> Run:
        if element.tag in _TOKENS:
            name = _name(element)
            return (Atom(name, numbers[element]),) if name else ()
        parts = [read(child) for child in element]
        if element.tag in _GROUPS:
            return tuple(atom for part in parts for atom in part)
        if element.tag not in _SCRIPTS:
            inner.extend(parts)
            return (Atom("", numbers[element]),)  # it keeps its neighbours apart
        base, *scripts = parts
        for side, script in zip(_SCRIPTS[element.tag], scripts, strict=True):
            names = tuple(atom.name for atom in script)
            if element.get("accent"):
                base = tuple(replace(a, name=a.name + "".join(names)) for a in base)
            elif side == "sup":
                inner.append(script)
                base = (replace(base[0], sup=names),) if len(base) == 1 else base
            else:
                # A capital in a subscript is a label, as L is for "left".
                inner.append(tuple(a for a in script if not a.name.isupper()))
                if len(base) == 1:
                    base = (replace(base[0], sub=_unshifted(names)),)
        return base

    return read(root), *inner


def _unshifted(subscript: tuple[str, ...]) -> tuple[str, ...]:
    """t+1 and k′ are each one index, as t and k are."""
    return tuple(_SHIFT.sub("", " ".join(subscript)).split())


def _name(token: Element) -> str:
    text = "".join(token.itertext()).strip()
    upright = token.get("mathvariant") == "normal" or token.tag == "mtext"
    if upright and re.fullmatch("[A-Za-z]", text):
        return f"upright {text}"  # the d of a derivative is not the variable d
    if text == "‖" and not token.get("form"):
        return "between"  # as in KL(P‖Q), where it is no norm
    return text
