"""What paper cannot show is refused, with its page and line."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from printed_book import need_tools, volume_of

from bookkit.editions.print.formulas import to_typst
from bookkit.editions.print.manuscript import bind
from bookkit.editions.print.pdf import to_pdf
from bookkit.editions.print.reading import chosen_frames
from bookkit.editions.print.tree import Node
from bookkit.editions.volume import Refused
from bookkit.problems import Place
from bookkit.source.document import Cell
from bookkit.weave.page import Example, Html


def volume_with(book, text):
    book.write({"docs/index.md": f"# 题\n\n开头。\n\n{text}\n", "docs/bad.png": "no"})
    return volume_of(book)


def refusal(make, volume):
    with pytest.raises(Refused) as caught:
        make(volume)
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("<video></video>", "<video> cannot be printed"),
        ('看 <svg viewBox="0 0 1 1"><path/></svg>', "<svg> cannot be printed"),
        ('<span style="color: red">红</span>', "the style `color: red`"),
        ("<ul>散的<li>项</li></ul>", "loose in <ul>"),
        ("[去](gone.md)", "no such file"),
        ("[去](edition:pfd)", "no such file"),
        ("[去](#gone)", "no such anchor"),
        ("![图](gone.png)", "the image 'gone.png'"),
        ("    a $x$", "an indented block"),
    ],
)
def test_prose_is_refused(book, text, why):
    said = refusal(bind, volume_with(book, text))
    assert said.startswith("docs/index.md:5: ")
    assert why in said


@pytest.mark.parametrize(
    ("markup", "why"),
    [
        ("<canvas></canvas>", "<canvas> cannot"),
        ("<style>td { color: red }</style>", "<style> cannot"),
        ("<div></div><script>draw()</script>", "only a script"),
    ],
)
def test_an_output_is_refused(book, markup, why):
    volume = volume_with(book, "")
    example = Example(Cell("", Place("docs/index.md", 2, 3)), (Html(markup),), False)
    page = replace(volume.pages["index.md"], pieces=(example,))
    said = refusal(bind, replace(volume, pages={"index.md": page}))
    assert said.startswith("docs/index.md: cell 2, line 3: ")
    assert why in said


def test_what_is_for_a_screen_is_not_refused_and_can_be_linked_to(book):
    hidden = '<div class="screen-only" markdown>\n\n## 玩\n\n<video></video>\n\n</div>'
    (chapter,) = bind(volume_with(book, f"[去](#玩)\n\n{hidden}")).chapters
    assert chapter.body.text == "开头。去"
    (link,) = [node for node in chapter.walk() if node.tag == "a"]
    assert link["href"][1:] in [node["id"] for node in chapter.walk()]


def test_a_link_to_an_edition_is_text(book):
    (chapter,) = bind(volume_with(book, "[纸书](edition:pdf)")).chapters
    assert chapter.body.text == "开头。纸书"
    assert "a" not in [node.tag for node in chapter.walk()]


def test_without_a_site_a_link_to_a_page_left_out_is_text(book):
    book.write({"docs/b.md": "---\nprint: false\n---\n# 乙\n"})
    (chapter,) = bind(volume_with(book, "[去](b.md)")).chapters
    assert chapter.body.text == "开头。去"
    assert "a" not in [node.tag for node in chapter.walk()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("$$" + "x + " * 90 + "x$$", "formula is too large"),
        ("|" + "abcdefghij|" * 30 + "\n|" + "-|" * 30, "table is too wide"),
        ("好 🧿", "U+1F9FF"),
        (r"$\color{red} x$", r"`\color`"),
        (r"$$\left\{\begin{aligned}a\\b\end{aligned}\right.$$", "aligned"),
        ("![坏的](bad.png)", "Typst cannot set this"),
        (r"$\sideset{_a}{_b}\sum$", "pandoc cannot convert"),
    ],
)
def test_what_cannot_be_typeset_is_refused(book, text, why):
    need_tools()
    said = refusal(to_pdf, volume_with(book, text))
    assert said.startswith("docs/index.md:5: ")
    assert why in said


@pytest.mark.slow
def test_formulas_keep_their_operators_bars_and_words():
    need_tools()
    expected = {
        r"\|w\|": 'class("normal", bar.v.double)',
        r"\operatorname{sign} x": 'op("sign")',
        r"\operatorname*{argmin}_x": "limits: #true",
        r"\Big[x\Big]": r"lr(\[, size: #180%)",
        r"\begin{aligned}a&=1\\b&=2&c&=3\end{aligned}": "b & = 2 & wide  c & = 3",
        r"\begin{cases}1&x\\2&y\end{cases}": "1 & quad  x",
        r"\text{bar.v.double}": 'upright("bar.v.double")',
    }
    nodes = [Node("math", Place(""), [tex]) for tex in expected]
    for node, typst in to_typst(nodes).items():
        assert expected[node.text] in typst


@given(st.integers(1, 60), st.integers(0, 59))
def test_a_slider_keeps_its_ends_and_its_start(count, start):
    frames = chosen_frames(count, start % count)
    assert {0, start % count, count - 1} <= set(frames)
    assert frames == sorted(set(frames))
    assert len(frames) == (count if count <= 8 else 6)
