"""An experiment in IOHprofiler's format, which IOHanalyzer and iohinspector read.

Each method is an algorithm, each problem of the stream a function and each whole repeat an
instance with one run. Functions and instances count from 1.
"""

import io
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from cigar_core.engine import Run
from cigar_core.errors import CigarError
from cigar_core.experiment.result import Experiment

VERSION = "1.0.0"
"""IOHanalyzer takes files with a low version for its older format."""
COLUMNS = ("evaluations", "raw_y")


def iohprofiler_zip(experiment: Experiment) -> bytes:
    if not experiment.whole_repeats:
        raise CigarError("No repeat has finished, so there are no runs to export.")
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for method in experiment.methods:
            for name, text in _files(experiment, method):
                archive.writestr(f"{method.replace(':', '.')}/{name}", text)
    return buffer.getvalue()


def _files(experiment: Experiment, method: str) -> Iterator[tuple[str, str]]:
    """For each function, a JSON description and the .dat file that it names."""
    functions: defaultdict[int, dict[int, Run]] = defaultdict(dict)
    for repeat in experiment.whole_repeats:
        if unit := experiment.unit(method, repeat):
            for function, run in enumerate(unit.runs[experiment.first :], experiment.first + 1):
                functions[function][repeat + 1] = run
    for function, runs in functions.items():
        dimension = max(len(run.best_genome) for run in runs.values())
        path = f"data_f{function}/IOHprofiler_f{function}_DIM{dimension}.dat"
        summaries = [_summary(instance, run) for instance, run in runs.items()]
        description = {
            "version": VERSION,
            "suite": f"CIGAR {experiment.settings.domain}",
            "function_id": function,
            "function_name": f"Problem {function}",
            "maximization": experiment.maximise,
            "algorithm": {"name": method, "info": f"seed {experiment.settings.seed}"},
            "attributes": COLUMNS,
            "scenarios": [{"dimension": dimension, "path": path, "runs": summaries}],
        }
        yield f"IOHprofiler_f{function}.json", json.dumps(description)
        yield path, "".join(map(_improvements, runs.values()))


def _summary(instance: int, run: Run) -> dict[str, Any]:
    best = {"evals": run.evaluations_to_best, "y": run.best, "x": run.best_genome.tolist()}
    return {"instance": instance, "evals": run.evaluations, "best": best}


def _improvements(run: Run) -> str:
    """A run's block of the .dat file: headings, improvements, and a last row for its length."""
    rows = dict(run.trace.tolist()) | {run.evaluations: run.best}
    return "".join(f"{when} {value}\n" for when, value in (COLUMNS, *rows.items()))
