"""The files that an experiment can be exported as."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from cigar_core.experiment.result import Experiment
from cigar_core.exports import tables
from cigar_core.exports.archive import write_archive
from cigar_core.exports.iohprofiler import iohprofiler_zip
from cigar_core.exports.report import html_report
from cigar_core.exports.settings_file import settings_toml
from cigar_core.output.spreadsheets import to_csv


class Export(NamedTuple):
    """One kind of export: its button, its file name and the function that writes it."""

    label: str
    help: str
    file_name: str
    write: Callable[[Experiment], bytes]
    slow: bool = True
    """Whether the dashboard leaves it to the worker."""


def _csv(table: Callable[[Experiment], pd.DataFrame]) -> Callable[[Experiment], bytes]:
    return lambda experiment: to_csv(table(experiment))


EXPORTS = {
    "csv": Export(
        "Results (CSV)",
        "One row for each method, finished repeat and problem, counted from 0.",
        "results.csv",
        _csv(Experiment.table),
        slow=False,
    ),
    "html": Export(
        "Report (HTML)",
        "The verdict, charts and settings in one file that opens offline.",
        "report.html",
        html_report,
    ),
    "toml": Export(
        "Settings (TOML)",
        "`cigar run settings.toml` gives exactly these results again.",
        "settings.toml",
        lambda experiment: settings_toml(experiment).encode(),
        slow=False,
    ),
    "statistics": Export(
        "Statistics (CSV)",
        "One row for each method.",
        "statistics.csv",
        _csv(tables.statistics),
        slow=False,
    ),
    "archive": Export(
        "Whole experiment",
        "One file of plain data, which another CIGAR imports in History.",
        "experiment.cigar",
        write_archive,
    ),
    "cases": Export(
        "Cases (CSV)", "Every stored solution, with its genome.", "cases.csv", _csv(tables.cases)
    ),
    "injections": Export(
        "Injections (CSV)",
        "Every injected solution: its source, score, lifetime and share in the result.",
        "injections.csv",
        _csv(tables.injections),
    ),
    "ioh": Export(
        "IOHanalyzer (ZIP)",
        "Every improvement of every run, in IOHanalyzer's own format. Upload it as it is.",
        "iohanalyzer.zip",
        iohprofiler_zip,
    ),
}
