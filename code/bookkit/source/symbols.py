"""Finds the source of a dotted name by reading files. Nothing is imported."""

import ast
import contextlib
import difflib
import functools
import importlib.util
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    code: str
    file: Path
    first: int
    last: int


def find_source(symbol: str, import_path: Sequence[str]) -> Source:
    """Raises `LookupError`, with a message for the author."""
    names = symbol.split(".")
    for split in range(len(names), 0, -1):
        module, inner = ".".join(names[:split]), names[split:]
        if file := _module_file(names[:split], import_path):
            text, body = _parsed(file, file.read_bytes())
            is_package = file.name == "__init__.py"
            if is_package and inner and (origin := _origin(module, body, inner[0])):
                return find_source(".".join([origin, *inner[1:]]), import_path)
            return _definition(file, text, body, inner)
    raise LookupError("there is no such module. Check the spelling")


def _module_file(names: list[str], import_path: Sequence[str]) -> Path | None:
    for stem in (Path(folder, *names) for folder in import_path):
        for file in (stem / "__init__.py", Path(f"{stem}.py")):
            with contextlib.suppress(OSError):  # a sentence is too long for a name
                if file.is_file():
                    return file
    return None


@functools.lru_cache(maxsize=64)
def _parsed(file: Path, content: bytes) -> tuple[str, list[ast.stmt]]:
    try:
        text = importlib.util.decode_source(content)
        return text, ast.parse(text).body
    except (SyntaxError, ValueError) as error:
        raise LookupError(f"{file.name} is not valid UTF-8 Python: {error}") from error


def _origin(package: str, body: list[ast.stmt], name: str) -> str | None:
    """The dotted name of what a package imports as `name`, and does not redefine."""
    for node in reversed(body):
        if name in _defines(node):
            return None
        if isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            for alias in node.names:
                if (alias.asname or alias.name) == name:
                    origin = ".".join(filter(None, [above, node.module, alias.name]))
                    return None if origin == f"{package}.{name}" else origin
    return None


def _definition(
    file: Path, text: str, body: list[ast.stmt], names: list[str]
) -> Source:
    lines = text.rstrip().split("\n")
    first, last = 1, len(lines)
    for name in names:
        defined = {known: node for node in body for known in _defines(node)}
        if name not in defined:
            close = difflib.get_close_matches(name, defined, n=1)
            mend = (
                f"Did you mean `{close[0]}`?" if close else "Name where it is defined"
            )
            raise LookupError(f"{file.name} does not define `{name}`. {mend}")
        node = defined[name]
        body = node.body if isinstance(node, ast.ClassDef) else []
        first = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
        last = node.end_lineno or first
    return Source(
        textwrap.dedent("\n".join(lines[first - 1 : last])), file, first, last
    )


def _defines(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        # `@x.setter` adds to the property `x`, and does not replace it.
        adds = any(
            ast.unparse(d).startswith(f"{node.name}.") for d in node.decorator_list
        )
        return [] if adds else [node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return [target.id for target in targets if isinstance(target, ast.Name)]
    return []
