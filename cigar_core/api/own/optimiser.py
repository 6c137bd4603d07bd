"""A search that asks for evaluations and is told their values."""

import math
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cigar_core.api.own.calls import Calls
from cigar_core.api.own.constraints import Constraints
from cigar_core.api.own.coroutine import Coroutine
from cigar_core.api.own.memory import SearchMemory, warn_caller
from cigar_core.api.own.noise import Measurement
from cigar_core.api.own.points import as_given, as_value
from cigar_core.api.own.search import CalledProblem, OwnSearch
from cigar_core.api.own.solution import Solution
from cigar_core.encodings import Parameters, usual_mutation
from cigar_core.engine import Run
from cigar_core.errors import CigarError, FitnessError, SettingsError
from cigar_core.experiment.methods import make_method, make_rules
from cigar_core.experiment.stream import Purpose, random_stream
from cigar_core.library.own_problems import Ending
from cigar_core.memory.adaptive.method import Adaptive
from cigar_core.memory.method import Method
from cigar_core.numerics.problem import Encoding
from cigar_core.settings.arguments import checked, checked_constructor
from cigar_core.settings.controls import setting, validate
from cigar_core.settings.methods import METHODS
from cigar_core.settings.search import SearchSettings

AnySpace = Annotated[
    Mapping[Any, Any] | Encoding,
    'an encoding, such as Bits(20) or Reals(4, 0, 1), or a dictionary such as {"x": Real(0, 1)}',
]
Conditions = Annotated[Sequence[Callable[[Any], Any]], "a list of functions"]
MOST_FREE_TRIES = 200_000
"""Known points, which cost no call, that a search may score."""


class OwnSettings(SearchSettings):
    method: Annotated[
        str,
        setting("Method", "How memory is used.", "research", choices={m: m for m in METHODS}),
    ] = "adaptive"


@dataclass(frozen=True, eq=False)
class Trial:
    """A point to evaluate."""

    number: int
    parameters: Any
    """A dictionary for named parameters, and otherwise an array."""
    _search: str = field(repr=False)
    _point: bytes = field(repr=False)


@checked_constructor
class Optimiser:
    """`ask` it for points, evaluate them in any way and order, and `tell` it their values.

    It takes the arguments of `optimise`, but for the function and those about calling it.
    """

    def __init__(
        self,
        encoding: AnySpace,
        *,
        maximise: bool,
        memory: str | None = None,
        constraints: Conditions = (),
        target: float | None = None,
        resume: bool = False,
        signature: ArrayLike = (),
        **settings: Any,
    ) -> None:
        self._encoding = Parameters(encoding) if isinstance(encoding, Mapping) else encoding
        chosen = validate(OwnSettings, _usual_settings(self._encoding, settings) | settings)
        if resume and not memory:
            raise SettingsError("resume=True needs the memory whose search is to be carried on.")
        if memory and memory.isspace():
            raise SettingsError(f"memory must be a name; got {memory!r}.")
        if target is not None and math.isnan(target):
            raise SettingsError("target must be a number; got nan.")
        self._signature = np.asarray(signature, np.float64).ravel()
        conditions = Constraints(constraints, self._encoding)
        self._memory = SearchMemory(memory, self._encoding, maximise, chosen.seed)
        sizes = set(map(len, [self._signature, *self._memory.loaded.case_base.signatures]))
        if chosen.method == "cigar-problem" and (len(sizes) > 1 or not len(self._signature)):
            raise SettingsError("cigar-problem needs a signature of one length for every problem.")
        self._coroutine = Coroutine()
        like = self._encoding.random(1, np.random.default_rng(0))
        self._calls = calls = Calls(like, chosen.budget, maximise, self._coroutine.pause)
        self._problem = CalledProblem(calls, conditions, target)
        self._abandon = weakref.finalize(self, _abandon, calls, self._coroutine, self._memory)
        if earlier := self._memory.begin(like, resume):
            self._problem.restore(earlier)
        self._remembered = len(self._memory.loaded.problems)
        method = self._method(chosen.model_copy(update={"seed": self._memory.about.seed}))
        self._search = _open_search(self._problem, method, self._remembered, settings)
        self._result = _Result()
        self._closed = False
        self._run_search(
            partial(self._coroutine.start, partial(self._result.solve, method, self._search))
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._end(remember=not isinstance(error, Exception))

    @property
    def done(self) -> bool:
        """Whether there is nothing more to ask."""
        return self._calls.halted

    @checked
    def ask(self, count: int = 1) -> list[Trial]:
        """At most `count` points. There are none while the search waits for others to be told."""
        if count < 1:
            raise SettingsError(f"count must be at least 1; got {count}.")
        return self._ask(count, self._calls.pending + count)

    def tell(self, trial: Trial, value: Any) -> None:
        """Give a trial's value, or NaN if it has none."""
        calls = self._calls
        if not (isinstance(trial, Trial) and trial._search == self._memory.about.id):
            raise SettingsError(f"trial must be one that this search gave; got {trial!r}.")
        number, value = self._number_of(trial), as_value(value)
        if self._closed:
            raise CigarError(f"The search was closed before trial {trial.number} was told.")
        if number is None:
            self._problem.unseen[number := calls.request(trial._point)] = trial._point
        self._memory.log(trial._point, value)
        calls.tell(number, value)
        self._problem.notice_target()
        # Only once all are told, so that their order changes nothing.
        if not calls.pending and (calls.halted or not calls.awaited):
            self._run_search(self._coroutine.resume)

    @property
    def best(self) -> Solution:
        """The best so far."""
        calls, result, history = self._calls, self._result, self._calls.history()
        if not calls.told:
            raise CigarError("Nothing has been evaluated yet.")
        if not calls.best_point:
            raise FitnessError(f"All {calls.told:,} genomes had a fitness of NaN, or infinity.")
        best = self._measurement()
        first = calls.number_of.get(calls.points(best.genome[None])[0], calls.best_number)
        return Solution(
            as_given(self._encoding, best.genome[None])[0],
            best.value,
            calls.told,
            first + 1 - sum(number < first for number in calls.untold),
            calls.told - int((calls.sign * history.values > -np.inf).sum()),
            self._remembered,
            self._memory.helped_by(result.run) if result.run else [],
            self._ending(),
            best.draws,
            best.standard_error,
            self._memory.about.space,
            history,
        )

    def close(self) -> None:
        """End the search now, and remember what it found. Leaving `with` does the same."""
        self._end(remember=True)

    def _ask(self, most: int, workers: int) -> list[Trial]:
        """Up to `most` trials, with extra points for idle workers up to a quarter of the budget."""
        calls = self._calls
        self._search.at_once = workers = min(workers, max(calls.budget // 4, 1))
        if not (calls.halted or calls.awaited):
            self._run_search(self._coroutine.resume)
        if calls.halted:
            return []
        ready = len(calls.untaken)
        idle = workers - calls.pending - ready if ready < workers else -ready % workers
        if idle > 0 and ready < most:
            self._search.request_extras(idle)
        numbers = calls.take(most)
        points, search = [calls.untold[number] for number in numbers], self._memory.about.id
        given = as_given(self._encoding, calls.genomes(points))
        return [Trial(n, one, search, p) for n, one, p in zip(numbers, given, points, strict=True)]

    def _number_of(self, trial: Trial) -> int | None:
        """The call that a trial stands for. After a resume it may be another, or None."""
        calls = self._calls
        if calls.untold.get(trial.number) == trial._point:
            return trial.number
        number = calls.number_of.get(trial._point)
        if number is not None and (number == trial.number or number not in calls.untold):
            raise CigarError(f"Trial {trial.number} has been told already, and counts only once.")
        return number

    def _method(self, settings: OwnSettings) -> Method:
        method = make_method(settings.method, settings, self._memory.loaded.case_base)
        if isinstance(method, Adaptive):
            method.experience = self._memory.experience(settings.working_set)
        rng = random_stream(settings.seed, Purpose.RETRIEVAL, 0, self._remembered)
        method.begin(self._signature, rng)
        return method

    def _run_search(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception:
            self._end(remember=False)
            raise
        if self._coroutine.ended:
            self._end(remember=True)

    def _ending(self) -> Ending:
        if self._problem.reached_target:
            return "target"
        if self._calls.told >= self._calls.budget:
            return "evaluations"
        return "exhausted" if self._result.is_complete else "stopped"

    def _measurement(self) -> Measurement:
        calls = self._calls
        plain = calls.genomes([calls.best_point])[0], calls.sign * calls.best_fitness, 0.0, 0
        return self._result.measurement or Measurement(*plain)

    def _end(self, *, remember: bool) -> None:
        if self._closed:
            return
        calls, memory = self._calls, self._memory
        calls.halted = True
        self._coroutine.join()
        if remember and calls.best_point and (run := self._result.run):
            if self._problem.noise.noisy and not self._result.measurement:
                warn_caller(
                    "The function is noisy, and there are no fresh draws: value may be a lucky one."
                )
            best, history = self._measurement(), calls.history()
            outcome = {"answer": tuple(map(float, best.genome)), "value": best.value}
            outcome |= {"ended": self._ending(), "helped_by": tuple(memory.helped_by(run))}
            trace = history.improvements(calls.sign > 0)
            run = replace(run, evaluations=calls.told, trace=trace)
            memory.store(memory.about.model_copy(update=outcome), run, self._signature, history)
        self._closed = True  # last, so that an interrupted end is made up for
        self._abandon()


class _Result:
    """The result of the search's thread. It holds no `Optimiser`, which can thus be collected."""

    run: Run | None = None
    measurement: Measurement | None = None
    is_complete = False

    def solve(self, method: Method, search: OwnSearch) -> None:
        self.run, problem = method.solve(search), search.own
        problem.noise.check()
        if problem.noise.noisy:
            self.measurement = problem.noise.measure(search.population)
        problem.calls.wait(list(problem.calls.untold))
        self.is_complete = not problem.calls.halted


def _open_search(
    problem: CalledProblem, method: Method, remembered: int, given: dict[str, Any]
) -> OwnSearch:
    """The search, with extra tries for known points unless only `generations` was given."""
    settings, constraints = method.settings, problem.constraints
    tries = settings.budget
    if "evaluations" in given or "generations" not in given:
        tries += min(4 * settings.budget + 2000, MOST_FREE_TRIES)
    rules = make_rules(settings, constraints.repair if constraints.functions else None)
    # The ledger has room for the last generation to run over, and for extra points.
    rules = replace(rules, evaluations=tries + settings.population + settings.budget)
    rng = random_stream(settings.seed, Purpose.SEARCH, 0, remembered)
    return OwnSearch(problem, rules, tries, rng, method.recent_genomes)


def _abandon(calls: Calls, coroutine: Coroutine, memory: SearchMemory) -> None:
    calls.halted = True
    coroutine.release()
    memory.close()


def _usual_settings(encoding: Encoding, given: dict[str, Any]) -> dict[str, Any]:
    """The default mutation rate, and a population that fits into the budget."""
    usual: dict[str, Any] = {"mutation": usual_mutation(encoding)}
    if isinstance(budget := given.get("evaluations"), Integral):
        usual["population"] = min(max(int(budget), 4), SearchSettings().population)
    return usual
