"""Zip files that have the same bytes on every run."""

import io
import zipfile
from collections.abc import Mapping

# Deflating these would cost each build more than it saves a reader.
_DENSE = (".bin", ".otf", ".whl", ".woff2")


def zipped(files: Mapping[str, bytes], deflate: bool = True) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # as on Unix
            if deflate and not path.endswith(_DENSE):
                entry.compress_type = zipfile.ZIP_DEFLATED
            archive.writestr(entry, content)
    return buffer.getvalue()
