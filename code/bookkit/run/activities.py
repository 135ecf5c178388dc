"""Prepares what a reader can run, and proves it with the code that will run it."""

import copy
import inspect
import json
import pkgutil
import random
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy
from matplotlib.figure import Figure

from bookkit.problems import Place
from bookkit.reader import checker
from bookkit.reader.playground import play
from bookkit.reader.running import Report
from bookkit.reader.values import decode, encode
from bookkit.run.borrowing import borrowed
from bookkit.run.handover import Handover, Unfit, functions_in, source_of
from bookkit.run.job import ExerciseStep

_MOST_BYTES = 300_000
_MOST_POINTS = 300
_RANDOM = numpy.random.Generator, numpy.random.RandomState, random.Random
_PRINT_OPTIONS: Any = numpy.get_printoptions()
"""As a browser has them, whatever a page sets later."""
Spec = dict[str, Any]


def to_json(spec: Spec) -> str:
    text = json.dumps(spec, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    if len(text) > _MOST_BYTES:
        raise Unfit(
            f"a reader would fetch over {_MOST_BYTES // 1000} kB. Use less data"
        )
    return text


class Activities:
    """For one page. `execute` runs code that stands at a place, in a namespace."""

    def __init__(
        self,
        names: dict[str, Any],
        execute: Callable[[str, Place, dict[str, Any]], None],
    ) -> None:
        self._names, self._execute = names, execute
        self._solved: dict[str, tuple[str, str, Handover]] = {}

    def exercise(self, step: ExerciseStep) -> tuple[Spec, list[tuple[Place, str]]]:
        """With whatever about it does not hold."""
        used = set(re.findall(r"\w+", f"{step.cases.code} {step.solution.code}"))
        # A function of the page's may draw from a generator that is not named here.
        used |= {n for n, value in self._names.items() if isinstance(value, _RANDOM)}
        with borrowed(self._names, used):
            spec, solution = self._record(step)
            return spec, list(_disproofs(spec, step, solution))

    def _record(self, step: ExerciseStep) -> tuple[Spec, str]:
        """With the source of the solution."""
        own = functions_in(step.starter.code)
        home = dict(self._names)
        if step.quoted:
            function = pkgutil.resolve_name(step.solution.code)
            solution, home = source_of(function), function.__globals__
        else:
            self._execute(solution := step.solution.code, step.solution.place, home)
        asked = [name for name in own if name in functions_in(solution)]
        if not asked:
            raise Unfit("the starter and the solution must define the same function")
        handover = Handover(withheld=own)
        usable = handover.add_needs(solution, home)
        for attempt in (step.starter, *step.wrong):
            usable += handover.add_needs(attempt.code, {**self._names, **home})
        cases: list[Spec] = []
        recorders = {name: _recorder(home[name], cases, handover) for name in asked}
        self._execute(step.cases.code, step.cases.place, self._names | recorders)
        if not cases:
            raise Unfit(f"`#| cases` never calls `{asked[0]}`. Each call is one case")
        if len(step.up_to) > 1 and any(_items(c) != len(step.up_to) for c in cases):
            raise Unfit("`up-to` takes one word, or one for each item of a tuple")
        spec = {
            "kind": "exercise",
            "given": handover.given(),
            "names": [*dict.fromkeys(["np", *usable])],
            "cases": cases,
            "tolerance": step.tolerance,
            "up_to": [*step.up_to],
            "wrong": [{"code": wrong.code, "hint": wrong.hint} for wrong in step.wrong],
        }
        self._solved |= dict.fromkeys(asked, (step.name, solution, handover))
        return spec, solution

    def editable(self, code: str) -> Spec:
        """Call it before the cell runs, which may change what it is given."""
        handover = Handover(withheld=[])
        names = handover.add_needs(code, self._names)
        return {"kind": "editable", "given": handover.given(), "names": names}

    def playground(self, name: str, arguments: tuple[Any, ...], figure: Figure) -> Spec:
        points, *labels = map(numpy.asarray, arguments)
        classes = labels[0].astype(int).tolist() if labels else []
        if points.shape[1:] != (2,) or len(points) > _MOST_POINTS:
            raise Unfit(
                f"a playground takes up to {_MOST_POINTS} points, in two columns"
            )
        if labels and (len(classes) != len(points) or not set(classes) <= {*range(6)}):
            raise Unfit("a playground's labels are one for each point, from 0 to 5")
        handover = Handover(withheld=[])
        handover.add(name, self._names[name])
        pieces, hidden, as_solved = [], dict[str, str](), []
        for piece, code in handover.definitions.items():
            exercise, solution, needs = self._solved.get(
                piece, (None, code, Handover([]))
            )
            pieces.append({"name": piece, "code": code, "exercise": exercise})
            as_solved.append(solution)
            hidden |= needs.definitions
            handover.imports |= needs.imports
            handover.data = needs.data | handover.data
        axes = figure.axes[0]
        spec = {
            "kind": "playground",
            "given": handover.given(hidden),
            "function": name,
            "pieces": pieces,
            "points": points.astype(float).tolist(),
            "labels": classes,
            "classes": max(2, max(classes) + 1) if labels else 0,
            "limits": [[*map(float, axes.get_xlim())], [*map(float, axes.get_ylim())]],
            "axes": [_plain(axes.get_xlabel()), _plain(axes.get_ylabel())],
            "legend": [*map(_plain, axes.get_legend_handles_labels()[1])],
            "equal": axes.get_aspect() != "auto",
        }
        for codes, whose in (
            (handover.definitions.values(), "it"),
            (as_solved, "with the exercises' solutions it"),
        ):
            report, _ = play(
                spec, "\n".join(codes), spec["points"], classes, steps=True
            )
            if report.verdict != "pass":
                raise Unfit(f"{whose} would fail in the page: {_told(report)}")
        return spec


def confirm_editable(spec: Spec, code: str, published: str) -> None:
    with numpy.printoptions(**_PRINT_OPTIONS):
        report = checker.run(spec, code)
    if report.verdict != "pass":
        raise Unfit(f"it would fail in the page: {_told(report)}")
    if report.printed.split() != published.split():
        raise Unfit(
            "an editable cell can only print, and gets no setting of earlier cells. "
            f"In the page it would give:\n{report.printed}"
        )


def _plain(label: str) -> str:
    """A canvas draws no TeX, so `$x_1$` becomes x₁."""
    lowered = re.sub(r"_(\d)(?=[^$]*\$)", lambda m: chr(ord("₀") + int(m[1])), label)
    return lowered.replace("$", "")


def _recorder(
    function: Any, cases: list[Spec], handover: Handover
) -> Callable[..., Any]:
    def record(*args: Any, **keywords: Any) -> Any:
        for value in filter(callable, (*args, *keywords.values())):
            handover.add(getattr(value, "__name__", repr(value)), value)
        result = function(*copy.deepcopy(args), **copy.deepcopy(keywords))
        try:
            encoded = encode([[*args], keywords, result])
        except TypeError as error:
            raise Unfit(
                f"a case cannot hold a {error}. Use arrays and numbers"
            ) from error
        parameters = [*inspect.signature(function).parameters]
        case = dict(zip(("args", "keywords", "expected"), encoded, strict=True))
        cases.append({"function": function.__name__, "parameters": parameters, **case})
        return result

    return record


def _items(case: Spec) -> int:
    expected = decode(case["expected"], {})
    return len(expected) if isinstance(expected, tuple | dict) else 1


def _disproofs(
    spec: Mapping[str, Any], step: ExerciseStep, solution: str
) -> Iterator[tuple[Place, str]]:
    if (report := checker.check(spec, solution)).verdict != "pass":
        yield step.solution.place, f"the solution does not pass: {_told(report)}"
    if checker.check(spec, step.starter.code).verdict == "pass":
        yield (
            step.place,
            "the starter passes as it is. Leave the reader something to do",
        )
    for wrong in step.wrong:
        report = checker.check(spec, wrong.code)
        if report.verdict == "pass":
            yield wrong.place, "this wrong answer passes. Add a case that it fails"
        elif report.hint != wrong.hint:
            message = f"this wrong answer gets the hint “{report.hint}”, not its own"
            yield wrong.place, f"{message}: {_told(report)}"


def _told(report: Report) -> str:
    return "\n  ".join(
        [report.message, *(f"{label}: {text}" for label, text in report.rows)]
    )
