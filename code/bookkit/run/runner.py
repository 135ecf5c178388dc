"""Gives each job's result: a kept one while all that it rests on is the same."""

import contextlib
import functools
import threading
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from typing import Any

from bookkit.run.inputs import UNTRACEABLE, fingerprint, installed
from bookkit.run.job import Frame, Input, Job, JobResult, Output, StepResult
from bookkit.run.pool import Pool
from bookkit.settings import Settings
from bookkit.store import Store, digest

Progress = Callable[[Job, JobResult, bool], None]
"""Hears of each job as it ends, and whether it really ran."""
_GRACE = 0.5  # seconds. A page as quick as this is not worth a notice that it runs


@dataclass(frozen=True)
class Waiting:
    """What the builder does while pages run."""

    begin: Callable[[], None] = lambda: None
    later: Callable[[], None] | None = None
    """With this, it does not wait. It is called once there is more to show."""


class Runner:
    def __init__(self) -> None:
        self._pool: Pool | None = None
        self.installed = ""
        self._turn = threading.Condition()
        self._kept: dict[str, tuple[str, JobResult]] = {}
        self._fresh: dict[str, tuple[Job, JobResult]] = {}
        """What ran since `forget`, even if it may not be kept, such as a failure."""
        self._owed: set[str] = set()
        """The jobs that the last `run` gave no result for."""
        self._first = ""

    def run(
        self,
        settings: Settings,
        jobs: Sequence[Job],
        progress: Progress,
        waiting: Waiting,
    ) -> dict[str, JobResult]:
        """A job that is still running has no entry."""
        self._check_versions(settings)
        current = functools.cache(fingerprint)
        results = {}
        with self._turn:
            self._store, self._progress = Store(settings.cache), progress
            self._later, self._owed = waiting.later, set()
            for job in jobs:
                ran, result = self._fresh.pop(job.name, (None, JobResult()))
                if waiting.later and ran == job and _traces_hold(result, current):
                    self._fresh[job.name], results[job.name] = (job, result), result
                elif (kept := self._recall(job)) and _still_holds(kept, current):
                    results[job.name] = kept
                    progress(job, kept, False)
            # Labs and long pages first, so that no core is left with one at the end.
            to_run = [job for job in jobs if job.name not in results]
            to_run.sort(key=lambda job: (".ipynb" not in job.name, -len(job.steps)))
            if not (to_run or (self._pool and self._pool.alive)):
                return results
            pool = self._started()
            pool.order(to_run, self._first)
        if to_run:
            waiting.begin()
        with self._turn:
            if waiting.later:
                self._turn.wait_for(lambda: self._first not in pool.unfinished, _GRACE)
            while pool.unfinished and not waiting.later:
                self._turn.wait(0.5)  # Windows takes Ctrl-C only between waits
            self._owed = set(pool.unfinished)
            ended = (job.name for job in to_run if job.name not in self._owed)
            return results | {name: self._fresh[name][1] for name in ended}

    def hurry(self, name: str) -> None:
        """Someone has this job's page open."""
        with self._turn:
            self._first = name
            if self._pool:
                self._pool.order([*self._pool.unfinished.values()], name)
            self._tell()

    def forget(self, *, running: bool) -> None:
        """After an edit: a failure may be mended, and so may a loop that is running."""
        with self._turn:
            self._fresh.clear()
            if running and self._pool:
                self._owed = set()
                self._pool.order([])

    def warm_up(self) -> None:
        """Loads the libraries in the background, ahead of the first page."""
        with self._turn:
            self._started()

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def _ended(self, job: Job, result: JobResult) -> None:
        self._fresh[job.name] = job, result
        # In the pool's thread. Should it end here, `run` would wait for ever.
        with contextlib.suppress(OSError):  # as in `book claims 2>&1 | head`
            self._progress(job, result, True)
        self._tell()
        if not result.failures and _still_holds(result, fingerprint):
            self._kept[job.name] = self._key(job), result
            self._store.put(_slot(job), self._key(job), astuple(result)[:2])

    def _tell(self) -> None:
        """A rebuild takes a second. Only the open page and the last earn one."""
        ready = self._owed & self._fresh.keys()
        if ready and self._later and (self._first in ready or ready == self._owed):
            self._owed = set()
            self._later()

    def _check_versions(self, settings: Settings) -> None:
        before, self.installed = self.installed, installed(settings.import_path())
        if before and before != self.installed:
            self.close()  # it has the old versions in memory
            self.forget(running=False)

    def _started(self) -> Pool:
        if self._pool is None or not self._pool.alive:
            self._pool = Pool(self._turn, self._ended)
        return self._pool

    def _key(self, job: Job) -> str:
        return digest(self.installed, repr(job))

    def _recall(self, job: Job) -> JobResult | None:
        key = self._key(job)
        if job.name not in self._kept or self._kept[job.name][0] != key:
            if (stored := self._store.get(_slot(job), key)) is None:
                return None
            self._kept[job.name] = key, _decode(*stored)
        return self._kept[job.name][1]


def _slot(job: Job) -> str:
    return f"{job.folder} {job.name} {type(job.steps[-1]).__name__}"


def _still_holds(result: JobResult, current: Callable[[str, str], str]) -> bool:
    return all(current(i.kind, i.name) == i.fingerprint for i in result.inputs)


def _traces_hold(result: JobResult, current: Callable[[str, str], str]) -> bool:
    traced = tuple(item for item in result.inputs if item.kind != UNTRACEABLE)
    return _still_holds(JobResult(inputs=traced), current)


def _decode(steps: Any, inputs: Any) -> JobResult:
    def frame(outputs: Any, values: Any, *texts: str) -> Frame:
        return Frame(tuple(Output(*out) for out in outputs), tuple(values), *texts)

    return JobResult(
        tuple(
            StepResult(tuple(frame(*f) for f in frames), tuple(map(tuple, complaints)))
            for frames, complaints in steps
        ),
        tuple(Input(*item) for item in inputs),
    )
