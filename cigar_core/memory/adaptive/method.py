"""Adaptive CIGAR: try stored answers on the new problem, and breed from those that prove good."""

import numpy as np
from numpy.random import Generator

from cigar_core.engine import Newcomers, Population, Schedule, Search
from cigar_core.engine.population import best_of
from cigar_core.memory.adaptive.experience import Experience
from cigar_core.memory.adaptive.related_cases import RelatedCases, cross_with
from cigar_core.memory.cases import CaseBase
from cigar_core.memory.method import Method
from cigar_core.numerics.problem import Floats, Genome, Ints
from cigar_core.settings.search import SearchSettings

TRIAL_SHARE = 0.25
"""The most of a budget that is spent on trying cases."""
LATE = 0.75
"""Cases that were held back are crossed into a run once this share of its budget is spent."""
BEYOND_LUCK = 0.5
"""A sure case beats the best random solution by this share of that one's lead over the median."""
STUCK = 0.85
"""A run got stuck if it found its result within this share of its budget."""
STILL_FITS = 0.85
"""A case that keeps this share of its advantage over random solutions needs no repair."""
TOP_UP = 3
"""Newcomers at a time during a run, as a multiple of the injection share."""
PAUSE_EVALUATIONS = 100
"""The least between two injections, which would otherwise cost more than a small population."""


class Adaptive(Method):
    def __init__(self, settings: SearchSettings, case_base: CaseBase) -> None:
        super().__init__(settings, case_base)
        self.experience = Experience(case_base, settings.working_set)
        self.pause = -(-PAUSE_EVALUATIONS // settings.population)

    def begin(self, signature: Floats, rng: Generator) -> None:
        super().begin(signature, rng)
        self.related_cases: RelatedCases | None = None
        self.held_back = False

    def founders(self, search: Search) -> Newcomers | None:
        """A budget of one population leaves nothing to try cases on, so they take places in it."""
        if search.remaining > search.rules.population or not len(cases := self.shortlist(search)):
            return None
        return self.case_base.newcomers(cases)

    def inject(self, search: Search) -> int:
        if search.generation == 0:
            self.start(search)
        if not self.related_cases:
            return search.remaining
        interval = 1 if self.held_back else self.pause
        return search.follow(Schedule(self.related_cases, interval, self.rng), compiled=True)

    def shortlist(self, search: Search) -> Ints:
        """The working set, or as much of it as the budget affords, newest first."""
        self.experience.catch_up(search.encoding, 1.0 if search.problem.maximise else -1.0)
        affordable = min(int(TRIAL_SHARE * search.rules.evaluations), search.remaining)
        cases = self.experience.working_set[::-1][: affordable if self.size else 0]
        return np.array(sorted(cases, reverse=True), np.int64)

    def start(self, search: Search) -> None:
        cases = self.shortlist(search)
        if not len(cases):
            return
        tried = search.score(self.case_base.genomes.take(cases, axis=0), cases)
        promise = float(tried.fitness.max())
        typical = float(search.population.fitness[len(search.population.ids) // 2])
        if promise <= typical:
            return
        rows = self.related(tried.fitness, promise, typical)
        best_first = cases[rows[np.argsort(-tried.fitness[rows], kind="stable")]]
        top_up = min(TOP_UP * self.size, search.rules.population - 1)
        self.held_back = self.experience.misleads(promise)
        late = LATE * search.rules.evaluations if self.held_back else np.inf
        self.related_cases = RelatedCases(
            self.case_base.genomes, best_first, top_up, self.pause, late
        )
        if self.held_back or not search.remaining:
            return
        lead = int(rows[0])
        if self.could_be_luck(promise, float(search.population.fitness[0]), typical):
            search.admit(tried)
        elif self.is_exhausted(search, cases[lead], float(tried.fitness[lead]), typical):
            self.leave(search, tried.genomes[lead], cases[lead])
        else:
            self.build_on(search, tried, cases, lead)

    def related(self, fitness: Floats, promise: float, typical: float) -> Ints:
        """The rows that get at least halfway from a typical random solution to the best case.

        The newest of them leads, not the best: the best is often an old answer that is hard to
        improve on, while following the newest lets each search carry on from the last.
        """
        halfway = promise / 2 + typical / 2 if typical > -np.inf else promise
        return np.flatnonzero(fitness >= min(halfway, promise))

    def could_be_luck(self, promise: float, luckiest: float, typical: float) -> bool:
        """The best of many unrelated cases beats a typical random solution, but seldom all by far.

        Where runs get stuck anyway, evaluations are to spare and a doubtful case is worth a try.
        """
        scarce = all(
            r.evaluations_to_best >= STUCK * r.evaluations for r in self.case_base.runs[-2:]
        )
        bar = luckiest + BEYOND_LUCK * (luckiest - typical) if typical > -np.inf else typical
        return scarce and promise <= bar

    def is_exhausted(self, search: Search, case: int, fitness: float, typical: float) -> bool:
        """Whether the case's own run improved, then got stuck, and the case still fits."""
        run = self.case_base.runs[int(self.case_base.sources(np.array(case)))]
        stuck = run.generation_of_best > 0 and run.evaluations_to_best < STUCK * run.evaluations
        return stuck and fitness - typical >= STILL_FITS * (search.ledger.sign * run.best - typical)

    def build_on(self, search: Search, tried: Population, cases: Ints, lead: int) -> None:
        """Let in the lead, and its children by the best of everything scored so far."""
        encoding, genome = search.encoding, tried.genomes[lead]
        mates = best_of(search.population, tried, len(cases))
        picks = self.rng.integers(len(mates.ids), size=search.rules.population)
        children = cross_with(genome, mates.genomes, picks, encoding, self.rng)
        distances = (
            1 - encoding.similarity(genome[None], np.concatenate([children, mates.genomes]))[0]
        )
        mate_rows = mates.ids[picks] - tried.ids[0]  # negative for members of the population
        after_mate = 2 * distances[: len(picks)] > distances[len(picks) + picks]
        sources = cases[np.where(after_mate & (mate_rows >= 0), mate_rows, lead)]
        search.admit(tried.take(slice(lead, lead + 1)))
        search.inject(Newcomers(children, sources))

    def leave(self, search: Search, genome: Genome, case: int) -> None:
        """Cross the lead with the random population; let in only the children least like it."""
        encoding, members = search.encoding, search.population.genomes
        children = cross_with(genome, members, np.arange(len(members)), encoding, self.rng)
        similarity = encoding.similarity(genome[None], children)[0]
        far = np.argsort(similarity, kind="stable")[: len(children) // 2]
        search.inject(Newcomers(children[far], np.full(len(far), case)))
