"""The files that activities add to a site, apart from the runtime."""

import json
from collections.abc import Mapping
from pathlib import Path

from bookkit.editions.addresses import Addresses
from bookkit.editions.site.activities.runtime import Runtime
from bookkit.store import digest
from bookkit.weave.page import Activity, Example, WovenPage

SCRIPT_URI = "assets/book/activities.js"
_HERE = Path(__file__).parent
_FIRST = ("work.js", "draft.js", "undo.js", "backup.js", "progress.js", "start.js")
_LATER = _HERE.parent / "theme/assets/book/activities"


def activities_in(page: WovenPage) -> list[Activity]:
    found = (p.activity if isinstance(p, Example) else p for p in page.pieces)
    return [activity for activity in found if isinstance(activity, Activity)]


def spec_uri(activity: Activity) -> str:
    return f"assets/book/specs/{digest(activity.spec)[:16]}.json"


def spec_files(page: WovenPage) -> dict[str, bytes]:
    return {spec_uri(one): one.spec.encode() for one in activities_in(page)}


def script(
    pages: Mapping[str, WovenPage], addresses: Addresses, runtime: Runtime
) -> bytes:
    exercises = {
        addresses.url(uri): ids
        for uri, page in pages.items()
        if (ids := [piece.id for piece in page.pieces if isinstance(piece, Activity)])
    }
    facts = {
        "exercises": exercises,
        "later": sorted(file.name for file in _LATER.iterdir()),
        "runtime": runtime.manifest,
    }
    sources = [
        '"use strict";',
        f"const bookSite = {json.dumps(facts, separators=(',', ':'))};",
        'bookSite.top = new URL("../..", document.currentScript.src);',
        *((_HERE / name).read_text("utf-8") for name in _FIRST),
    ]
    return "\n".join(sources).encode()
