"""Reads the `#| name: value` lines at the top of a cell."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from bookkit.problems import Place, Problem
from bookkit.source.document import Cell
from bookkit.source.inline import parse_inline

LABEL = r"[\w:.-]+"
_ID = r"[a-z][a-z\d]*(?:-[a-z\d]+)*"
UP_TO = ("exact", "sign", "column-sign", "renaming", "order")
_UP_TO = "|".join(UP_TO)
OPTION = re.compile(r"\s*[#＃]\s?[|｜丨]\s*([\w-]+)\s*[:：]?\s*(.*?)\s*")
# name: (the form of its value, an example)
_FORMS = {
    "hide": (r"(true)?", "hide"),
    "claim": (r"", "claim"),
    "skip": (r".+", "skip: why this code is not run"),
    "caption": (r".+", "caption: what the figure shows"),
    "label": (LABEL, "label: sigmoid-curve"),
    "raises": (r"\w+", "raises: ValueError"),
    "warns": (r"\w+(\s*[,，、]\s*\w+)*", "warns: ConvergenceWarning"),
    "slider": (r"([^\W\d]\w*)\s+in\s+(.+)", "slider: k in [1, 3, 10]"),
    "stop-label": (r"[^{}]*\{\}[^{}]*", "stop-label: 第 {} 步"),
    "start": (r"-?\d+", "start: 2"),
    "editable": (_ID, "editable: logistic-in-20-lines"),
    "playground": (r"(\w+)\((.+)\)", "playground: play(X, y)"),
    "starter": (_ID, "starter: logistic-sigmoid"),
    "cases": (r"", "cases"),
    "wrong": (r".+", "wrong: the hint for this mistake"),
    "tolerance": (r"\d+(\.\d+)?(e-?\d+)?", "tolerance: 1e-4"),
    "up-to": (rf"({_UP_TO})(\s*[,，]\s*({_UP_TO}))*", f"up-to: {' or '.join(UP_TO)}"),
}
_LIKE_AN_OPTION = re.compile(
    rf"[#＃]\s?(?:[!！lI1:：/\\、]\s*(?:{'|'.join(_FORMS)})\b|hide$|caption[:：])"
)
_NEEDS = {
    "stop-label": "slider",
    "start": "slider",
    "label": "caption",
    "playground": "label",
    "tolerance": "cases",
    "up-to": "cases",
}
_ONLY_WITH = {
    "skip": set(),
    "claim": {"hide", "warns"},
    "editable": set(),
    "starter": set(),
    "wrong": set(),
    "cases": {"tolerance", "up-to"},
    "playground": {"hide", "caption", "label"},
}


def parse_cell(code: str, place: Place, problems: list[Problem], **kept: Any) -> Cell:
    top, lines = place, code.split("\n")
    options: dict[str, Any] = {}
    while lines and (not lines[0].strip() or OPTION.fullmatch(lines[0])):
        if option := OPTION.fullmatch(lines.pop(0)):
            try:
                options[option[1]] = _value(option[1], option[2], place, options)
            except ValueError as error:
                problems.append(Problem(place, str(error)))
        place = place.down(1)
    problems += [Problem(top, message) for message in _drop_clashes(options)]
    for count, line in enumerate(lines):
        if OPTION.fullmatch(line):
            message = "this option is below code, where it does nothing. Move it up"
            problems.append(Problem(place.down(count), message))
        elif _LIKE_AN_OPTION.match(line):
            message = "this is only a comment. An option starts with `#|`"
            problems.append(Problem(place.down(count), message))
    fields = {name.replace("-", "_"): value for name, value in options.items()}
    return Cell("\n".join(lines).rstrip(), place, **kept, **fields)


def _value(name: str, text: str, place: Place, earlier: Mapping[str, Any]) -> object:
    if name not in _FORMS:
        raise ValueError(f"`{name}` is no cell option. Use one of: {', '.join(_FORMS)}")
    if name in earlier:
        raise ValueError(f"`{name}` is given twice. Remove one")
    form, example = _FORMS[name]
    if not (match := re.fullmatch(form, text)):
        raise ValueError(f"cannot read this option. Write it as `#| {example}`")
    match name:
        case "hide" | "claim" | "cases":
            return True
        case "caption":
            return parse_inline(text, place)
        case "slider" | "playground":
            return match[1], match[2]
        case "tolerance":
            return float(text)
        case "up-to":
            return tuple(re.findall(r"[\w-]+", text))
        case "start":
            return int(text)
    return text


def _drop_clashes(options: dict[str, Any]) -> Iterator[str]:
    """Says what is amiss. No later step meets a cell of two kinds."""
    for name in options:
        if name in _NEEDS and _NEEDS[name] not in options:
            yield f"`{name}` does nothing without `#| {_NEEDS[name]}`. Add that"
    for name, allowed in _ONLY_WITH.items():
        for other in options.keys() - allowed - {name} if name in options else ():
            del options[other]
            yield f"`{other}` does nothing beside `{name}`. Remove one of them"
