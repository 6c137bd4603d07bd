"""Points and values as a user's function takes and gives them."""

import reprlib
from typing import Any

import numpy as np

from cigar_core.encodings import Parameters
from cigar_core.engine.evaluation import shown_genome
from cigar_core.errors import FitnessError
from cigar_core.numerics.problem import Encoding, Genomes


def as_given(encoding: Encoding, genomes: Genomes) -> list[Any]:
    """A dictionary for each genome of named parameters, and otherwise an array."""
    if isinstance(encoding, Parameters):
        return encoding.decode(genomes)
    # A wider copy, so that the function can neither overflow a byte nor change the population.
    return list(genomes.astype(np.result_type(genomes, np.int64)))


def shown(point: Any) -> str:
    return f"the parameters {point!r}" if isinstance(point, dict) else shown_genome(point)


def as_value(value: Any) -> float:
    """A number, also from a tuple of one, which is how DEAP's functions give it."""
    if isinstance(value, float):
        return float(value)
    if isinstance(value, tuple | list | np.ndarray):
        if len(several := np.ravel(np.array(value, object))) != 1:
            raise FitnessError(
                f"The fitness must be one number, and {reprlib.repr(value)} has {len(several)}. "
                "CIGAR has a single goal: weigh the others into it, or make them constraints."
            )
        value = several[0]
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise FitnessError(
            f"The fitness must be a number, or NaN where there is none; got {reprlib.repr(value)}."
        ) from None
