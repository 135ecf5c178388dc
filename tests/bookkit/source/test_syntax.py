"""What an author writes, and what the reader then sees."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scratch_book import INHERITED, fence, text_of

from bookkit.problems import Place
from bookkit.source.document import Cell, Citation, Formula, Text
from bookkit.source.inline import parse_inline
from bookkit.source.read import read_document
from bookkit.source.symbols import find_source
from bookkit.tex.literal import literal
from bookkit.tex.mathml import plain_text, typeset

PLOT = "import matplotlib.pyplot as plt\n"
MODULE = '''"""A module."""
LIMIT = 3


class Model:
    @staticmethod
    def fit():
        return "拟合"
'''


def test_fences_run_in_order_at_any_depth_but_not_inside_other_text(book):
    page = """
```python
n = 1
print("top", n)
```

- item

    ```py
    print("list", n := n + 1)
    ```

=== "tab"

    ??? note "folded"

        ~~~python title="x.py"
        print("answer", n := n + 1)
        ~~~

> ``` { .python }
> print("quote", n := n + 1)
> ```

1. ```Python
   print("bullet", n := n + 1)
   ```

!!! note
\t```python
\tprint("tab", n := n + 1)
\t```

````markdown
```python
raise SystemExit("inside a fence")
```
`{python} 1 / 0`
````

<!--
```python
raise SystemExit("in a comment")
```
-->
`` `{python} 1 / 0` ``
"""
    assert book.build(page).ok
    expected = ["top 1", "list 2", "answer 3", "quote 4", "bullet 5", "tab 6"]
    assert book.outputs() == expected
    assert re.search(r"<details.*answer 3.*</details>", book.html(), re.DOTALL)
    assert re.search(r"<blockquote.*quote 4.*</blockquote>", book.html(), re.DOTALL)


def test_cells_mean_what_they_mean_in_jupyter(book):
    cells = [
        "%matplotlib inline\nprint('a')\n1 + 1",
        "_ * 2;",
        "display([1])\nprint('b')",
    ]
    cells += [
        "import os\nos.write(1, b'from C')\nprint('\\x1b[31m!\\x1b[0m\\n1%\\r99%')"
    ]
    assert book.build("".join(map(fence, cells))).ok
    assert book.outputs() == ["a\n2", "[1]\nb", "from C!\n99%"]


def test_a_value_is_evaluated_where_it_stands(book):
    page = (
        f"{fence('x = 0.5')}前 `{{python}} x:.2f`\n\n{fence('x = -2')}"
        "## 第 `{python} -x` 节\n\n| a |\n|---|\n| `{python} abs(x) | 1` |\n\n"
        "`{python} {'k': 'v'}[\"k\"]!r` $1 `{python} x:+d`^`{python} 10`$"
    )
    assert book.build(page).ok
    assert "前 0.50" in book.text()
    assert '<h2 id="第-2-节">第 2 节</h2>' in book.html()
    assert "<td>3</td>" in book.html()
    assert "'v'" in book.text()
    assert "<mo>−</mo><msup><mn>2</mn><mn>10</mn></msup>" in book.html()


def test_outputs_values_and_captions_stay_text(book):
    nasty = (
        '<script>alert(1)</script> **b** $x$ [l](no.md) `{python} 1/0` "q" &amp; ```'
    )
    caption = f"#| caption: `{{python}} s`\n{PLOT}plt.plot([1]);"
    page = (
        fence(f"#| hide\ns = {nasty!r}\nprint(s)\nprint('\\n# h\\n\\n!!! note')")
        + "值 `{python} s` $a = `{python} s`$\n\n"
        + fence(caption)
    )
    assert book.build(page).ok
    assert book.text().count(nasty) == 3
    assert not re.search(r"<script|<strong|<h1|no\.md\"|admonition", book.html())
    assert book.html().count("<math") == 1


@given(
    st.text(
        st.characters(categories=["L", "N", "P", "S"], max_codepoint=126), min_size=1
    )
)
def test_any_value_can_stand_in_a_formula(text):
    markup = typeset(literal(f"s{text}", ""), False)
    assert set(re.findall(r"<(\w+)", markup)) <= {"span", "math", "mtext"}
    assert re.sub(r"\W|ˆ", "", plain_text(markup)) == re.sub(r"\W", "", f"s{text}")


@given(st.lists(st.sampled_from([*"$`\\\n >-{}x", "```", "python", "$$", ":::", "#|"])))
def test_any_text_is_read_and_every_line_number_lies_in_it(pieces):
    text = "".join(pieces)
    document = read_document("page.md", text.encode())
    cells = [block for block in document.blocks if isinstance(block, Cell)]
    for node in (*document.inlines(), *cells, *document.problems):
        assert 1 <= node.place.line <= text.count("\n") + 2


def test_a_cell_can_display_markdown_tex_and_html(book):
    code = (
        "#| hide\nfrom IPython.display import *\n"
        "display(Markdown('**粗** $a$'), Math('b^2'), HTML('<kbd>k</kbd>'))"
    )
    assert book.build(fence(code)).ok
    for part in (
        "<strong>粗</strong>",
        "<mi>a</mi>",
        "<msup><mi>b</mi>",
        "<kbd>k</kbd>",
    ):
        assert part in book.html()


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("设$w_i$与$x_i$", ["w_i", "x_i"]),
        ("设 $ w $ 与\\(x\\)", ["w", "x"]),
        ("则$$a*b*c$$且\\[d\\]", ["a*b*c", "d"]),
        ("$$\na \\\\[2pt] b\n$$", ["a \\\\[2pt] b"]),
        ("> $$\n> a > b\n> $$", ["a > b"]),
        ("> $$a\n> +b$$\n\n- > > $c\n  > > > d$", ["a\n +b", "c\n > d"]),
        ("> \\begin{align}a\n>\\end{align}", ["\\begin{align}a\n\\end{align}"]),
        ("$$a\n> b$$", ["a\n> b"]),
        ("\\begin{align}a\\end{align}", ["\\begin{align}a\\end{align}"]),
        ("设 $ x_i$ 和 $y_i $ 是\n$\nz^2\n$", ["x_i", "y_i", "z^2"]),
        ("$f \\text{ 当 $x$ 时}$", ["f \\text{ 当 $x$ 时}"]),
        ("要 $5，不是 $6；\\$a\\$ 和 `$b$`", []),
    ],
)
def test_formulas_are_found_however_they_are_typed(text, formulas):
    parts = parse_inline(text, Place("page.md"))
    assert [p.typed.strip() for p in parts if isinstance(p, Formula)] == formulas
    assert formulas or all(text.count(p.text) for p in parts if isinstance(p, Text))


@pytest.mark.parametrize("locator", ["", "第 3、4 节"])
@pytest.mark.parametrize("between", ["; ", "；", ", ", "，"])
def test_several_works_are_cited_with_any_separator(between, locator):
    typed = f"[@a{locator and '，' + locator}{between}@b]"
    cited = [p for p in parse_inline(typed, Place("")) if isinstance(p, Citation)]
    assert [(one.key, one.locator) for one in cited] == [("a", locator), ("b", "")]


def test_a_gap_between_rows_is_not_printed():
    rows = r"\begin{aligned}a \\%s b\end{aligned}"
    assert plain_text(typeset(rows % "[6pt]", True)) == "ab"


def test_chinese_prose_is_typeset_with_formulas_bold_and_anchors(book):
    page = "## 梯度下降\n\n设$w_i$与$x_i$，\\$3。**提醒：**先归一化，叫作**间隔**的量"
    page += "\n\n## 小结" * 2
    ids = ["梯度下降", "小结", "小结_1"]
    for config in (None, INHERITED):
        book.write({"mkdocs.yml": config} if config else {})
        assert book.build("## 新的一节\n\n" + page if config else page).ok
        assert book.html().count("<math") == 2
        assert "，$3" in book.text()
        assert re.findall("<strong>(.*?)</strong>", book.html()) == ["提醒：", "间隔"]
        assert re.findall('<h2 id="(.*?)"', book.html())[-3:] == ids
        assert book.files()["assets/book/math.woff2"].startswith(b"wOF2")


def test_options_hide_skip_and_expect(book):
    cells = [
        "#| hide\nprint('se' + 'en')",
        "#| skip: 要联网\ndownload()",
        "#| raises: ArithmeticError\n1 / 0",
        "#| warns: UserWarning\nimport warnings\nwarnings.warn('careful')",
    ]
    assert book.build("".join(map(fence, cells))).ok
    expected = ["seen", "ZeroDivisionError: division by zero", "UserWarning: careful"]
    assert book.outputs() == expected
    assert "'se'" not in book.text()
    assert "#|" not in book.text()
    assert re.search(r"download\(\)\s+这段代码没有运行：要联网", book.text())


def test_source_is_quoted_by_symbol_and_links_to_its_lines(book):
    config = INHERITED + "repo_url: https://example.org/me/book\n"
    book.write({"code/pkg/algo.py": MODULE, "mkdocs.yml": config})
    assert book.build(
        "::: pkg.algo.Model.fit\n\n!!! note\n\n    ::: pkg.algo.LIMIT\n"
    ).ok
    assert '@staticmethod\ndef fit():\n    return "拟合"' in book.text()
    assert "LIMIT = 3" in book.text()
    assert "class Model" not in book.text()
    assert "https://example.org/me/book/blob/HEAD/code/pkg/algo.py#L6-L8" in book.html()


@pytest.mark.parametrize("saved", ["crlf", "bom", "both"])
def test_crlf_and_a_bom_give_the_same_page(book, saved):
    page = f"---\ntitle: 题\n---\n# 章\n\n{fence('import algo')}\n::: algo.Model\n"
    files = {
        "docs/index.md": page + "\n`{python} algo.Model.fit()`",
        "code/algo.py": MODULE,
    }
    book.write(files)
    assert book.build().ok
    clean = book.html()
    mark, end = "\ufeff" * (saved != "crlf"), "\n" if saved == "bom" else "\r\n"
    book.write({name: mark + text.replace("\n", end) for name, text in files.items()})
    assert book.build().ok
    assert book.html() == clean


def test_a_figure_is_a_file_with_chinese_math_and_a_dark_twin(book):
    code = (
        PLOT + "fig, ax = plt.subplots()\n"
        "ax.plot([-1, 1], [0.001, 10], color='#d62728')\n"
        "ax.set(title=r'损失 $\\theta$', xlabel='$温度$', yscale='log')\nfig"
    )
    assert book.build(fence(code) + fence(f"#| caption: 第 $n$ 张 `f`\n{code}")).ok
    light = re.findall(r'book-light" src="(.*?)".*?alt="(.*?)"', book.html())
    assert [alt for _, alt in light] == ["损失 \\theta", "第 n 张 f"]
    svg = book.files()[light[0][0]].decode()
    dark = book.files()[light[0][0].replace(".svg", "-dark.svg")].decode()
    assert "NotoSansCJK" in svg
    assert "LastResort" not in svg
    assert "#d62728" in dark
    assert "#ffffff" in svg
    assert not re.search("#ffffff|#000000", dark)


def test_a_dense_figure_stays_small(book):
    code = "import numpy as np\nplt.scatter(*np.random.rand(2, 20000), s=1)\n"
    code += "plt.title('密');"
    assert book.build(fence(PLOT + code)).ok
    svg = book.files()[re.search(r'src="(.*?svg)"', book.html())[1]]
    assert svg.count(b"<use") < 200
    assert b"<image" in svg


def test_a_slider_has_a_frame_and_a_caption_for_each_value(book):
    options = (
        "#| slider: k in [1, 2, 3]\n#| start: 1\n#| caption: 平方是 `{python} k * k`\n"
    )
    assert book.build(fence(options + PLOT + "plt.plot([0, k]);")).ok
    frames = json.loads(text_of(re.search('data-frames="(.*?)"', book.html())[1]))
    assert [frame["label"] for frame in frames] == ["k = 1", "k = 2", "k = 3"]
    assert len({book.files()[frame["light"]] for frame in frames}) == 3
    assert f'src="{frames[1]["light"]}"' in book.html()
    assert "图 1 平方是 1图 1 平方是 4图 1 平方是 9" in book.text()


def test_a_sliders_stops_can_be_named_for_the_reader(book):
    options = "#| slider: k in [1, 2]\n#| stop-label: 第 {} 步\n#| caption: 图\n"
    assert book.build(fence(options + PLOT + "plt.plot([0, k]);")).ok
    assert "第 1 步" in book.html()
    assert "k = " not in book.html()


@pytest.mark.parametrize(
    ("package", "code"),
    [
        ("from pkg.inner import g as f", "g = 2"),
        ("from .inner import f", "f = 1"),
        ("from pkg.inner import f\nf = 3", "f = 3"),
        ("from pkg.other import (\n  g,  # not f\n)\nfrom pkg.inner import f", "f = 1"),
    ],
)
def test_a_quote_shows_what_python_would_import(book, package, code):
    book.write({"pkg/__init__.py": package, "pkg/inner.py": "f = 1\ng = 2"})
    assert find_source("pkg.f", [str(book.root)]).code == code


def test_a_sentence_is_no_module(tmp_path):
    with pytest.raises(LookupError, match="no such module"):
        find_source("长" * 100, [str(tmp_path)])


@pytest.mark.parametrize("mark", ["```", "~~~"])
def test_a_fence_in_displayed_markdown_stays_as_it_is(book, mark):
    shown = f"$y$\n\n{mark}text\nfirst\n\n$x$ [@a]\n{mark}\n"
    code = f"#| hide\nfrom IPython.display import Markdown\nMarkdown({shown!r})"
    assert book.build(fence(code)).ok
    assert "first\n\n$x$ [@a]" in re.sub("<[^>]*>", "", book.html())
    assert "<mi>y</mi>" in book.html()
    assert "<samp>first\n" in book.html()  # a block, without its marks or language
    assert mark not in book.html()
