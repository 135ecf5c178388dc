"""Any correct method passes, and anything else is told why not."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from bookkit.reader import running
from bookkit.reader.checker import check
from bookkit.reader.page import handle
from bookkit.reader.values import decode, difference, encode


def case(x):
    parts = {"args": encode([x]), "keywords": encode({}), "expected": encode(x.mean())}
    return {"function": "mean", "parameters": ["x"], **parts}


SPEC = {
    "kind": "exercise",
    "given": {"code": "import numpy as np", "data": {}},
    "cases": [case(np.array([4.0])), case(np.array([1.0, 2.0]))],
    "tolerance": 1e-6,
    "up_to": ["exact"],
    "wrong": [{"code": "def mean(x): return x.sum()", "hint": "你忘了除以 n"}],
}


def attempt(body):
    return check(SPEC, f"def mean(x):\n    {body}")


@pytest.mark.parametrize(
    "code",
    [
        "def mean(x: Vector) -> float:\n    return np.mean(x)",
        "\ufeffdef mean(v):\r\n\treturn sum(list(v)) / len(v) + 1e-9",
        "def mean(x): return np.linalg.eig(np.diag(x))[0].astype(complex).mean()",
        "import statistics\nmean = statistics.fmean",
        "def mean(x):\n    x /= len(x)\n    return np.array(x.sum(), np.float32)",
    ],
)
def test_a_correct_method_passes(code):
    assert check(SPEC, code).verdict == "pass"


def test_a_failure_shows_the_input_both_results_the_hint_and_the_prints():
    report = attempt("print('<b>', len(x)); return sum(v for v in x)")
    assert (report.verdict, report.hint) == ("fail", "你忘了除以 n")
    assert report.rows == [
        ("输入 x", "array([1., 2.])"),
        ("你的结果", "3.0"),
        ("期望的结果", "1.5"),
    ]
    assert report.printed == "<b> 1\n<b> 2\n"
    assert attempt("return x[0]").hint == ""


@pytest.mark.parametrize(
    ("body", "verdict", "said"),
    [
        ("print(x.mean())", "fail", "return"),
        ("return ...", "fail", "还留着 ..."),
        ("return x.mean(keepdims=True)", "fail", "形状不对"),
        ("return x.mean() / 0", "fail", "nan 或 inf"),
        ("return str(x.mean())", "fail", "数值不对"),
        ("return object()", "fail", "类型不对"),
        ("return x.mean() + 1j", "fail", "类型不对"),
        ("return x.mean（）", "error", "全角符号。请切换到英文，改成 ("),
        ("return x。mean()", "error", "改成 ."),
        ("return “a”", "error", '改成 "'),
        ("return\u3000x", "error", "全角空格"),
        ("return y", "error", "还没有定义"),
        ("return np.ones(3) + np.ones(2)", "error", "形状对不上"),
        ("import no_such_library", "error", "只能用 NumPy"),
        ("return mean(x)", "error", "递归"),
        ("return input()", "error", "不能等待输入"),
        ("raise SystemExit", "error", "出错"),
        ("while True: print('x')", "error", "打印的内容超过"),
    ],
)
def test_the_cause_is_named_and_an_error_has_the_readers_line(body, verdict, said):
    report = attempt(body)
    assert (report.verdict, report.line) == (verdict, 2 if verdict == "error" else None)
    assert said in report.message
    assert len(report.printed) <= running.MOST_PRINTED


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n        try: pass\n        except BaseException: pass",
        "return sum(1 for _ in iter(int, 1))",
    ],
)
def test_an_endless_loop_is_stopped_and_the_next_check_works(body, monkeypatch):
    monkeypatch.setattr(running, "SECONDS", 0.1)
    assert "停不下来" in attempt(body).message
    assert attempt("return x.mean()").verdict == "pass"


def test_one_check_leaves_nothing_for_the_next():
    assert attempt("return x.mean()").verdict == "pass"
    assert "没有找到函数 mean" in check(SPEC, "def average(x): return x.mean()").message


@pytest.mark.parametrize(
    ("up_to", "wanted", "right", "wrong"),
    [
        (["sign"], [1, -2], [-1, 2], [1, 2]),
        (["sign"], [[1, 2], [3, 4]], [[-1, -2], [3, 4]], [[-1, 2], [-3, 4]]),
        (["column-sign"], [[1, 2], [3, 4]], [[-1, 2], [-3, 4]], [[-1, -2], [3, 4]]),
        (["renaming"], [0, 0, 1, 2], [2, 2, 0, 1], [0, 0, 1, 1]),
        (
            ["order"],
            [[1, 2], [1, 2], [3, 4]],
            [[3, 4], [1, 2], [1, 2]],
            [[3, 4], [3, 4], [1, 2]],
        ),
        (["exact", "sign"], (2, [1, 2]), [2, [-1, -2]], (-2, [1, 2])),
        (
            ["exact"],
            {"a": [1], "b": "甲"},
            {"b": "甲", "a": [1.0]},
            {"a": [1], "b": "乙"},
        ),
        (["exact"], [[1], [2, 3]], ([1], (2, 3)), [[1], [2]]),
        (["exact"], (1, None), (1, None), np.array(1)),
    ],
)
def test_only_what_the_task_leaves_open_may_differ(up_to, wanted, right, wrong):
    assert difference(right, wanted, 1e-6, up_to) == ""
    assert difference(wrong, wanted, 1e-6, up_to)


@given(
    st.recursive(
        st.floats()
        | st.text()
        | arrays(st.sampled_from([float, bool, np.int32]), array_shapes(min_side=0)),
        lambda inner: (
            st.tuples(inner, inner) | st.dictionaries(st.integers(), inner, max_size=2)
        ),
        max_leaves=4,
    )
)
def test_a_value_survives_strict_json(value):
    again = decode(json.loads(json.dumps(encode(value), allow_nan=False)), {})
    np.testing.assert_equal(again, value)


def scenes(body, steps=True):
    spec = {
        "kind": "playground",
        "given": SPEC["given"],
        "function": "play",
        "classes": 2,
        "limits": [[0, 1], [0, 2]],
    }
    code = f"def play(X, y, grid):\n    {body}"
    asked = {
        "spec": spec,
        "code": code,
        "points": [[0, 0], [1, 2]],
        "labels": [0, 1],
        "steps": steps,
    }
    return json.loads(handle(json.dumps(asked)))


def test_a_playground_gives_each_class_its_share_of_the_grid():
    (scene,) = scenes("return {'field': grid[:, 0], 'rings': y == 1, 'marks': X[:1]}")[
        "scenes"
    ]
    assert [(shares[0], shares[47], shares[48]) for shares in scene["field"]] == [
        (1000, 0, 1000),
        (0, 1000, 0),
    ]
    assert (scene["rings"], scene["marks"]) == ([1], [[0, 0]])
    (scene,) = scenes("return (grid[:, 1] > 1).astype(int)")["scenes"]
    assert (scene["field"][1][0], scene["field"][1][-1]) == (0, 1000)


def test_a_playground_that_yields_has_steps():
    body = "for t in range(3): yield {'text': t}"
    assert [scene["text"] for scene in scenes(body)["scenes"]] == ["0", "1", "2"]
    assert [scene["text"] for scene in scenes(body, steps=False)["scenes"]] == ["2"]


def test_a_step_is_drawn_as_it_was_when_it_was_yielded():
    body = """w, trail = np.zeros(2), []
    for _ in range(2):
        trail.append(w.copy())
        yield {"marks": (w,), "lines": [trail]}
        w += 1"""
    assert [(scene["marks"], scene["lines"]) for scene in scenes(body)["scenes"]] == [
        ([[0, 0]], [[[0, 0]]]),
        ([[1, 1]], [[[0, 0], [1, 1]]]),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "return y",
        "return {'feild': 1}",
        "return grid[:, 0] / 0",
        "1 / 0",
        "return {'labels': [10**30, 1]}",
    ],
)
def test_a_playground_names_what_it_cannot_draw(body):
    reply = scenes(body)
    assert (reply["verdict"], reply["scenes"]) == ("error", [])
