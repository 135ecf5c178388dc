"""The notation page gives formulas their tips, and the glossary is held to sections."""

import re

import pytest
from scratch_book import text_of

CONFIG = """site_name: test
nav: [index.md, {第一部分: [a.md, b.md]}]
plugins: [bookkit: {glossary: glossary.md, notation: notation.md}]
"""
TABLES = r"""
| 符号 | 含义 | 代码里 |
|---|---|---|
| $d$，$j$ | 特征 | `d` |
| $k$ | 类别 | |
| $L$ | [损失](a.md#一) | |
| $b$ | 截距 | |
| $y$ | 标签 | |
| $\hat y$ | 预测 | |
| $\Sigma$ | 协方差 | |
| $\sigma(z)$ | 函数 | |
| $\lVert w\rVert$ | 长度 | |
| $X^\top$ | 转置 | |

| 符号 | 在哪一章，指什么 |
|---|---|
| $k$ | [甲](a.md#二)：邻居 |
| $k$ | [甲](a.md#三)：折数 |
| $R$ | [甲](a.md#一)：因子 |
| $R^2$ | [甲](a.md#一)：系数 |
| $r_{ik}$ | [甲](a.md#一)：责任，$|r|<1$ |"""
HEADINGS = "# 甲\n\n## 一\n\n{}\n\n## 二\n\n{}\n\n### 二之一\n\n{}\n\n## 三\n\n{}\n"


def build(book, a=("",) * 4, b="", index="", front="", tables=TABLES, glossary=""):
    book.write(
        {
            "mkdocs.yml": CONFIG,
            "docs/a.md": HEADINGS.format(*a),
            "docs/b.md": f"# 乙\n\n{b}\n",
            "docs/notation.md": (front and f"---\n{front}\n---\n") + tables,
            "docs/glossary.md": f"# 术语\n\n{glossary}",
        }
    )
    return book.build(f"# 首页\n\n{index}\n")


def tips(book, page):
    """For each formula, the meanings of its symbols."""
    content, _, listed = book.html(page).partition('<template id="book-symbols">')
    meanings = list(map(text_of, re.findall("</span><span>(.*?)</span><i>", listed)))
    return [
        " ".join(meanings[int(n)] for n in re.findall(r'data-s="(\d+)"', formula))
        for formula in re.findall("<math.*?</math>", content)
    ]


def test_a_chapters_sense_holds_from_its_section_and_in_no_other_chapter(book):
    assert build(book, a=["$k$"] * 4, b="$k$ $R$", index=r"$k$ $A^\top$").ok
    assert tips(book, "a") == ["", "邻居", "邻居", "折数"]
    assert tips(book, "b") == ["类别", ""]
    assert tips(book, "") == ["", "转置"]
    assert "data-s" not in book.html("notation")


def tips_by_formula(book, formulas):
    assert build(book, a=[" ".join(f"${tex}$" for tex in formulas), "", "", ""]).ok
    return dict(zip(formulas, tips(book, "a"), strict=True))


def test_a_symbol_is_told_from_its_lookalikes(book):
    expected = {
        r"\hat y_i - y_i": "预测 标签",
        r"\bar y + \mathbf{y}": "",
        r"R^2 + R + R^3": "系数 因子 因子",
        r"r_{mn} + r_i + r": "责任，|r|<1",
        r"\sigma(x) + \sigma^2": "函数",
        r"\Sigma + \sum_j": "协方差 特征",
        r"\frac{\mathrm{d}L}{\mathrm{d}x}": "损失",
        r"n_L + d_{\max}": "",
        r"\lVert x\rVert": "长度 长度",
        r"\mathrm{KL}(P\Vert Q)": "",
    }
    assert tips_by_formula(book, expected) == expected


def test_a_number_or_a_shifted_or_primed_letter_is_an_index(book):
    expected = {
        r"b_1 + b_t + b_{t+1}": "截距 截距 截距",
        r"r_{m'n} + r_{m_1n_{t-1}}": "责任，|r|<1 责任，|r|<1",
        r"r_{t+1} + r_{m'} + b_{-t} + b_{t+m}": "",
    }
    assert tips_by_formula(book, expected) == expected


def test_a_labelled_symbol_leaves_its_letter_the_general_sense(book):
    rows = "\n| $b_0$ | [甲](a.md#一)：起点 |\n| $d_L$ | [甲](a.md#一)：左边 |"
    a = ["$b_0$ $b_1 + b$ $d_L$ $d_R$ $d$", "", "", ""]
    assert build(book, a=a, tables=TABLES + rows).ok
    assert tips(book, "a") == ["起点", "截距 截距", "左边", "", "特征"]


def test_outside_the_chapters_only_a_lone_letter_loses_its_general_sense(book):
    assert build(book, index=r"$\sigma(b)$").ok
    assert tips(book, "") == ["函数"]


def test_a_borrowed_expression_hides_its_letters_only_where_it_stands(book):
    assert build(book, b="$(d+b)^2 + y$ $d - b$", front="borrowed: {b.md: [d+b]}").ok
    assert tips(book, "b") == ["标签", "特征 截距"]


def test_borrowed_letters_and_other_books_letters_get_no_tip(book):
    front = "borrowed: {a.md#二: [b, k], b.md: [L]}\nforeign: [别的书]"
    b = "$L+b$\n\n**别的书。**写作 $b$\n\n$b$"
    assert build(book, a=["$b_j+k$"] * 4, b=b, front=front).ok
    assert tips(book, "a") == ["截距 特征", "特征", "特征", "截距 特征 折数"]
    assert tips(book, "b") == ["截距", "", "截距"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"tables": TABLES + "\n| $q$ | 没有章名 |"},
            "md:22: this row names no chapter",
        ),
        ({"front": "borrowed: {a.md#四: [b]}"}, "'a.md#四', which is not in the book"),
        ({"front": "borrowed: {c.md: [b]}"}, "'c.md', which is not in the book"),
        ({"front": r"borrowed: {a.md: [\bogus]}"}, "Write a symbol in TeX"),
        ({"front": "borrowed: [b]"}, "`borrowed` is like"),
    ],
)
def test_a_fault_in_the_notation_is_reported(book, change, message):
    run = build(book, **change)
    assert not run.ok
    assert message in run.log


def test_a_name_in_a_listing_is_no_definition(book):
    glossary = "[决策树](a.md#一)（decision tree）\n:   解释。\n\n"
    listing = "```text\nDecisionTreeClassifier()\n```"
    run = build(book, [listing] * 4, glossary=glossary)
    assert "the link of 决策树 leads to a section" in run.log


def test_a_term_must_lead_to_a_section_that_has_one_of_its_names(book):
    entries = {
        "[近邻](a.md#一)（neighbour）": "",
        "[k 值](a.md#一)（k）": "",
        "[权重](a.md#二)（Weight）": "",
        "[点积](a.md#二)（dot）": "也叫内积。",
        "[截距](a.md)（intercept）": "",
        "[阈值](a.md#二)（threshold）": "",
        "[投票](a.md#甲)（vote）": "",
    }
    glossary = "".join(
        f"{term}\n:   解释。{more}\n\n" for term, more in entries.items()
    )
    run = build(
        book, ["近邻、$k$ 值、截距、投票", "weight", "内积", "阈值"], glossary=glossary
    )
    assert not run.ok
    assert re.findall(r"glossary.md:(\d+): the link of (\S+) (\w+)", run.log) == [
        ("15", "截距", "has"),
        ("18", "阈值", "leads"),
        ("21", "投票", "leads"),
    ]
