"""The runs that can be explained: a preset's, which is run, and a stored one, replayed."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from cigar_core.engine import Run, Search, elitist, generational
from cigar_core.errors import CigarError, SettingsError
from cigar_core.experiment.methods import Stop, make_method, make_rules
from cigar_core.experiment.replay import replay
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.stream import Purpose, random_stream
from cigar_core.explain.explanation import Explanation, explain
from cigar_core.explain.inside import SchemaSearch, search_inside
from cigar_core.explain.presets import PRESETS, Preset
from cigar_core.explain.settings import ExplainSettings, PresetAndExplainSettings, PresetSettings
from cigar_core.explain.subject import Subject
from cigar_core.library.experiments import load_experiment
from cigar_core.memory.arrays import Arrays
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Problem
from cigar_core.settings.controls import controls, unknown, validate
from cigar_core.settings.methods import METHODS
from cigar_core.store import Workspace

SURVIVAL = {"generational": generational, "elitist": elitist}


@dataclass(frozen=True)
class FreshRun:
    """A run of a preset or of a user's problem, which is made when it is explained."""

    subject: Subject
    settings: PresetSettings

    def search(self, stop: Stop | None = None) -> tuple[Search, Run]:
        subject, seed = self.subject, self.settings.seed
        method = make_method(self.settings.method, self.settings, CaseBase())
        method.begin(np.zeros(1), random_stream(seed, Purpose.RETRIEVAL, 0))
        rng = random_stream(seed, Purpose.SEARCH, 0)
        search = Search(subject.problem, subject.rules, rng, keep_history=True, stop=stop)
        return search, method.solve(search)

    def explain(self, settings: ExplainSettings, stop: Stop | None = None) -> Explanation:
        return explain(self.subject, settings, *self.search(stop), stop)


@dataclass(frozen=True)
class StoredRun:
    """A run of an experiment, which is replayed when it is explained."""

    subject: Subject
    experiment: Experiment
    place: tuple[str, int, int]

    def explain(self, settings: ExplainSettings, stop: Stop | None = None) -> Explanation:
        replayed = replay(self.experiment, *self.place, stop)
        return explain(
            self.subject, settings, replayed.search, replayed.run, stop, replayed.faithful
        )


def split_settings(changes: Mapping[str, Any]) -> tuple[dict[str, Any], ExplainSettings]:
    """The changes that concern the run, and the settings of its explanation."""
    own = {name: changes[name] for name in controls(ExplainSettings) if name in changes}
    return {n: v for n, v in changes.items() if n not in own}, validate(ExplainSettings, own)


def preset_run(source: str | Problem, changes: Mapping[str, Any]) -> FreshRun:
    """A run of the thesis's GA on the preset of this name, or on a user's problem."""
    if not isinstance(source, str):
        name = None
        preset = Preset("Your problem", "", lambda _: source, None, population=20, generations=19)
    elif source in PRESETS:
        name, preset = source, PRESETS[source]
    else:
        raise SettingsError(unknown("preset", source, PRESETS))
    defaults = {key: getattr(preset, key) for key in ("population", "generations", "mutation")}
    settings = validate(PresetAndExplainSettings, {**defaults, **changes})
    subject = Subject(
        preset.title,
        preset.objective,
        preset.problem(random_stream(settings.seed, Purpose.PROBLEMS, 0)),
        replace(make_rules(settings), survive=SURVIVAL[settings.survival]),
        settings.seed,
        run={"preset": name, **split_settings(settings.model_dump())[0]},
        run_label=(
            f"{METHODS[settings.method].label}, population {settings.population:,}, "
            f"{settings.budget:,} tries, seed {settings.seed}"
        ),
        optimum=preset.optimum,
        draw_schema=preset.draw_schema,
        answer_parts=preset.answer_parts,
    )
    return FreshRun(subject, settings)


def stored_run(experiment: Experiment, method: str, repeat: int, problem: int) -> StoredRun:
    experiment.check_run(method, repeat, problem)
    if (missing := experiment.missing_code(method)) or not experiment.domain:
        raise CigarError(f"This run cannot be explained: {missing}.")
    if not (unit := experiment.unit(method, repeat)):
        raise CigarError("This run has not finished, so it cannot be explained yet.")
    settings = experiment.settings
    place = {"method": method, "repeat": repeat, "problem": problem}
    subject = Subject(
        experiment.title,
        experiment.objective,
        unit.problems[problem],
        make_rules(settings),
        settings.seed,
        run={"experiment": experiment.id, **place, "seed": settings.seed},
        run_label=(
            f"{experiment.label(method)}, repeat {repeat + 1} of {settings.repeats}, "
            f"problem {problem + 1} of {experiment.last + 1}, seed {settings.seed}"
        ),
        draw_schema=getattr(experiment.domain, "draw_schema", None),
        about_genes=experiment.domain.about_genes,
        case_base=unit.case_base,
        answer_parts=experiment.domain.answer_parts,
    )
    return StoredRun(subject, experiment, (method, repeat, problem))


def find_run(workspace: Workspace, source: Mapping[str, Any]) -> FreshRun | StoredRun:
    """The run that `source` names: by `preset` and `changes`, or by `experiment` and `place`."""
    if "preset" in source:
        return preset_run(source["preset"], source["changes"])
    return stored_run(load_experiment(workspace, source["experiment"]), *source["place"])


def compute_explanation(
    workspace: Workspace,
    stop: Stop,
    source: Mapping[str, Any],
    fitness_weight: float,
    version: int = 0,
) -> Arrays:
    """`version` makes the request a new one after the stored form changes."""
    settings = validate(ExplainSettings, {"fitness_weight": fitness_weight})
    return find_run(workspace, source).explain(settings, stop).arrays()


def compute_schema_search(
    workspace: Workspace, stop: Stop, source: Mapping[str, Any], schema: str
) -> Arrays:
    found = search_inside(find_run(workspace, source).subject, schema, stop)
    return {name: np.asarray(value) for name, value in asdict(found).items()}


def restore_schema_search(arrays: Arrays) -> SchemaSearch:
    values: dict[str, Any] = {name: a if a.ndim else a.item() for name, a in arrays.items()}
    return SchemaSearch(**values)
