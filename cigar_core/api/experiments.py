"""Running and opening experiments from Python."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.api.sources import Source, input_files, read_settings
from cigar_core.errors import SettingsError
from cigar_core.experiment.replay import DESCENDANT, INJECTED, frames, replay
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.verdict import Verdict, verdict
from cigar_core.exports import tables
from cigar_core.exports.catalogue import EXPORTS
from cigar_core.exports.svg import write_svgs
from cigar_core.figures.catalogue import all_charts
from cigar_core.jobs.direct import run_directly
from cigar_core.library.experiments import (
    continued_experiment,
    load_experiment,
    load_own_code,
    save_experiment,
)
from cigar_core.output.chart import Chart
from cigar_core.output.files import check_writable, write_atomic
from cigar_core.settings.arguments import checked
from cigar_core.settings.controls import unknown
from cigar_core.store import operator_workspace


@checked
@dataclass(frozen=True)
class Results:
    """What an experiment found. Repeats, problems and cases count from 0."""

    experiment: Experiment
    inputs: tuple[Path, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return verdict(self.experiment)

    def table(self) -> pd.DataFrame:
        """One row for each method, repeat and problem."""
        return self.experiment.table()

    def statistics(self) -> pd.DataFrame:
        """One row for each method, over the later half of the problems."""
        return tables.statistics(self.experiment)

    def cases(self) -> pd.DataFrame:
        return tables.cases(self.experiment)

    def injections(self) -> pd.DataFrame:
        """Where each injected case came from, how it scored and what became of it."""
        return tables.injections(self.experiment)

    def replay(self, method: str, repeat: int = 0, problem: int | None = None) -> pd.DataFrame:
        """One run again, generation by generation; by default of the last problem."""
        problem = self.experiment.last if problem is None else problem
        arrays = frames(replay(self.experiment, method, repeat, problem))
        return pd.DataFrame(
            {
                "generation": arrays["generations"],
                "best": arrays["values"][:, 0],
                "median": np.median(arrays["values"], axis=1),
                "injected": (arrays["origins"] == INJECTED).sum(axis=1),
                "descendants": (arrays["origins"] == DESCENDANT).sum(axis=1),
                "matches_record": arrays["faithful"].item(),
            }
        )

    def charts(self, repeat: int = 0, problem: int | None = None) -> dict[str, Chart]:
        """Each has a `title`, a `caption` and a plotly `figure`."""
        return all_charts(self.experiment, repeat, problem)

    def export(self, kind: str, path: str | Path) -> None:
        """Write a file; for `svg`, a folder with every chart."""
        if kind == "svg":
            write_svgs(self.charts(), Path(path))
        elif kind in EXPORTS:
            check_writable(Path(path), *self.inputs)
            write_atomic(Path(path), EXPORTS[kind].write(self.experiment))
        else:
            raise SettingsError(unknown("export", kind, {**EXPORTS, "svg": None}))

    def save(self) -> str:
        """Store the experiment, for the dashboard and the command line, and return its id."""
        return save_experiment(operator_workspace(), self.experiment).id


@checked
def run_experiment(preset: Source, /, *, workers: int = 1, **settings: Any) -> Results:
    """Run a preset, a TOML file or a list of problems, changed by `settings`.

    Nothing is stored until you `save`.
    """
    chosen = read_settings(preset, settings)
    earlier = continued_experiment(operator_workspace(), chosen) if chosen.continues else None
    return Results(run_directly(chosen, workers, earlier), input_files(preset, chosen))


@checked
def open_experiment(experiment_id: str) -> Results:
    """The results of a stored experiment."""
    workspace = operator_workspace()
    load_own_code(workspace, workspace.view(experiment_id, "experiment"))
    return Results(load_experiment(workspace, experiment_id))
