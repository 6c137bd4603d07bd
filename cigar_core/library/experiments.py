"""Experiments in the store: creating, finding and reading them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from cigar_core.domains import CODE_FOLDERS, domain_table, load_domain, register_code
from cigar_core.errors import NotFoundError, SettingsError
from cigar_core.experiment.result import Experiment, UnitKey, unit_keys
from cigar_core.experiment.unit import Unit
from cigar_core.experiment.verdict import verdict
from cigar_core.exports.archive import MAX_UNPACKED_BYTES, read_archive
from cigar_core.exports.settings_file import AT_START, NEEDS_MEMORY
from cigar_core.memory.arrays import Arrays
from cigar_core.output.wording import counted, listed
from cigar_core.settings.controls import controls
from cigar_core.settings.methods import engine_version
from cigar_core.settings.own_methods import OwnMethod, own_methods
from cigar_core.settings.search import Settings
from cigar_core.store import Record, Workspace, pack, unpack

PRESET_GENES = 225
SMALL_POPULATION = 15


class ForeignSettings(Settings, extra="allow"):
    """The settings of a domain that is not loaded. Its own keys are kept, for the TOML export."""


def part_name(kind: str, key: UnitKey) -> str:
    return f"{kind}/{key[0]}/{key[1]}"


def create_experiment(
    workspace: Workspace, settings: Settings, tweaks: str | None = None, **fields: Any
) -> Record:
    """Queue an experiment for the worker, unless `fields` gives it another status.

    `tweaks` is the id of the experiment that its results are to be laid over.
    """
    first, parts = 0, {}
    if earlier := continued_experiment(workspace, settings):
        first = earlier.last + 1
        for key in unit_keys(settings):
            arrays = {**earlier.scores[key], **(earlier.details(key) or {})}
            parts[part_name("inherited", key)] = pack(arrays)
    defaults = {"status": "queued", "title": default_title(settings)}
    request = _request(settings, first, own_methods(settings.methods)) | {"tweaks": tweaks}
    return workspace.create("experiment", parts, request=request, **(defaults | fields))


def save_experiment(workspace: Workspace, experiment: Experiment, **fields: Any) -> Record:
    """Store an experiment that has already finished."""
    parts = {}
    for key, scores in experiment.scores.items():
        parts[part_name("scores", key)] = pack(scores)
        parts[part_name("details", key)] = pack(experiment.details(key) or {})
    return workspace.create(
        "experiment",
        parts,
        request=_request(experiment.settings, experiment.first, experiment.own_methods),
        summary=summarise(experiment),
        progress=1.0,
        **({"title": experiment.title, "notes": experiment.notes} | fields),
    )


def import_experiment(workspace: Workspace, data: bytes) -> Record:
    """Store the experiment in an exported file as this workspace's own."""
    most = MAX_UNPACKED_BYTES if workspace.is_operator else MAX_UNPACKED_BYTES // 10
    return save_experiment(workspace, read_archive(data, most))


def load_experiment(workspace: Workspace, experiment_id: str) -> Experiment:
    record = workspace.view(experiment_id, "experiment")
    settings = stored_settings(record)
    parts, described = workspace.parts(record.id, "scores/"), record.request.get("own_methods", {})
    names = {key: part_name("scores", key) for key in unit_keys(settings)}

    def details(key: UnitKey) -> Arrays | None:
        data = workspace.part(record.id, part_name("details", key))
        if data is None or names[key] not in parts:
            return None
        arrays = unpack(data)
        # The unit may have finished after its scores were read.
        return arrays | unpack(workspace.part(record.id, names[key]) or b"")

    return Experiment(
        settings=settings,
        objective=record.request["objective"],
        maximise=record.request["maximise"],
        scores={key: unpack(parts[name]) for key, name in names.items() if name in parts},
        details=details,
        first=record.request["first"],
        id=record.id,
        title=record.title,
        notes=record.notes,
        own_methods={name: OwnMethod(**own) for name, own in described.items()},
    )


def stored_settings(record: Record) -> Settings:
    """An experiment's settings, unchecked, so that they open if limits change or the domain goes.

    A continuation names its own copy of the memory. The earlier experiment may be deleted, and
    its id would open it to everyone who has a link to this one.
    """
    memory = record.id + AT_START if record.request["first"] else None
    values = record.request["settings"] | {"continues": memory}
    known = values["domain"] in domain_table()
    model: type[Settings] = load_domain(values["domain"]).settings if known else ForeignSettings
    return model.model_construct(**(values | {"methods": tuple(values["methods"])}))


def load_own_code(workspace: Workspace, record: Record) -> None:
    """For the command line and the API: import the domain and methods that the operator named."""
    if not (workspace.is_operator and record.owner == workspace.owner):
        return
    if folder := record.request.get("code_folder"):
        with suppress(SettingsError):
            register_code("domain", record.request["settings"]["domain"], Path(folder))
    for method, folder in record.request.get("method_folders", {}).items():
        with suppress(SettingsError):
            register_code("method", method, Path(folder))


def inherited_unit(workspace: Workspace, experiment: Experiment, key: UnitKey) -> Unit | None:
    """The problems, runs and cases that one unit of a stored experiment began with."""
    if not (experiment.first and experiment.id and experiment.domain):
        return None
    if data := workspace.part(experiment.id, part_name("inherited", key)):
        return Unit.restore(experiment.domain.problem, unpack(data))
    whole = experiment.unit(*key)
    return whole.before(experiment.first) if whole else None


def fixed_by_memory(settings: Settings) -> list[str]:
    """The settings that a continuation must share with the experiment before it."""
    shape = [c.name for c in controls(type(settings)).values() if c.level == "problem"]
    return [name for name in ("domain", "seed", *shape) if name != "stream"]


def continued_experiment(workspace: Workspace, settings: Settings) -> Experiment | None:
    """The experiment whose memory `settings` starts with, if its cases fit."""
    if not settings.continues:
        return None
    earlier = _memory_at(workspace, settings.continues)
    for name in fixed_by_memory(settings):
        control, before = controls(type(settings))[name], getattr(earlier.settings, name, None)
        if getattr(settings, name) != before:
            raise SettingsError(
                f"To continue with this memory, {control.title} ({name}) must stay {before!r}."
            )
    if not set(unit_keys(settings)) <= set(earlier.scores):
        raise SettingsError(
            f"This memory exists for {counted(earlier.settings.repeats, 'repeat')} of "
            f"{listed(earlier.methods)}; ask for no more than that."
        )
    load_domain(settings.domain).check_settings(settings, earlier.last + 1)
    return earlier


def _memory_at(workspace: Workspace, reference: str) -> Experiment:
    """The experiment that `continues` names: its final state, or with `/start` its first."""
    try:
        record = workspace.view(reference.removesuffix(AT_START), "experiment")
    except NotFoundError:
        missing = f"The memory to continue, {reference[:60]}, is not stored here. {NEEDS_MEMORY}"
        raise NotFoundError(missing) from None
    stored = load_experiment(workspace, record.id)
    if not reference.endswith(AT_START):
        if record.status != "finished":
            raise SettingsError("Only a finished experiment can be continued.")
        return stored
    keys = unit_keys(stored.settings)
    units = {key: unit for key in keys if (unit := inherited_unit(workspace, stored, key))}
    if not units:
        raise SettingsError(f"{record.id} began without a memory. Leave out {AT_START}.")
    return replace(
        stored,
        settings=stored.settings.model_copy(update={"problems": stored.first}),
        first=0,
        scores={key: unit.scores() for key, unit in units.items()},
        details=lambda key: units[key].details(),
    )


def default_title(settings: Settings) -> str:
    more = "more " if settings.continues else ""
    problems = counted(settings.problems, f"{more}{settings.stream} problem")
    return f"{load_domain(settings.domain).title}: {problems}"


def summarise(experiment: Experiment) -> dict[str, Any]:
    return asdict(verdict(experiment))


def _cost(settings: Settings) -> int:
    """Evaluations, weighted where each is slower than in a preset. Visitors' limits count these."""
    problem = load_domain(settings.domain).stranger(settings, np.random.default_rng(0))
    weight = max(problem.encoding.length / PRESET_GENES, 1, SMALL_POPULATION / settings.population)
    return round(settings.cost * weight)


def _request(settings: Settings, first: int, own: Mapping[str, OwnMethod]) -> dict[str, Any]:
    domain = load_domain(settings.domain)
    return {
        "settings": settings.model_dump(mode="json"),
        "objective": domain.objective,
        "maximise": domain.maximise,
        "first": first,
        "code_folder": CODE_FOLDERS.get(settings.domain),
        "method_folders": {name: CODE_FOLDERS[name] for name in own if name in CODE_FOLDERS},
        "own_methods": {name: method.model_dump() for name, method in own.items()},
        "cost": _cost(settings),
        "engine": engine_version(settings.methods),
    }
