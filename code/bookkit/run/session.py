"""Runs the steps of one job, in the process made for it."""

import os
import random
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy

from bookkit.problems import Place, Problem
from bookkit.reader.running import compile_code
from bookkit.run.activities import Activities, confirm_editable, to_json
from bookkit.run.asserts import GoOn
from bookkit.run.claims import NEEDED, SEEDS, try_claims
from bookkit.run.complaints import Complaints
from bookkit.run.guards import Guards
from bookkit.run.handover import Unfit
from bookkit.run.job import (
    ERROR,
    OUTPUT_LIMIT,
    PRINTED,
    PRINTED_TEXT,
    TOO_MUCH_OUTPUT,
    WARNING,
    ClaimStep,
    CodeStep,
    ExerciseStep,
    Frame,
    Job,
    JobResult,
    NameStep,
    Output,
    Step,
    StepResult,
)
from bookkit.run.names import exists
from bookkit.run.scrub import scrubber
from bookkit.run.shell import shell
from bookkit.run.tracebacks import SourceMap, class_names
from bookkit.run.tracker import Tracker
from bookkit.run.workdir import copy_sources

_MOST_FRAMES = 60
_TRACEBACK = "Traceback (most recent call last):"


class _Stopped(Exception):
    """The job cannot go on."""


def run_job(job: Job, scratch: Path, send: Callable[[object], None]) -> None:
    """Sends None when ready, a `StepResult` for each step, then a `JobResult`."""
    folder = copy = scratch / "book"
    if job.folder:
        try:
            copy_sources(job.base, copy, scratch.parent)
        except ValueError as error:
            failure = Problem(job.steps[0].place, str(error), fatal=True)
            return send(JobResult(failures=(failure,)))
        folder = copy / job.folder.relative_to(job.base)
    folder.mkdir(parents=True, exist_ok=True)
    tracker = Tracker(job.base, copy, scratch)
    session = _Session(scratch, scrubber(job, scratch, copy), tracker)
    os.chdir(folder)
    sys.path[:] = ["", *job.import_path]  # as in Jupyter
    sys.path_importer_cache.clear()
    sys.dont_write_bytecode = True
    tempfile.tempdir = str(scratch)
    random.seed(0)
    numpy.random.seed(0)  # noqa: NPY002 (for pages that use the global generator)
    tracker.install()
    send(None)
    for step in job.steps:
        try:
            send(session.run(step))
        except _Stopped:
            break
    return send(JobResult((), tracker.inputs(), tuple(session.failures.values())))


class _Session:
    def __init__(
        self, scratch: Path, scrub: Callable[[str], str], tracker: Tracker
    ) -> None:
        self.failures: dict[Place, Problem] = {}
        self._map = SourceMap()
        self._complaints = Complaints(self._map, scrub)
        self._shell: Any = shell()
        self._shell.attach(scratch / PRINTED, self._complaints.add)
        self._shell.assert_failed = lambda: self._fail(sys.exception())
        self._shell.events.register("pre_run_cell", self._reset_error)
        self._scrub, self._tracker = scrub, tracker
        self._guards = Guards(self._complaints.add)
        self._activities = Activities(self._shell.user_ns, self._run_aside)
        self._place = Place("")

    def run(self, step: Step) -> StepResult:
        self._place = step.place
        self._complaints.begin(step.place, getattr(step, "warns", ""))
        frames: tuple[Frame, ...] = ()
        match step:
            case NameStep() if not exists(step.name):
                self._complaints.add(f"`{step.name}` does not exist. Use its new name")
            case ClaimStep():
                frames = (self._claim(step),)
            case ExerciseStep():
                frames = (self._activity(step),)
            case CodeStep() if step.editable or step.playground:
                frames = (self._activity(step),)
            case CodeStep(slider=None):
                frames = (self._frame(step),)
            case CodeStep(slider=(name, values)):
                frames = tuple(self._slide(step, name, values))
        return StepResult(frames, self._complaints.end())

    def _claim(self, step: ClaimStep) -> Frame:
        self._tracker.read_code(step.code)
        filename = self._map.name(step.place, step.code)
        try:
            tallies = try_claims(step.code, filename, self._shell.user_ns)
        except BaseException as error:
            seed = self._shell.user_ns.get("__seed__")
            raise self._fail(error, f"with seed {seed}: ") from error
        self._shell.discard()
        for tally in tallies:
            if tally.held < NEEDED:
                message = (
                    f"this claim holds on {tally.held} of {SEEDS} seeds, and needs "
                    f"{NEEDED}. Say what does hold, or show the spread"
                )
                self._complaints.add(message, tally.line)
        return Frame((), tuple(map(str, tallies)))

    def _activity(self, step: ExerciseStep | CodeStep) -> Frame:
        frame = Frame()
        try:
            if isinstance(step, ExerciseStep):
                spec, disproofs = self._activities.exercise(step)
                self._shell.discard()
                for place, message in disproofs:
                    self._refuse(message, place)
            elif step.playground:
                frame, (name, arguments) = self._frame(step), step.playground
                if not any(out.mime == "image/svg+xml" for out in frame.outputs):
                    raise Unfit("a playground's cell must show its figure")
                given = self._evaluate(f"({arguments},)", arguments)
                spec = self._activities.playground(name, given, self._shell.last_figure)
            else:
                spec, frame = self._activities.editable(step.code), self._frame(step)
                confirm_editable(
                    spec, step.code, " ".join(out.data for out in frame.outputs)
                )
            return replace(frame, spec=to_json(spec))
        except Unfit as error:
            raise self._refuse(str(error)) from error
        except _Stopped:
            raise
        except Exception as error:
            raise self._fail(error) from error

    def _run_aside(self, code: str, place: Place, names: dict[str, Any]) -> None:
        self._tracker.read_code(code)
        try:
            exec(compile_code(code, self._map.name(place, code)), names)
        except Unfit as error:
            raise self._refuse(str(error), place) from error
        except BaseException as error:
            where, story = self._map.explain(error, place)
            raise self._refuse(story, where) from error

    def _slide(self, step: CodeStep, name: str, expression: str) -> Iterable[Frame]:
        first = f"[*__import__('itertools').islice(({expression}), {_MOST_FRAMES + 1})]"
        values = self._evaluate(first, expression)
        if not 1 < len(values) <= _MOST_FRAMES:
            raise self._refuse(f"a slider takes from 2 to {_MOST_FRAMES} values")
        for value in values:
            self._shell.user_ns[name] = value
            frame = self._frame(step)
            shown = tuple(out for out in frame.outputs if out.mime != WARNING)
            if len(shown) != 1 or not shown[0].mime.startswith("image"):
                raise self._refuse(
                    "a slider's cell must show one figure and print nothing"
                )
            label = f"{value:g}" if isinstance(value, float) else str(value)
            yield Frame(shown, frame.values, self._scrub(label))

    def _frame(self, step: CodeStep) -> Frame:
        if step.code:
            self._execute(step)
        outputs = self._shell.collect()
        values = [self._format(field) for field in step.fields]
        self._shell.discard()  # a value is only its text
        texts = [out.data for out in outputs if not out.mime.startswith("image")]
        if len("".join(texts + values).encode(errors="replace")) > OUTPUT_LIMIT:
            raise self._refuse(TOO_MUCH_OUTPUT)
        printed = "".join(out.data for out in outputs if out.mime == PRINTED_TEXT)
        if _TRACEBACK in printed and "traceback." not in step.code:
            cause = printed[printed.index(_TRACEBACK) :]
            raise self._refuse(f"a thread or a process of this cell failed:\n{cause}")
        for status in self._guards.failed_processes(step.code):
            raise self._refuse(f"a process ended with status {status}:\n{printed}")
        return Frame(tuple(map(self._clean, outputs)), tuple(values))

    def _clean(self, output: Output) -> Output:
        if output.mime.startswith("image/") and "svg" not in output.mime:
            return output
        return replace(
            output, data=self._scrub(output.data), title=self._scrub(output.title)
        )

    def _reset_error(self, _: object) -> None:
        self._shell.error = None

    def _execute(self, step: CodeStep) -> None:
        self._tracker.read_code(step.code)
        self._map.add(self._shell.execution_count, step.place)
        self._shell.ast_transformers = [] if step.raises else [GoOn()]
        result = self._shell.run_cell(step.code, store_history=True)
        error = result.error_before_exec or result.error_in_exec or self._shell.error
        if error is None:
            try:
                self._shell.draw_open_figures()
            except Exception as failed:
                error = failed
        if error is None:
            if step.raises:
                self._complaints.add(f"no {step.raises} came. Remove `#| raises`")
        elif step.raises in class_names(type(error)):
            self._shell.add(Output(ERROR, f"{type(error).__name__}: {error}"))
        elif isinstance(error, AssertionError):
            self._fail(error)
        else:
            printed = [o.data for o in self._shell.collect() if o.mime == PRINTED_TEXT]
            shell_said = "CalledProcessError" in class_names(type(error))
            raise self._fail(error, after="".join(printed) if shell_said else "")

    def _format(self, field: str) -> str:
        quotes = "'''" if '"' in field else '"""'
        return self._scrub(self._evaluate(f"f{quotes}{{ {field}}}{quotes}", field))

    def _evaluate(self, expression: str, typed: str) -> Any:
        self._tracker.read_code(typed)
        try:
            return eval(expression, self._shell.user_ns)
        except BaseException as error:
            raise self._fail(error, f"in `{typed}`: ") from error

    def _fail(self, error: Any, before: str = "", after: str = "") -> _Stopped:
        place, story = self._map.explain(error, self._place)
        return self._refuse(f"{before}{story}\n{after}", place)

    def _refuse(self, message: str, place: Place | None = None) -> _Stopped:
        place, text = place or self._place, self._scrub(message).rstrip()[:10_000]
        self.failures.setdefault(place, Problem(place, text, fatal=True))
        return _Stopped()
