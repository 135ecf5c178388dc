"""A near miss of the syntax works as it was meant, or is refused with its line."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scratch_book import fence

from bookkit.check import check
from bookkit.source.read import read_document


def read(text):
    return read_document("page.md", text.encode())


def problems(text):
    return sorted((p.place.line, p.message) for p in check(read(text)))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\u3000```python\n1\n```\n\n```python\n2\n```", 1, "full-width or invisible"),
        ("```python\n1\n\u00a0```", 3, "full-width or invisible"),
        ("···python\n1\n···", 1, "a fence is"),
        ("'''python\n1\n'''", 1, "a fence is"),
        ("``python\n1\n``", 1, "a fence is"),
        ("代码：```python\n1\n```", 1, "a line of their own"),
        ("```text\na\n\n```python\n1\n```", 1, "never closed"),
        ("```python\n1\n```。", 1, "never closed"),
        ("```pyhton\n1\n```", 1, "Mark it `python`"),
        ("```ｐｙｔｈｏｎ\n1\n```", 1, "Mark it `python`"),
        ("```｛python｝\n1\n```", 1, "Mark it `python`"),
        ("```\npython\n1\n```", 1, "Mark it `python`"),
        ("```\n#| hide\n1\n```", 1, "Mark it `python`"),
        ("```python：\n1\n```", 1, "cannot read `：`"),
        (fence("x = 1\n#| hide"), 3, "below code"),
        (fence("# 注释\n#| caption: 图\nx"), 3, "below code"),
        (fence("#! hide\nx"), 2, "only a comment"),
        (fence("# caption: 图\nx"), 2, "only a comment"),
        ("\u200b::: a.b", 1, "invisible space"),
        (fence("#| start: 1\nx"), 2, "without `#| slider`"),
        (fence("#| skip: 慢\n#| raises: KeyError\nx"), 2, "beside `skip`"),
        (fence("#| caption: 是 ·{python} x·\nx"), 2, "between backticks"),
        ("是 `｛python｝ x`", 1, "`{python} ...`"),
        ("是 `{pyhton} x`", 1, "`{python} ...`"),
        ("是 `{python x}`", 1, "`{python} ...`"),
        ("是 `{python}`", 1, "`{python} ...`"),
        ("见 `【ref】 x`", 1, "`{ref} ...`"),
        ("是 {python} x", 1, "between backticks"),
        ("一\n是 `{python} x", 2, "between backticks"),
        ("调用 ·fit· 方法", 1, "between backticks"),
        ("：：： a.b", 1, "::: module.name"),
        (":: a.b", 1, "::: module.name"),
        ("::: a.b 的源码", 1, "::: module.name"),
        ("\u3000::: a.b", 1, "::: module.name"),
        ("??? success “答案”\n\n    有", 1, "cannot read this box"),
        ('？？？ success "答案"\n\n    有', 1, "cannot read this box"),
        ('???\u3000success "答案"\n\n    有', 1, "cannot read this box"),
        ("??? success 答案\n\n    有", 1, "cannot read this box"),
        ('?? success "答案"\n\n    有', 1, "cannot read this box"),
        ("！！！ note\n\n    有", 1, "cannot read this box"),
        ("=== “甲”\n\n    有", 1, "cannot read this box"),
        ('??? sucess "答案"\n\n    有', 1, "Did you mean `success`"),
        ('??? success "答案"\n\n有', 1, "is empty"),
        ('??? success "答案"\n\n  有', 1, "is empty"),
        ('!!! note "注意"\n\n\u3000\u3000有', 1, "is empty"),
        ("> [!NOTE]\n> 有", 1, "write a box"),
        ("设 ￥x￥ 是", 1, "half-width dollars"),
        ("￥￥\na\n￥￥", 1, "half-width dollars"),
        ("设 $x￥ 是", 1, "never closed"),
        ("设 $x 是", 1, "never closed"),
        ("$$\na", 1, "never closed"),
        ("\\begin{align}a\\end{aligned}", 1, "never closed"),
        ("$、alpha$", 1, "is not TeX"),
        ("$x——i + y……2$", 1, "is not TeX"),
        ("$100(1-\\alpha)%$", 1, "Per cent is"),
        ("$$\n`{python} p`% + q\n$$", 1, "Per cent is"),
        (fence("print('#1', RandomState().rand())"), 2, "differs on every run"),
        (fence("f'{RandomState(seed=None).rand()}'"), 2, "differs on every run"),
        ("是 `{python} Random().random()`", 1, "differs on every run"),
        ("＃ 标题", 1, "half-width #"),
        ("-\u3000一项", 1, "half width"),
        ("1。 一项", 1, "half width"),
        ("》 引文", 1, "half width"),
        ("\u3000- 一项", 1, "plain spaces"),
        ("1.第一\n2.第二", 2, "a space after"),
        ("| a |\n|---|\n| $|x|$ |\n| 1 | 2 |", 4, "more cells"),
        ("｜a｜b｜", 1, "half-width |"),
        ("＊＊粗＊＊", 1, "half-width **"),
        ("[文]（a.md）", 1, "write a link"),
        ("【文】(a.md)", 1, "write a link"),
        ("[文](a.md）", 1, "write a link"),
        ("[文] (a.md)", 1, "write a link"),
        ("！[图](a.png)", 1, "half-width !"),
        ("见【@key】", 1, "citation"),
        ("注[……1]", 1, "footnote"),
        ("注[^1]", 1, "has no text"),
        ("[^1]: 注", 1, "nothing refers"),
        ("一\n\n<!-- 没写完\n\n二", 3, "close it"),
        ("---\ntitle：题\n---\n", 2, "front matter"),
        ("---\ntitle: [题\n---\n", 2, "front matter"),
    ],
)
def test_it_is_refused_with_its_line(text, line, cause):
    assert any(at == line and cause in message for at, message in problems(text)), (
        problems(text)
    )


@pytest.mark.parametrize(
    "text",
    [
        "\u3000\u3000段首空两格。",
        "真的吗？？？我不信！！！",
        "卡尔·弗里德里希·高斯，以及 a·b·c",
        "一本书 ￥30，两本 ￥50，或者 $5 和 6$，还有 \\$",
        "区间 [0, 1]（含端点），太好了！[链接](a.md)（见上）",
        "`{a} + 1`，`{x}`",
        "```text\n1\n```\n\n```pycon\n>>> 1\n```\n\n```yaml\na: 1\n```",
        '!!! warning "只有标题"\n\n正文',
        "标题\n===\n\n$\\text{甲、乙——丙}$",
        "$5\\%$\n\n$$\na % why\n$$",
        fence("print('RandomState()')  # or Random()"),
        "注[^a]：\n\n[^a]: 文",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert problems(text) == []


@pytest.mark.parametrize("option", ["#｜ hide", "＃| hide", "# | hide", "#|\u3000hide"])
def test_an_option_works_in_full_width_too(option):
    _, cell, _ = read(fence(f"{option}\n#｜ warns：A，B\nx")).blocks
    assert (cell.hide, cell.warns, cell.code) == (True, "A，B", "x")


CLEAN = (
    '# 题\n\n::: a.b\n\n??? note "折"\n\n    是 `{python} x`，即 $y$，见[文](a.md)。\n'
)
WIDE = dict(zip('#:?"`{}$[]()', "＃：？“·｛｝￥【】（）", strict=True))


@given(
    st.sets(
        st.sampled_from([i for i, c in enumerate(CLEAN) if c in WIDE]),
        min_size=1,
        max_size=3,
    )
)
def test_no_mark_can_be_typed_in_full_width_unnoticed(slips):
    assert problems(CLEAN) == []
    assert problems("".join(WIDE[c] if i in slips else c for i, c in enumerate(CLEAN)))


def test_options_that_clash_are_named_and_the_page_is_still_built(book):
    run = book.build(fence("#| slider: k in [1, 2]\n#| editable: a\nx = 1"))
    assert "index.md:2: `slider` does nothing beside `editable`" in run.log
