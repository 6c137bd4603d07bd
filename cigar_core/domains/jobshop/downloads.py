"""A schedule as files to hand out: a list for each machine, and a plan to mark up."""

import io
import re
import zipfile
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.marked_plan import RESULTS
from cigar_core.domains.jobshop.reader.side_tables import PLAN_HEADINGS
from cigar_core.domains.jobshop.rule_sheets import (
    HOW_TO_MARK,
    due_cells,
    duration_heading,
    rule_columns,
    rule_sheets,
)
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.output.spreadsheets import Choice, Sheet, distinct_names, to_csv
from cigar_core.planning.downloads import tidy
from cigar_core.planning.workbook import to_xlsx

MAX_MACHINE_SHEETS = 200
_NOT_IN_FILE_NAME = re.compile(r'[<>|".]')
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,9})(\.(?![0-9]{3}$)[0-9]{0,4}[1-9])?")
_DATE = re.compile(r"20[0-9]{2}-[0-9]{2}-[0-9]{2}( (?!00:00:00)[0-9]{2}:[0-9]{2}:[0-9]{2})?")


def schedule_xlsx(plan: Schedule) -> bytes:
    """The schedule, its machine load, a sheet for each machine, and the rest of its rules."""
    shop, table, rules = plan.problem, tidy(plan.table()), rule_columns(plan)
    results = table[[heading for heading in table if heading in (*PLAN_HEADINGS, *RESULTS)]]
    marks = {heading: rules.pop(heading) for heading in ("status", "remaining")}
    work: dict[str, Any] = {duration_heading(shop): plan.duration}
    taken = [*PLAN_HEADINGS, *RESULTS, *marks, *work, "changeover"]
    taken += [h for h in rules if h not in ("family", "weight") or rules[h] is not None]
    others = {h: _typed(cells) for h, cells in shop.other_columns(taken).items()}
    whole = _joined(results, marks | work | rules | others)
    if shop.changeovers is not None:
        work |= {"changeover": plan.changeover_before, "family": rules["family"]}
    if shop.due is not None:
        work |= {"due": due_cells(plan)}
    lists = _by_machine(
        plan, _joined(results.drop(columns="late_by", errors="ignore"), work | others)
    )
    hidden = ("start", "end", "unit") if shop.start else ()
    status = {"status": Choice(("done", "running"), HOW_TO_MARK)}
    first = [Sheet("Plan", whole, hidden, status), Sheet("Machine load", tidy(plan.machine_load()))]
    if len(set(plan.machine.tolist())) > MAX_MACHINE_SHEETS:
        machines = [Sheet("By machine", lists, hidden)]
    else:
        machines = [Sheet(name, one, hidden) for name, one in _split(lists).items()]
    last = list(rule_sheets(plan))
    # The sheets of rules are known by their names, so no machine may take one of them.
    names = distinct_names(sheet.name for sheet in (*first, *last, *machines))[-len(machines) :]
    machines = [sheet._replace(name=name) for sheet, name in zip(machines, names, strict=True)]
    return to_xlsx([*first, *machines, *last])


def machines_zip(schedule: Schedule) -> bytes:
    """One CSV file for each machine that has work."""
    tables = _split(_by_machine(schedule, tidy(schedule.table())))
    names = distinct_names(_NOT_IN_FILE_NAME.sub(" ", name) for name in tables)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in zip(names, tables.values(), strict=True):
            archive.writestr(f"machine {name}.csv", to_csv(table))
    return buffer.getvalue()


def _joined(table: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    return pd.concat([table, pd.DataFrame(columns, table.index)], axis=1)


def _by_machine(plan: Schedule, table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[np.lexsort((plan.end, plan.start, plan.machine))]


def _split(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {str(name): rows for name, rows in table.groupby("machine", sort=False)}


def _typed(cells: tuple[str, ...]) -> "pd.Series[Any]":
    """A column of numbers or dates as such, where that changes none. `007` stays text."""
    filled = set(cells) - {""}
    values: dict[str, Any] = {cell: cell for cell in filled}
    if all(map(_NUMBER.fullmatch, filled)):
        values = {cell: float(cell) for cell in filled}
    elif all(map(_DATE.fullmatch, filled)):
        with suppress(ValueError):
            values = {c: (datetime if " " in c else date).fromisoformat(c) for c in filled}
    return pd.Series([values.get(cell) for cell in cells], dtype=object)
