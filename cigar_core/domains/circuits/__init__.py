"""The paper's logic circuits: their settings and their stream of problems."""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from pydantic import model_validator

from cigar_core.domains.base import Domain, Drawing
from cigar_core.domains.circuits.problem import Circuit, input_table
from cigar_core.domains.editing import Editor
from cigar_core.domains.parts import AnswerParts
from cigar_core.numerics.problem import Genome, Genomes
from cigar_core.output.sketch import Sketch
from cigar_core.settings.controls import setting
from cigar_core.settings.search import Generations, PopulationSize, Settings

FUNCTIONS = {
    "parity": "Parity",
    "majority": "Majority",
    "multiplexer": "Multiplexer",
}


class CircuitSettings(Settings):
    population: PopulationSize = 30
    generations: Generations = 30
    change: Annotated[
        float,
        setting(
            "How much the problems differ (% of outputs)",
            "Each problem is the starting function with about this share of its outputs flipped. "
            "At 0 they are all the same; at 50 they have nothing in common.",
            "basic",
            (0, 50),
        ),
    ] = 23.0
    inputs: Annotated[
        int, setting("Inputs", "Each extra input doubles the truth table.", "problem", (3, 8))
    ] = 6
    columns: Annotated[
        int,
        setting("Columns of gates", "The grid has one row for each input.", "problem", (1, 12)),
    ] = 5
    function: Annotated[
        str,
        setting(
            "Starting function",
            "The behaviour that the problems are variations of. Parity asks whether an odd number "
            "of inputs is on, and majority whether most are; in a multiplexer the first inputs "
            "pick one of the others.",
            "problem",
            choices=FUNCTIONS,
        ),
    ] = "parity"
    truth_table: Annotated[
        str,
        setting(
            "Your own truth table",
            "Optional, in place of the starting function: the wanted output, 0 or 1, for every "
            "combination of inputs from all off to all on. Three inputs take eight digits, such "
            "as 01101001.",
            "problem",
        ),
    ] = ""
    gates: Annotated[
        str,
        setting(
            "Gates",
            "The parts that a circuit may use.",
            "problem",
            choices={"all": "All 16 two-input gates", "simple": "XOR, AND, OR, NOT and wire"},
        ),
    ] = "all"

    @property
    def typed_outputs(self) -> str:
        return "".join(self.truth_table.replace(",", " ").replace(";", " ").split())

    @model_validator(mode="after")
    def _typed_table_fits(self) -> Self:
        digits, field = self.typed_outputs, "Your own truth table (truth_table)"
        if strange := digits.replace("0", "").replace("1", ""):
            raise ValueError(f"{field} may hold only 0 and 1; got {strange[0]!r}.")
        if digits and len(digits) != 2**self.inputs:
            raise ValueError(
                f"{field} must have {2**self.inputs} digits for {self.inputs} inputs; got "
                f"{len(digits)}. Change the table or the number of inputs."
            )
        return self


class Circuits(Domain[CircuitSettings, Circuit]):
    title = "Logic circuits"
    summary = "Wire up logic gates so that a circuit gives the right output for every input."
    objective = "Correct outputs"
    maximise = True
    settings = CircuitSettings
    problem = Circuit

    def stranger(self, settings: CircuitSettings, rng: Generator) -> Circuit:
        table = rng.integers(2, size=2**settings.inputs, dtype=np.uint8)
        return Circuit(table, settings.columns, settings.gates)

    def founder(self, settings: CircuitSettings, rng: Generator, family: int) -> Circuit:
        names = [settings.function, *(name for name in FUNCTIONS if name != settings.function)]
        table = truth_table(names[family], settings.inputs)
        if settings.typed_outputs and family == 0:
            table = np.array(list(settings.typed_outputs), np.uint8)
        return Circuit(table, settings.columns, settings.gates)

    def relative(
        self, founder: Circuit, previous: Circuit, settings: CircuitSettings, rng: Generator
    ) -> Circuit:
        table = founder.table.copy()
        # From two thirds to four thirds of the mean: the paper's 10 to 20 of 64 at 23%.
        mean = len(table) * settings.change / 100
        flips = rng.integers(round(mean * 2 / 3), round(mean * 4 / 3) + 1)
        table[rng.permutation(len(table))[:flips]] ^= 1
        return Circuit(table, founder.columns, founder.gate_set)

    def answer_parts(self, problem: Circuit, answer: Genome) -> AnswerParts:
        from cigar_core.domains.circuits.explanation import Gates

        return Gates(problem, answer)

    def is_sound(self, problem: Circuit) -> bool:
        return bool((problem.table <= 1).all())

    def editor(self) -> Editor[Circuit]:
        from cigar_core.domains.circuits.editor import TableEditor

        return TableEditor()

    def sketch(self, problem: Circuit, genomes: Genomes) -> Sketch:
        from cigar_core.domains.circuits.sketch import sketch

        return sketch(problem, genomes)

    def draw(self, problem: Circuit, genome: Genome, population: Genomes | None = None) -> Drawing:
        from cigar_core.domains.circuits.figure import draw

        return draw(problem, genome)

    def draw_schema(
        self, problem: Circuit, schema: str, genome: Genome, notes: Sequence[str]
    ) -> Drawing:
        from cigar_core.domains.circuits.schema_figure import draw_schema

        return draw_schema(problem, schema, genome, notes)


def truth_table(function: str, inputs: int) -> NDArray[np.uint8]:
    rows = input_table(inputs)
    if function == "multiplexer":
        selectors = 1 if inputs < 6 else 2
        chosen = selectors + (np.arange(len(rows)) >> (inputs - selectors))
        return rows[np.arange(len(rows)), chosen]
    on = rows.sum(axis=1)
    return np.asarray(on % 2 if function == "parity" else 2 * on > inputs, np.uint8)
