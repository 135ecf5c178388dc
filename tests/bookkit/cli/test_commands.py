"""The `book` command."""

import re

import pytest
from click.testing import CliRunner
from scratch_book import BARE, INHERITED, fence

from bookkit.cli.commands import main

PAGE = (
    fence("import algo\nprint('w =', algo.W)\nprint()\nprint('<b>|')")
    + "权重 `{python} algo.W:.2f`，不变的 `{python} 6 * 7`。第二句 `{python} 1`。\n\n"
    + fence("#| caption: 线\nimport matplotlib.pyplot as plt\nplt.plot([0, algo.W]);")
)


def test_run_prints_outputs_and_says_where_the_figures_are(book):
    book.write({"docs/part/a.md": PAGE, "docs/b.md": fence("1 / 0")})
    book.write({"code/algo.py": "W = 0.25"})
    run = book.command("book", "run", "docs/part/a.md")
    assert run.ok
    assert "w = 0.25" in run.log
    assert "algo.W:.2f = 0.25" in run.log
    figure = book.root / re.search(r"figure written to (\S+)", run.log)[1]
    assert figure.read_bytes().startswith(b"<svg")
    failed = book.command("book", "run", "docs/b.md")
    assert not failed.ok
    assert "docs/b.md:2: ZeroDivisionError" in failed.log
    assert "ends in .md or .ipynb" in book.command("book", "run", "mkdocs.yml").log


def test_diff_shows_what_moved_old_beside_new(book):
    book.write({"docs/a.md": PAGE, "docs/same.md": fence("1"), "docs/gone.md": ""})
    book.write({"code/algo.py": "W = 0.25", "docs/breaks.md": fence("2")})
    book.commit()
    book.write({"docs/a.md": "新的一段。\n\n" + PAGE})
    assert (
        "No output, value or figure moved" in book.command("book", "diff", "HEAD").log
    )

    book.write({"code/algo.py": "W = 0.75", "docs/new.md": fence("3")})
    book.write({"docs/breaks.md": fence("1 / 0")})
    (book.root / "docs/gone.md").unlink()
    status = book.git("status", "--porcelain")
    run = book.command("book", "diff", "HEAD")
    assert run.ok
    report = run.log[run.log.index("<h2>") :]
    sentence = "<pre>权重 <b>{}</b>，不变的 42。</pre>"
    assert f"{sentence.format(0.25)}</td><td>{sentence.format(0.75)}" in report
    assert "<pre>w = 0.75&#10;&#10;&lt;b&gt;|</pre>" in report
    assert "same.md" not in report
    assert "第二句" not in report
    for change in ("is new", "is removed", "fails now"):
        assert f"The page {change}" in report
    old, new = re.findall(r"<code>(docs/a/.*?svg)</code>", report)
    figures = book.root / ".cache/bookkit/diff"
    assert (figures / old).read_bytes() != (figures / new).read_bytes()
    page = (figures / "index.html").read_text(encoding="utf-8")
    assert re.search(f'<img src="{old}"></td><td>.*<img src="{new}">', page)
    assert book.git("status", "--porcelain") == status


def test_diff_shows_what_moved_around_a_failed_assert(book):
    page = (
        fence("import algo\nassert algo.W < 0.5\ntwice = 2 * algo.W")
        + "是 $w = `{python} twice`$。"
    )
    stops = (
        fence("from algo import W\nprint(W)")
        + fence("1 / (W - 0.75);")
        + "后 `{python} 1`"
    )
    book.write({"docs/a.md": page, "docs/b.md": stops, "code/algo.py": "W = 0.25"})
    book.commit()
    book.write({"code/algo.py": "W = 0.75"})
    report = book.command("book", "diff", "HEAD").log
    assert "docs/a.md:3: AssertionError" in report
    assert (
        "是 <b>$w = {0.5}$</b>。</pre></td><td><pre>是 <b>$w = {1.5}$</b>。" in report
    )
    assert "<pre>0.25</pre></td><td><pre>0.75</pre>" in report
    assert "后" not in report


def test_diff_covers_the_pages_of_the_site_and_runs_the_base_once(book):
    config = BARE + "docs_dir: text\nexclude_docs: old.md\n"
    names = ["a.markdown", "B.MD", "old.md"]
    book.write({f"text/{name}": fence("import algo; algo.W") for name in names})
    book.write({"mkdocs.yml": config, "code/algo.py": "W = 1"})
    book.commit()
    book.write({"code/algo.py": "W = 2"})
    first, second = (book.command("book", "diff", "HEAD").log for _ in range(2))
    assert re.findall("<h3><code>text/(.*?)<", second) == ["B.MD", "a.markdown"]
    assert (first.count("ran text/"), second.count("ran text/")) == (4, 0)
    book.commit()
    assert "No output" in book.command("book", "diff", "HEAD").log


def test_claims_are_tried_on_twenty_seeds_and_leave_the_page_alone(book):
    claim = (
        "#| claim\nx = seed\nkept.append(seed)\nassert twice() < 36, '十八个'\n"
        "assert twice() < 34, '十七个'\n"
        "for limit in (10, 30):\n    assert x < limit, '一半'"
    )
    page = fence("x, kept = 1, []\ndef twice(): return 2 * x") + fence(claim)
    page += fence("assert (x, kept) == (1, [])") + fence(
        "#| claim\nassert seed >= 0, '全部'"
    )
    assert book.build(page).ok
    assert "十八个" not in book.text() + book.files()["index.ipynb"].decode()
    run = book.command("book", "claims")
    assert not run.ok
    tallies = re.findall(r"(\d+)/20 (\S+)", run.log)
    assert tallies == [
        ("18", "十八个"),
        ("17", "十七个"),
        ("10", "一半"),
        ("20", "全部"),
    ]
    assert "19 (0 to 38) against 36" in run.log
    assert re.findall(r"index.md:(\d+): this claim holds", run.log) == ["10", "12"]
    assert "4 claim(s), 2 problem(s)" in run.log
    book.write({"docs/index.md": fence("#| claim\nassert 1 / (seed - 7) < 2, '除'")})
    assert "index.md:3: with seed 7: ZeroDivision" in book.command("book", "claims").log


def test_claims_are_those_of_the_pages_named_wherever_each_lies(book):
    for folder, sign in (("docs", ">="), ("drafts", "<")):
        claim = f"#| claim\nassert seed {sign} 0, '{folder}'"
        book.write({f"{folder}/a.md": fence(claim)})
    run = book.command("book", "claims", "docs/a.md", "drafts/a.md")
    assert not run.ok
    assert re.findall(r"(\d+)/20 (\S+)", run.log) == [("20", "docs"), ("0", "drafts")]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("new docs/a.md/b.md", "a.md"),
        ("run docs/a.md --timeout 0", "not in the range"),
        ("diff HEAD --docs ../other", "must be in a folder within"),
    ],
)
def test_a_bad_command_line_is_explained(book, monkeypatch, line, why):
    book.write({"docs/a.md": "", "../other/a.md": ""})
    monkeypatch.chdir(book.root)
    done = CliRunner().invoke(main, line.split())
    assert done.exit_code
    assert why in done.output.partition("Error: ")[2]


def test_diff_names_a_ref_that_git_does_not_know(book):
    book.write({"docs/a.md": ""})
    book.commit()
    run = book.command("book", "diff", "nope")
    assert not run.ok
    assert "nope" in run.log
    assert "Traceback" not in run.log


def test_new_starts_a_chapter_that_builds_and_never_overwrites_one(book):
    book.write({"mkdocs.yml": INHERITED})
    assert book.command("book", "new", "docs/part/a.md", "--title", "密度聚类").ok
    assert book.build().ok
    assert "密度聚类" in book.text("part/a")
    assert "<figure" in book.html("part/a")
    assert not book.command("book", "new", "docs/part/a.md").ok
    assert "密度聚类" in (book.root / "docs/part/a.md").read_text(encoding="utf-8")


def test_a_command_ends_when_nobody_reads_its_progress(book):
    claim = fence('#| claim\nassert seed >= 0, "种子不是负数"')
    book.write({"docs/a.md": claim, "docs/b.md": claim})
    with book.start("book", "claims") as process:
        process.stdout.close()
        try:
            assert process.wait(120) == 1
        finally:
            process.kill()
