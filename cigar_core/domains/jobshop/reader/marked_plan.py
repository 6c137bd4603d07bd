"""A plan's own workbook, marked up or not, as the next plan's input."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.operations import shop_from
from cigar_core.domains.jobshop.reader.side_tables import PLAN_HEADINGS
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.tables.layouts import NO, SURELY, Head
from cigar_core.tables.table import Table, require
from cigar_core.tables.values import plain_number, time_unit

HEADINGS = {
    "status": "status",
    "remaining": "remaining",
    "alternatives": "possible machines",
    "release": "release",
    "due": "due",
    "weight": "weight",
    "family": "family",
    "fixed": "fixed start",
}
"""By role. The duration's heading has its unit."""
RESULTS = ("unit", "start_at", "end_at", "late_by")


def plan_shape(head: Head) -> int:
    own = head[0][:5] == PLAN_HEADINGS and {"status", "possible machines"} <= set(head[0])
    return SURELY if own else NO


def read_plan(table: Table) -> Shop:
    """Headings count only as they were written, so that the file's other columns stay just that."""
    durations = [heading for heading in table.header if heading.partition(" (")[0] == "duration"]
    whole = durations and set(PLAN_HEADINGS) <= set(table.header)
    require(
        whole, "A downloaded plan needs its columns job, step, machine, start, end and duration."
    )
    columns = {role: role for role in PLAN_HEADINGS} | {"duration": durations[0]}
    columns |= {role: f"{role}_at" for role in ("start", "end") if f"{role}_at" in table.header}
    columns |= {role: heading for role, heading in HEADINGS.items() if heading in table.header}
    table.reading.used.update(columns.values(), PLAN_HEADINGS, RESULTS)
    unit = time_unit(table, durations[0])
    table = replace(table, columns=columns, units=dict.fromkeys(table.header, unit))
    cells = {
        role: table[role] for role in ("machine", "duration", "alternatives") if role in columns
    }
    rows = _in_planned_order(table)
    cells = {role: column[rows] for role, column in cells.items()}
    return shop_from(table, rows, cells | {"duration unit": unit}, durations[0])


def _in_planned_order(table: Table) -> np.ndarray:
    """The rows by job and start, in case that they were sorted. A new row follows the one above."""
    job = pd.factorize(pd.Series(table["job"], dtype=object).replace("", None).ffill())[0]
    times = pd.DataFrame(
        {h: list(map(plain_number, table.column(h))) for h in ("start", "end")}, dtype=float
    )
    times = times.groupby(job).ffill().fillna(-np.inf)
    return np.lexsort((times["end"], times["start"], job))
