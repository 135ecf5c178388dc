"""Builds the book before MkDocs empties the site's folder, then hands it the pages."""

import contextlib
import fnmatch
import logging
import os
import tempfile
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc
from mkdocs.utils import write_file

from bookkit.editions.provenance import provenance
from bookkit.editions.site.edition import make_site, preload
from bookkit.editions.site.offers import with_offers
from bookkit.editions.site.trimming import SHEET, trim_styles
from bookkit.editions.volume import Refused, Volume
from bookkit.memo import Memo
from bookkit.pipeline import Pipeline
from bookkit.plugin.configuration import BookConfig, book_of, config_file_of, page_file
from bookkit.plugin.defaults import add_defaults
from bookkit.plugin.editions import EDITIONS, OFFLINE_COPY, make_editions, need_tools
from bookkit.plugin.serve import Preview
from bookkit.plugin.templates import CompiledTemplates
from bookkit.problems import Problem
from bookkit.run.runner import Waiting
from bookkit.settings import is_page
from bookkit.store import digest

log = logging.getLogger("mkdocs.plugins.bookkit")


class BookPlugin(BasePlugin[BookConfig]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self._pipeline = Pipeline(log.info)
        self._memo = Memo()
        self._templates = CompiledTemplates()
        self._preview: Preview | None = None
        self._held = contextlib.ExitStack()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._preview = Preview(self._pipeline) if command == "serve" else None

    @event_priority(50)  # before another plugin loads a template
    def on_config(self, config: MkDocsConfig) -> None:
        if not config_file_of(config).with_name(".cache").exists():
            self._pipeline.runner.warm_up()  # every page will run
        add_defaults(config)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        preview = self._preview
        settings, publication = book_of(config, self.config, drafts=bool(preview))
        self._settings = settings
        offers = self.config.editions and not (preview or os.environ.get(OFFLINE_COPY))
        kinds = [*EDITIONS] if offers else []
        with _failing_the_build():
            need_tools(kinds)

        def get_ready() -> None:
            self._templates.fill(config.theme)
            self._preload()

        book = (
            preview.weave(settings, publication.addresses.urls)
            if preview
            else self._pipeline.weave(settings, settings.pages, Waiting(get_ready))
        )
        origin = provenance(settings.root, self._pipeline.runner.installed)
        config.extra["book"] = origin
        volume = self._volume = Volume(book.pages, settings, publication, origin)
        make = partial(make_site, memo=self._memo, preview=bool(preview))
        self._site = preview.site(volume, book, make) if preview else make(volume)
        self._report(sorted({*book.problems, *self._site.problems}), config.strict)
        with _failing_the_build():
            self._editions = {
                kind: (f"assets/editions/{EDITIONS[kind].file}", content)
                for kind, content in make_editions(volume, kinds).items()
            }
        if not preview:  # a second build would empty the folder under this one
            lock = f"bookkit-{digest(config.site_dir)[:16]}.lock"
            self._held.enter_context(FileLock(Path(tempfile.gettempdir(), lock)))

    @event_priority(50)  # before mkdocs-jupyter, where a site lists it, takes notebooks
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        for uri in fnmatch.filter(files.src_uris, SHEET):
            # As if generated, or `--dirty` would keep the one that was trimmed.
            files.src_uris[uri].content_bytes = files.src_uris[uri].content_bytes
        return Files(
            page_file(uri, file.inclusion, config)
            if is_page(uri) and file.src_dir == config.docs_dir
            else file
            for uri, file in files.src_uris.items()
            if not _unused(file)
        )

    @event_priority(100)
    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, **_: Any
    ) -> str:
        if not (ours := self._site.pages.get(page.file.src_uri)):
            return html
        woven = self._volume.pages[page.file.src_uri]
        # In case a site still lists the `search` plugin, whose index nothing reads.
        page.meta = {**woven.meta, "search": {"exclude": True}}
        page.toc, page.present_anchor_ids = get_toc(ours.headings), set(ours.anchors)
        title = vars(page).get("title") or ours.title or page.title
        page.title = f"{woven.chapter}\u3000{title}" if woven.chapter else title
        if date := self._volume.origin.date:  # today's would change the sitemap daily
            page.update_date = date
        sizes = {kind: (uri, len(file)) for kind, (uri, file) in self._editions.items()}
        root = self._volume.publication.addresses.root(page.file.src_uri)
        return with_offers(ours.content, root, config.site_name, sizes)

    def on_env(self, env: Environment, /, **_: Any) -> None:
        env.bytecode_cache = self._templates

    @event_priority(-100)  # the last to write
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        files = {**self._site.files, **dict(self._editions.values())}
        for uri, content in files.items():
            write_file(content, str(Path(config.site_dir, uri)))
        if self._preview:
            self._preview.built()
        else:
            trim_styles(Path(config.site_dir))
        self._held.close()

    def on_build_error(self, *, error: Exception) -> None:
        self._held.close()

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, **_: Any
    ) -> None:
        if self._preview:
            self._preview.connect(server, config.docs_dir)
            threading.Thread(target=self._preload, daemon=True).start()

    def on_shutdown(self) -> None:
        if self._preview:
            self._preview.close()
        self._pipeline.runner.close()
        self._held.close()

    def _preload(self) -> None:
        preload(self._settings, self._pipeline.runner.installed)

    def _report(self, problems: list[Problem], strict: bool) -> None:
        for problem in problems:
            log.log(logging.ERROR if problem.fatal else logging.WARNING, "%s", problem)
        for message in self._site.missing:
            log.warning("%s", message)
        failed = sum(strict or problem.fatal for problem in problems)
        failed += len(self._site.missing) if strict else 0
        if failed and not self._preview:
            raise PluginError(f"{failed} problem(s). The last good site stays.")


@contextlib.contextmanager
def _failing_the_build() -> Iterator[None]:
    try:
        yield
    except (Refused, ValueError, OSError) as error:
        raise PluginError(f"{error}\nThe last good site stays.") from error


def _unused(file: File) -> bool:
    """Source maps, and the files of a search engine that we replace."""
    uri = file.src_uri
    return uri.startswith("assets/") and (
        uri.endswith((".min.js.map", ".min.css.map"))
        or uri.startswith(("assets/javascripts/lunr/", "assets/javascripts/workers/"))
    )
