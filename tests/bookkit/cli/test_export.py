import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner
from printed_book import need_tools
from scratch_book import BARE, fence

from bookkit.cli.commands import main
from bookkit.pipeline import Pipeline
from bookkit.plugin.editions import EDITIONS, Edition


@pytest.fixture
def export(book, monkeypatch):
    book.write({"docs/index.md": "# 题\n\n正文。\n", "out/a.pdf": "earlier"})
    monkeypatch.chdir(book.root)
    return lambda line: CliRunner().invoke(main, ["export", *line.split()])


def written(book):
    return {path.name: path.read_bytes() for path in (book.root / "out").iterdir()}


@pytest.mark.slow
def test_two_kinds_come_from_one_weave(book, export, monkeypatch):
    need_tools()
    weaves, weave = [], Pipeline.weave
    monkeypatch.setattr(Pipeline, "weave", lambda *a: weaves.append(a) or weave(*a))
    done = export("pdf epub -o out/a.pdf -o out/a.epub")
    assert done.exit_code == 0, done.output
    assert len(weaves) == 1
    starts = {name: content[:4] for name, content in written(book).items()}
    assert starts == {"a.pdf": b"%PDF", "a.epub": b"PK\3\4"}


def test_if_one_kind_fails_no_file_changes(book, export, monkeypatch):
    def fail(volume):
        raise OSError("no room")

    monkeypatch.setitem(EDITIONS, "pdf", Edition("x", lambda volume: b"new"))
    monkeypatch.setitem(EDITIONS, "epub", Edition("x", fail))
    done = export("pdf epub -o out/a.pdf -o out/a.epub")
    assert (done.exit_code, done.output) == (1, "Error: no room\n")
    assert written(book) == {"a.pdf": b"earlier"}


def test_a_book_with_a_problem_is_not_exported(book, export, monkeypatch):
    monkeypatch.setitem(EDITIONS, "pdf", Edition("x", lambda volume: b"new"))
    book.write({"docs/b.md": "见 `{ref} nothing`。\n"})
    done = export("pdf -o out/a.pdf")
    assert done.exit_code == 1
    assert "docs/b.md:1: nothing has the label" in done.output
    assert written(book) == {"a.pdf": b"earlier"}


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_missing_tools_are_named_before_a_page_runs(book, export, monkeypatch):
    book.write({"docs/b.md": fence("1 / 0")})
    monkeypatch.setenv("PATH", str(book.root))
    monkeypatch.setitem(sys.modules, "typst", None)
    done = export("pdf -o out/a.pdf")
    assert done.exit_code == 1
    assert "pandoc is not on PATH. Install pandoc 3.9" in done.output
    assert "needs typst" in done.output
    assert "--extra print" in done.output
    assert "b.md" not in done.output

    book.write({"pandoc": "#!/bin/sh\necho pandoc 2.17.1.1\n"})
    (book.root / "pandoc").chmod(0o755)
    done = export("epub -o out/a.epub")
    assert "pandoc 2.17.1.1 is too old" in done.output
    assert "typst" not in done.output
    assert written(book) == {"a.pdf": b"earlier"}


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("pdf epub -o out/a.pdf", "one -o for each"),
        ("pdf epub -o out/x -o out/x", "a file of its own"),
        ("epub -o out/a.pdf", "no name for the epub"),
        ("pdf -o out", "is a directory"),
        ("pdf -o out/a.pdf/b.pdf", "cannot write"),
    ],
)
def test_a_bad_command_line_is_explained(book, export, monkeypatch, line, why):
    monkeypatch.setitem(EDITIONS, "pdf", Edition("x", lambda volume: b"new"))
    done = export(line)
    assert done.exit_code
    assert why in done.output
    assert written(book) == {"a.pdf": b"earlier"}


@pytest.mark.slow
def test_the_builder_imports_nothing_of_the_print_extra():
    code = (
        "import sys, bookkit.cli.commands, bookkit.plugin.hooks\n"
        "print({'typst', 'pypinyin', 'noto_cjk_sans_jp_bold'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"


def test_the_notebooks_are_those_of_the_printed_pages(book, export):
    guide = "---\nprint: false\n---\n" + fence("2")
    book.write({"docs/a.md": fence("1"), "docs/guide.md": guide})
    assert export("notebooks -o out/n.zip").exit_code == 0
    with zipfile.ZipFile(book.root / "out/n.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(".ipynb")]
    assert [name.split("/")[0] for name in names] == ["student", "teacher"]
    assert all(name.endswith("a.ipynb") for name in names)


def test_a_site_that_does_not_build_is_not_exported(book, export):
    book.write({"docs/a.md": "[去](gone.md)\n"})
    done = export("offline -o out/site.zip")
    assert done.exit_code == 1
    assert "docs/a.md:1: this is a link 'gone.md'" in done.output
    assert written(book) == {"a.pdf": b"earlier"}


def test_a_site_links_to_the_editions_that_it_has_and_to_no_other(book, monkeypatch):
    for kind in EDITIONS:
        monkeypatch.setitem(EDITIONS, kind, Edition(f"x.{kind}", lambda _: b"new"))
    book.write({"docs/a.md": "[纸书](edition:pdf)\n"})
    assert book.build("# 题\n").ok
    assert "纸书（这里没有附带，用 book export pdf 生成）" in book.text("a")

    config = "site_name: 书\nplugins: [{bookkit: {editions: true}}]"
    book.write({"mkdocs.yml": config})
    assert book.build().ok
    assert 'href="../assets/editions/x.pdf"' in book.html("a")
    assert book.files()["assets/editions/x.pdf"] == b"new"
    assert "'edition:pfd'" in book.build("[纸书](edition:pfd)\n").log
    assert "'edition:pdf'" in book.build("![纸书](edition:pdf)\n").log


@pytest.mark.parametrize(
    ("link", "kept"),
    [
        ('[纸书](edition:pdf "题")', 'title="题"'),
        ("[纸书](edition:pdf){.md-button}", 'class="md-button"'),
        ("[纸书\n一本](edition:pdf)", "纸书\n一本</a>"),
        ("<a href='edition:pdf'>纸书</a>", "纸书</a>"),
    ],
)
def test_a_link_to_an_edition_may_be_written_like_any_other(
    book, monkeypatch, link, kept
):
    for kind in EDITIONS:
        monkeypatch.setitem(EDITIONS, kind, Edition(f"x.{kind}", lambda _: b"new"))
    assert book.build(f"# 题\n\n{link}\n").ok
    assert "book export pdf" in book.text()
    book.write({"mkdocs.yml": "site_name: 书\nplugins: [{bookkit: {editions: true}}]"})
    assert book.build().ok
    assert 'href="assets/editions/x.pdf"' in book.html()
    assert kept in book.html()


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"docs/.nav.yml": "[index.md, a.md, c.md]"}, "the nav lists 'c.md'"),
        ({"docs/b.md": "---\nprint: 否\n---\n"}, "docs/b.md:1: `print` is true or"),
    ],
)
def test_no_slip_decides_which_pages_are_exported(book, export, files, why):
    book.write({"docs/a.md": fence("1"), "docs/b.md": fence("2"), **files})
    done = export("notebooks -o out/n.zip")
    assert done.exit_code == 1
    assert why in done.output


def test_the_nav_is_read_as_mkdocs_reads_it(book, export):
    others = "{甲: 'https://example.org/'}, /blog/, a.txt, draft.md"
    book.write({"docs/.nav.yml": f"[{others}, {{第一部分: [./a.md, b.md, a.md]}}]"})
    book.write({f"docs/{name}": fence("1") for name in ("a.md", "b.md", "draft.md")})
    book.write({"mkdocs.yml": BARE + "draft_docs: draft.md", "docs/a.txt": ""})
    assert export("notebooks -o out/n.zip").exit_code == 0
    with zipfile.ZipFile(book.root / "out/n.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(".ipynb")]
    assert names[:3] == [
        "student/01-a.ipynb",
        "student/02-b.ipynb",
        "teacher/01-a.ipynb",
    ]


@pytest.mark.parametrize("nav", ["index.md", "[{甲: }]", "[3]", "[{}]"])
def test_a_nav_of_the_wrong_shape_is_explained(book, export, nav):
    book.write({"docs/.nav.yml": nav})
    assert ".nav.yml: Expected nav" in export("notebooks -o out/n.zip").output
    assert ".nav.yml: Expected nav" in book.build().log
