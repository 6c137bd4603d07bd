"""The long table, with a row per operation and a column per role, and the shop that it holds."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.calendar import Calendar
from cigar_core.domains.jobshop.conflicts import ImpossibleShopError, refuse_conflicts
from cigar_core.domains.jobshop.reader import progress
from cigar_core.domains.jobshop.reader.changeovers import read_changeovers
from cigar_core.domains.jobshop.reader.columns import other_columns, settle_rules
from cigar_core.domains.jobshop.reader.downtime import read_downtime
from cigar_core.domains.jobshop.reader.durations import read_durations
from cigar_core.domains.jobshop.reader.job_rules import read_job_rules
from cigar_core.domains.jobshop.reader.machines import Choices, Machines
from cigar_core.domains.jobshop.reader.orders import with_orders
from cigar_core.domains.jobshop.reader.settings import clock_of, read_goal, read_timeline
from cigar_core.domains.jobshop.reader.shifts import read_shifts
from cigar_core.domains.jobshop.reader.side_tables import side_tables
from cigar_core.domains.jobshop.reader.steps import Steps, in_step_order
from cigar_core.domains.jobshop.reader.words import ASK, WORDS
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.tables import values
from cigar_core.tables.limits import MAX_ROWS
from cigar_core.tables.table import Cells, InputError, Table, check_limit, require
from cigar_core.tables.words import TOTALS, folded

ROW = "row"


def shop_from(table: Table, rows: Cells, cells: dict[str, Any], heading: str) -> Shop:
    """A shop from the row of each operation, and the roles that its layout has filled.

    Those are `machine`, `duration` and `duration unit` at least. `heading` is the durations'.
    """
    check_limit(len(rows), MAX_ROWS, "operation")
    require(len(rows), "The table has no operations.")
    timeline, sides = read_timeline(table), side_tables(table)
    settle_rules(table)
    carried = {r: table[r][rows] for r in ("job", "step", "quantity") if r in table.columns}
    long = _tidied(table.pick(rows, carried | cells | {ROW: rows}))
    long, orders = with_orders(long, table.columns.get("job", ""), sides["other"])
    # These have a row for each row of the long table, and the file's own headings.
    sources = [table.taken(long[ROW].astype(int)), *orders]
    job_names, job = values.numbered(long, "job")
    state = progress.read_states(sources, job)
    machines = Machines(sides["machines"])
    choices = machines.read(long)
    duration = read_durations(long, job, heading, choices, state, joined=bool(orders))
    steps = in_step_order(long, job, choices.machine[np.diff(choices.row, prepend=-1) > 0])
    _check_alternatives(long, steps, choices, marked="alternative" in table.columns)
    progress.check_start(sources[0], state, timeline)
    left = progress.work_left(sources[0], job, steps, state, choices, duration, timeline)

    row, machine, duration = steps.first_row[left.operations], left.machine, left.duration
    jobs, job_of = np.unique(job[row], return_inverse=True)
    machine = machines.keep_only(machine)
    first = np.diff(left.operation, prepend=-1) > 0
    by_job = read_job_rules(sources, job, timeline, left.begun)
    rules: dict[str, Any] = {
        name: one[jobs] for name, one in by_job.items() if _says_something(name, one[jobs])
    }
    rules |= read_changeovers(sides["changeovers"], sources, long, job, row, machines, timeline)
    rules |= read_shifts(sides, machines, timeline)
    downtime, downtime_rows = read_downtime(sides["downtime"], machines, timeline)
    if "shifts" in rules and timeline.unit == "days" and table.reading.layout_name != "plan":
        duration = duration * int(table.ask(ASK["workday"], slice(3))) / 24
    if "due" not in rules:
        rules.pop("weight", None)
    shop = Shop(
        tuple(job_names[one] for one in jobs),
        machines.names,
        job_of,
        machine[first],
        duration[first],
        tuple(steps.names[left.operations].tolist()),
        None if first.all() else np.column_stack([left.operation, machine, duration])[~first],
        fixed_start=None if np.isnan(left.fixed).all() else left.fixed,
        downtime=downtime,
        **rules,
        **other_columns(sources, row, rules),
        **clock_of(timeline, table),
    )
    shop = replace(shop, chosen_goal=read_goal(table, shop))
    if shop.shifts is not None or shop.fixed_start is not None:
        _refuse_conflicts(shop, long.pick(row, {}), downtime_rows)
        _name_overruns(shop, long.pick(row, {}))
    return shop


def _says_something(rule: str, by_job: Cells) -> bool:
    return not (np.isnan(by_job) | (by_job == {"release": 0, "weight": 1}.get(rule))).all()


def _check_alternatives(long: Table, steps: Steps, choices: Choices, marked: bool) -> None:
    """Rows with one job and step are alternatives only if a column or the user says so."""
    if len(steps.first_row) < len(long.rows):
        modes = pd.DataFrame({0: steps.of_row[choices.row], 1: choices.machine})
        twice = np.isin(np.arange(len(long.rows)), choices.row[modes.duplicated()])
        long.refuse(
            twice, "its job already has a step {} on that machine. Renumber it", long["step"]
        )
        again = steps.first_row[steps.of_row] != np.arange(len(long.rows))
        if not marked:
            long.ask(ASK["alternatives"], again, long["step"][again][0])
        long.note("Rows with the same job and step are alternatives.")


def _refuse_conflicts(shop: Shop, operations: Table, downtime_rows: list[str]) -> None:
    try:
        refuse_conflicts(shop)
    except ImpossibleShopError as error:
        stop = "" if error.downtime is None else f" ({downtime_rows[error.downtime]})"
        raise InputError(f"{operations.where(error.operations)}: {error.cause}{stop}.") from error


def _name_overruns(shop: Shop, operations: Table) -> None:
    if shop.fixed_start is not None:
        past = np.flatnonzero((shop.fixed_start < 0) & (shop.duration > 0))
        ends = Calendar(shop).ends(shop.machine[past], shop.fixed_start[past], shop.duration[past])
        if len(over := past[ends < 0]):
            meaning = "by its duration, this work is over. If it is not, give the time that remains"
            operations.reading.not_modelled.append(f"{operations.where(over)}: {meaning}.")


def _tidied(long: Table) -> Table:
    """Without subtotals, and with the names that ditto marks and merged cells stand for."""
    job, machine = long["job"], long["machine"]
    names = {*job.tolist(), *machine.tolist()}
    if TOTALS.intersection(folded(" ".join(names)).split()):
        totals = [name for name in names if TOTALS.intersection(folded(name).split()[-1:])]
        called = [bool(TOTALS.intersection(folded(name).split())) for name in job]
        amounts = pd.Series([values.plain_number(cell) or 0 for cell in long["duration"]])
        adds_up = np.isclose(2 * amounts, amounts.groupby(machine).transform("sum"))
        sums = np.isin(machine, totals) | np.isin(job, totals) & adds_up | called & (machine == "")
        if sums.any() and not sums.all():
            long.note(f"Skipped as subtotals: {long.named(sums)}.")
            long = long.pick(~sums, {role: long[role][~sums] for role in long.header})
    for role in ("job", "machine") if names & {"", *WORDS["ditto"]} else ():
        cells = pd.Series(long[role], dtype=object)
        written = (cells := cells.mask(cells.isin(WORDS["ditto"])).ffill().fillna(""))[cells != ""]
        grouped = role == "job" or ("step" in long.header and 2 * len(written) <= len(cells))
        if grouped and written.is_unique and len(written) < len(cells):
            long.note(f"Rows with an empty {role} cell were given the {role} above.")
            cells = cells.mask(cells == "").ffill().fillna("")
        long[role][:] = cells
    return long
