from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cigar_core.engine.breeding import breed
from cigar_core.engine.evaluation import Scorer
from cigar_core.engine.fused import Donor, ElitistRules, FusedLoop, can_fuse
from cigar_core.engine.ledger import GENERATION, Ledger, open_ledger
from cigar_core.engine.population import Population, best_of, elitist
from cigar_core.engine.run import Run
from cigar_core.numerics.problem import Genomes, Improve, Ints, Problem

NO_PARENTS = np.empty((0, 2), np.int64)
NO_IDS = np.empty(0, np.int64)
FUSED_GENERATIONS = 32
"""The most in one compiled stretch, which cannot be stopped."""


@dataclass(frozen=True)
class Rules:
    population: int
    evaluations: int
    crossover: float
    mutation: float
    survive: Callable[[Population, Population], Population] = elitist
    improve: Improve | None = None


class Search:
    """A run in progress. All scoring goes through here, so none can escape the budget."""

    population: Population
    ledger: Ledger

    def __init__(
        self, problem: Problem, rules: Rules, rng: Generator, *, keep_history: bool = False
    ) -> None:
        self.problem = problem
        self.encoding = problem.encoding
        self.rules = rules
        self.rng = rng
        self.generation = 0
        self.remaining = rules.evaluations
        self.keep_history = keep_history
        self.scored_genomes: list[Genomes] = []
        """With `keep_history`: batches whose rows, joined, are in the order of their ids."""
        self.generations: list[Ints] = []
        """With `keep_history`: the ids alive in each generation, after its injection."""
        history = self.scored_genomes if keep_history else None
        self._scorer = Scorer(problem, rules.improve, rng, history)
        plain = rules.survive is elitist and not rules.improve and not keep_history
        self._fusable = plain and can_fuse(problem)
        self._fused: FusedLoop | None = None
        self._donor: Donor | None = None

    def populate(self, founders: tuple[Genomes, Ints] | None) -> None:
        size = min(self.rules.population, self.remaining)
        if founders is not None and len(founders[0]) >= size:
            strangers = founders[0]
        else:
            # A whole population is drawn even for fewer places, so that methods meet the same one.
            strangers = self.encoding.random(size, self.rng)
        self.ledger = open_ledger(self.rules.evaluations, self.problem.maximise, strangers)
        self.population = Population(strangers[:0], np.empty(0), NO_IDS)
        if founders is not None:
            genomes, cases = founders
            self._join(self.audition(genomes[:size], cases[:size]))
        if free := size - len(self.population.ids):
            self._join(self._score(strangers[:free], NO_IDS))

    def audition(self, genomes: Genomes, cases: Ints) -> Population:
        """Score newcomers, as many as the budget allows, without yet letting them in."""
        return self._score(genomes[: self.remaining].copy(), np.ascontiguousarray(cases, np.int64))

    def admit(self, newcomers: Population, staying: Ints | None = None) -> None:
        """Put newcomers in place of the worst members, or of all but the rows `staying`."""
        if staying is not None:
            self.population = self.population.take(staying)
        self._join(newcomers, leaving=len(newcomers.ids) if staying is None else 0)

    def delegate(self, donor: Donor) -> bool:
        """Leave the next `advance`'s injections to the compiled loop, if that is possible."""
        self._donor = donor if self._fusable else None
        return self._fusable

    def advance(self, generations: int) -> None:
        """Breed at least one generation, if the budget allows, and at most `generations`."""
        rules = self.rules
        generations = min(generations, FUSED_GENERATIONS if self._fusable else 1)
        ledger = self.ledger = self.ledger.with_room(2 * generations)
        if self._fusable:
            if not (self._fused and self._fused.ledger is ledger):
                plain = ElitistRules(
                    rules.population, float(rules.crossover), float(rules.mutation)
                )
                self._fused = FusedLoop(plain, self.problem, ledger, self.rng)
            self.population = self._fused.breed(self.population, generations, self._donor)
            self._donor = None
        else:
            if self.keep_history and self.remaining:
                self.generations.append(self.population.ids)
            self.population = breed(
                self.population, 1, rules, self.encoding, self._scorer, ledger, self.rng
            )
        self.generation = ledger.counters.item(GENERATION)
        self.remaining = rules.evaluations - ledger.scored

    def finish(self) -> Run:
        if self.keep_history:
            self.generations.append(self.population.ids)
        return self.ledger.close(self.population.ids)

    def _join(self, newcomers: Population, leaving: int = 0) -> None:
        self.population = best_of(self.population, newcomers, self.rules.population, leaving)

    def _score(self, genomes: Genomes, cases: Ints) -> Population:
        self.ledger = self.ledger.with_room(1)
        self.remaining -= len(genomes)
        return self.ledger.enter(genomes, self._scorer.evaluate(genomes), NO_PARENTS, NO_IDS, cases)
