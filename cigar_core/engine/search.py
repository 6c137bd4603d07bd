from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cigar_core.engine.breeding import breed
from cigar_core.engine.compiled_loop import CompiledLoop, ElitistRules
from cigar_core.engine.evaluation import Scorer
from cigar_core.engine.injection import Newcomers, Schedule, inject, retrieve, score
from cigar_core.engine.ledger import GENERATION, Ledger, open_ledger
from cigar_core.engine.population import Population, best_of, elitist
from cigar_core.engine.run import Run
from cigar_core.engine.variation import Variation, score_children, vary, vary_compiled
from cigar_core.numerics.problem import CompiledProblem, Genomes, Improve, Ints, Problem

NO_IDS = np.empty(0, np.int64)
COMPILED_GENERATIONS, COMPILED_GENES, COMPILED_VARIATIONS = 100, 5_000_000, 400
"""The most in one call of a compiled loop, which cannot be stopped."""


class SearchOverError(Exception):
    """The budget is spent, or the search was told to stop. It ends a library's own loop."""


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

    at_once = 1
    """How many genomes can be scored at the same time."""

    def __init__(
        self,
        problem: Problem,
        rules: Rules,
        rng: Generator,
        *,
        keep_history: bool = False,
        keep_recent: int = 0,
        stop: Callable[[], bool] | None = None,
    ) -> None:
        self._stop = stop
        self.problem = problem
        self.encoding = problem.encoding
        self.rules = rules
        self.rng = rng
        self._opened = False
        self.keep_history = keep_history
        self._keep_recent = keep_recent
        self.scored_genomes: list[Genomes] = []
        """Batches in the order of their ids: all with `keep_history`, else enough for the last
        `keep_recent` genomes."""
        self.generations: list[Ints] = []
        """With `keep_history`: the ids alive in each generation, after its injection."""
        history = self.scored_genomes if keep_history or keep_recent else None
        self._scorer = Scorer(problem, rules.improve, rng, history)
        plain = rules.survive is elitist and not rules.improve and history is None
        self.compiled = plain and isinstance(problem, CompiledProblem)
        self._loop: CompiledLoop | None = None
        self._schedule: Schedule | None = None

    @property
    def scored(self) -> int:
        return self.ledger.scored if self._opened else 0

    @property
    def remaining(self) -> int:
        return self.rules.evaluations - self.scored

    @property
    def generation(self) -> int:
        return int(self.ledger.counters.item(GENERATION)) if self._opened else 0

    def open(self, like: Genomes) -> None:
        """Begin with an empty population, for genomes of this length and type."""
        self.ledger = open_ledger(self.rules.evaluations, self.problem.maximise, like)
        self.population = Population(like[:0], np.empty(0), NO_IDS)
        self._opened = True

    def populate(self, founders: Newcomers | None) -> None:
        """Make the first population from the founders, and fill it up at random."""
        size = min(self.rules.population, self.remaining)
        if founders and len(founders.genomes) >= size:
            random = founders.genomes
        else:
            # A whole population is drawn even for fewer places, so that methods meet the same one.
            random = self.encoding.random(size, self.rng)
        self.open(random)
        if founders:
            self.inject(Newcomers(founders.genomes[:size], founders.cases[:size]))
        random = random[: size - len(self.population.ids)]
        if self.compiled:
            self._run_compiled(random, 0)
        else:
            self.inject(Newcomers(random, NO_IDS))

    def inject(self, newcomers: Newcomers) -> None:
        """Score newcomers, as many as the budget allows, and let them in."""
        ledger, size = self._ledger_for(1), self.rules.population
        self.population = inject(self.population, newcomers, size, self._scorer, ledger)

    def score(self, genomes: Genomes, cases: Ints) -> Population:
        """The first half of `inject`, for a method that chooses among newcomers by their scores."""
        return score(genomes, cases, self._scorer, self._ledger_for(1))

    def admit(self, scored: Population, leaving: int = 0) -> None:
        """The second half: the worst `leaving` members go, and the rest compete with `scored`."""
        self.population = best_of(self.population, scored, self.rules.population, leaving)

    def follow(self, schedule: Schedule) -> int:
        """Inject if it is time to, and return the generations until this must be called again."""
        if self.compiled:
            self._schedule = schedule
            return self.remaining
        lottery, interval, rng = schedule
        if self.generation % interval == 0:
            self.inject(retrieve(lottery, self.population, self.encoding, rng))
        return interval - self.generation % interval

    def advance(self, generations: int) -> None:
        """Breed at least one generation, if the budget allows, and at most `generations`."""
        if self.compiled:
            affordable = COMPILED_GENES // self.population.genomes.size + 1
            generations = min(generations, affordable, COMPILED_GENERATIONS)
            self._run_compiled(self.population.genomes[:0], generations)
        else:
            self._note_generation()
            parts = self.rules, self.encoding, self._scorer, self._ledger_for(1), self.rng
            self.population = breed(self.population, 1, *parts)

    def vary(self, variation: Variation, generations: int) -> None:
        """As `advance`, with children that `variation` makes."""
        size = self.rules.population
        if self.compiled:
            assert isinstance(self.problem, CompiledProblem)
            generations = min(generations, COMPILED_VARIATIONS)
            parts = variation, self.problem.scorer, self._ledger_for(generations)
            self.population = Population(*vary_compiled(*self.population, generations, size, parts))
        else:
            self._note_generation()
            ledger = self._ledger_for(1)
            self.population = vary(self.population, 1, size, variation, self._scorer, ledger)

    def allowed(self, genomes: Genomes) -> Genomes:
        """Those that the problem's constraints allow."""
        return genomes

    def expect(self, genomes: Genomes) -> None:
        """Name genomes that the method may want next, for workers that would otherwise idle."""

    def catch_up(self) -> None:
        """Take in what such workers have scored."""

    @property
    def over(self) -> bool:
        return not self.remaining or bool(self._stop and self.ledger.scored and self._stop())

    def try_newcomers(self, genomes: Genomes, cases: Ints) -> Population:
        """Score newcomers and let them compete, or raise `SearchOverError`."""
        if self.over:
            raise SearchOverError
        return self._admit_all(self.score(genomes, cases), len(genomes))

    def try_children(self, genomes: Genomes, parent: int) -> Population:
        """The same for a generation that the caller has made from the individual `parent`."""
        if self.over:
            raise SearchOverError
        self._note_generation()
        children, ledger = genomes[: self.remaining], self._ledger_for(1)
        scored = score_children(children, parent, self.population, self._scorer, ledger)
        return self._admit_all(scored, len(genomes))

    def _admit_all(self, scored: Population, offered: int) -> Population:
        self.admit(scored)
        if len(scored.ids) < offered:
            raise SearchOverError
        return scored

    def finish(self) -> Run:
        if self.keep_history:
            self.generations.append(self.population.ids)
        return self.ledger.close(self.population.ids)

    def _run_compiled(self, random: Genomes, generations: int) -> None:
        rules, ledger = self.rules, self._ledger_for(2 * generations + 1)
        if not (self._loop and self._loop.ledger is ledger):
            assert isinstance(self.problem, CompiledProblem)
            plain = ElitistRules(rules.population, float(rules.crossover), float(rules.mutation))
            self._loop = CompiledLoop(plain, self.problem, ledger, self.rng)
        self.population = self._loop.run(self.population, random, generations, self._schedule)

    def _note_generation(self) -> None:
        if not self.keep_history:
            while self._keep_recent and sum(map(len, self.scored_genomes[1:])) >= self._keep_recent:
                del self.scored_genomes[0]
        elif self.remaining:
            self.generations.append(self.population.ids)

    def _ledger_for(self, batches: int) -> Ledger:
        self.ledger = self.ledger.with_room(batches)
        return self.ledger
