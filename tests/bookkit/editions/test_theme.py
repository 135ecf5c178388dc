"""What the theme adds to a page, and what it leaves out."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
import yaml
from real_book import REPO_URL, REPOSITORY, SITE_URL
from scratch_book import INHERITED

from bookkit.editions.site.listings import wrappable_output
from bookkit.editions.site.markup import figure
from bookkit.editions.site.trimming import trimmed
from bookkit.weave.images import Image
from bookkit.weave.page import Figure, Picture


def erratum(book, settings):
    book.write({"mkdocs.yml": INHERITED + settings, "docs/a.md": "# 甲 & 乙"})
    book.commit()
    assert book.build("# 首页").ok
    page = book.files()["a/index.html"].decode()
    return re.search(r'class="book-erratum">(.*?)</div>', page, re.DOTALL)[1]


@pytest.mark.parametrize(("site", "page"), [(SITE_URL, f"{SITE_URL}a/"), ("", "a.md")])
def test_a_page_links_to_the_erratum_form_filled_in(book, site, page):
    line = erratum(book, f"repo_url: {REPO_URL}/\nsite_url: '{site}'\n")
    address = html.unescape(re.search('href="(.*?)"', line)[1])
    assert address.startswith(f"{REPO_URL}/issues/new?")
    fields = dict(parse_qsl(urlsplit(address).query))
    form = REPOSITORY / ".github/ISSUE_TEMPLATE" / fields.pop("template")
    assert fields.pop("title") == "勘误：甲 & 乙"
    assert fields == {"page": page, "commit": book.git("rev-parse", "HEAD")[:7]}
    assert {one["id"] for one in yaml.safe_load(form.read_bytes())["body"]} >= {*fields}


def test_without_a_repository_a_page_gives_its_name_and_no_dead_link(book):
    line = erratum(book, "")
    assert "a.md" in line
    assert "href" not in line


@pytest.mark.parametrize(
    ("stops", "name"),
    [
        ("学习率 {}", "学习率"),
        ("第 {} 步", "第几步"),
        ("k = {}", "k"),
        ("{}", "图里的情形"),
    ],
)
def test_a_slider_is_named_after_its_stops(stops, name):
    pictures = (Picture(Image("a.svg", "a.svg", None, {}), ()),) * 2
    assert f'aria-label="{name}"' in figure(Figure(pictures), ["", ""], stops)


def test_printed_sentences_may_wrap_and_printed_tables_may_not():
    sentence = "一句很长很长很长很长很长很长很长的话"
    assert wrappable_output(f"{sentence}\n{sentence}").count("book-line") == 2
    for table in (f"{sentence}  1\n甲  2", f"[[{'1 ' * 20}]\n [2]]"):
        assert wrappable_output(table) == table


def test_only_rules_that_cannot_apply_are_trimmed():
    kept = '.a:not(.b,.c){top:.5em}[href$=".b"]{x:y}@keyframes k{12.5%{top:0}}'
    sheet = f"@media (min-width:7.5em){{.a .b,.a>p{{top:0}}.b{{top:1px}}}}{kept}"
    assert trimmed(sheet, {"a"}) == f"@media (min-width:7.5em){{.a>p{{top:0}}}}{kept}"


def test_a_site_keeps_the_styles_that_its_pages_and_scripts_use(book):
    script = "document.body.classList.add('md-tag')"
    book.write({"mkdocs.yml": INHERITED, "docs/own.js": script})
    assert book.build('!!! bug "虫"\n\n    正文').ok
    (sheet,) = (v for k, v in book.files().items() if "stylesheets/main" in k)
    assert b".admonition.bug" in sheet
    assert b".md-tag{" in sheet
    assert b".md-post{" not in sheet

    book.write({"docs/index.md": '!!! danger "险"\n\n    正文'})
    assert book.command("mkdocs", "build", "--dirty").ok
    (sheet,) = (v for k, v in book.files().items() if "stylesheets/main" in k)
    assert b".admonition.danger" in sheet
