"""Tidy tables of an experiment's whole repeats. Repeats, problems and cases count from 0."""

from collections.abc import Callable
from dataclasses import asdict

import numpy as np
import pandas as pd

from cigar_core.experiment.fates import case_table, injection_table
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import compare
from cigar_core.experiment.targets import times_to_target
from cigar_core.experiment.unit import Unit
from cigar_core.numerics.problem import Genome
from cigar_core.studies.gains import mean_columns


def statistics(experiment: Experiment) -> pd.DataFrame:
    """Each method over the later half of the problems, with its gain over the baseline."""
    gains, rows = compare(experiment), []
    for method, times in times_to_target(experiment).items():
        gain = asdict(gains[method]) if method in gains else {}
        rows.append(
            {"method": method, **mean_columns(experiment, method)}
            | {"gain": gain.get("mean"), "gain_low": gain.get("low"), "gain_high": gain.get("high")}
            | {name: gain.get(name) for name in ("p", "p_holm", "effect", "wins", "ties", "losses")}
            | {name: getattr(times, name) for name in ("success_rate", "expected_evaluations")}
        )
    counts = dict.fromkeys(("wins", "ties", "losses") if rows else (), "Int64")
    return pd.DataFrame(rows).astype(counts)


def cases(experiment: Experiment) -> pd.DataFrame:
    def with_genomes(unit: Unit) -> pd.DataFrame:
        return case_table(unit).assign(genome=list(map(genome_text, unit.case_base.genomes)))

    return _over_units(experiment, with_genomes)


def injections(experiment: Experiment) -> pd.DataFrame:
    return _over_units(experiment, lambda unit: injection_table(unit, experiment.first))


def genome_text(genome: Genome) -> str:
    return " ".join(map(str, np.asarray(genome).tolist()))


def _over_units(experiment: Experiment, table: Callable[[Unit], pd.DataFrame]) -> pd.DataFrame:
    frames = {
        (method, repeat): table(unit)
        for method in experiment.methods
        for repeat in experiment.whole_repeats
        if (unit := experiment.unit(method, repeat))
    }
    keys = ["method", "repeat"]
    if not frames:
        return pd.DataFrame(columns=keys)
    return pd.concat(frames, names=[*keys, None]).reset_index(keys).reset_index(drop=True)
