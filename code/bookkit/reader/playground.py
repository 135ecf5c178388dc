"""Calls a playground's function on the reader's points, and gives what to draw."""

import inspect
import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

from bookkit.reader.running import Report, Sandbox

SIDE = 48
"""The field is sampled at SIDE × SIDE points, row by row from the bottom left."""
MOST_STEPS = 60
_KEYS = ("field", "labels", "rings", "marks", "lines", "text")


def play(
    spec: Mapping[str, Any],
    code: str,
    points: list[Any],
    labels: list[int],
    steps: bool,
) -> tuple[Report, list[dict[str, Any]]]:
    """A generator has a scene for each step. Without `steps`, only the last."""
    box = Sandbox(spec["given"])
    (left, right), (bottom, top) = spec["limits"]
    xs, ys = np.meshgrid(np.linspace(left, right, SIDE), np.linspace(bottom, top, SIDE))
    X = np.array(points, dtype=float).reshape(-1, 2)
    y = [np.array(labels, dtype=int)] if spec["classes"] else []
    try:
        box.run(code)
        if not callable(function := box.names.get(spec["function"])):
            return box.report("error", f"没有找到函数 {spec['function']}。"), []
        with box.listening():
            made = function(X, *y, np.column_stack([xs.ravel(), ys.ravel()]))
            made = (
                [*map(_snapshot, itertools.islice(made, MOST_STEPS))]
                if inspect.isgenerator(made)
                else [made]
            )
    except BaseException as error:
        return box.explain(error), []
    try:
        scenes = [_scene(one, len(X)) for one in (made if steps else made[-1:])]
    except (ValueError, TypeError, IndexError, OverflowError) as error:
        return box.report("error", f"返回的内容画不出来：{error}"), []
    return box.report("pass"), scenes


def _snapshot(value: Any) -> Any:
    """The next step may change a list or an array in place, as in `w -= step`."""
    if isinstance(value, dict):
        return {key: _snapshot(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [*map(_snapshot, value)]
        return items if isinstance(value, list) else tuple(items)
    return value.copy() if isinstance(value, np.ndarray) else value


def _scene(made: Any, count: int) -> dict[str, Any]:
    parts = made if isinstance(made, dict) else {"field": made}
    if unknown := parts.keys() - set(_KEYS):
        raise ValueError(f"不认识 {unknown}，可以用的是 {'、'.join(_KEYS)}")
    scene: dict[str, Any] = {"text": str(parts.get("text", ""))[:200]}
    if "field" in parts:
        scene["field"] = _field(np.asarray(parts["field"]))
    if "labels" in parts:
        scene["labels"] = np.asarray(parts["labels"], dtype=int).reshape(count).tolist()
    if "rings" in parts:
        chosen = np.asarray(parts["rings"])
        scene["rings"] = np.arange(count)[chosen].tolist() if chosen.size else []
    scene["marks"] = _points(parts.get("marks", []))
    scene["lines"] = [_points(line) for line in parts.get("lines", [])]
    return scene


def _field(values: Any) -> list[list[int]]:
    """For each class, its share at each point of the grid, from 0 to 1000."""
    if values.shape[:1] != (SIDE * SIDE,) or values.ndim > 2:
        raise ValueError("field 应当给 grid 的每一行一个概率或一个类别")
    if values.ndim == 1 and values.dtype.kind == "f":
        values = np.column_stack([1 - values, values])
    elif values.ndim == 1:
        values = values[:, None] == np.arange(min(int(values.max()), 11) + 1)
    if not np.isfinite(values).all():
        raise ValueError("field 里有 nan 或 inf")
    shares: list[list[int]] = np.rint(1000 * values.clip(0, 1).T).astype(int).tolist()
    return shares


def _points(values: Any) -> list[list[float]]:
    points = np.asarray(values, dtype=float).reshape(-1, 2)
    finite: list[list[float]] = points[np.isfinite(points).all(axis=1)].tolist()
    return finite
