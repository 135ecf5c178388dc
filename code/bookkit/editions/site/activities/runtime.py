"""Python, NumPy and the editor, as files of the site. Each is named for its content."""

import gzip
import json
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bookkit import reader
from bookkit.editions import archive
from bookkit.fetch import npm, wheels
from bookkit.fetch.cache import BUNDLES, Files, Unavailable, cached
from bookkit.reader.running import SECONDS
from bookkit.store import digest

_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_PRISM = "prism-code-editor/dist/"
_EDITOR = (
    "index.js",
    "extensions/commands/index.js",
    "utils/index.js",
    "languages/python.js",
    "prism/languages/python.js",
    "layout.css",
)
_NEEDED = (
    *(f"pyodide/{name}" for name in (*_PYODIDE, "pyodide-lock.json")),
    *(_PRISM + name for name in ("*.js", *_EDITOR)),
    "prism-code-editor/LICENSE",
)
_IMPORT = re.compile(r'^import (?:.* from )?"(\.[^"]+)";$', re.MULTILINE)


@dataclass(frozen=True)
class Runtime:
    files: Files
    manifest: dict[str, Any] | None
    """For the page's scripts."""


ABSENT = Runtime({}, None)


def fetch_runtime(warn: Callable[[str, str], None]) -> Runtime:
    # Packing takes seconds, so its result is kept too.
    pins = sorted(filter(Path.is_file, (BUNDLES / "runtime").iterdir()))
    recipe = [*pins, Path(__file__), Path(wheels.__file__), Path(archive.__file__)]
    try:
        packed = cached("packed/runtime", digest(*map(Path.read_bytes, recipe)), _pack)
    except Unavailable as error:
        warn("Python for the page is missing, so readers cannot run code", str(error))
        return ABSENT
    editor = {p: content for p, content in packed.items() if p.startswith("editor-")}
    python = {p: content for p, content in packed.items() if p not in editor}
    python["reader.zip"] = _gzip(_zip(_reader()))
    files, parts = dict(editor), {}
    for name, content in python.items():
        # Not `.gz`, which some hosts would unpack on the way and others not.
        path = f"{name.replace('.', '-')}-{digest(content)[:12]}.bin"
        files[path], parts[name] = content, {"path": path, "size": len(content)}
    manifest = {
        "editor": min(editor).partition("/")[0],
        "parts": parts,
        # The reader's code may use up its time, and then a typical mistake's may.
        "seconds": 2 * SECONDS + 1,
    }
    return Runtime({f"assets/book/runtime/{p}": c for p, c in files.items()}, manifest)


def _pack(_: Path) -> Files:
    modules = npm.fetch("runtime", _NEEDED)
    python = {name: modules[f"pyodide/{name}"] for name in _PYODIDE}
    # Its list of packages is left empty: none of them is in the site.
    lock = json.loads(modules["pyodide/pyodide-lock.json"]) | {"packages": {}}
    python["lock.json"] = json.dumps(lock).encode()
    python["numpy.zip"] = _zip(wheels.fetch("runtime"))
    editor = _editor(modules)
    folder = f"editor-{digest(*editor.values())[:12]}"
    return {
        **{name: _gzip(content) for name, content in python.items()},
        **{f"{folder}/{path}": content for path, content in editor.items()},
    }


def _editor(modules: Files) -> Files:
    """The modules that `editor.js` asks for, and those that they import."""
    files, wanted = {"LICENSE": modules["prism-code-editor/LICENSE"]}, list(_EDITOR)
    while wanted:
        if (path := wanted.pop()) not in files:
            files[path] = modules[_PRISM + path].partition(b"//# sourceMappingURL")[0]
            wanted += [
                posixpath.normpath(posixpath.join(posixpath.dirname(path), imported))
                for imported in _IMPORT.findall(files[path].decode())
            ]
    return files


def _reader() -> Files:
    sources = sorted(Path(reader.__file__).parent.glob("*.py"))
    return {f"bookkit/reader/{source.name}": source.read_bytes() for source in sources}


def _zip(files: Files) -> bytes:
    return archive.zipped(files, deflate=False)  # gzip does better on the whole


def _gzip(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)
