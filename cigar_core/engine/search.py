from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cigar_core.engine.evaluation import checked_values
from cigar_core.engine.ledger import Ledger
from cigar_core.engine.population import Population, best_of, elitist
from cigar_core.engine.run import Run
from cigar_core.problem import Genomes, Improve, Ints, Problem

NO_PARENTS = np.empty((0, 2), np.int64)
NO_IDS = np.empty(0, np.int64)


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

    def __init__(
        self, problem: Problem, rules: Rules, rng: Generator, *, keep_history: bool = False
    ) -> None:
        self.problem = problem
        self.rules = rules
        self.rng = rng
        self.generation = 0
        self.remaining = rules.evaluations
        self.ledger = Ledger(rules.evaluations, problem.maximise)
        self.keep_history = keep_history
        self.scored_genomes: list[Genomes] = []
        """With `keep_history`: batches whose rows, joined, are in the order of their ids."""
        self.generations: list[Ints] = []
        """With `keep_history`: the ids alive in each generation, after its injection."""

    def populate(self, founders: tuple[Genomes, Ints] | None) -> None:
        size = min(self.rules.population, self.remaining)
        strangers = self.problem.encoding.random(size, self.rng)
        self.population = Population(strangers[:0], np.empty(0), NO_IDS)
        if founders is not None:
            genomes, cases = founders
            self._join(self.audition(genomes[:size], cases[:size]))
        if free := size - len(self.population.ids):
            self._join(self._score(strangers[:free], NO_PARENTS))

    def audition(self, genomes: Genomes, cases: Ints) -> Population:
        """Score newcomers, as many as the budget allows, without yet letting them in."""
        newcomers = self._score(genomes[: self.remaining], NO_PARENTS)
        self.ledger.note_newcomers(newcomers.ids, cases[: len(newcomers.ids)])
        return newcomers

    def admit(self, newcomers: Population, staying: Ints | None = None) -> None:
        """Put newcomers in place of the worst members, or of all but the rows `staying`."""
        room = max(self.rules.population - len(newcomers.ids), 0)
        self.population = self.population.take(slice(room) if staying is None else staying)
        self._join(newcomers)

    def score_children(self, genomes: Genomes, parents: Ints) -> Population:
        if self.keep_history:
            self.generations.append(self.population.ids)
        self.generation += 1
        return self._score(genomes, parents)

    def finish(self) -> Run:
        if self.keep_history:
            self.generations.append(self.population.ids)
        return self.ledger.close(self.population.ids, self.generation)

    def _join(self, newcomers: Population) -> None:
        self.population = best_of(self.population, newcomers, self.rules.population)

    def _score(self, genomes: Genomes, parents: Ints) -> Population:
        if self.rules.improve:
            genomes = genomes.copy()
            self.rules.improve(genomes, self.rng)
        values = checked_values(self.problem, genomes)
        self.remaining -= len(genomes)
        if self.keep_history:
            self.scored_genomes.append(genomes)
        fitness, ids = self.ledger.enter(
            genomes, values, parents, self.population.ids, self.generation
        )
        return Population(genomes, fitness, ids)
