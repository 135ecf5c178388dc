"""The settings at the top of a chapter that the builder reads, and their shapes."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import yaml

from bookkit.problems import Place, Problem


def _words(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(one, str) for one in value)


def _words_by_name(value: object) -> bool:
    return isinstance(value, dict) and all(map(_words, value.values()))


def _search(value: object) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("exclude", True), bool):
        return False
    boost = value.get("boost", 1)
    return isinstance(boost, int | float) and 0 < boost < float("inf")


_SHAPES: Mapping[str, tuple[Callable[[object], bool], str]] = {
    "print": (lambda value: isinstance(value, bool), "true or false"),
    "search": (_search, "like `{boost: 0.5}` or `{exclude: true}`"),
    "related": (_words_by_name, "like `{动量: [Nesterov]}`"),
    "unrelated": (_words, "a list of words, like `[平方差]`"),
    "borrowed": (_words_by_name, "like `{page.md#节: [a, b]}`"),
    "foreign": (_words, "a list of words, like `[别的书]`"),
}


def well_shaped(
    meta: Mapping[str, Any], place: Place, problems: list[Problem]
) -> dict[str, Any]:
    """The rest is reported and left out, so that no later step meets it."""
    kept = {key: value for key, value in meta.items() if value is not None}
    for key, (fits, shape) in _SHAPES.items():
        if key in kept and not fits(kept[key]):
            problems.append(
                Problem(place, f"`{key}` is {shape}. Mend the front matter")
            )
            del kept[key]
    return kept


def repeated_keys(front: str, top: Place) -> Iterator[Problem]:
    """Among the settings, and within each. YAML keeps only the last value."""
    if not (settings := next(yaml.compose_all(front), None)):
        return
    for node in (settings, *(value for _, value in settings.value)):
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if key.value in seen:
                message = f"`{key.value}` is given twice. Join the two"
                yield Problem(top.down(key.start_mark.line), message)
            seen.add(key.value)
