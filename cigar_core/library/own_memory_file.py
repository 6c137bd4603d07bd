"""A memory of `optimise` as a file of plain arrays. All of it is checked when it is read."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cigar_core.encodings import Bits, Parameters, Permutation, Reals, Sequence
from cigar_core.encodings.shared import check_size
from cigar_core.encodings.spaces import RESIZABLE, Space
from cigar_core.engine.run import CASE, INJECTION, TRACE, Run
from cigar_core.errors import CigarError, LimitError
from cigar_core.exports.archive import MAX_UNPACKED_BYTES
from cigar_core.library.own_problems import History, OwnProblem, SearchInfo
from cigar_core.memory.arrays import Arrays
from cigar_core.numerics.problem import Genomes
from cigar_core.planning.fields import require
from cigar_core.settings.hosting import MEGABYTE
from cigar_core.store.codec import UNREADABLE

SUFFIX = ".npz"
VERSION = 1
MAX_SEARCHES = 10_000
HEADER_BYTES = 256
"""The most that NumPy writes before one of these arrays."""
LISTS = {
    "trace": TRACE,
    "cases": CASE,
    "injections": INJECTION,
    "shape": np.dtype("<f4"),
    "signature": np.dtype("<f8"),
}
RUN, HISTORY = {*LISTS, "genomes"}, {"points", "values"}


class Contents(NamedTuple):
    problems: list[tuple[OwnProblem, History | None]]
    """Numbered from 1 without a gap."""
    abandoned: list[tuple[SearchInfo, History]]


class _Problem(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    about: SearchInfo
    evaluations: Annotated[int, Field(ge=1, lt=2**31)]
    unusable: Annotated[int, Field(ge=0, lt=2**31)]


class _Manifest(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    version: Literal[1]
    problems: Annotated[list[_Problem], Field(fail_fast=True)]
    abandoned: Annotated[list[SearchInfo], Field(fail_fast=True)]


def is_memory_file(path: Path) -> bool:
    with suppress(*UNREADABLE), zipfile.ZipFile(path) as archive:
        return "memory.npy" in archive.namelist()
    return False


def write_own_memory(contents: Contents) -> bytes:
    arrays: dict[str, Any] = {}
    manifest = _Manifest(version=1, problems=[], abandoned=[a for a, _ in contents.abandoned])

    def add(folder: str, history: History | None, **named: Any) -> None:
        named |= {"points": history.genomes, "values": history.values} if history else {}
        arrays.update({f"{folder}/{name}": array for name, array in named.items()})

    for (number, about, run, signature), history in contents.problems:
        named = vars(run) | {"signature": signature}
        counts = {name: named.pop(name) for name in ("evaluations", "unusable")}
        manifest.problems.append(_Problem(about=about, **counts))
        add(f"problem/{number}", history, **named)
    for number, (_, history) in enumerate(contents.abandoned, 1):
        add(f"abandoned/{number}", history)
    arrays["memory"] = np.frombuffer(manifest.model_dump_json().encode(), np.uint8)
    size = sum(array.nbytes + HEADER_BYTES for array in arrays.values())
    searches = len(contents.problems) + len(contents.abandoned)
    if size > MAX_UNPACKED_BYTES or searches > MAX_SEARCHES:
        raise LimitError(f"{_limits(MAX_UNPACKED_BYTES)} `cigar backup` can copy this memory.")
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def read_own_memory(data: bytes, max_bytes: int = MAX_UNPACKED_BYTES) -> Contents:
    """The contents of a file, fully checked, since compiled code ignores bounds."""
    manifest, folders = _unpack(data, max_bytes)
    contents, count = Contents([], []), len(manifest.problems)
    for number, entry in enumerate(manifest.problems, 1):
        with _located(f"Problem {number} of the file"):
            require(
                all(0 < helper <= count and helper != number for helper in entry.about.helped_by),
                "helped_by must name other problems of the file",
            )
            contents.problems.append(_problem(number, entry, folders.pop(f"problem/{number}", {})))
    for number, about in enumerate(manifest.abandoned, 1):
        with _located(f"Abandoned search {number} of the file"):
            arrays = folders.pop(f"abandoned/{number}", {})
            _check_names(arrays, HISTORY)
            _check_about(about)
            contents.abandoned.append((about, _history(about.space, arrays)))
    with _located("The file"):
        solved = [entry.about for entry in manifest.problems]
        require(not folders, "it has arrays that belong to none of its searches")
        require(any(contents), "it holds no search")
        for searches in (solved, manifest.abandoned):
            require(len({a.id for a in searches}) == len(searches), "two searches have one id")
        require(
            all(about.space.carries_into(solved[0].space) for about in solved),
            "its problems differ in their kind of genome or their direction",
        )
    return contents


def _limits(max_bytes: int) -> str:
    size = f"{max_bytes // MEGABYTE:,} MB unpacked"
    return f"A memory's file holds at most {MAX_SEARCHES:,} searches and {size}."


def _unpack(data: bytes, max_bytes: int) -> tuple[_Manifest, dict[str, dict[str, Any]]]:
    folders: dict[str, dict[str, Any]] = {}
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as archive:
            sizes = [member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()]
            if sum(sizes) > max_bytes or len(sizes) > 1 + MAX_SEARCHES * len(RUN | HISTORY):
                raise LimitError(_limits(max_bytes))
            described = json.loads(text := archive["memory"].tobytes())
            if described["version"] > VERSION:
                raise CigarError("This file was written by a newer CIGAR. Upgrade to import it.")
            if len(described["problems"]) + len(described["abandoned"]) > MAX_SEARCHES:
                raise LimitError(_limits(max_bytes))
            for path in set(archive) - {"memory"}:
                folder, _, name = path.rpartition("/")
                folders.setdefault(folder, {})[name] = np.asarray(archive[path], order="C")
    except (*UNREADABLE, AttributeError) as error:
        raise CigarError(
            "Nothing was imported. This file is damaged, or is not a memory of `optimise`."
        ) from error
    with _located("The file's description"):
        return _Manifest.model_validate_json(text, extra="forbid"), folders


@contextmanager
def _located(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        cause = repr(f"{'.'.join(map(str, first['loc']))}: {first['msg']}"[:200])
        raise CigarError(f"Nothing was imported. {place}: {cause}.") from None
    except CigarError as error:
        raise CigarError(f"Nothing was imported. {place}: {str(error).rstrip('.')}.") from None


def _problem(number: int, entry: _Problem, arrays: Arrays) -> tuple[OwnProblem, History | None]:
    about, space, has_history = entry.about, entry.about.space, bool(arrays.keys() & HISTORY)
    _check_names(arrays, RUN | HISTORY if has_history else RUN)
    for name, dtype in LISTS.items():
        require(arrays[name].dtype == dtype and arrays[name].ndim == 1, f"{name} has another type")
    run = Run(entry.evaluations, entry.unusable, **{n: arrays[n] for n in RUN - {"signature"}})
    _check_about(about)
    _check_genomes("genomes", run.genomes, space)
    require(len(run.genomes) == len(run.cases) > 0, "it needs cases, each with a genome")
    require(np.isfinite(run.shape).all(), "shape must be finite")
    with np.errstate(invalid="ignore"):
        answer = np.array([about.answer]).astype(run.genomes.dtype)
    require(answer.tolist() == [list(about.answer)], "answer is not a genome of its space")
    _check_genomes("answer", answer, space)
    require(not np.isnan(about.value), "it has no value")
    calls, fitness = run.trace["evaluations"], run.trace["value"] * (1 if space.maximise else -1)
    require(
        calls[:1].tolist() == [1]
        and calls[-1] <= run.evaluations
        and not np.isnan(fitness[0])
        and ((calls[1:] > calls[:-1]) & (fitness[1:] > fitness[:-1])).all(),
        "trace must begin at the first evaluation and improve",
    )
    if history := _history(space, arrays) if has_history else None:
        require(
            len(history.values) == run.evaluations
            and np.array_equal(history.improvements(space.maximise), run.trace),
            "its values contradict its trace or its number of evaluations",
        )
    return OwnProblem(number, about, run, arrays["signature"]), history


def _history(space: Space, arrays: Arrays) -> History:
    points, values = arrays["points"], arrays["values"]
    require(values.dtype == np.float64 and values.ndim == 1, "values has another type")
    _check_genomes("points", points, space)
    require(len(values) >= max(len(points), 1), "it needs values, one for each point")
    return History(points, values)


def _check_names(arrays: Arrays, names: set[str]) -> None:
    require(arrays.keys() == names, f"its arrays must be {', '.join(sorted(names))}")


def _check_about(about: SearchInfo) -> None:
    require(about.model_fields_set >= {"id", "began"}, "it lacks id or began")
    require(bool(re.fullmatch("[0-9a-f-]{1,40}", about.id)), "its id is not one of CIGAR's")
    require(about.began is None or 0 <= about.began <= 1e10, "began is not a date")


def _check_genomes(name: str, genomes: Genomes, space: Space) -> None:
    require(genomes.shape[1:] == (space.length,), f"{name} must have {space.length:,} genes")
    if encoding := _encoding(space):
        like = encoding.random(1, np.random.default_rng(0))
        require(genomes.dtype == like.dtype, f"{name} must be of the type {like.dtype}")
        require(encoding.holds(genomes), f"{name} must lie within its space")
    else:
        numbers = genomes.dtype.kind in "biuf" and genomes.dtype.isnative
        require(numbers and np.isfinite(genomes).all(), f"{name} must be finite numbers")


@lru_cache(maxsize=1)
def _encoding(space: Space) -> Bits | Permutation | Reals | Sequence | None:
    """The encoding that checks a space's genomes; None for a class of the user's own."""
    check_size("length", space.length)
    require(space.kind.isidentifier(), "its kind of genome is not the name of a class")
    match space.kind, bool(space.named):
        case "Bits", False:
            return Bits(space.length)
        case "Permutation" | "Tour", False:
            return Permutation(space.length)
        case "Sequence", False:
            return Sequence(space.length, space.symbols)
        case "Reals", False:
            return Reals(space.length, np.array(space.low), np.array(space.high))
        case kind, False if kind != "Parameters":
            return None
    require(
        space.kind == "Parameters" or space.kind not in RESIZABLE, "its genes cannot have names"
    )
    require(len(dict(space.named)) == len(space.named) == space.length, "each gene needs one name")
    require(
        all(np.isfinite([r.low, r.high]).all() for _, r in space.named), "a range is not finite"
    )
    return Parameters({name: one.parameter() for name, one in space.named})
