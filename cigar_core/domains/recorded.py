"""A user's list of problems as a domain, whose stream is that list in every repeat."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated, Any
from uuid import uuid4

import numpy as np
from numpy.random import Generator

from cigar_core.domains.base import Domain, Drawing
from cigar_core.encodings import usual_mutation
from cigar_core.errors import SettingsError
from cigar_core.numerics.problem import Encoding, Floats, Genome, Genomes, Problem
from cigar_core.settings.arguments import checked
from cigar_core.settings.controls import setting
from cigar_core.settings.search import RECORDED, Settings


class RecordedSettings(Settings):
    stream: Annotated[
        str,
        setting(
            "How the problems relate",
            "They come in the order of the list.",
            "hidden",
            choices={RECORDED: "Recorded"},
        ),
    ] = RECORDED
    start_at_base: Annotated[
        bool, setting("Begin with the unchanged problem", "A list ignores this.", "hidden")
    ] = False


@dataclass(frozen=True)
class RecordedProblem:
    """One of the list. Only its number is stored, since the problem itself is code."""

    number: int
    source: Any = field(metadata={"stored": False})

    @property
    def encoding(self) -> Encoding:
        encoding: Encoding = self.source.encoding
        return encoding

    @property
    def maximise(self) -> bool:
        return bool(self.source.maximise)

    @property
    def signature(self) -> Floats:
        """Empty if the problem has none."""
        return np.ravel(np.asarray(getattr(self.source, "signature", ()), np.float64))

    def evaluate(self, genomes: Genomes) -> Floats:
        values: Floats = self.source.evaluate(genomes)
        return values


class Recorded(Domain[RecordedSettings, RecordedProblem]):
    summary = "A recorded series of problems, in its own order."
    settings = RecordedSettings

    def __init__(self, problems: Sequence[Any]) -> None:
        self.problems = [RecordedProblem(*entry) for entry in enumerate(problems)]
        _check_alike(self.problems)
        first, encoding = problems[0], problems[0].encoding
        self.title, self.maximise = type(first).__name__, bool(first.maximise)
        objective = getattr(first, "objective", None)
        self.objective = objective if isinstance(objective, str) else "Score"
        self.preset = {"problems": len(problems), "mutation": usual_mutation(encoding)}

    @property
    def name(self) -> str:
        """The same for equal lists, so that experiments on them can be paired."""
        try:
            content = pickle.dumps([problem.source for problem in self.problems])
        except (pickle.PicklingError, AttributeError, TypeError):
            content = uuid4().bytes
        return f"{RECORDED}-{sha256(content).hexdigest()[:12]}"

    def problem(self, number: int) -> RecordedProblem:  # type: ignore[override]
        if number >= len(self.problems):
            raise SettingsError(f"The list no longer has a problem number {number}.")
        return self.problems[number]

    def check_settings(self, settings: RecordedSettings, solved: int = 0) -> None:
        if settings.problems > (left := len(self.problems) - solved):
            raise SettingsError(
                f"Problems in a row (problems) must be at most {left:,}, since the list has no "
                f"more; got {settings.problems:,}."
            )
        if "cigar-problem" in settings.methods and not len(self.problems[0].signature):
            raise SettingsError("cigar-problem needs a signature on each recorded problem.")

    def stranger(self, settings: RecordedSettings, rng: Generator) -> RecordedProblem:
        return self.problems[rng.integers(len(self.problems))]

    def founder(self, settings: RecordedSettings, rng: Generator, family: int) -> RecordedProblem:
        return self.problems[0]

    def relative(
        self,
        founder: RecordedProblem,
        previous: RecordedProblem,
        settings: RecordedSettings,
        rng: Generator,
    ) -> RecordedProblem:
        return self.problem(previous.number + 1)

    def draw(
        self, problem: RecordedProblem, genome: Genome, population: Genomes | None = None
    ) -> Drawing | None:
        draw = getattr(problem.source, "draw", None)
        return draw(genome) if callable(draw) else None


@checked
def _check_problem(problem: Problem) -> None:
    pass


def _check_alike(problems: list[RecordedProblem]) -> None:
    if not problems:
        raise SettingsError("The list of problems is empty.")
    for problem in problems:
        where = f"problems[{problem.number}]"
        try:
            _check_problem(problem.source)
        except SettingsError as error:
            raise SettingsError(where + str(error).removeprefix("problem")) from None
        first, ours = _traits(problems[0]), _traits(problem)
        if trait := next((name for name in ours if ours[name] != first[name]), None):
            raise SettingsError(
                f"Problems that share a memory need the same {trait}: problems[0] has "
                f"{first[trait]} and {where} has {ours[trait]}."
            )


def _traits(problem: RecordedProblem) -> dict[str, Any]:
    encoding = problem.encoding
    # Tours are compared by their type alone, since each has its own distances.
    comparable = type(encoding).__eq__ is not object.__eq__
    return {
        "direction": f"maximise={problem.maximise}",
        "length of genome": encoding.length,
        "encoding": encoding if comparable else type(encoding).__name__,
        "length of signature": len(problem.signature),
    }
