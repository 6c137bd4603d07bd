"""Rows of a shop's table that add up others."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from cigar_core.tables.numbers import plain_number
from cigar_core.tables.remarks import TOTAL
from cigar_core.tables.table import Table, rows_named

_SUBTOTAL = re.compile(rf"{TOTAL.pattern}|.+ (total|ergebnis)", re.IGNORECASE)
"""Also what a spreadsheet's Subtotal command writes under each group."""


def without_subtotals(table: Table, columns: Mapping[str, str], notes: list[str]) -> Table:
    """The table without its totals by job and by machine. A job called Total may be a firm's."""
    loads: defaultdict[str, float] = defaultdict(float)
    roles = (table.column(columns[role]) for role in ("job", "machine", "duration"))
    skipped, of_job_total = set(), {}
    for row, (job, machine, duration) in enumerate(zip(*roles, strict=True)):
        amount = plain_number(duration) or 0
        if TOTAL.fullmatch(machine) or (
            not machine and any(map(_SUBTOTAL.fullmatch, table.rows[row]))
        ):
            skipped.add(row)
        elif TOTAL.fullmatch(job):
            of_job_total[row] = amount > 0 and math.isclose(amount, loads[machine], rel_tol=1e-3)
        else:
            loads[machine] += amount
    if all(of_job_total.values()):
        skipped |= of_job_total.keys()
    kept = [row for row in range(len(table.rows)) if row not in skipped]
    if not skipped or not kept:
        return table
    numbers = table.row_numbers
    notes.append(f"Skipped as subtotals: {rows_named([numbers[row] for row in sorted(skipped)])}.")
    return replace(
        table, rows=[table.rows[row] for row in kept], row_numbers=[numbers[row] for row in kept]
    )
