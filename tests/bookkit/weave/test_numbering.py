"""Chapters, figures and equations have numbers, and works are cited by key."""

import json
import re

import pytest
from scratch_book import INHERITED, exercise, fence, text_of

from bookkit.source.bibliography import read_bibliography
from bookkit.source.read import read_document
from bookkit.tex.macros import Macros
from bookkit.weave.numbering import number_page

NAV = "- index.md\n- 第一部分 甲:\n  - p/a.md\n  - p/b.md\n- 附录:\n  - z.md\n"
WORKS = r"""
@book{zhou2016, author = {周志华}, title = {机器学习}, year = 2016,
  publisher = {出版社}}
@article{three2001, author = {Sch{\"o}n, A. and Bo Li and C. Wu}, year = 2001,
  title = {100% <b>{K}ernels</b>}, journal = {J}, volume = 4, number = 2,
  pages = {1--9}, doi = {10.1/x}}
"""


def figure(label=""):
    option = f"#| label: {label}\n" if label else ""
    return fence(
        f"#| caption: 线\n{option}import matplotlib.pyplot as plt\nplt.plot([1]);"
    )


def links(markup):
    return [
        (text, href)
        for href, text in re.findall(r'<a href="([^"]*)">([^<]*)</a>', markup)
    ]


def test_numbers_follow_the_contents_and_references_follow_the_numbers(book):
    chapter = (
        "# 乙\n\n"
        + figure()
        + figure("line")
        + "\n$$a$$\n\n$$b \\label{sum}$$\n\n## 节\n"
    )
    refs = (
        "`{ref} b` `{ref} line` `{ref} sum` $\\eqref{sum}$ `{ref} extra` `{ref} first`"
    )
    book.write({"mkdocs.yml": INHERITED, "docs/.nav.yml": NAV, "docs/p/b.md": chapter})
    book.write(
        {
            "docs/p/a.md": "---\nlabel: first\n---\n# 甲",
            "docs/z.md": "# 附\n\n" + figure("extra"),
        }
    )
    assert book.build(refs).ok
    assert links(book.html()) == [
        ("第 2 章", "p/b/"),
        ("图 2.2", "p/b/#fig-line"),
        ("式 2.1", "p/b/#eq-sum"),
        ("(2.1)", "p/b/#eq-sum"),
        ("《附》图 1", "z/#fig-extra"),
        ("第 1 章", "p/a/"),
    ]
    assert re.findall(r'<h\d id="(.*?)"', book.html("p/b")) == ["乙", "节"]
    assert re.findall(r"第 2 章 乙|图 2\.\d|\(2\.\d\)", book.text("p/b")) == [
        "第 2 章 乙",
        "图 2.1",
        "图 2.2",
        "(2.1)",
    ]
    assert "<title>第 2 章 乙" in book.files()["p/b/index.html"].decode()
    sources = "".join(
        cell["source"] for cell in json.loads(book.files()["p/b.ipynb"])["cells"]
    )
    assert all(
        part in sources
        for part in ("# 第 2 章\u3000乙", "图 2.2\u3000线", "b \\tag{2.1}")
    )

    book.write(
        {"docs/.nav.yml": NAV.replace("p/a.md\n  - p/b.md", "p/b.md\n  - p/a.md")}
    )
    assert book.build().ran == []
    assert ("图 1.2", "p/b/#fig-line") in links(book.html())


def test_tex_numbers_equations_as_it_does_elsewhere(book):
    page = (
        "\\begin{equation}a=b\\end{equation}\n\n\\begin{equation*}a\\end{equation*}\n\n"
        "\\begin{equation}a\\notag\\end{equation}\n\n$$a \\tag{3.1}$$\n\n"
        "\\begin{equation}c=d\\label{second}\\end{equation}\n\n"
        "由 \\eqref{second} 得 $x \\overset{\\ref{second}}{=} y$"
    )
    assert book.build(page).ok
    assert re.findall(r'book-number">(.*?)<', book.html()) == ["(1)", "(3.1)", "(2)"]
    assert ("(2)", "./#eq-second") in links(book.html())
    assert "<mtext>2</mtext>" in book.html()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("`{ref} sun`", "nothing has the label `sun`. Did you mean `sum`"),
        ("$\\eqref{nope}$", "nothing has the label `nope`"),
        ("$$b \\label{sum}$$", "docs/index.md:1 has the label `sum`"),
        ("$b \\label{x}$", "only a display formula"),
        ("$$\\begin{align}a\\label{x}\\\\b\\label{y}\\end{align}$$", "has one number"),
        ("[@zhou2061]", "no entry `zhou2061`. Did you mean `zhou2016`"),
        ("`{cite} 1.234 @li2019`", "no entry `li2019`"),
    ],
)
def test_a_dead_label_or_key_fails(book, text, cause):
    book.write({"docs/references.bib": WORKS})
    run = book.build(f"$$a \\label{{sum}}$$\n\n{text}")
    assert not run.ok
    assert re.search(f"docs/index.md:3: .*{re.escape(cause)}", run.log)


def test_a_page_lists_the_works_that_it_cites(book):
    book.write(
        {
            "docs/references.bib": "\ufeff" + WORKS.replace("\n", "\r\n"),
            "docs/b.md": "无",
        }
    )
    assert book.build(
        "见 [@zhou2016，第 3.3 节; @three2001]，`{cite} 1.234 @zhou2016`。"
    ).ok
    assert "见周志华（2016，第 3.3 节）、Schön 等（2001），1.234" in book.text()
    assert 'title="引自 周志华，2016"' in book.html()
    assert [
        text_of(item)
        for item in re.findall('<li><span id="ref-(?:.*?)>(.*?)</li>', book.html())
    ] == [
        "周志华（2016）. 机器学习. 出版社.",
        "Schön、Li 和 Wu（2001）. 100% <b>Kernels</b>. J, 4(2), 1–9.",
    ]
    assert 'href="https://doi.org/10.1/x"' in book.html()
    assert "参考文献" not in book.text("b")


@pytest.mark.parametrize(
    ("works", "message"),
    [
        ("@book{a,\n title = {题}，\n year = 1}", ":2: this is not BibTeX"),
        ("\n@book{a, title = {题}}", ":2: `a` needs an author"),
        ("＠book{a, author = {甲}, title = {题}, year = 1}", ":1: `a` needs"),
        (
            WORKS + WORKS,
            ":1: this is not BibTeX (repeated bibliography entry: zhou2016",
        ),
        (WORKS.encode("gbk"), ":2: this file is not UTF-8"),
    ],
)
def test_a_broken_bibliography_is_named(book, works, message):
    book.write({"docs/references.bib": works})
    assert f"docs/references.bib{message}" in book.build("无").log


@pytest.mark.parametrize(
    ("definition", "use", "written_out"),
    [
        (r"\newcommand{\vw}{\mathbf{w}}", r"\vw_1 \vwx", r"\mathbf{w}_1\vwx"),
        (
            r"\newcommand\f[2]{\frac{#1}{#2}}",
            r"\f{a\}}{\f12}",
            r"\frac{a\}}{\frac{1}{2}}",
        ),
        (r"\def\sq#1{#1^2}", r"\sq x", "x^2"),
        (r"\DeclareMathOperator*{\am}{argmin}", r"\am_w", r"\operatorname*{argmin}_w"),
    ],
)
def test_a_macro_is_written_out(definition, use, written_out):
    macros = Macros()
    assert macros.expand(definition) == ""
    assert macros.expand(use).replace(" ", "") == written_out


def test_a_macro_holds_for_the_rest_of_its_page_only(book):
    book.write({"docs/b.md": "$\\vw$\n\n$\\def\\a{\\a}\\a$"})
    run = book.build("$\\newcommand{\\vw}{\\mathbf{w}}$ 权重 $\\vw$", strict=False)
    assert "𝐰" in book.text()
    assert book.html().count("<math") == 1
    assert "docs/b.md:1: bad TeX" in run.log
    assert "docs/b.md:3: a macro is defined by itself" in run.log


def entry(**fields):
    fields = {"author": "甲", "title": "题", "year": "1"} | fields
    typed = ", ".join(f"{name} = {{{value}}}" for name, value in fields.items())
    return read_bibliography("a.bib", f"@book{{a, {typed}}}".encode())


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"author": "周志华, 李航"}, "would lose an author"),
        ({"author": "周志华；李航"}, "would lose an author"),
        ({"author": "周 志华"}, "would lose an author"),
        ({"author": "A. Smith, B. Jones"}, "would lose an author"),
        ({"title": "The $k$-means"}, "has TeX"),
        ({"journal": r"\emph{J}"}, "has TeX"),
        ({"year": ""}, "needs an author, a title and a year"),
    ],
)
def test_an_entry_that_would_be_printed_wrongly_is_refused(fields, cause):
    (problem,) = entry(**fields).problems
    assert cause in problem.message


def test_an_entry_is_read_as_reference_managers_write_it():
    work = entry(
        author="{甲、乙 委员会} and J. van Dam",
        year="{2001}",
        doi=r"https://doi.org/10.1/a\_b",
    ).works["a"]
    assert (work.authors, work.year) == (("甲、乙 委员会", "van Dam"), "2001")
    assert work.url == "https://doi.org/10.1/a_b"


def test_a_reference_to_an_exercise_leaves_no_stand_in_for_code_in_its_title():
    page = exercise("def f(): ...", "f()", "::: a.f").replace("一个函数", " `f`")
    ((_, target, _),) = number_page("a", read_document("a", page.encode()), 1).labels
    assert target.name == "“写 …”"
