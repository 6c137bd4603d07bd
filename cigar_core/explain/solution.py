"""Which parts of an answer good solutions share, and where the answer got them.

A run's own population would agree on nearly everything, by descent alone. So the good solutions
come from fresh searches, which have no memory and no ancestor in common.
"""

import heapq
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy
from numpy.random import Generator
from numpy.typing import NDArray

from cigar_core.domains.parts import SEVERAL_PROBLEMS, THIS_SEARCH, AnswerParts, PartEvidence
from cigar_core.engine import Search, Source, evolve
from cigar_core.engine.ledger import FATHER, MOTHER, NOBODY, SOURCE
from cigar_core.explain.genes import Mask
from cigar_core.explain.solution_findings import SolutionReport
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Floats, Genomes, Ints

FRESH_SEARCHES, RANDOM_SOLUTIONS = 40, 1000
MOST_EVALUATIONS, MOST_GENES = 20_000, 5_000_000
"""The limits on what one fresh search scores."""
LEAST_LEAD = 0.2
"""How far a shared part's frequency in good solutions must exceed that in random ones."""
FALSE_DISCOVERIES = 0.05


def explain_solution(
    parts: AnswerParts,
    search: Search,
    case_base: CaseBase,
    seed: int,
    stop: Callable[[], bool] | None = None,
) -> SolutionReport:
    """The report on the answer of a finished search that kept its history."""
    problem, ledger = search.problem, search.ledger
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[0, 0]))
    good, random = _fresh_answers(search, rng, stop), problem.encoding.random(RANDOM_SOLUTIONS, rng)
    in_good, in_random = (np.sum([*map(parts.held_by, group)], axis=0) for group in (good, random))
    genomes, sources = (
        np.concatenate(search.scored_genomes),
        ledger.lineage[: ledger.scored, SOURCE],
    )
    evidence = PartEvidence(
        in_good / len(good),
        in_random / len(random),
        are_shared(in_good, in_random),
        *trace_origins(parts, ledger.lineage, genomes, ledger.best_id, case_base),
        problem.evaluate(good),
        problem.evaluate(random),
        np.unique(sources[sources >= 0]).astype(np.int64),
    )
    return SolutionReport(parts, evidence)


def are_shared(in_good: Ints, in_random: Ints) -> Mask:
    """Which parts are shared, by Fisher's exact test corrected for the number of parts."""
    total = FRESH_SEARCHES + RANDOM_SOLUTIONS
    # scipy makes each test on its own, and a large shop has the same counts many times.
    (good, random), places = np.unique([in_good, in_random], axis=1, return_inverse=True)
    p = scipy.stats.hypergeom.sf(good - 1, total, good + random, FRESH_SEARCHES)[places.ravel()]
    clear = scipy.stats.false_discovery_control(p.clip(0, 1)) < FALSE_DISCOVERIES
    share = in_good / FRESH_SEARCHES
    lead = share - in_random / RANDOM_SOLUTIONS
    return np.asarray(clear & (share > 0.5) & (lead >= LEAST_LEAD))


def trace_origins(
    parts: AnswerParts,
    lineage: NDArray[np.int32],
    genomes: Genomes,
    answer: int,
    case_base: CaseBase,
) -> tuple[Ints, Ints]:
    """Follow each part back through the parents that had it, by halves where both did.

    A problem is its origin if more than half of it leads to cases of that problem which had it.
    Returns `PartEvidence`'s `origin` and `largest_source`.
    """
    nothing = np.zeros(len(parts.names))
    by_problem: dict[int, Floats] = {}
    weights, held = {answer: nothing + 1}, {answer: parts.held_by(genomes[answer])}
    youngest_first = [-answer]
    while youngest_first:
        child = -heapq.heappop(youngest_first)
        weight, case = weights.pop(child), lineage[child, SOURCE]
        del held[child]
        if case >= 0:
            # As it was stored: local search may have given it the part on its arrival.
            problem = int(case_base.sources(np.array([case]))[0])
            brought = weight * parts.held_by(case_base.genomes[case])
            by_problem[problem] = by_problem.get(problem, nothing) + brought
        parents = set(lineage[child, [MOTHER, FATHER]].tolist()) - {NOBODY}
        has = {one: held[one] if one in held else parts.held_by(genomes[one]) for one in parents}
        each = weight / np.maximum(sum(has.values(), nothing), 1)
        for parent in parents:
            if (passed := each * has[parent]).any():
                if parent not in weights:
                    heapq.heappush(youngest_first, -parent)
                weights[parent], held[parent] = weights.get(parent, nothing) + passed, has[parent]
    sources, shares = (
        np.array([THIS_SEARCH, *by_problem]),
        np.array([nothing, *by_problem.values()]),
    )
    largest = sources[shares.argmax(axis=0)]
    one, several = shares.max(axis=0) > 0.5, shares.sum(axis=0) > 0.5
    return np.select([one, several], [largest, SEVERAL_PROBLEMS], THIS_SEARCH), largest


def _fresh_answers(search: Search, rng: Generator, stop: Callable[[], bool] | None) -> Genomes:
    most = min(MOST_EVALUATIONS, MOST_GENES // search.encoding.length)
    rules = replace(search.rules, evaluations=min(search.rules.evaluations, most), improve=None)
    searches = (Search(search.problem, rules, own, stop=stop) for own in rng.spawn(FRESH_SEARCHES))
    return np.array([evolve(fresh, Source()).best_genome for fresh in searches])
