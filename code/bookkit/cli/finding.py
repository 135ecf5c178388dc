"""Finds the book that a command is about."""

from dataclasses import replace
from pathlib import Path

import click

from bookkit.plugin.configuration import load_settings
from bookkit.settings import Settings, is_page


def config_here() -> Path:
    if not (config := _config_above(Path.cwd().resolve())):
        raise click.UsageError("there is no mkdocs.yml here, or in a folder above")
    return config


def settings_for(page: Path) -> tuple[Settings, str]:
    """A page that the site leaves out, such as a draft, can be run all the same."""
    if not is_page(page.name):
        raise click.BadParameter("a page ends in .md or .ipynb", param_hint="PAGE")
    if not (config := _config_above(page.parent)):
        return Settings(page.parent, page.parent, (page.name,)), page.name
    settings = load_settings(config)
    if not page.is_relative_to(settings.docs):
        settings = replace(settings, docs=page.parent, pages=(), chapters=())
    uri = page.relative_to(settings.docs).as_posix()
    return replace(settings, pages=tuple(dict.fromkeys([*settings.pages, uri]))), uri


def by_book(pages: tuple[Path, ...]) -> dict[Settings, list[str]]:
    """With no pages, all those of the book that is here."""
    if not pages:
        settings = load_settings(config_here())
        return {settings: [*settings.pages]}
    books: dict[Settings, list[str]] = {}
    for settings, uri in map(settings_for, pages):
        books.setdefault(settings, []).append(uri)
    return books


def _config_above(start: Path) -> Path | None:
    files = (folder / "mkdocs.yml" for folder in (start, *start.parents))
    return next(filter(Path.is_file, files), None)
