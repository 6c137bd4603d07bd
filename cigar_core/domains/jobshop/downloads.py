"""A schedule as files with each machine's own list."""

import io
import re
import zipfile

import pandas as pd

from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.output.spreadsheets import distinct_names, to_csv, to_xlsx
from cigar_core.planning.downloads import tidy

MAX_MACHINE_SHEETS = 200
_NOT_IN_FILE_NAME = re.compile(r'[<>|".]')


def schedule_xlsx(plan: Schedule) -> bytes:
    """The whole schedule, then its machine load and a sheet for each machine."""
    sheets = [("Plan", tidy(plan.table())), ("Machine load", tidy(plan.machine_load()))]
    if len(set(plan.problem.machine.tolist())) > MAX_MACHINE_SHEETS:
        return to_xlsx([*sheets, ("By machine", _by_machine(plan))])
    return to_xlsx([*sheets, *_machine_tables(plan).items()])


def machines_zip(schedule: Schedule) -> bytes:
    """One CSV file for each machine that has work."""
    tables = _machine_tables(schedule)
    names = distinct_names(_NOT_IN_FILE_NAME.sub(" ", name) for name in tables)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in zip(names, tables.values(), strict=True):
            archive.writestr(f"machine {name}.csv", to_csv(table))
    return buffer.getvalue()


def _machine_tables(schedule: Schedule) -> dict[str, pd.DataFrame]:
    """The work of each machine that has any, in the order in which it is done."""
    groups = _by_machine(schedule).groupby("machine", sort=False)
    return {str(name): table.reset_index(drop=True) for name, table in groups}


def _by_machine(schedule: Schedule) -> pd.DataFrame:
    table = tidy(schedule.table()).assign(number=schedule.problem.machine)
    return table.sort_values(["number", "start", "end"]).drop(columns="number")
