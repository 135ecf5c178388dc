"""Markdown means what it means to Jupyter and GitHub, or is refused with its line."""

import re

import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from scratch_book import BARE, INHERITED, fence

from bookkit.editions.markdown.dialect import adapt


def same_as_commonmark(text):
    def shape(markup):
        return re.sub(r"</?p>|\s| /(?=>)", "", markup)

    ours = markdown.markdown(adapt(text), extensions=["tables", "sane_lists"])
    assert shape(ours) == shape(MarkdownIt("commonmark").enable("table").render(text))


@pytest.mark.parametrize(
    "text",
    [
        "步骤：\n- 甲\n- 乙",
        "1. 外\n   - 内\n2. 又一个外",
        "- 外\n  - 中\n    - 内\n- 又",
        "- 外\n    - 内\n\n    续\n- 又",
        "结果：\n| a | b |\n|---|---|\n| 1 | 2 |",
        "2. 第二步",
        "1) 甲\n2) 乙",
        "- 甲\n1. 乙",
        "那一年是\n1986. 完",
        "> 引：\n> - 甲\n>   - 乙",
        "甲\\\n乙",
        "甲\n\n* * *\n\n    code",
    ],
)
def test_lists_and_tables(text):
    same_as_commonmark(text)


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.sampled_from(["- ", "1. "]), st.booleans()),
        max_size=8,
    ),
    st.integers(0, 1),
)
def test_any_nesting_of_lists(items, slack):
    text, margins = "前", []
    for depth, marker, blank in items:
        del margins[depth:]
        indent = margins[-1] + slack if margins else 0
        text += "\n" * (1 + blank) + " " * indent + marker + "项"
        margins.append(indent + len(marker))
    same_as_commonmark(text)


def test_a_line_of_a_formula_or_of_code_is_no_list(book):
    page = (
        "- 甲\n  $$\n  a\n  - b\n  $$\n\n  ```python\n  print('x\\n- y')\n  ```\n- 乙"
    )
    assert book.build(page).ok
    assert book.html().count("<li>") == 2
    assert re.search(r"<li>.*<math.*x\n- y.*</li>\s*<li>", book.html(), re.DOTALL)


def test_footnotes_struck_text_and_captions_in_markdown(book):
    caption = (
        "#| caption: 1. **粗**，见[首页](index.md)\nimport "
        "matplotlib.pyplot as plt\nplt.plot([1]);"
    )
    assert book.build(
        "~~旧~~新[^注]。\n\n[^注]: 是 $x$ 和 `{python} 6 * 7`。\n\n" + fence(caption)
    ).ok
    assert "<del>旧</del>" in book.html()
    assert re.search(r'id="fn:注".*<math.*42', book.html(), re.DOTALL)
    assert '1. <strong>粗</strong>，见<a href="./">首页</a></figcaption>' in book.html()
    assert "新<sup>1</sup>" in book.files()["index.ipynb"].decode()


@pytest.mark.parametrize("directories", [True, False])
def test_addresses_in_raw_html_resolve_as_those_in_markdown(book, directories):
    book.write(
        {
            "mkdocs.yml": f"{BARE}use_directory_urls: {directories}\n",
            "docs/p/图.svg": "",
        }
    )
    book.write(
        {
            "docs/p/a.md": (
                "![](图.svg) <img src='图.svg'> <a href=\"../index.md#首页\">x</a>"
            )
        }
    )
    assert book.build("# 首页").ok
    page = book.files()["p/a/index.html" if directories else "p/a.html"].decode()
    assert page.count(f'src="{"../" * directories}%E5%9B%BE.svg"') == 2
    assert f'href="{"../../" if directories else "../index.html"}#首页">x' in page


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<img src="missing.png">', "this is a link 'missing.png'"),
        ("[绝对](/index.md)", "this is a link '/index.md'"),
        ("![](https://a.example/x.png)", "from another host"),
        ('<script src="//a.example/x.js"></script>', "from another host"),
        ("**没有闭合", "printed as typed"),
        ("[文][没有定义]", "printed as typed"),
        ("<details><summary>看</summary>**粗**</details>", 'markdown="1"'),
        ("当 a<b 时，c>d", "would hide"),
    ],
)
def test_what_the_site_cannot_show_is_refused(book, text, cause):
    run = book.build(f"# 章\n\n{text}\n")
    assert not run.ok
    assert re.search(f"docs/index.md:3: .*{re.escape(cause)}", run.log)


def test_escaped_and_computed_markdown_is_meant(book):
    assert book.build(
        "\\*\\*星 `{python} '**' + 'b**'` 一本书 \\$5，[外](https://a.example)"
    ).ok
    assert "**星 **b** 一本书 $5" in book.text()


def test_a_detour_folds_code_figures_and_formulas(book):
    body = "设 $x$。\n\n::: algo.f\n\n" + fence(
        "#| caption: 线\nimport matplotlib.pyplot as plt\nprint(42)\nplt.plot([1]);"
    )
    page = '??? detour "绕路"\n\n' + re.sub(r"(?m)^(?=.)", "    ", body) + "\n正文"
    book.write({"mkdocs.yml": INHERITED, "code/algo.py": "def f(): ..."})
    assert book.build(page).ok
    inside = re.search(
        r'<details class="detour">(.*)</details>\s*<p>正文', book.html(), re.S
    )[1]
    assert all(
        part in inside for part in ("<math", "book-source", "<samp>42", "<figure")
    )


def test_a_tip_gives_every_sense_and_skips_unrelated_words(book):
    glossary = (
        "---\nunrelated: [平方差]\nrelated: {方差: [离散度]}\n---\n"
        "[权重](../index.md#节)（weight）\n:   特征的系数。\n:   样本的分量。\n\n"
        "[方差](../index.md#节)（variance）\n:   偏离的平方的平均。也叫变异数。\n"
    )
    book.write({"mkdocs.yml": INHERITED, "docs/reference/glossary.md": glossary})
    assert book.build("## 节\n\n平方差不是方差，权重还是权重。").ok
    assert re.findall(r'(.)<span class="book-term" data-tip="(.*?)"', book.html()) == [
        ("是", "方差（variance）：偏离的平方的平均。"),
        ("，", "权重，视上下文：① 特征的系数。 ② 样本的分量。"),
    ]
    assert "离散度" not in book.text("reference/glossary")
    assert "离散度".encode() in book.files()["assets/book/search/index.js"]
