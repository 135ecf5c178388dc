"""Writes editions of the book, each as one file, all from one weave."""

import contextlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from bookkit.editions.provenance import provenance
from bookkit.editions.volume import Refused, Volume
from bookkit.pipeline import Pipeline
from bookkit.plugin.configuration import load_book
from bookkit.plugin.editions import make_editions, need_tools


def export(pipeline: Pipeline, config_file: Path, kinds: Mapping[Path, str]) -> None:
    """`kinds` has the edition for each file. If one fails, no file is touched.

    Raises `Refused`, `ValueError` or `OSError`.
    """
    settings, publication = load_book(config_file)
    need_tools(kinds.values())
    _try_to_write(kinds)
    book = pipeline.weave(settings, settings.pages)
    if book.problems:
        raise Refused(book.problems)
    origin = provenance(settings.root, pipeline.runner.installed)
    volume = Volume(book.pages, settings, publication, origin)
    made = make_editions(volume, set(kinds.values()))
    _write({path: made[kind] for path, kind in kinds.items()})


def _partial(path: Path) -> Path:
    """Beside `path`, since only a move within one disk is all or nothing."""
    return path.with_name(f".{path.name}.{os.getpid()}")


def _try_to_write(paths: Iterable[Path]) -> None:
    """Now, and not after every page has run."""
    for path in paths:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            _partial(path).touch()
            _partial(path).unlink()
        except OSError as error:
            raise OSError(f"cannot write {path}: {error.strerror}") from error


def _write(files: Mapping[Path, bytes]) -> None:
    with contextlib.ExitStack() as cleanup:
        for path, content in files.items():
            cleanup.callback(_partial(path).unlink, missing_ok=True)
            _partial(path).write_bytes(content)
        for path in files:
            _partial(path).replace(path)
