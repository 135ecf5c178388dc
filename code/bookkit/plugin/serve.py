"""What `mkdocs serve` needs beyond a build: the open page runs first."""

import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias
from urllib.parse import unquote, urlsplit

import click
from mkdocs.livereload import LiveReloadServer

from bookkit.editions.site.edition import SiteEdition
from bookkit.editions.volume import Volume
from bookkit.pipeline import Pipeline, WovenBook
from bookkit.plugin.private import request_rebuild
from bookkit.plugin.watch import Watcher
from bookkit.run.runner import Waiting
from bookkit.settings import Settings, is_page
from bookkit.weave.page import WovenPage

MakeSite: TypeAlias = Callable[[Volume], SiteEdition]
_AT_ONCE = 3


class Preview:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._watcher = Watcher()
        self._pages: dict[str, tuple[str, str]] = {}
        """By address: the path in the docs, and the job's name."""
        self._open = ""
        self._converted: dict[str, WovenPage] = {}
        self._put_off: set[str] = set()
        self._converter = threading.Lock()
        self._missing: tuple[str, ...] = ()
        # With --no-livereload there is no second build to show a page in.
        command = click.get_current_context(silent=True)
        self._rebuilds = not command or command.params.get("livereload", True)

    def weave(self, settings: Settings, urls: Mapping[str, str]) -> WovenBook:
        """A page that is not ready says so, and a later build shows it."""
        self._pages = {_plain(urls[u]): (u, settings.name(u)) for u in settings.pages}
        self._watcher.watch([settings.docs, settings.code])
        if changed := self._watcher.take_changes():
            self._pipeline.runner.forget(running=not all(map(is_page, changed)))
        later = self._watcher.ask_for_rebuild if self._rebuilds else None
        book = self._pipeline.weave(settings, settings.pages, Waiting(later=later))
        self._watcher.follow(book.inputs)
        return book

    def site(self, volume: Volume, book: WovenBook, make: MakeSite) -> SiteEdition:
        """Many new pages take seconds to convert, so all but the open one wait."""
        needed = self._open, volume.settings.glossary, volume.settings.notation
        new = {
            uri
            for uri, page in book.pages.items()
            if not (page.running or page is self._converted.get(uri) or uri in needed)
        }
        self._put_off = new if self._rebuilds and len(new) > _AT_ONCE else set()
        shown = {**book.pages, **{uri: book.stand_ins[uri] for uri in self._put_off}}
        site = make(replace(volume, pages=shown))
        self._converted |= _finished(shown)
        self._convert_later = partial(self._convert, volume, make)
        missing, self._missing = (*self._missing, *site.missing), ()
        return replace(site, missing=missing)

    def built(self) -> None:
        """No sooner, since a second thread would halve the build's speed."""
        if self._put_off and self._converter.acquire(blocking=False):
            threading.Thread(target=self._convert_later, daemon=True).start()

    def _convert(self, volume: Volume, make: MakeSite) -> None:
        """Only for what `make` remembers. The next build meets any error again."""
        try:
            self._missing += make(volume).missing
        finally:
            self._converted |= _finished(volume.pages)
            self._converter.release()
            self._watcher.ask_for_rebuild()

    def connect(self, server: LiveReloadServer, docs_dir: str) -> None:
        def application(request: dict[str, Any], start: Any) -> Iterable[bytes]:
            path = request["PATH_INFO"].encode("latin-1").decode(errors="replace")
            if path.startswith("/livereload/"):  # only the tab in view asks for this
                path = urlsplit(request.get("HTTP_REFERER", "")).path
            url = _plain(path.removeprefix(server.mount_path))
            if path and url in self._pages:
                self._open, name = self._pages[url]
                self._pipeline.runner.hurry(name)
                if self._open in self._put_off:
                    self._put_off.discard(self._open)
                    self._watcher.ask_for_rebuild()
            return server.serve_request(request, start)

        server.set_app(application)
        server.unwatch(docs_dir)
        server.build_delay = 0.01  # the watcher's interval has let the save end
        self._watcher.connect(lambda: request_rebuild(server))
        self._pipeline.runner.warm_up()

    def close(self) -> None:
        self._watcher.close()


def _finished(pages: Mapping[str, WovenPage]) -> dict[str, WovenPage]:
    return {uri: page for uri, page in pages.items() if not page.running}


def _plain(url: str) -> str:
    return unquote(url).removeprefix("./").removesuffix("index.html")
