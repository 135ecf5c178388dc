"""What a page's code needs besides the wheel, as its run showed."""

import functools
import importlib.metadata
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from bookkit.editions.notebook.project import NAME, Project, name_of
from bookkit.run.inputs import FILE
from bookkit.settings import Settings
from bookkit.store import Store
from bookkit.weave.page import WovenPage

_IMPORT = re.compile(r"^[ \t]*(?:from +(\w+)|import +(.+))", re.MULTILINE)
_FIRST_NAME = re.compile(r"(?:^|,) *(\w+)")


@dataclass(frozen=True)
class Needs:
    libraries: tuple[str, ...]
    """Imported, so they need what they depend on."""
    data: tuple[str, ...]
    """Only their files are read. Each has the version that the book read."""
    files: Mapping[str, bytes]
    """By their path in the docs folder."""
    withheld: tuple[str, ...]
    """Files that it read and the site does not publish. They may be private."""


def needs_of(
    page: WovenPage,
    settings: Settings,
    published: Collection[str],
    project: Project,
    installed: str,
) -> Needs:
    paths = sorted(Path(item.name) for item in page.inputs if item.kind == FILE)
    folder = (settings.docs / page.uri).parent
    # Each search for a module starts in the page's folder, and is recorded there.
    sought = {p.stem for p in paths if p.parent == folder and p.suffix == ".py"}
    read = [path for path in paths if path.is_file()]
    imported = _imported(page, read)
    owners = owners_of_modules(settings.cache, installed)
    known = {NAME, "ipython", *map(name_of, project.dependencies)}
    libraries, data = set(), set()
    for module in sought - {path.stem for path in read if path.parent == folder}:
        for owner in set(owners.get(module, ())) - known:
            if module in imported:
                libraries.add(owner)
            elif owner in project.data:  # and not one that a library merely tried
                data.add(f"{owner}=={importlib.metadata.version(owner)}")
    files, withheld = {}, []
    for path in read:
        in_docs = path.is_relative_to(settings.docs)
        if in_docs and (uri := path.relative_to(settings.docs).as_posix()) in published:
            files[uri] = path.read_bytes()
        elif path.is_relative_to(settings.base) and not path.is_relative_to(
            settings.code
        ):
            withheld.append(path.relative_to(settings.base).as_posix())
    return Needs(tuple(sorted(libraries)), tuple(sorted(data)), files, tuple(withheld))


def _imported(page: WovenPage, read: Collection[Path]) -> set[str]:
    """By the page, or by a module of the book that it loaded."""
    codes = [cell.code for cell in page.cells]
    codes += [p.read_text("utf-8", "replace") for p in read if p.suffix == ".py"]
    return {
        name
        for source, names in _IMPORT.findall("\n".join(codes))
        for name in _FIRST_NAME.findall(source or names)
    }


@functools.lru_cache(maxsize=1)
def owners_of_modules(cache: Path, installed: str) -> Mapping[str, list[str]]:
    """The distributions that provide each top-level module."""
    store = Store(cache)
    owners: dict[str, list[str]] | None = store.get("owners", installed)
    if owners is None:
        owners = _find_owners(installed)
        store.put("owners", installed, owners)
    return owners


@functools.lru_cache(maxsize=1)
def _find_owners(_installed: str) -> dict[str, list[str]]:
    found = importlib.metadata.packages_distributions()
    return {module: [name_of(n) for n in names if n] for module, names in found.items()}
