"""A reader's words open the section that answers them."""

import json
import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect
from real_book import REPOSITORY
from scratch_book import ScratchBook, fence

QUERIES = {
    "学习率": "gradient-descent/#为什么逆着梯度走",
    "为什么要标准化": "gradient-descent/#把山谷变圆",
    "归一化": "gradient-descent/#把山谷变圆",
    "sigmod": "logistic-regression/#从打分到概率",
    "决册树": "decision-tree/",
    "剃度下降": "gradient-descent/",
    "对率回归": "logistic-regression/",
    "挑战者号": "logistic-regression/",
    "为什么不用平方误差": "logistic-regression/#为什么不用平方误差",
    "logistic regression": "logistic-regression/",
    "ＡＵＣ": "evaluation/",
    "查全率": "evaluation/",
    "roc曲线": "evaluation/",
    "L2正则化": "regularization/",
    "L1 正则": "regularization/",
    "过拟合怎么办": "regularization/",
    "K近邻": "knn/",
    "random forrest": "random-forest/",
    "kmeans": "kmeans/",
    "EM算法": "gaussian-mixture/",
    "PCA降维": "pca/",
    "特征分桶": "tables/#猜不出形状就分箱",
}
SLIPS = {
    "残插图怎么看": "残差图怎么看",
    "和函数是什么": "核函数是什么",
    "多重贡献性": "多重共线性",
    "随机深林": "随机森林",  # sh for s
    "制信区间": "置信区间",
    "k进邻": "k近邻",
    "过拟和与正则话": "过拟合与正则化",
    "轮廊系数": "轮廓系数",  # alike in shape
    "gradiant descent": "gradient descent",
    "early_stopping_rounds": "early stopping rounds",
    "PermutationImportanceExplainer": "permutation importance explainer",
    # No slips, though each is one character from a term or two from a word.
    "交叉验证比留出法好在哪": "",
    "初始中心选不好会怎样": "",
    "损失和函数的关系": "",
    "why nonlinearity": "",
    "argpartition top10": "",
    "StandardScaler n_neighbors": "",
}
FILES = {
    "docs/index.md": "# 首页\n",
    "docs/a.md": "# 甲\n\n## 前言\n\n逻辑回归一章，0.05。\n\n## 缩放\n\n"
    "<!-- 搜索：量纲不一样怎么办；as_integer_ratio -->\n\n"
    + "门槛取 0.5，$a=b$ 而 $e^z$ 不变。\n\n"
    + "填充。\n\n" * 60
    + '??? note "细节"\n\n    要做归一化，'
    + "`<img src=x onerror=alert(1)>`。\n\n## 代码\n\n"
    + fence("from fractions import Fraction\nprint('printed' + 'word')")
    + fence("Fraction(1).as_integer_ratio()"),
}
LINKS = ".book-search a"
FIRST = "(query) => bookSearch.engine(bookSearch.index)(query).hits[0]?.location"
MEANT = "(query) => bookSearch.engine(bookSearch.index)(query).meant"
MISLED = """() => {
  const search = bookSearch.engine(bookSearch.index);
  const places = (name) => bookSearch.index.terms
    .filter((term) => term.names.includes(name))
    .flatMap((term) => [term.location, bookSearch.index.sections[term.section][0]]);
  return bookSearch.index.terms.flatMap((term) => term.names)
    .filter((name) => !places(name).includes(search(name).hits[0]?.location));
}"""


def search(page, query):
    page.get_by_role("button", name="搜索").click()
    page.keyboard.insert_text(query)  # no key event, as in a paste
    expect(page.locator(".book-search [role=status]")).to_contain_text("找到")
    return page.locator(LINKS)


@pytest.fixture(scope="module")
def small_site(tmp_path_factory):
    book = ScratchBook(tmp_path_factory.mktemp("search") / "book")
    book.write(
        FILES | {"mkdocs.yml": "site_name: x\ntheme: material\nplugins: [bookkit]"}
    )
    assert book.build().ok
    return book.root / "site"


@pytest.fixture
def page(browser, serve, small_site):
    with browser.new_page(viewport={"width": 390, "height": 700}) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: errors.append(dialog))
        page.goto(serve(small_site))
        yield page
    assert errors == []


def test_hard_queries_and_every_name_of_a_term_lead_to_their_section(visit):
    page = visit("")
    search(page, "书")
    first = {query: unquote(page.evaluate(FIRST, query) or "") for query in QUERIES}
    assert {q: at for q, at in first.items() if QUERIES[q] not in at} == {}
    assert page.evaluate(MISLED) == []


def test_slips_are_mended_and_right_words_are_left_alone(visit):
    page = visit("")
    search(page, "招回率")
    expect(page.locator(".book-search [role=status]")).to_contain_text("按“召回率”")
    assert {query: page.evaluate(MEANT, query) for query in SLIPS} == SLIPS


@pytest.mark.parametrize("name", ["queries.json", "unusual_queries.json"])
def test_no_hint_gives_away_a_benchmark_query_and_its_answers_exist(visit, name):
    def bare(words):
        return "".join(words.lower().split())

    page = visit("")
    search(page, "书")
    sections = page.evaluate("bookSearch.index.sections.map((row) => row.slice(0, 3))")
    asked = json.loads((REPOSITORY / "tests/benchmarks" / name).read_bytes())
    hints = {bare(hint) for _, _, hints in sections for hint in hints}
    assert {bare(one["query"]) for one in asked} & hints == set()
    places = {unquote(place) for place, _, _ in sections}
    assert {place for one in asked for place in one["right"]} - places == set()


def test_a_symbol_finds_its_meaning(visit):
    page = visit("")
    expect(search(page, "∇").first).to_contain_text("梯度")
    page.locator(".book-search input").fill("\\eta")
    expect(page.locator(LINKS).first).to_contain_text("学习率")
    page.keyboard.press("Enter")
    expect(page.locator("tr", has=page.locator("mark")).first).to_be_in_viewport()


def test_a_sliders_label_is_not_marked(visit):
    page = visit("linear/gradient-descent/?h=学习率#步子该迈多大")
    expect(page.locator("article mark").first).to_be_visible()
    expect(page.locator(".book-control output").first).to_contain_text("学习率")
    expect(page.locator(".book-control mark")).to_have_count(0)


def test_the_index_loads_when_search_opens_and_a_failure_can_be_retried(page):
    asked = []
    page.route("**/search/index.js", lambda route: (asked.append(1), route.abort()))
    page.reload(wait_until="networkidle")
    assert not asked
    page.keyboard.press("/")
    expect(page.locator(".book-search [role=status]")).to_contain_text("没能加载")
    page.unroute("**/search/index.js")
    page.keyboard.insert_text("缩放")
    expect(page.locator(LINKS)).to_have_count(1)


def test_the_words_are_marked_and_in_view_on_arrival(page):
    search(page, "归一化").first.click()
    expect(page.locator("article mark")).to_have_text("归一化")
    expect(page.locator("article mark")).to_be_in_viewport()
    search(page, "逻辑回归").first.click()  # on the same page
    expect(page.locator("article mark")).to_have_text("逻辑回归")
    expect(page.locator("article mark")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "section"),
    [
        ("Fraction", "代码"),
        ("fration", "代码"),
        ("量纲不同", "缩放"),
        ("<img src", "缩放"),
        ("as_integer_ratio", "代码"),  # where it is shown, before where it is hinted
    ],
)
def test_code_and_an_authors_hints_are_searched(page, small_site, query, section):
    expect(search(page, query).first.locator("b")).to_have_text(section)
    assert "量纲" not in (small_site / "a/index.html").read_text(encoding="utf-8")


def test_a_decimal_is_one_word_and_no_formula_is_flattened_wrongly(page):
    expect(search(page, "0.5").locator("span")).to_have_text(
        [re.compile("^门槛取 0.5，a=b 而 … 不变。")]
    )


@pytest.mark.parametrize("query", ["<qqq zzz=(*+[ 魑魅", "printedword", "\\"])
def test_nonsense_and_program_output_find_nothing(page, query):
    expect(search(page, query)).to_have_count(0)


def test_the_enter_of_an_input_method_opens_nothing_and_the_next_one_does(page):
    search(page, "缩放")
    box = page.locator(".book-search input")
    for said in ({"isComposing": True}, {"keyCode": 229}):  # the second is Safari's
        box.dispatch_event("keydown", {"key": "Enter", **said})
        expect(page.locator(".book-search")).to_be_visible()
    box.press("ArrowDown")
    expect(page.locator(LINKS)).to_be_focused()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("/a/"))
