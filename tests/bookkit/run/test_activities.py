"""An exercise cannot drift from the code: the build proves it, or fails."""

import re

import nbformat
import pytest
from nbclient import NotebookClient
from scratch_book import exercise, fence

ALGO = """import numpy as np
from numpy.linalg import norm
SCALE = {}

def _total(x): return np.sum(x) * SCALE

def mean(x: "Vector") -> float:
    return _total(x) / len(x) + 0 * norm(x)
"""
DATA = fence("import numpy as np\nfrom algo import mean\nx = np.array([1.0, 2.0])")
STARTER = "def mean(x):\n    return ..."
TASK = {
    "starter": STARTER,
    "cases": "mean(x[:1])\nmean(x)",
    "solution": "::: algo.mean",
    "wrong": {"你忘了除以 n": "def mean(x): return x.sum()"},
}
PLAY = (
    "def centre(X): return mean(X[:, 0])\n"
    "def play(X, y, grid): return 1.0 * (grid[:, 0] > centre(X))\n"
    "X, y = np.eye(2), [0, 1]"
)
PLAYGROUND = (
    "#| playground: play(X, y)\n#| label: plane\n#| caption: 图\n"
    "import matplotlib.pyplot as plt\nplt.scatter(*X.T);"
)


@pytest.fixture
def book(book):
    book.write({"code/algo.py": ALGO.format(1)})
    return book


def test_the_expected_values_follow_the_books_code(book):
    page = DATA + exercise(
        **TASK | {"wrong": {"多了一倍": "def mean(x): return 2 * x.mean()"}}
    )
    assert book.build(page).ok
    assert book.build().ran == []
    book.write({"code/algo.py": ALGO.format(2)})
    assert "this wrong answer passes" in book.build(strict=False).log


@pytest.mark.parametrize(
    ("change", "marker", "cause"),
    [
        ({"starter": "def mean(x): return x.mean()"}, "x.mean()", "the starter passes"),
        (
            {"starter": "def average(x): ..."},
            "average",
            "must define the same function",
        ),
        ({"cases": "mean(x[:1])"}, "x.sum()", "this wrong answer passes"),
        (
            {"cases": "#| up-to: sign, order\nmean(x)"},
            "def mean(x):\n",
            "`up-to` takes one word",
        ),
        ({"cases": "x + 1"}, "def mean(x):\n", "never calls `mean`"),
        ({"cases": "mean(x)\nmean(nothing)"}, "mean(nothing)", "NameError"),
        ({"cases": "mean(range(3))"}, "mean(range", "a case cannot hold a range"),
        (
            {"wrong": {"甲": "def mean(x): return 0", "乙": "def mean(x): return 0.0"}},
            "return 0.0",
            "hint “甲”",
        ),
        ({"wrong": {"甲": "def mean(x): return ("}}, "return (", "SyntaxError"),
        (
            {"solution": "from scipy import stats\ndef mean(x): return stats.tmean(x)"},
            "def mean(x):\n",
            "only NumPy",
        ),
        (
            {"solution": "def mean(x): return np.random.rand()"},
            "np.random.rand",
            "the solution does not pass",
        ),
    ],
)
def test_an_exercise_that_does_not_hold_fails_any_build(book, change, marker, cause):
    page = DATA + exercise(**TASK | change)
    run = book.build(page, strict=False)
    line = page.count("\n", 0, page.index(marker)) + 1
    assert not run.ok
    assert re.search(f"index.md:{line}: .*{re.escape(cause)}", run.log), run.log


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (exercise(**TASK).replace("#| cases", "#| hide"), "an exercise has one"),
        (exercise(**TASK).replace("???", "!!!"), "an exercise has one"),
        (fence(f"#| starter: a\n{STARTER}"), "belongs inside a box"),
        (exercise(**TASK) * 2, "has the label `task`"),
        (fence("#| editable: a\nfrom scipy import special"), "only NumPy"),
        (
            fence("from sklearn.svm import SVC\nm = SVC()")
            + fence("#| editable: a\nprint(m)"),
            "holds a SVC",
        ),
        (fence("#| editable: a\nprint(np.random.rand())"), "In the page it would give"),
        (
            fence("np.set_printoptions(precision=2)") + fence("#| editable: a\nx / 3"),
            "would give:\narray([0.33333333",
        ),
        (
            fence(PLAY.replace("grid[:, 0]", "X[:, 0]")) + fence(PLAYGROUND),
            "would fail in the page",
        ),
    ],
)
def test_what_could_not_run_in_a_browser_is_refused(book, page, cause):
    run = book.build(DATA + page)
    assert not run.ok
    assert cause in run.log


def test_an_editable_cell_and_a_playground_get_what_they_need_from_the_page(book):
    editable = "#| editable: twice\nx = 2 * x\nfor w in x:\n    print(w, mean(x))"
    page = (
        DATA
        + exercise(**TASK)
        + fence("w = object()")
        + fence(editable)
        + fence(PLAY)
        + fence(PLAYGROUND)
    )
    assert book.build(page).ok
    assert book.outputs() == ["2.0 3.0\n4.0 3.0"]


@pytest.mark.slow
def test_the_notebook_has_the_same_check_and_no_answer(book, tmp_path):
    assert book.build(
        DATA + exercise(**TASK) + "之后。\n\n" + fence("print(mean(x))")
    ).ok
    text = book.files()["index.ipynb"].decode()
    assert not re.search(r"_total\(x\)|讲解|x\.sum|你忘了", text)
    assert "之后。" in text
    made = nbformat.reads(text, 4)
    at = next(n for n, cell in enumerate(made.cells) if STARTER in cell.source)
    starter, check = made.cells[at : at + 2]
    for body in ("x.mean（）", "sum(x)", "x.mean()"):
        answer = starter.source.replace("...", body)
        made.cells[-1:-1] = map(nbformat.v4.new_code_cell, [answer, check.source])
    NotebookClient(made, resources={"metadata": {"path": book.root / "code"}}).execute()
    said = [c.outputs[0].text for c in made.cells if c.source == check.source]
    assert [verdict[0] for verdict in said] == ["✗", "✗", "✗", "✓"]
    assert "第 3 行" in said[1]
    assert "你忘了除以 n" in said[2]
    assert made.cells[-1].outputs[0].text == "1.5\n"


def test_a_case_can_pass_a_function_that_it_defines(book):
    task = exercise(
        "def twice(f, x): ...",
        "def half(x):\n    return x / 2\ntwice(half, 8)",
        "def twice(f, x): return f(f(x))",
    )
    assert book.build(task).ok


def test_an_exercise_leaves_the_rest_of_its_page_as_it_was(book):
    before = DATA + fence(
        "import matplotlib.pyplot as plt\nrng = np.random.default_rng(0)\n"
        "def draw(): return rng.random(2) + np.random.rand(2)"
    )
    task = exercise(**TASK | {"cases": "x[0] = 5\nplt.plot(x)\nmean(draw())"})
    after = fence("print(x, draw())")
    assert book.build(before + after).ok
    without = book.outputs()
    assert book.build(before + task + after).ok
    assert book.outputs() == without
