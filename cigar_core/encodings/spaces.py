"""An encoding as stored data, and genomes carried from one encoding into a changed one."""

import re
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.random import Generator
from pydantic import BaseModel, ConfigDict

from cigar_core.encodings.parameters import Choice, Integer, Parameter, Parameters, Real
from cigar_core.encodings.permutations import Permutation, Tour
from cigar_core.encodings.reals import Reals
from cigar_core.encodings.sequences import Sequence
from cigar_core.numerics.problem import Encoding, Genomes

RESIZABLE = ("Bits", "Reals", "Sequence", "Permutation", "Tour", "Parameters")


class Range(BaseModel):
    """One named parameter."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["Real", "Integer", "Choice"]
    low: float = 0
    high: float = 0
    log: bool = False
    options: tuple[str, ...] = ()

    @classmethod
    def of(cls, parameter: Parameter) -> Self:
        if isinstance(parameter, Choice):
            return cls(kind="Choice", options=parameter.labels)
        return cls(kind="Real" if isinstance(parameter, Real) else "Integer", **vars(parameter))

    def parameter(self) -> Parameter:
        """With a choice's options as their labels."""
        if self.kind == "Choice":
            return Choice(self.options)
        if self.kind == "Integer":
            return Integer(int(self.low), int(self.high), self.log)
        return Real(self.low, self.high, self.log)


class Space(BaseModel):
    """What a problem's genomes were, and which way was better."""

    model_config = ConfigDict(frozen=True)

    kind: str
    """The name of the encoding's class."""
    maximise: bool
    length: int
    symbols: int = 0
    low: float | tuple[float, ...] = 0
    high: float | tuple[float, ...] = 0
    named: tuple[tuple[str, Range], ...] = ()

    @classmethod
    def of(cls, encoding: Encoding, maximise: bool) -> Self:
        more: dict[str, Any] = {}
        match encoding:
            case Parameters():
                more = {"named": [(name, Range.of(one)) for name, one in encoding.named.items()]}
            case Reals():
                more = {"low": encoding.low, "high": encoding.high}
            case Sequence():
                more = {"symbols": encoding.symbols}
        return cls(kind=type(encoding).__name__, maximise=maximise, length=encoding.length, **more)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """From the form in which the first release stored it: "Bits(length=8), maximised"."""
        sizes = dict(re.findall(r"(\w+)=([^,)]+)", text))
        return cls(kind=text.partition("(")[0], maximise=text.endswith("maximised"), **sizes)

    def __str__(self) -> str:
        genomes = "named parameters" if self.named else f"{self.kind}(length={self.length})"
        return f"{genomes}, {'maximised' if self.maximise else 'minimised'}"

    def carries_into(self, other: "Space") -> bool:
        fits = self.kind in RESIZABLE or self.length == other.length
        return fits and (self.kind, self.maximise) == (other.kind, other.maximise)

    def table(self, genomes: Genomes) -> pd.DataFrame:
        """A row for each genome, and a column for each parameter or gene. Choices are labels."""
        genomes = genomes.astype(np.result_type(genomes, np.int64))
        if not self.named:
            return pd.DataFrame(genomes, columns=[f"x{gene}" for gene in range(self.length)])
        columns = zip(self.named, genomes.T, strict=True)
        return pd.DataFrame({name: one.parameter().values(x) for (name, one), x in columns})


def carry(genomes: Genomes, old: Space, new: Encoding, rng: Generator) -> Genomes:
    """The nearest genomes of the new encoding. What the old one lacked is drawn at random."""
    carried, shared = new.random(len(genomes), rng), min(old.length, new.length)
    kept = genomes[:, :shared]
    match new:
        case Parameters():
            earlier = {name: (one, x) for (name, one), x in zip(old.named, genomes.T, strict=True)}
            for gene, (name, parameter) in enumerate(new.named.items()):
                if name in earlier:
                    _carry_gene(*earlier[name], parameter, carried[:, gene])
        case Permutation() | Tour():
            for row, order in zip(carried, genomes, strict=True):
                row[row < shared] = order[order < shared]
        case Sequence():
            carried[:, :shared] = np.where(kept < new.symbols, kept, carried[:, :shared])
        case Reals():
            carried[:, :shared] = kept
            carried = carried.clip(*new.bounds)
        case _:
            carried[:, :shared] = kept
    return carried


def _carry_gene(old: Range, places: Genomes, new: Parameter, carried: Genomes) -> None:
    """Write the places of the same values into `carried`, where the new parameter has them."""
    values = old.parameter().values(places)
    if isinstance(new, Choice):
        positions = {label: position for position, label in enumerate(new.labels)}
        found = np.array([positions.get(str(value), np.nan) for value in values])
    else:
        found = pd.to_numeric(pd.Series(values), errors="coerce").to_numpy(np.float64)
    known = ~np.isnan(found)
    carried[known] = new.places(found[known])
