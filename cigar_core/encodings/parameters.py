"""Named parameters of mixed kinds, whose genomes are places in the unit cube."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.random import Generator

from cigar_core.encodings.reals import Reals
from cigar_core.encodings.shared import check_size
from cigar_core.errors import SettingsError
from cigar_core.numerics.problem import Floats, Genomes, Ints
from cigar_core.settings.arguments import checked_constructor

LARGEST_INTEGER = 10**12
"""Beyond this, a place in the unit cube no longer tells neighbours apart."""


@checked_constructor
@dataclass(frozen=True)
class Real:
    """A number from `low` to `high`. With `log`, each power of ten gets the same attention."""

    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.high - self.low < math.inf:
            raise SettingsError(f"low must be below high, and both finite; got {self}.")
        _check_logarithm(self)

    def values(self, places: Floats) -> list[Any]:
        inside = _from_unit(places, self.low, self.high, self.log).clip(self.low, self.high)
        return list(np.select([places <= 0, places >= 1], [self.low, self.high], inside).tolist())

    def places(self, values: Any) -> Floats:
        return _to_unit(np.clip(values, self.low, self.high), self.low, self.high, self.log)


@checked_constructor
@dataclass(frozen=True)
class Integer:
    """A whole number from `low` to `high`, both included."""

    low: int
    high: int
    log: bool = False

    def __post_init__(self) -> None:
        if not -LARGEST_INTEGER <= self.low <= self.high <= LARGEST_INTEGER:
            raise SettingsError(
                f"low must not be above high, and both within ±{LARGEST_INTEGER:,}; got {self}."
            )
        _check_logarithm(self)

    def values(self, places: Floats) -> list[Any]:
        numbers = _from_unit(places, self.low - 0.5, self.high + 0.5, self.log)
        return list(np.rint(numbers).clip(self.low, self.high).astype(np.int64).tolist())

    def places(self, values: Any) -> Floats:
        numbers = np.rint(np.clip(values, self.low, self.high))
        return _to_unit(numbers, self.low - 0.5, self.high + 0.5, self.log)


@checked_constructor
@dataclass(frozen=True)
class Choice:
    """One of several options, which may be any objects and have no order."""

    options: Annotated[Collection[Any], "a list"]
    labels: tuple[str, ...] = field(init=False, repr=False)
    """The options as text, by which a memory knows them."""

    def __post_init__(self) -> None:
        if isinstance(self.options, str | bytes) or not len(self.options):
            raise SettingsError(f"options must be a list of one or more; got {self.options!r}.")
        check_size("The number of options", len(self.options))
        # A set has another order in each program, which would spoil the seed.
        unordered = isinstance(self.options, set | frozenset)
        options = tuple(sorted(self.options, key=_label) if unordered else self.options)
        labels, seen = [], Counter[str]()
        for label in map(_label, options):
            seen[label] += 1
            labels.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
        object.__setattr__(self, "options", options)
        object.__setattr__(self, "labels", tuple(labels))

    def positions(self, places: Floats) -> Ints:
        return (places * len(self.labels)).astype(np.int64).clip(0, len(self.labels) - 1)

    def values(self, places: Floats) -> list[Any]:
        options = tuple(self.options)
        return [options[position] for position in self.positions(places)]

    def places(self, positions: Any) -> Floats:
        return (np.asarray(positions, np.float64) + 0.5) / len(self.labels)


Parameter: TypeAlias = Real | Integer | Choice


class Parameters(Reals):
    """A gene for each parameter. Those of integers and choices stand at one place per value."""

    named: dict[str, Parameter]
    is_choice: np.ndarray[Any, np.dtype[np.bool_]]
    is_real: np.ndarray[Any, np.dtype[np.bool_]]

    def __init__(self, named: Mapping[str, Parameter]) -> None:
        check_size("The number of parameters", len(named))
        for name, parameter in named.items():
            if not (isinstance(name, str) and isinstance(parameter, Parameter)):
                raise SettingsError(
                    "Each parameter needs a name as text, and Real(low, high), Integer(low, high) "
                    f"or Choice([…]); got {name!r}: {parameter!r}."
                )
        super().__init__(len(named), 0, 1)
        self.named = dict(named)
        self.is_choice = np.array([isinstance(one, Choice) for one in named.values()])
        self.is_real = np.array([isinstance(one, Real) for one in named.values()])

    def decode(self, genomes: Genomes) -> list[dict[str, Any]]:
        columns = (
            one.values(places) for one, places in zip(self.named.values(), genomes.T, strict=True)
        )
        return [dict(zip(self.named, row, strict=True)) for row in zip(*columns, strict=True)]

    def snap(self, genomes: Genomes) -> Genomes:
        """Move the genes of integers and choices to their values' places, in place."""
        for gene, one in enumerate(self.named.values()):
            if isinstance(one, Choice):
                genomes[:, gene] = one.places(one.positions(genomes[:, gene]))
            elif isinstance(one, Integer):
                genomes[:, gene] = one.places(one.values(genomes[:, gene]))
        return genomes

    def random(self, count: int, rng: Generator) -> Genomes:
        return self.snap(super().random(count, rng))

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        blended = super().cross(genomes, parents, rng)
        mothers, fathers = genomes[parents.T]
        inherited = np.where(rng.random(blended.shape) < 0.5, mothers, fathers)
        return self.snap(np.where(self.is_choice, inherited, blended))

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        # A choice has no near values, and a small step would leave a short range as it was.
        drawn_afresh = np.where(self.is_choice, rate, np.where(self.is_real, 0, rate / 2))
        super().mutate(genomes, rate, rng)
        hit = rng.random(genomes.shape) < drawn_afresh
        genomes[hit] = rng.random(hit.sum())
        self.snap(genomes)

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        squares = np.zeros((len(these), len(those)))
        for this, that, is_choice in zip(these.T, those.T, self.is_choice, strict=True):
            squares += this[:, None] != that if is_choice else (this[:, None] - that) ** 2
        return 1 - np.sqrt(squares / self.length)


def _check_logarithm(parameter: Real | Integer) -> None:
    if parameter.log and parameter.low <= 0:
        raise SettingsError(f"With log=True, low must be above 0; got {parameter}.")


def _from_unit(places: Floats, low: float, high: float, log: bool) -> Floats:
    if log:
        return np.exp(_from_unit(places, math.log(low), math.log(high), False))
    return low + places * (high - low)


def _to_unit(values: Floats, low: float, high: float, log: bool) -> Floats:
    if log:
        return _to_unit(np.log(values), math.log(low), math.log(high), False)
    return ((values - low) / (high - low)).clip(0, 1)


def _label(option: Any) -> str:
    """The same text in every program, so without an object's address."""
    text = getattr(option, "__name__", None) or str(option)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", str(text))
