"""`optimise`: an `Optimiser` whose trials are evaluated by a function, here or on workers."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from types import SimpleNamespace
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from cigar_core.api.own.calls import Calls
from cigar_core.api.own.optimiser import AnySpace, Conditions, Optimiser, Trial
from cigar_core.api.own.points import as_value, shown
from cigar_core.api.own.solution import Solution
from cigar_core.engine.evaluation import checked_values
from cigar_core.errors import CigarError, FitnessError, SettingsError
from cigar_core.library.case_bases import NamedCaseBase
from cigar_core.numerics.problem import Genomes
from cigar_core.output.wording import number
from cigar_core.settings.arguments import checked
from cigar_core.store import operator_workspace

Workers = Annotated[int | Executor, "a whole number, or an executor of concurrent.futures"]
MOST_WORKERS = 1000


@checked
def optimise(
    fitness: Callable[[Any], Any],
    encoding: AnySpace,
    *,
    maximise: bool,
    memory: str | None = None,
    constraints: Conditions = (),
    target: float | None = None,
    workers: Workers = 1,
    resume: bool = False,
    vectorised: bool = False,
    signature: ArrayLike = (),
    **settings: Any,
) -> Solution:
    """Search for the point with the best `fitness`, with help from the memory of that name.

    `encoding` is a dictionary of `Real`, `Integer` and `Choice`, or a kind of genome. `fitness`
    is called only where each constraint gives 0 or less, and until it reaches `target`.
    Ctrl+C returns the best so far, and `resume=True` carries on an unfinished search.
    """
    if not 1 <= (count := _count(workers)) <= MOST_WORKERS:
        raise SettingsError(f"workers must be from 1 to {MOST_WORKERS:,}; got {count}.")
    if vectorised and isinstance(encoding, dict):
        raise SettingsError("vectorised=True needs genomes, such as Reals, and not a dictionary.")
    settings |= {"maximise": maximise, "memory": memory, "resume": resume, "signature": signature}
    search = _DrivenOptimiser(encoding, constraints=constraints, target=target, **settings)
    try:
        search.run(fitness, workers, vectorised)
    except KeyboardInterrupt:
        with suppress(CigarError):
            return search.best
        raise
    except FitnessError as error:
        with suppress(CigarError):
            error.best = search.best
        raise
    return search.best


@checked
def list_case_bases() -> dict[str, int]:
    """The name of each memory, with the number of problems in it."""
    workspace = operator_workspace()
    records = NamedCaseBase.records(workspace)
    counts = {r.title: len(NamedCaseBase(workspace, r.title).numbers(r)) for r in records}
    return {name: count for name, count in counts.items() if count}


class _DrivenOptimiser(Optimiser):
    """An `Optimiser` that evaluates its own trials, in tasks of one or, if vectorised, several."""

    def run(self, fitness: Callable[[Any], Any], workers: int | Executor, vectorised: bool) -> None:
        evaluate = partial(_evaluate_together if vectorised else _evaluate_each, fitness)
        count = _count(workers)
        # With a target, a round is no longer than it must be to keep the workers busy.
        most = count if self._problem.target is not None and not vectorised else sys.maxsize

        def tell(task: list[Trial], values: list[float]) -> None:
            for trial, value in zip(task, values, strict=True):
                self.tell(trial, value)
            show_progress()

        with self, _executor(workers) as executor, _progress_bar(self._calls) as show_progress:
            while not self.done:
                trials = self._ask(most, count)
                size = max(-(-len(trials) // count), 1) if vectorised else 1
                tasks = [trials[first : first + size] for first in range(0, len(trials), size)]
                _run(tasks, evaluate, executor, tell)


def _run(
    tasks: list[list[Trial]],
    evaluate: Callable[[list[Any]], list[float]],
    executor: Executor | None,
    tell: Callable[[list[Trial], list[float]], None],
) -> None:
    """Tell each task's values as it ends. After a failure, those that are running still count."""
    if not executor:
        for task in tasks:
            tell(task, evaluate([trial.parameters for trial in task]))
        return
    running: dict[Future[list[float]], list[Trial]] = {}
    ended: SimpleQueue[Future[list[float]]] = SimpleQueue()
    failure: BaseException | None = None
    try:
        for task in tasks:
            try:
                future = executor.submit(evaluate, [trial.parameters for trial in task])
            except RuntimeError as refusal:
                raise CigarError(f"The executor takes no work: {refusal}.") from refusal
            running[future] = task
            future.add_done_callback(ended.put)
        while running:
            task = running.pop(future := _next(ended))
            if future.cancelled():
                failure = failure or CigarError("The executor cancelled an evaluation.")
            elif error := future.exception():
                failure = failure or _with_point(error, task)
                for other in running:
                    other.cancel()
            else:
                tell(task, future.result())
    finally:
        for future, task in running.items():
            if not future.cancel() and future.done() and not future.exception():
                tell(task, future.result())
    if failure:
        raise failure


def _evaluate_each(fitness: Callable[[Any], Any], points: list[Any]) -> list[float]:
    values = []
    for point in points:
        try:
            # A copy, so that an error names the point as it was given.
            values.append(as_value(fitness(point.copy())))
        except FitnessError as error:
            raise FitnessError(f"{error} That was on {shown(point)}.") from error
        except Exception as error:
            raise _failure(error, point) from error
    return values


def _evaluate_together(fitness: Callable[[Any], Any], points: list[Any]) -> list[float]:
    def evaluate(genomes: Genomes) -> Any:
        values = fitness(genomes.copy())
        return values[0] if np.shape(values) == (1, len(genomes)) else values

    problem: Any = SimpleNamespace(evaluate=evaluate)
    return list(checked_values(problem, np.array(points)).tolist())


def _failure(error: BaseException, point: Any) -> FitnessError:
    return FitnessError(f"The fitness function failed with {error!r} on {shown(point)}.")


def _with_point(error: BaseException, task: list[Trial]) -> BaseException:
    """An executor's own error, such as a failure to pickle, as one that names the point."""
    if isinstance(error, FitnessError) or not isinstance(error, Exception):
        return error
    failure = _failure(error, task[0].parameters)
    failure.__cause__ = error
    return failure


def _next(ended: SimpleQueue[Any]) -> Any:
    while True:
        # On Windows, Ctrl+C does not end a wait that has no timeout.
        with suppress(Empty):
            return ended.get(timeout=0.2)


def _count(workers: int | Executor) -> int:
    """The number of workers. Executors have no public attribute for it."""
    if isinstance(workers, int):
        return workers
    if client := getattr(workers, "_client", None):
        return max(sum(client.nthreads().values()), 1)
    return min(getattr(workers, "_max_workers", None) or os.cpu_count() or 1, MOST_WORKERS)


@contextmanager
def _executor(workers: int | Executor) -> Iterator[Executor | None]:
    if isinstance(workers, Executor) or workers == 1:
        yield workers if isinstance(workers, Executor) else None
        return
    threads = ThreadPoolExecutor(workers, "cigar-worker", partial(np.seterr, **np.geterr()))
    try:
        yield threads
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _progress_bar(calls: Calls) -> Iterator[Callable[[], None]]:
    """Yield a function that updates a progress bar, which only a terminal shows."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    def update() -> None:
        best = number(calls.sign * calls.best_fitness, 6) if calls.best_point else "none yet"
        bar.update(row, completed=calls.told, description=f"Best: {best}")

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    options: dict[str, Any] = {"transient": True, "redirect_stdout": sys.stdout.isatty()}
    with Progress(*columns, console=Console(stderr=True), **options) as bar:
        row = bar.add_task("Searching", total=calls.budget, completed=calls.told)
        yield update
