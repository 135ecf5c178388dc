"""Carries values as strict JSON, compares them, and shows them."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

_DTYPES = {"b": bool, "i": int, "u": int, "f": float, "U": str}


def encode(value: Any) -> Any:
    """Raises `TypeError` for what a browser cannot be given."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray) and value.dtype.kind in _DTYPES:
        items = value.ravel().tolist()
        if value.dtype.kind == "f":
            items = [item if math.isfinite(item) else str(item) for item in items]
        # No width: the integers of a browser's NumPy have 32 bits.
        return {"array": items, "kind": value.dtype.kind, "shape": [*value.shape]}
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode([*value])}
    if isinstance(value, dict):
        return {"dict": encode([*map(list, value.items())])}
    if callable(value) and getattr(value, "__name__", "").isidentifier():
        return {"function": value.__name__}
    raise TypeError(type(value).__name__)


def decode(data: Any, functions: Mapping[str, Any]) -> Any:
    match data:
        case {"array": items, "kind": kind, "shape": shape}:
            return np.array(items, dtype=_DTYPES[kind]).reshape(shape)
        case {"float": text}:
            return float(text)
        case {"tuple": items}:
            return tuple(decode(items, functions))
        case {"dict": pairs}:
            return dict(decode(pairs, functions))
        case {"function": name}:
            return functions[name]
        case list():
            return [decode(item, functions) for item in data]
    return data


def difference(got: Any, wanted: Any, tolerance: float, up_to: list[str]) -> str:
    """Why `got` will not do, or nothing. `up_to` has a word for each item."""
    if got is None and wanted is not None:
        return "函数没有返回值，是不是少了 return？"
    if isinstance(wanted, dict):
        if not isinstance(got, dict) or got.keys() != wanted.keys():
            return "应当返回一个字典，键与期望的相同。"
        got, wanted = [got[key] for key in wanted], tuple(wanted.values())
    if isinstance(wanted, tuple) or (
        isinstance(wanted, list) and _array(wanted) is None
    ):
        if not isinstance(got, tuple | list | np.ndarray) or _length(got) != len(
            wanted
        ):
            return f"应当返回 {len(wanted)} 项。"
        each = (
            [[word] for word in up_to]
            if len(up_to) == len(wanted)
            else [up_to] * len(wanted)
        )
        found = map(difference, got, wanted, [tolerance] * len(wanted), each)
        return next(filter(None, found), "")
    ours, theirs = _array(wanted), _array(got)
    if ours is None or theirs is None:
        return "" if wanted is got else "返回值的类型不对。"
    if ours.shape != theirs.shape:
        return f"形状不对：应当是{_shape(ours)}，得到的是{_shape(theirs)}。"
    if _same(theirs, ours, tolerance, up_to[0]):
        return ""
    if theirs.dtype.kind == "f" and not np.isfinite(theirs).all():
        return "结果里有 nan 或 inf：是不是除以了零、对零取了对数，或者指数溢出了？"
    return "数值不对。"


def _length(items: Any) -> int:
    return -1 if isinstance(items, np.ndarray) and not items.ndim else len(items)


def _array(value: Any) -> Any:
    try:
        # Newer NumPy's `eig` gives complex numbers even where all of them are real.
        array = np.real_if_close(value)
    except ValueError:  # ragged
        return None
    return np.asarray(array) if array.dtype.kind in _DTYPES else None


def _shape(array: Any) -> str:
    return f"形状为 {array.shape} 的数组" if array.ndim else "单独一个值"


def _same(got: Any, wanted: Any, tolerance: float, up_to: str) -> bool:
    def close(a: Any, b: Any) -> bool:
        if "U" in (a.dtype.kind, b.dtype.kind):
            return bool(np.array_equal(a, b))
        return bool(np.allclose(a, b, rtol=tolerance, atol=tolerance, equal_nan=True))

    if up_to == "renaming":
        pairs = set(zip(got.ravel().tolist(), wanted.ravel().tolist(), strict=True))
        return len(pairs) == len(np.unique(got)) == len(np.unique(wanted))
    if up_to == "order" and wanted.ndim:
        left = list(got)
        for row in wanted:
            matches = [at for at, other in enumerate(left) if close(other, row)]
            if not matches:
                return False
            del left[matches[0]]
        return True
    if up_to.endswith("sign") and got.dtype.kind in "if":
        if up_to == "column-sign":
            got, wanted = got.T, wanted.T
        rows = zip(np.atleast_2d(got), np.atleast_2d(wanted), strict=True)
        return all(close(a, b) or close(-a, b) for a, b in rows)
    return close(got, wanted)


def show(value: Any) -> str:
    if value is Ellipsis:
        return "..."
    with np.printoptions(precision=8, threshold=40, linewidth=40, legacy="1.25"):
        text = getattr(value, "__name__", None) or repr(value)
    return text if len(text) < 1000 else f"{text[:1000]}…"
