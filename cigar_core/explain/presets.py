"""The example problems of the Explain page: the thesis's, and others like them."""

from collections.abc import Callable
from typing import NamedTuple

from numpy.random import Generator

from cigar_core.domains.circuits import Circuits, truth_table
from cigar_core.explain import bit_functions as functions
from cigar_core.explain.bit_functions import BitFunction, Planted, ThesisCircuit
from cigar_core.explain.subject import DrawSchema, FindParts
from cigar_core.numerics.problem import Problem


class Preset(NamedTuple):
    title: str
    summary: str
    problem: Callable[[Generator], Problem]
    optimum: float | None
    population: int = 40
    generations: int = 39
    mutation: float = 0.01
    objective: str = "Score"
    draw_schema: DrawSchema | None = None
    answer_parts: FindParts | None = None


def _de_jong(name: str, shape: str, variables: int, bits: int, optimum: float = 0.0) -> Preset:
    return Preset(
        name.title(),
        f"Find the lowest point of {shape}, one of De Jong's test functions. Each of its "
        f"{variables} coordinates is written in {bits} bits.",
        lambda _: functions.de_jong(name, variables, bits),
        optimum,
        objective="Height",
    )


PRESETS = {
    "linear": Preset(
        "Biggest number",
        "Make a number as large as possible. Its first bit is the sign and the other nine are its "
        "size, but the analysis is not told so.",
        lambda _: BitFunction(10, functions.linear),
        optimum=511,
        population=20,
        generations=19,
    ),
    "parity5": Preset(
        "Parity circuit",
        "Wire up 20 logic gates of four bits to tell whether an odd number of five inputs is on.",
        lambda _: ThesisCircuit(truth_table("parity", 5), 4, "simple"),
        optimum=32,
        population=20,
        generations=24,
        objective=Circuits.objective,
        draw_schema=Circuits().draw_schema,
        answer_parts=Circuits().answer_parts,
    ),
    "planted": Preset(
        "Hidden blocks",
        "Six blocks of four bits each earn a point when complete; 16 other bits mean nothing. The "
        "seed decides which are which, and the analysis has to find out.",
        lambda rng: BitFunction(40, Planted.draw(rng)),
        optimum=6,
        population=60,
        generations=149,
        mutation=0.002,
    ),
    "sphere": _de_jong("sphere", "a smooth bowl", 3, 10),
    "rosenbrock": _de_jong("rosenbrock", "a curved valley", 2, 12),
    "step": _de_jong("step", "flat terraces", 5, 10),
    "quartic": _de_jong("quartic", "a flat-bottomed bowl", 30, 8),
    "foxholes": _de_jong("foxholes", "a plain with deep holes", 2, 17, 0.998004),
    "deceptive3": Preset(
        "Deceptive triples",
        "Ten groups of three bits. In each, 111 is best, but every small step leads towards 000.",
        lambda _: BitFunction(30, functions.goldberg),
        optimum=300,
    ),
    "trap4": Preset(
        "Traps",
        "Eight groups of four bits. In each, 1111 is best, but otherwise fewer ones score more.",
        lambda _: BitFunction(32, functions.traps),
        optimum=32,
    ),
}
