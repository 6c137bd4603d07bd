"""A search restricted to a schema, compared with a free search on the same budget."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cigar_core.encodings import Bits
from cigar_core.engine import Search, Source, evolve
from cigar_core.engine.evaluation import checked_values
from cigar_core.errors import SettingsError
from cigar_core.explain import schemas
from cigar_core.explain.subject import Subject
from cigar_core.numerics.problem import Floats, Genomes, Problem
from cigar_core.output.wording import SUPERSCRIPTS, counted, number

MAX_REPEATS, EVALUATIONS_TO_SPEND = 10, 200_000


@dataclass(frozen=True, eq=False)
class SchemaSearch:
    schema: str
    exhaustive: bool
    """Whether the schema was so small that every genome in it was scored."""
    inside: Floats
    """The best value of each search inside the schema."""
    free: Floats
    """The best value of each search of the whole space."""
    best: float
    genome: Genomes
    """The best that was found inside."""
    free_best: float

    @property
    def orders_of_magnitude(self) -> float:
        """How far the space shrank."""
        return float(schemas.order(self.schema) * np.log10(2))

    def summary(self) -> dict[str, Any]:
        """As plain data that JSON can hold."""
        plain = {name: np.asarray(value).tolist() for name, value in vars(self).items()}
        return plain | {"orders_of_magnitude": self.orders_of_magnitude, "verdict": str(self)}

    def __str__(self) -> str:
        length, fixed = len(self.schema), schemas.order(self.schema)
        found = f"Inside it, {_scores(self.inside, self.best)}."
        if self.exhaustive:
            found = f"All were tried, and the best scores {number(self.best)}."
        return (
            f"The schema fixes {fixed} of the {length} genes, which shrinks the possible solutions "
            f"from {_power_of_two(length)} to {_power_of_two(length - fixed)}. {found} Without the "
            f"schema, {_scores(self.free, self.free_best)}. The effort of finding the schema is "
            "not counted."
        )


@dataclass(frozen=True)
class _Restricted:
    """A problem whose genes are the free places of a schema."""

    whole: Problem
    schema: str
    encoding: Bits
    maximise: bool

    def evaluate(self, genomes: Genomes) -> Floats:
        return self.whole.evaluate(schemas.fill(self.schema, genomes))


def search_inside(
    subject: Subject, schema: str, stop: Callable[[], bool] | None = None
) -> SchemaSearch:
    problem, budget, encoding = subject.problem, subject.rules.evaluations, subject.problem.encoding
    if not isinstance(encoding, Bits):
        raise SettingsError("Only strings of bits have schemas to search inside.")
    free_bits = schemas.checked(schema, encoding.length).count(schemas.FREE)
    repeats = range(min(max(EVALUATIONS_TO_SPEND // budget, 1), MAX_REPEATS))

    def fresh_runs(searched: Problem) -> tuple[Floats, Genomes]:
        rules, runs = replace(subject.rules, improve=None), []
        for repeat in repeats:
            rng = np.random.default_rng(np.random.SeedSequence(subject.seed, spawn_key=[repeat]))
            runs.append(evolve(Search(searched, rules, rng, stop=stop), Source()))
        return np.array([run.best for run in runs]), np.array([run.best_genome for run in runs])

    if exhaustive := 2**free_bits <= budget:
        numbers = np.arange(2**free_bits, dtype="<u4").view(np.uint8).reshape(-1, 4)
        found = np.unpackbits(numbers, axis=1, bitorder="little")[:, :free_bits]
        values = checked_values(problem, schemas.fill(schema, found))
    else:
        narrow = replace(encoding, length=free_bits)
        values, found = fresh_runs(_Restricted(problem, schema, narrow, problem.maximise))
    winner = int(np.nan_to_num(subject.sign * values, nan=-np.inf).argmax())
    free = fresh_runs(problem)[0]
    return SchemaSearch(
        schema,
        exhaustive,
        values[[winner]] if exhaustive else values,
        free,
        float(values[winner]),
        schemas.fill(schema, found[[winner]])[0],
        float(free.max() if problem.maximise else free.min()),
    )


def _power_of_two(exponent: int) -> str:
    if exponent < 30:
        return f"{2**exponent:,}"
    return "about 10" + str(round(exponent * np.log10(2))).translate(SUPERSCRIPTS)


def _scores(values: Floats, best: float) -> str:
    mean = f"{number(values.mean())} on average and " if len(values) > 1 else ""
    return f"{counted(len(values), 'fresh run')} scored {mean}{number(best)} at best"
