"""The commands, and what they print."""

import io
import shutil
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import click
from filelock import FileLock

from bookkit.cli.checkout import check_out
from bookkit.cli.diff import compare
from bookkit.cli.export import export
from bookkit.cli.finding import by_book, config_here, settings_for
from bookkit.cli.readout import Item, read_out
from bookkit.editions.volume import Refused
from bookkit.pipeline import Pipeline
from bookkit.plugin.configuration import load_settings
from bookkit.plugin.editions import EDITIONS
from bookkit.problems import Problem
from bookkit.settings import Settings
from bookkit.store import prepare_folder
from bookkit.weave.page import as_text

_TEMPLATE = Path(__file__).parent / "chapter.md"
_CLAIMS_TAKE_LONGER = 10
_PAGE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
_timeout = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    help="Seconds that a page may run. By default, as mkdocs.yml says.",
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # as in `book run a.md | head`, which click forgives
            raise
        except (ValueError, OSError) as error:  # a bad mkdocs.yml, or a full disk
            raise click.ClickException(str(error)) from error


def _pipeline() -> Pipeline:
    pipeline = Pipeline(lambda line: click.echo(line, err=True))
    click.get_current_context().call_on_close(pipeline.runner.close)
    return pipeline


def _shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _fresh_folder(settings: Settings, *names: str) -> Path:
    folder = prepare_folder(settings.cache).joinpath(*names)
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def _exit_with(problems: Iterable[Problem]) -> None:
    for problem in (found := sorted(set(problems))):
        click.secho(str(problem), fg="red" if problem.fatal else "yellow", err=True)
    sys.exit(1 if found else 0)


@click.group(cls=_Commands)
def main() -> None:
    """Run, compare and start the pages of the book, and export it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # whatever the locale
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@main.command()
@click.argument("page", type=_PAGE)
@_timeout
def run(page: Path, timeout: float | None) -> None:
    """Run PAGE: print its outputs and values, and write its figures.

    Exits with 1 if the page has anything that would fail a strict build, except for
    dead links and unclosed Markdown, which show only in the site.
    """
    settings, uri = settings_for(page)
    settings = replace(settings, timeout=timeout or settings.timeout)
    book = _pipeline().weave(settings, [uri])
    folder = _fresh_folder(settings, "figures", page.stem)
    for number, item in enumerate(read_out(book.pages[uri])):
        click.echo(_describe(item, folder, number))
    _exit_with(book.problems)


def _describe(item: Item, folder: Path, number: int) -> str:
    where = click.style(item.place.within_page, dim=True)
    text = as_text(item.parts).strip()
    if item.image:
        path = item.save(folder, f"{number:03}")
        return f"[{where}] figure written to {_shown(path)}\n    {text}"
    if item.values:
        values = "; ".join(f"{value.field} = {value.text}" for value in item.values)
        return f"[{where}] {text}\n    {values}"
    return f"[{where}] output\n{as_text(item.parts)}"


@main.command()
@click.argument("pages", nargs=-1, type=_PAGE)
def claims(pages: tuple[Path, ...]) -> None:
    """Try the claims of PAGES, or of the whole book, on every seed."""
    pipeline, tallies, problems = _pipeline(), [], []
    for settings, uris in by_book(pages).items():
        patient = replace(settings, timeout=settings.timeout * _CLAIMS_TAKE_LONGER)
        tried, found = pipeline.try_claims(patient, uris)
        tallies += tried
        problems += found
    for place, tally in tallies:
        click.echo(f"{place}: {tally}")
    click.echo(f"{len(tallies)} claim(s), {len(problems)} problem(s)")
    _exit_with(problems)


@main.command()
@click.argument("ref")
@click.option("--docs", help="The folder of pages. By default, as mkdocs.yml says.")
@_timeout
def diff(ref: str, docs: str | None, timeout: float | None) -> None:
    """Report, in Markdown, which results differ between REF and the working tree."""
    pipeline, config = _pipeline(), config_here()
    new = load_settings(config, config.parent / docs if docs else None)
    new = replace(new, timeout=timeout or new.timeout)
    if not new.docs.is_relative_to(new.root):
        raise click.UsageError(f"the pages must be in a folder within {new.root}")
    with FileLock(prepare_folder(new.cache) / "base.lock"):
        try:
            root = check_out(new.root, ref, new.cache / "base")
        except LookupError as error:
            raise click.BadParameter(str(error), param_hint="REF") from error
        old_docs = root / new.docs.relative_to(new.root)
        old_docs.mkdir(parents=True, exist_ok=True)
        old = replace(load_settings(config, old_docs), root=root, timeout=new.timeout)
        before, after = (pipeline.weave(side, side.pages).pages for side in (old, new))
        folder = _fresh_folder(new, "diff")
        click.echo(compare(before, after, ref, folder))
    page = _shown(folder / "index.html").as_posix()
    click.echo(f"To see the figures side by side, open `{page}`.")


@main.command("export")
@click.argument("kinds", nargs=-1, required=True, type=click.Choice(list(EDITIONS)))
@click.option(
    "-o",
    "--output",
    "paths",
    multiple=True,
    required=True,
    type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
    help="The file to write. Give one for each kind, in the same order.",
)
def export_(kinds: tuple[str, ...], paths: tuple[Path, ...]) -> None:
    """Write the whole book as one file of each kind.

    For example: book export pdf epub -o book.pdf -o book.epub
    """
    if not len(kinds) == len(paths) == len(set(paths)):
        raise click.UsageError("give each kind a file of its own, with one -o for each")
    for kind, path in zip(kinds, paths, strict=True):
        if (named := path.suffix[1:].lower()) in EDITIONS and named != kind:
            raise click.UsageError(f"{path.name} is no name for the {kind} edition")
    try:
        export(_pipeline(), config_here(), dict(zip(paths, kinds, strict=True)))
    except Refused as refusal:
        click.echo("Nothing is exported, because of:", err=True)
        _exit_with(refusal.problems)
    for path in paths:
        click.echo(f"Wrote {_shown(path)} ({path.stat().st_size / 1e6:.1f} MB)")


@main.command()
@click.argument("page", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--title", default="新的一章", show_default=True)
def new(page: Path, title: str) -> None:
    """Start a chapter at PAGE, such as docs/beyond/dbscan.md."""
    if page.suffix != ".md":
        raise click.BadParameter("a chapter ends in .md", param_hint="PAGE")
    if page.exists():
        raise click.BadParameter(
            f"{page} exists, and is left as it is", param_hint="PAGE"
        )
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_bytes(f"# {title}\n\n".encode() + _TEMPLATE.read_bytes())
    click.echo(f"Wrote {page}. List it in docs/.nav.yml, and try: book run {page}")
