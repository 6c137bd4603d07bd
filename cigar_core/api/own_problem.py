"""A fitness function of your own, solved with a memory that lasts between programs."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Integral
from typing import Annotated, Any
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike

from cigar_core.api.noise import Measurement, NoiseWatch
from cigar_core.encodings import Bits, Reals
from cigar_core.engine.evaluation import fitness_error
from cigar_core.errors import FitnessError, SettingsError, StoreError
from cigar_core.experiment.methods import make_method, search_with
from cigar_core.library.case_bases import NamedCaseBase
from cigar_core.memory.adaptive import Adaptive
from cigar_core.memory.adaptive.experience import Experience
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Encoding, Floats, Genome, Genomes
from cigar_core.settings.arguments import checked
from cigar_core.settings.controls import setting, validate
from cigar_core.settings.methods import METHODS
from cigar_core.settings.search import SearchSettings
from cigar_core.store import operator_workspace


class OwnSettings(SearchSettings):
    method: Annotated[
        str,
        setting("Method", "How memory is used.", "research", choices={m: m for m in METHODS}),
    ] = "adaptive"


@checked
@dataclass(frozen=True, eq=False)
class Solution:
    genome: Genome
    value: float
    evaluations: int
    evaluations_to_best: int
    unusable: int
    """Evaluations that gave NaN, or infinity on the bad side; they rank worst."""
    remembered: int
    """How many earlier problems the memory held."""
    draws: int = 0
    """For a noisy function, how many fresh evaluations of `genome` have `value` as their mean."""
    standard_error: float = 0.0
    """Of that mean."""


@dataclass(frozen=True, eq=False)
class OwnProblem:
    fitness: Callable[[Any], Any]
    encoding: Encoding
    maximise: bool
    vectorised: bool
    signature: Floats
    numpy_errors: Mapping[str, Any] = field(default_factory=np.geterr)
    """The caller's handling of overflows and the like, which the search turns off for itself."""

    def evaluate(self, genomes: Genomes) -> Floats:
        with np.errstate(**self.numpy_errors):
            return self._values(genomes)

    def _values(self, genomes: Genomes) -> Floats:
        # A wide copy: the function can neither overflow a byte nor change the population.
        copies = genomes.astype(np.result_type(genomes, np.int64))
        if self.vectorised:
            return np.asarray(self.fitness(copies), np.float64)
        values = np.empty(len(copies))
        for row, genome in enumerate(copies):
            try:
                values[row] = float(self.fitness(genome))
            except Exception as error:
                raise fitness_error(error, genomes[row]) from error
        return values


@checked
def optimise(
    fitness: Callable[[Any], Any],
    encoding: Annotated[Encoding, "an encoding, such as Bits(20) or Reals(4, 0, 1)"],
    *,
    maximise: bool,
    memory: str | None = None,
    vectorised: bool = False,
    signature: ArrayLike = (),
    **settings: Any,
) -> Solution:
    """Search for the genome with the best `fitness`, with help from the case base `memory`.

    `fitness` takes one genome, or with `vectorised` a matrix of them. `signature` is a vector
    that describes the problem; only the method `cigar-problem` reads it. If a genome
    scores differently when met again, the result's `value` is a mean of fresh evaluations.
    """
    chosen = validate(OwnSettings, _usual_settings(encoding, settings) | settings)
    vector = np.asarray(signature, np.float64).ravel()
    problem = OwnProblem(fitness, encoding, maximise, vectorised, vector)
    named, case_base = None, CaseBase()
    if memory:
        with _warning_if_store_fails("The memory was not used, and the result is not remembered."):
            opened = NamedCaseBase(operator_workspace(), memory, encoding, maximise)
            named, case_base = opened, opened.load()
    sizes = {len(known) for known in [vector, *case_base.signatures]}
    if chosen.method == "cigar-problem" and (len(sizes) > 1 or not len(vector)):
        raise SettingsError("cigar-problem needs a signature of one length for every problem.")
    remembered = len(case_base.runs)
    method = make_method(chosen.method, chosen, case_base)
    if named and isinstance(method, Adaptive):
        method.experience = _experience_of(case_base, chosen.working_set)
    watch = NoiseWatch(problem, chosen.budget)
    run, search = search_with(method, watch, (0, remembered), stop=watch.search_is_over)
    if watch.unusable == watch.calls:
        raise FitnessError(f"All {watch.calls:,} genomes had a fitness of NaN, or infinity.")
    best = watch.measure(search.population) if watch.noisy else None
    if watch.noisy and not best:
        warn(
            "The function is noisy, and there are no fresh draws: value may be a lucky one.",
            stacklevel=3,
        )
    best = best or Measurement(run.best_genome, run.evaluations_to_best - 1, run.best, 0.0, 0)
    if named:
        with _warning_if_store_fails("The result was not remembered."):
            named.add(vector, run)
    genome = best.genome.astype(np.result_type(best.genome, np.int64))
    counts = watch.calls, best.id + 1, watch.unusable, remembered
    return Solution(genome, best.value, *counts, best.draws, best.standard_error)


@checked
def list_case_bases() -> dict[str, int]:
    """The name of each memory, with the number of problems in it."""
    records = operator_workspace().records(NamedCaseBase.KIND)
    return {record.title: record.parts for record in records if record.status != "damaged"}


@contextmanager
def _warning_if_store_fails(consequence: str) -> Iterator[None]:
    try:
        yield
    except (StoreError, OSError) as error:
        # Above this: contextlib, `optimise`, `checked`, and then the user's own line.
        warn(f"{consequence} {error}", stacklevel=5)


@lru_cache(maxsize=16)
def _experience_of(case_base: CaseBase, capacity: int) -> Experience:
    """Kept between calls, which would otherwise each read every earlier run again."""
    return Experience(case_base, capacity)


def _usual_settings(encoding: Encoding, given: dict[str, Any]) -> dict[str, Any]:
    """About one mutation in each child, and a population that fits into the budget."""
    usual: dict[str, Any] = {"mutation": 0.5}
    if isinstance(encoding, Bits | Reals):
        usual["mutation"] = min(1 / encoding.length, 0.5)
    if isinstance(budget := given.get("evaluations"), Integral):
        usual["population"] = min(max(int(budget), 4), SearchSettings().population)
    return usual
