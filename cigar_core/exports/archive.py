"""The `.cigar` file: a finished experiment as plain arrays, checked when it is read."""

import io
import json
import zipfile
from dataclasses import fields
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from cigar_core.domains import AnyDomain, load_domain
from cigar_core.engine.run import CASE, INJECTION, NO_CASE, TRACE
from cigar_core.errors import CigarError, LimitError, SettingsError
from cigar_core.experiment.result import Experiment, unit_keys
from cigar_core.experiment.stream import FAMILIES, bare
from cigar_core.experiment.unit import Unit
from cigar_core.memory.arrays import SCORE, Arrays
from cigar_core.settings.controls import validate
from cigar_core.settings.hosting import MEGABYTE
from cigar_core.settings.methods import METHODS
from cigar_core.settings.own_methods import LONGEST_NAME, NAME, OwnMethod
from cigar_core.settings.search import Settings
from cigar_core.store.codec import UNREADABLE

FORMAT = 1
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
TABLES = {"scores": SCORE, "trace": TRACE, "cases": CASE, "injections": INJECTION}
MethodName = Annotated[str, Field(pattern=NAME, max_length=LONGEST_NAME)]


class Manifest(BaseModel):
    format: int
    title: str
    notes: str
    first: int = Field(ge=0)
    settings: dict[str, Any]
    own_methods: dict[MethodName, OwnMethod] = Field({}, max_length=100)


def write_archive(experiment: Experiment) -> bytes:
    if experiment.settings.recorded:
        raise CigarError(
            "Recorded problems are Python code, which this file cannot hold. `cigar backup` keeps "
            "their results."
        )
    manifest = Manifest(
        format=FORMAT,
        title=experiment.title,
        notes=experiment.notes,
        first=experiment.first,
        settings=experiment.settings.model_dump(mode="json") | {"continues": None},
        own_methods=dict(experiment.own_methods),
    )
    arrays: dict[str, Any] = {"manifest": np.frombuffer(manifest.model_dump_json().encode(), "u1")}
    for method, repeat in unit_keys(experiment.settings):
        details = experiment.details((method, repeat))
        if details is None:
            raise CigarError("Only a finished experiment can be exported whole.")
        for name, array in {**experiment.scores[method, repeat], **details}.items():
            arrays[f"{method}/{repeat}/{name}"] = array
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def read_archive(data: bytes, max_bytes: int = MAX_UNPACKED_BYTES) -> Experiment:
    """The experiment in a file. All of it is checked, since compiled code ignores bounds."""
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(member.file_size for member in members) > max_bytes:
            raise LimitError(f"This file unpacks to more than {max_bytes // MEGABYTE:,} MB.")
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as archive:
            return _experiment(dict(archive))
    except SettingsError as error:
        raise CigarError(f"This file's settings cannot be used here. {error}") from error
    except (*UNREADABLE, AttributeError, ArithmeticError) as error:
        raise CigarError("This is not a whole, unaltered CIGAR experiment file.") from error


def _experiment(arrays: Arrays) -> Experiment:
    described = arrays["manifest"].tobytes()
    if json.loads(described)["format"] > FORMAT:
        raise CigarError("This file was written by a newer CIGAR. Upgrade to import it.")
    manifest = Manifest.model_validate_json(described)
    domain = load_domain(str(manifest.settings["domain"]))
    settings = _settings(domain, manifest)
    grouped: dict[str, dict[str, Any]] = {}
    for path, array in arrays.items():
        unit, _, name = path.rpartition("/")
        grouped.setdefault(unit, {})[name] = np.ascontiguousarray(array)
    units = {key: grouped[f"{key[0]}/{key[1]}"] for key in unit_keys(settings)}
    for unit_arrays in units.values():
        _check_tables(unit_arrays, manifest.first + settings.problems)
        _check_counts(unit_arrays)
        _check_shapes(unit_arrays)
        _check_solutions(domain, settings, unit_arrays)
    return Experiment(
        settings=settings,
        objective=domain.objective,
        maximise=domain.maximise,
        scores={key: {n: unit.pop(n) for n in ("scores", "trace")} for key, unit in units.items()},
        details=units.get,
        first=manifest.first,
        title=manifest.title,
        notes=manifest.notes,
        own_methods=manifest.own_methods,
    )


def _settings(domain: AnyDomain, manifest: Manifest) -> Settings:
    """Own methods need not be installed here, since the file describes them."""
    values: dict[str, Any] = {**manifest.settings, "continues": None}
    methods, baseline = tuple(dict.fromkeys(values["methods"])), values.get("baseline")
    _require([method in METHODS or method in manifest.own_methods for method in methods])
    _require(len(methods) > 0 and baseline in (None, *methods))
    settings: Settings = validate(domain.settings, values | {"methods": "ga", "baseline": None})
    return settings.model_copy(update={"methods": methods, "baseline": baseline})


def _require(condition: Any) -> None:
    if not np.all(condition):
        raise ValueError("The arrays contradict each other.")


def _check_tables(arrays: Arrays, problems: int) -> None:
    _require([arrays[n].dtype == dtype and arrays[n].ndim == 1 for n, dtype in TABLES.items()])
    scores, cases, injections = arrays["scores"], arrays["cases"], arrays["injections"]
    _require(len(scores) == problems and len(arrays["genomes"]) == len(cases))
    for name, least in (("trace", 1), ("cases", 1), ("injections", 0)):
        _require(scores[name].min() >= least and scores[name].sum() == len(arrays[name]))
    ends = np.cumsum(scores["cases"])
    _require(scores["best"] == cases["value"][ends - 1])
    known = np.repeat(ends - scores["cases"], scores["injections"])
    _require((injections["case"] >= NO_CASE) & (injections["case"] < known))
    _require((injections["share"] >= 0) & (injections["share"] < 2))
    _require((scores["family"] >= -1) & (scores["family"] < FAMILIES))
    _require(scores["evaluations_to_best"] == cases["evaluations"][ends - 1])
    _require(scores["generation_of_best"] == cases["generation"][ends - 1])
    _require(~np.isnan(arrays["trace"]["value"]))


def _check_counts(arrays: Arrays) -> None:
    """Every event of a run must lie within the run's evaluations."""
    scores = arrays["scores"]
    for name in ("trace", "cases", "injections"):
        table, spent = arrays[name], np.repeat(scores["evaluations"], scores[name])
        for column in {"evaluations", "generation", "survived"} & {*(table.dtype.names or ())}:
            _require((table[column] >= (column == "evaluations")) & (table[column] <= spent))


def _check_shapes(arrays: Arrays) -> None:
    """Any finite numbers will do: a method passes over a shape that does not fit its genomes."""
    if arrays.keys() & {"shapes", "shape_sizes"}:
        shapes, sizes = arrays["shapes"], arrays["shape_sizes"]
        _require(shapes.dtype == np.float32 and sizes.dtype == np.int64)
        _require(sizes.shape == arrays["scores"].shape and shapes.shape == (sizes.sum(),))
        _require(np.isfinite(shapes).all() and sizes.min() >= 0)


def _check_solutions(domain: AnyDomain, settings: Settings, arrays: Arrays) -> None:
    """Each problem has the form that the settings give, and each case the score that it claims."""
    rng = np.random.default_rng(0)
    model = domain.stranger(settings, rng)
    names = [attribute.name for attribute in fields(model)]
    expected = {*TABLES, "genomes", *(f"problem.{name}" for name in names)}
    _require(arrays.keys() - {"shapes", "shape_sizes"} == expected)
    for name in names:
        stored, wanted = arrays[f"problem.{name}"], np.asarray(getattr(model, name))
        _require(stored.dtype == wanted.dtype and stored.shape[1:] == wanted.shape)
        _require(np.isfinite(stored) if wanted.ndim else stored == wanted)
    genomes, sample = arrays["genomes"], model.encoding.random(1, rng)
    _require(genomes.dtype == sample.dtype and genomes.shape[1:] == sample.shape[1:])
    _require(model.encoding.holds(genomes))
    unit = Unit.restore(domain.problem, arrays)
    for problem, run in zip(unit.problems, unit.runs, strict=True):
        _require(domain.is_sound(problem))
        _require(np.allclose(bare(problem).evaluate(run.genomes), run.cases["value"]))
