"""Running one stored run again, to see the whole populations that were not stored."""

from dataclasses import dataclass

import numpy as np

from cigar_core.domains import DomainProblem
from cigar_core.engine import Run, Search
from cigar_core.engine.ledger import FATHER, MOTHER
from cigar_core.errors import CigarError
from cigar_core.experiment.methods import Stop
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.runner import UnitRunner
from cigar_core.memory.arrays import Arrays

MAX_BYTES = 400_000_000
MAX_FRAMES = 200
MAX_FRAME_GENES = 1_000_000
"""Beyond this, frames keep only their best genome."""
NATIVE, DESCENDANT, INJECTED = range(3)


@dataclass(frozen=True, eq=False)
class Replay:
    problem: DomainProblem
    run: Run
    search: Search
    """With its whole history."""
    faithful: bool
    """Whether the replay came out exactly as the stored run did."""


def replay(
    experiment: Experiment, method: str, repeat: int, problem: int, stop: Stop | None = None
) -> Replay:
    experiment.check_run(method, repeat, problem)
    domain, unit = experiment.domain, experiment.unit(method, repeat)
    if (missing := experiment.missing_code(method)) or domain is None:
        raise CigarError(f"This run cannot be replayed: {missing}.")
    if unit is None:
        raise CigarError("This run has not finished, so it cannot be replayed.")
    stored = unit.runs[problem]
    if stored.evaluations * stored.best_genome.nbytes > MAX_BYTES:
        raise CigarError(
            f"This run is too large to replay: over {MAX_BYTES // 10**6} MB of genomes."
        )
    runner = UnitRunner(domain, experiment.settings, method, repeat, unit.before(problem))
    run, search = runner.solve(unit.problems[problem], keep_history=True, stop=stop)
    same = np.array_equal(run.trace, stored.trace) and np.array_equal(run.genomes, stored.genomes)
    return Replay(unit.problems[problem], run, search, same)


def frames(replayed: Replay) -> Arrays:
    """`values`, `origins` and `genomes`, by generation and member, best first."""
    search, ledger = replayed.search, replayed.search.ledger
    origins = np.full(ledger.scored, NATIVE, np.int8)
    origins[replayed.run.injections["evaluations"] - 1] = INJECTED
    start = 0
    for batch in search.scored_genomes:
        parents = ledger.lineage[start : start + len(batch), [MOTHER, FATHER]]
        inherits = ((parents >= 0) & (origins[parents] != NATIVE)).any(axis=1)
        origins[start : start + len(batch)][inherits] = DESCENDANT
        start += len(batch)
    last = len(search.generations) - 1
    generations = np.unique(np.linspace(0, last, MAX_FRAMES).round().astype(np.int64))
    alive = [search.generations[generation] for generation in generations]
    size = max(map(len, alive))  # a population that starts small repeats its members
    ids = np.array([members[np.arange(size) * len(members) // size] for members in alive])
    genomes = np.concatenate(search.scored_genomes)
    drawn = ids if ids.size * genomes.shape[1] <= MAX_FRAME_GENES else ids[:, :1]
    return {
        "generations": generations,
        "values": ledger.fitness[ids] * ledger.sign,
        "origins": origins[ids],
        "genomes": genomes[drawn],
        "faithful": np.array(replayed.faithful),
    }
