"""What the two solver benchmarks share: their seeds, and a memory without the disk."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from cigar_core.numerics.problem import Genome
from cigar_core.planning.likeness import likeness, sketch, worth_recalling
from cigar_core.planning.planner import Planner
from cigar_core.planning.problem import UserProblem
from cigar_core.planning.solving import pick_seeds

SEEDS = (101, 102, 103)
stored_sketch = cache(sketch)


def recall(
    planner: Planner[Any], problem: UserProblem, weeks: Sequence[tuple[UserProblem, Genome]]
) -> list[Genome]:
    """The earlier plans, fitted to `problem`, that `cigar solve` would start from."""
    today = stored_sketch(problem)
    scores = {week: likeness(stored_sketch(weeks[week][0]), today) for week in range(len(weeks))}
    related = {week: score for week, score in reversed(scores.items()) if score}
    recalled = worth_recalling(related)
    carried = [planner.carry_over(*weeks[week]) for week in recalled]
    values = [planner.evaluate(genome[None])[0] for genome in carried]
    return [carried[row] for row in pick_seeds([scores[n] for n in recalled], values)]
