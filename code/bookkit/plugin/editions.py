"""The editions that are one file each, for `book export` and for the site to offer."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bookkit.editions.archive import zipped
from bookkit.editions.notebook.bundle import bundle
from bookkit.editions.print.epub import to_epub
from bookkit.editions.print.pdf import to_pdf
from bookkit.editions.print.tools import missing_for_epub, missing_for_pdf
from bookkit.editions.volume import Volume

OFFLINE_COPY = "BOOK_OFFLINE_COPY"
"""Set for the build that makes the offline edition, which holds no editions."""


@dataclass(frozen=True)
class Edition:
    file: str
    """Its name on the site."""
    make: Callable[[Volume], bytes]
    missing: Callable[[], list[str]] = list
    """What has to be installed first, in words."""


def _notebooks(volume: Volume) -> bytes:
    pages = [volume.pages[uri] for section in volume.printed() for uri in section.uris]
    return bundle(pages, volume.settings, volume.publication.addresses, volume.origin)


def _offline(volume: Volume) -> bytes:
    """The site once more, from the cache, with links to files and not to folders."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-directory-urls", "--site-dir", folder]
        config = ["--config-file", str(volume.publication.config_file)]
        done = subprocess.run(
            [sys.executable, "-P", "-m", "mkdocs", "build", "-s", *config, *options],
            env={**os.environ, OFFLINE_COPY: "1", "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if done.returncode:
            said = (line for line in done.stderr.splitlines() if line[:4] != "INFO")
            raise ValueError("\n".join(["the site does not build:", *said]))
        files = filter(Path.is_file, sorted(Path(folder).rglob("*")))
        return zipped({f.relative_to(folder).as_posix(): f.read_bytes() for f in files})


EDITIONS = {
    "pdf": Edition("book.pdf", to_pdf, missing_for_pdf),
    "epub": Edition("book.epub", to_epub, missing_for_epub),
    "notebooks": Edition("notebooks.zip", _notebooks),
    "offline": Edition("offline.zip", _offline),
}


def need_tools(kinds: Iterable[str]) -> None:
    """Raises `ValueError`, which names what to install."""
    if missing := [line for kind in kinds for line in EDITIONS[kind].missing()]:
        raise ValueError("\n".join(dict.fromkeys(missing)))


def make_editions(volume: Volume, kinds: Collection[str]) -> dict[str, bytes]:
    """Raises `Refused`, `ValueError` or `OSError`."""
    with ThreadPoolExecutor() as pool:  # other programs do most of the work
        made = pool.map(lambda kind: EDITIONS[kind].make(volume), kinds)
        return dict(zip(kinds, made, strict=True))
