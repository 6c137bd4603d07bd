"""One problem that `optimise` has solved, and its stored form."""

import hashlib
import time
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cigar_core.encodings.spaces import Space
from cigar_core.engine import Run
from cigar_core.engine.run import TRACE
from cigar_core.errors import DamageError
from cigar_core.memory.arrays import detail_arrays, restore_runs, score_arrays
from cigar_core.numerics.problem import Floats, Genomes, Table
from cigar_core.store import pack, unpack
from cigar_core.store.record import new_id

Ending: TypeAlias = Literal["evaluations", "target", "exhausted", "stopped"]


class SearchInfo(BaseModel):
    """The metadata of a search: its space, identity and outcome."""

    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants")

    space: Space
    id: str = Field(default_factory=new_id)
    began: float | None = Field(default_factory=time.time)
    """Seconds since 1970; None for a problem that the first release stored."""
    seed: int = 0
    ended: Ending = "stopped"
    answer: tuple[float, ...] = ()
    """The best genome."""
    value: float = np.nan
    helped_by: tuple[int, ...] = ()
    """The problems whose answers this one's descends from, the closest relative first."""


class History(NamedTuple):
    """Every call of the function, in the order in which they were asked for."""

    genomes: Genomes
    """Of a very long search, only the first ones."""
    values: Floats

    def best_so_far(self, maximise: bool) -> Floats:
        """The best value up to each call; NaN until there is one."""
        return (np.fmax if maximise else np.fmin).accumulate(self.values)

    def improvements(self, maximise: bool) -> Table:
        """A run's `trace`: the first call, and each that beat all before it."""
        sign = 1 if maximise else -1
        best = np.fmax(sign * self.best_so_far(maximise), -np.inf)
        rows = np.flatnonzero(np.append(True, best[1:] > best[:-1]))
        return np.array(list(zip(rows + 1, sign * best[rows], strict=True)), TRACE)

    def table(self, space: Space) -> pd.DataFrame:
        """A row for each call: the point, its value, and the best value so far."""
        taken = {name: f"{name} (parameter)" for name in ("value", "best", "evaluation")}
        table = space.table(self.genomes).rename(columns=taken).reindex(range(len(self.values)))
        table.index = pd.RangeIndex(1, len(table) + 1, name="evaluation")
        return table.assign(value=self.values, best=self.best_so_far(space.maximise))


class OwnProblem(NamedTuple):
    """A solved problem in a memory of `optimise`."""

    number: int
    """Its place in its memory, from 1."""
    about: SearchInfo
    run: Run
    """Its `evaluations` and `trace` count calls of the function."""
    signature: Floats


def ancestor_runs(run: Run, starts: Sequence[int]) -> list[int]:
    """The earlier runs whose cases are ancestors of this one's answer, the largest share first.

    `starts` has the number of each earlier run's first case.
    """
    ancestors = run.injections[(run.injections["case"] >= 0) & (run.injections["share"] > 0)]
    cases = ancestors["case"][(-ancestors["share"]).argsort()].tolist()
    return list(dict.fromkeys(bisect_right(starts, case) - 1 for case in cases))


def evaluations_by_id(problems: Iterable[OwnProblem]) -> dict[str, int]:
    return {problem.about.id: problem.run.evaluations for problem in problems}


def pack_problem(about: SearchInfo, run: Run, signature: Floats) -> bytes:
    arrays = {**score_arrays([run], [0]), **detail_arrays([run]), "signature": signature}
    return pack({**arrays, "about": _as_array(about)})


def unpack_problem(number: int, data: bytes, request: Mapping[str, str]) -> OwnProblem:
    """A stored problem. The first release kept its space in the memory's `request`."""
    arrays = unpack(data)
    [run] = restore_runs(arrays)
    if "about" in arrays:
        return OwnProblem(number, read_about(arrays["about"].tobytes()), run, arrays["signature"])
    space = Space.from_text(request["holds"])
    if space.kind == "Reals":  # its range was rounded
        ends = np.append(run.genomes, [space.low, space.high])
        space = space.model_copy(update={"low": float(ends.min()), "high": float(ends.max())})
    about = SearchInfo(
        space=space,
        id=f"{number}-{hashlib.sha256(data).hexdigest()[:16]}",
        began=None,
        ended="evaluations",
        answer=run.best_genome.tolist(),
        value=run.best,
    )
    return OwnProblem(number, about, run, arrays["signature"])


def pack_history(about: SearchInfo, history: History) -> bytes:
    return pack({**history._asdict(), "about": _as_array(about)})


def unpack_history(data: bytes) -> tuple[SearchInfo, History]:
    arrays = unpack(data)
    return read_about(arrays["about"].tobytes()), History(arrays["genomes"], arrays["values"])


def read_about(text: bytes) -> SearchInfo:
    try:
        return SearchInfo.model_validate_json(text)
    except ValidationError as error:
        raise DamageError from error


def _as_array(about: SearchInfo) -> Genomes:
    return np.frombuffer(about.model_dump_json().encode(), np.uint8)
