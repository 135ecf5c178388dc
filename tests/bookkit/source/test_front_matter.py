import pytest

from bookkit.source.read import read_document


def read(front):
    return read_document("docs/a.md", f"---\ntitle: 甲\n{front}\n---\n".encode())


@pytest.mark.parametrize(
    "front",
    [
        "print: 否",
        "search: true",
        "search: {boost: 高}",
        "search: {boost: .nan}",
        "search: {boost: -1}",
        "search: {exclude: 'false'}",
        "related: [动量]",
        "related: {动量: Nesterov}",  # its letters would each be a word
        "unrelated: 平方差",
        "unrelated: [2024]",
        "borrowed: [b]",
        "foreign: 别的书",
    ],
)
def test_a_misshapen_setting_is_reported_and_left_out(front):
    document = read(front)
    (problem,) = document.problems
    assert str(problem).startswith(f"docs/a.md:1: `{front.partition(':')[0]}` is ")
    assert document.meta == {"title": "甲"}


def test_an_empty_setting_is_absent_and_the_themes_own_pass():
    document = read("related:\nsearch: {boost: 2}\nhide: [toc]")
    assert not document.problems
    assert document.meta == {"title": "甲", "search": {"boost": 2}, "hide": ["toc"]}


@pytest.mark.parametrize(
    ("front", "line"),
    [("title: 乙", 3), ("related:\n  动量: [a]\n  步长: [b]\n  动量: [c]", 6)],
)
def test_a_key_that_is_given_twice_is_reported(front, line):
    (problem,) = read(front).problems
    assert problem.place.line == line
    assert "is given twice" in problem.message
