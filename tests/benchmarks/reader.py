"""What a reader waits for, in Chromium at a phone's width.

The *queries.json files were written by a model that saw the book's prose, and neither
the engine nor the search hints. They are for measuring: tune nothing to them.
"""

import contextlib
import functools
import gzip
import http.server
import json
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path
from urllib.parse import unquote

import engines
import psutil
from playwright.sync_api import sync_playwright
from real_book import LESSONS, REPOSITORY, url_of
from scratch_book import ScratchBook

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True}
SEARCH = """(queries) => {
  const search = bookSearch.engine(bookSearch.index);
  return queries.map((query) => {
    const began = performance.now();
    const places = search(query).hits.map((hit) => hit.location);
    return [places, performance.now() - began];
  });
}"""
PLAYGROUNDS = """async (url) => {
  const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  return [...page.querySelectorAll("[data-activity=playground]")].map((box) =>
    document.querySelector("article").appendChild(box.cloneNode()));
}"""  # noqa: E501
# What a drag does at each move, with the figure's own points repeated up to 100.
REFITS = """async (box) => {
  const from = (name) =>
    import(new URL(`assets/book/activities/${name}.js`, bookSite.top));
  const spec = await (await fetch(new URL(box.dataset.spec, bookSite.top))).json();
  const count = spec.points.length;
  const rows = Array.from({ length: 100 }, (_, n) => Math.floor((n * count) / 100));
  const request = {
    spec,
    code: spec.pieces.map((piece) => piece.code).join("\\n"),
    points: rows.map((row, n) => spec.points[row].map((x) => x * (1 + n / 1e4))),
    labels: rows.map((row) => spec.labels[row] ?? 0),
    steps: false,
  };
  const board = new (await from("board")).Board(box, spec, () => {});
  board.points = request.points.map((at, n) => ({ at, label: request.labels[n] }));
  const times = [];
  while (times.length < 6) {
    const began = performance.now();
    const { scenes, ...report } = await (await from("python")).ask(request, () => {});
    if (!scenes.length) throw new Error(box.dataset.id + JSON.stringify(report));
    board.show(scenes.at(-1), board.points);
    board.plot.draw(board.points);
    times.push(performance.now() - began);
  }
  return times.slice(1);
}"""


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def slowed(times):
    """Chromium's own throttle spares workers, so it shares one core with busy loops."""
    browser = psutil.Process().children(recursive=True)
    busy = [sys.executable, "-c", "while True: pass"]
    loops = [psutil.Popen(busy) for _ in range(times - 1)]
    if loops:
        for process in (*browser, *loops):
            for thread in process.threads():
                with contextlib.suppress(psutil.Error):
                    psutil.Process(thread.id).cpu_affinity([0])
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()


def timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def first_view(browser, site, top, uri):
    with browser.new_page(**PHONE) as page:
        urls = []
        page.on("request", lambda request: urls.append(request.url))
        page.goto(top + url_of(uri), wait_until="networkidle")
    files = (site / unquote(url.removeprefix(top)) for url in urls)
    read = (
        (file / "index.html" if file.is_dir() else file).read_bytes() for file in files
    )
    return sum(len(gzip.compress(content, 6)) for content in read) / 1000


def checks(page):
    box = page.locator(".book-exercise").first

    def check():
        box.get_by_role("button", name="检查").click()
        box.and_(page.locator("[data-verdict]")).wait_for(timeout=300_000)

    return f"{timed(check):.1f} s, then {timed(check):.2f} s"


def searches(page):
    def first():
        page.get_by_role("button", name="搜索").click()
        page.keyboard.insert_text("怎样防止过拟合")
        page.locator(".book-search a").first.wait_for()

    opened = timed(first)
    figures = [f"{opened:.1f} s to open"]
    for path in sorted(Path(__file__).parent.glob("*queries.json")):
        asked = json.loads(path.read_bytes())
        found = page.evaluate(SEARCH, [one["query"] for one in asked])
        right = [
            sum(
                any(unquote(place) in one["right"] for place in places[:top])
                for one, (places, _) in zip(asked, found, strict=True)
            )
            for top in (1, 3)
        ]
        each = statistics.median(spent for _, spent in found)
        figures.append(
            f"{path.name}: {each:.0f} ms each; of {len(asked)}, "
            f"{right[0]} right at once, {right[1]} within three"
        )
    page.keyboard.press("Escape")
    return ". ".join(figures)


def drags(page, top):
    """One page's Python serves the whole book's playgrounds."""
    rates = {}
    for uri in LESSONS:
        for box in (
            page.evaluate_handle(PLAYGROUNDS, top + url_of(uri))
            .get_properties()
            .values()
        ):
            times = box.evaluate(REFITS)
            rates[box.evaluate("(box) => box.dataset.id")] = 1000 / statistics.median(
                times
            )
    slowest = ", ".join(f"{k} {rates[k]:.1f}" for k in sorted(rates, key=rates.get)[:3])
    middle = statistics.median(rates.values())
    return f"of {len(rates)}, the median {middle:.0f}; the slowest: {slowest}"


def rows():
    yield "what", "CPU", "measured"
    with contextlib.ExitStack() as stack:
        site = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        run = ScratchBook(REPOSITORY).command("mkdocs", "build", "-d", site)
        assert run.ok, run.log
        handler = functools.partial(Quiet, directory=site)
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        top = f"http://127.0.0.1:{server.server_port}/"
        chromium = stack.enter_context(sync_playwright()).chromium
        path = engines.program("BOOK_CHROMIUM", "chromium", "google-chrome")
        browser = chromium.launch(executable_path=path)
        sizes = [first_view(browser, site, top, uri) for uri in LESSONS]
        yield "first view", "", f"{min(sizes):.0f} to {max(sizes):.0f} kB"
        for times in (1, 4):
            with browser.new_page(**PHONE) as page:
                page.goto(top + "linear/logistic-regression/")
                with slowed(times):
                    cpu = "all" if times == 1 else f"1/{times} of a core"
                    yield "search", cpu, searches(page)
                    yield "check", cpu, checks(page)
                    yield "refits a second, 100 points", cpu, drags(page, top)
