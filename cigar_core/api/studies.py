"""Sweeps, comparisons, tests of the paper's claims and estimates of run time."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from cigar_core.api.experiments import Results, open_experiment
from cigar_core.api.sources import Source, input_files, read_settings
from cigar_core.errors import SettingsError
from cigar_core.experiment.verdict import Verdict
from cigar_core.figures.studies import comparison_charts, sweep_charts
from cigar_core.jobs.direct import check_workers, run_together
from cigar_core.jobs.estimate import estimate
from cigar_core.library.studies import save_study
from cigar_core.output.chart import Chart
from cigar_core.settings.arguments import checked
from cigar_core.settings.search import Settings
from cigar_core.store import operator_workspace
from cigar_core.studies import seeding as two_problems
from cigar_core.studies.claims import claim_designs
from cigar_core.studies.comparison import Comparison, check_count
from cigar_core.studies.design import Axes, Design, Study, sweep_design
from cigar_core.studies.gains import sweep_table, sweep_verdict
from cigar_core.studies.judging import findings_on, findings_table

Vary = Annotated[
    Mapping[str, Any] | None,
    'a dictionary that maps each setting to its values, such as {"change": [5, 20]}',
]


@checked
@dataclass(frozen=True)
class SweepResults:
    study: Study
    inputs: tuple[Path, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return sweep_verdict(self.study)

    @property
    def cells(self) -> list[Results]:
        """The experiment of each combination, in the order of the table's `cell`."""
        return [Results(experiment, self.inputs) for experiment in self.study.experiments]

    def table(self) -> pd.DataFrame:
        """One row for each combination and method, with its gain over the baseline."""
        return sweep_table(self.study)

    def charts(self) -> dict[str, Chart]:
        return sweep_charts(self.study)

    def save(self) -> str:
        """Store the sweep, for the dashboard and the command line, and return its id."""
        return save_study(operator_workspace(), self.study).id


@checked
class ComparedResults(Comparison):
    def charts(self) -> dict[str, Chart]:
        return comparison_charts(self)


@checked
def run_sweep(
    preset: Source,
    /,
    vary: Vary = None,
    *,
    seeding: bool = False,
    workers: int = 1,
    **settings: Any,
) -> SweepResults:
    """Run every combination of the values in `vary`, or with `seeding` the two-problem experiment.

    Nothing is stored until you `save`.
    """
    design = read_design(preset, vary or {}, seeding, settings)
    return SweepResults(_run(design, workers), input_files(preset, design.cells[0]))


@checked
def check_claims(*claims: str, workers: int = 1, **settings: Any) -> pd.DataFrame:
    """Test the paper's claims, by default all. One row for each prediction, with its verdict."""
    studies = (_run(design, workers) for design in claim_designs(claims, settings))
    return findings_table(findings_on(studies, claims))


@checked
def compare_experiments(*experiments: Results | str) -> ComparedResults:
    """Set results, or stored experiments given by id, against the first of them."""
    check_count(len(experiments))
    opened = [one if isinstance(one, Results) else open_experiment(one) for one in experiments]
    return ComparedResults([results.experiment for results in opened])


@checked
def estimate_seconds(
    preset: Source,
    /,
    vary: Vary = None,
    *,
    seeding: bool = False,
    workers: int = 1,
    **settings: Any,
) -> float:
    """Roughly how long `run_experiment` or `run_sweep` would take on this machine."""
    check_workers(workers)
    return estimate(read_cells(preset, vary or {}, seeding, settings), workers)


def read_cells(
    preset: Source, vary: Axes, seeding: bool, changes: Mapping[str, Any]
) -> tuple[Settings, ...]:
    """The experiments of a sweep; with nothing to vary, the one experiment."""
    if vary or seeding:
        return read_design(preset, vary, seeding, changes).cells
    return (read_settings(preset, changes),)


def read_design(preset: Source, vary: Axes, seeding: bool, changes: Mapping[str, Any]) -> Design:
    base = read_settings(preset, changes)
    if not seeding:
        return sweep_design(base, vary)
    if fixed := [name for name in changes if name in (*two_problems.TWO_PROBLEMS, "stage")]:
        raise SettingsError(f"{fixed[0]} cannot be changed: the seeding experiment sets it.")
    if "repeats" not in base.model_fields_set:
        base = read_settings(preset, {**changes, "repeats": two_problems.REPEATS})
    return two_problems.seeding_design(base, vary)


def _run(design: Design, workers: int) -> Study:
    return Study(design, run_together(design.cells, workers))
