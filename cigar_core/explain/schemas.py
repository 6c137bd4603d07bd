"""Schemas: patterns of 0, 1 and *, where * stands for either."""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from cigar_core.errors import SettingsError
from cigar_core.explain.genes import Mask
from cigar_core.numerics.problem import Genomes, Ints

FREE = "*"
ZERO_UP_TO, ONE_FROM = 0.25, 0.75
"""The default thresholds of an election, as shares of ones."""


def elect(additive: Ints, weight: int, low: float = ZERO_UP_TO, high: float = ONE_FROM) -> str:
    """0 where the share of ones is at most `low`, 1 where it is at least `high`."""
    shares = additive / weight
    return "".join(np.where(shares <= low, "0", np.where(shares >= high, "1", FREE)))


def unanimous(additive: Ints, weight: int) -> str:
    return elect(additive, weight, 0.0, 1.0)


def order(schema: str) -> int:
    return len(schema) - schema.count(FREE)


def combine(schemas: Iterable[str]) -> str:
    """The most specific schema that covers them all."""
    given = list(schemas)
    if not given:
        raise SettingsError("Give at least one schema to combine.")
    columns = zip(*(checked(schema, len(given[0])) for schema in given), strict=True)
    return "".join(column[0] if len(set(column)) == 1 else FREE for column in columns)


def checked(schema: str, length: int) -> str:
    if strange := set(schema) - {"0", "1", FREE}:
        raise SettingsError(f"A schema may hold only 0, 1 and *; got {min(strange)!r}.")
    if len(schema) != length:
        raise SettingsError(f"The schema must have {length} places; got {len(schema)}.")
    return schema


def free_places(schema: str) -> Mask:
    return np.asarray(np.array(list(schema)) == FREE)


def fill(schema: str, free_bits: Genomes) -> Genomes:
    """One genome for each row of values for the schema's free places."""
    genomes = np.tile((np.array(list(schema)) == "1").astype(np.uint8), (len(free_bits), 1))
    genomes[:, free_places(schema)] = free_bits
    return genomes


def sample(schema: str, count: int, rng: Generator) -> Genomes:
    return fill(schema, rng.integers(2, size=(count, schema.count(FREE)), dtype=np.uint8))
