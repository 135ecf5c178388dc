"""The book as it was at another commit."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path


def check_out(root: Path, ref: str, folder: Path) -> Path:
    """Writes `ref` into `folder`, and gives the place of `root` there.

    The folder's own cache stays, so that a later comparison reuses its results.
    Raises `LookupError` if git does not know `ref`.
    """
    with tempfile.TemporaryDirectory() as scratch:
        # An index of its own, so that the checkout is not touched.
        environment = {**os.environ, "GIT_INDEX_FILE": str(Path(scratch, "index"))}

        def git(where: Path, *arguments: str) -> str:
            command = ["git", "-C", str(where), *arguments]
            done = subprocess.run(
                command, env=environment, capture_output=True, check=False
            )
            if done.returncode:
                raise LookupError(done.stderr.decode(errors="replace").strip())
            return done.stdout.decode().strip()

        git(root, "read-tree", "--end-of-options", ref)
        old_root = folder / git(root, "rev-parse", "--show-prefix")
        _empty(folder, old_root / ".cache")
        top = Path(git(root, "rev-parse", "--show-toplevel"))
        git(top, "checkout-index", "--all", "--force", f"--prefix={folder.as_posix()}/")
    return old_root


def _empty(folder: Path, kept: Path) -> None:
    for entry in folder.iterdir() if folder.is_dir() else ():
        if entry.is_symlink() or not entry.is_dir():
            entry.unlink()
        elif entry in kept.parents:
            _empty(entry, kept)
        elif entry != kept:
            shutil.rmtree(entry)
