"""Plans as files to hand out."""

import io
import re
import zipfile
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from cigar_core.errors import CigarError
from cigar_core.solve.plans import Plan, Route, Schedule
from cigar_core.spreadsheets import distinct_names, to_csv, to_xlsx

MAX_MACHINE_SHEETS = 200
_NOT_IN_FILE_NAME = re.compile(r'[<>|".]')


def plan_csv(plan: Plan) -> bytes:
    return to_csv(tidy(plan.table()))


def plan_xlsx(plan: Plan) -> bytes:
    """A tour on one sheet; a schedule whole, then its machine load and a sheet per machine."""
    if isinstance(plan, Route):
        return to_xlsx({"Tour": tidy(plan.table())})
    sheets = [("Plan", tidy(plan.table())), ("Machine load", tidy(plan.machine_load()))]
    if len(set(plan.shop.machine.tolist())) > MAX_MACHINE_SHEETS:
        return to_xlsx([*sheets, ("By machine", _by_machine(plan))])
    return to_xlsx([*sheets, *machine_tables(plan).items()])


def machines_zip(schedule: Schedule) -> bytes:
    """One CSV file for each machine that has work."""
    tables = machine_tables(schedule)
    names = distinct_names(_NOT_IN_FILE_NAME.sub(" ", name) for name in tables)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in zip(names, tables.values(), strict=True):
            archive.writestr(f"machine {name}.csv", to_csv(table))
    return buffer.getvalue()


class FileKind(NamedTuple):
    label: str
    write: Callable[[Any], bytes]
    plans: tuple[type[Plan], ...] = (Schedule, Route)


FILE_KINDS = {
    ".xlsx": FileKind("Excel", plan_xlsx),
    ".csv": FileKind("CSV", plan_csv),
    ".zip": FileKind("CSV for each machine", machines_zip, (Schedule,)),
}


def file_kinds(plan: Plan) -> dict[str, FileKind]:
    """Those that this plan can be saved as, by suffix."""
    return {suffix: kind for suffix, kind in FILE_KINDS.items() if isinstance(plan, kind.plans)}


def plan_file(plan: Plan, suffix: str) -> bytes:
    """The content of a file whose name ends in `suffix`."""
    kinds = file_kinds(plan)
    if kind := kinds.get(suffix.lower()):
        return kind.write(plan)
    raise CigarError(f"This plan can be saved as {' or '.join(kinds)}.")


def machine_tables(schedule: Schedule) -> dict[str, pd.DataFrame]:
    """The work of each machine that has any, in the order in which it is done."""
    groups = _by_machine(schedule).groupby("machine", sort=False)
    return {str(name): table.reset_index(drop=True) for name, table in groups}


def _by_machine(schedule: Schedule) -> pd.DataFrame:
    table = tidy(schedule.table()).assign(number=schedule.shop.machine)
    return table.sort_values(["number", "start", "end"]).drop(columns="number")


def tidy(table: pd.DataFrame) -> pd.DataFrame:
    """Writes 0.30000000000000004 as 0.3, and 12.0 as 12 in a column of whole numbers."""
    for heading in table.select_dtypes("float"):
        values = table[heading].map(lambda value: float(f"{value:.14g}"))
        table[heading] = values.astype("int64") if (values % 1 == 0).all() else values
    return table
