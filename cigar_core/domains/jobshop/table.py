"""A job shop from a table with one row per operation."""

import re
from collections.abc import Collection
from itertools import accumulate
from string import ascii_letters

import numpy as np

from cigar_core.domains.jobshop.shop import Shop
from cigar_core.domains.jobshop.subtotals import without_subtotals
from cigar_core.numerics.problem import Floats
from cigar_core.tables.headings import could_play
from cigar_core.tables.layouts import Columns, Layout, Role
from cigar_core.tables.limits import MAX_NUMBER, MAX_ROWS
from cigar_core.tables.names import name_key
from cigar_core.tables.numbers import (
    CellError,
    NumberCell,
    Numbers,
    all_numeric,
    in_minutes,
    looks_numeric,
    plain_number,
)
from cigar_core.tables.table import InputError, Table, check_limit, listed, quoted

_NUMBERED = re.compile(r"(\D*+)([0-9]{1,15})(\D*+)")
_DITTOS = ('"', "''", "”", "〃", '-"-')
_OUTLINE = re.compile(r"([0-9]{1,15})\.([0-9]{1,15})")
ROLES = {
    "job": Role(
        "identifiers",
        "job order workorder productionorder wo joborder auftrag commande pedido batch lot "
        "part product item project task",
    ),
    "machine": Role(
        "identifiers",
        "machine resource workcenter workcentre workstation station equipment maschine "
        "ressource arbeitsplatz maquina macchina mc",
    ),
    "duration": Role(
        "numbers",
        "duration processingtime processtime proctime runtime operationtime machinetime "
        "steptime tasktime cycletime time minutes mins min hours hrs hour seconds secs days "
        "dauer zeit minuten stunden bearbeitungszeit duree duracion durata",
    ),
    "step": Role(
        "positions",
        "step sequence seq operationsequence opseq steporder operation op position pos "
        "schritt vorgang arbeitsgang etape paso stage task",
    ),
}


def read_shop(table: Table, columns: Columns, notes: list[str]) -> Shop:
    table = without_subtotals(table, columns, notes)
    check_limit(len(table.rows), MAX_ROWS, "operation")
    jobs, machines = (_filled_down(table.column(columns[r]), _DITTOS) for r in ("job", "machine"))
    # Merged cells name each job once. Where names repeat, a gap is a mistake and stays.
    written = [job for job in jobs if job]
    if jobs[0] and len(set(written)) == len(written) < len(jobs):
        notes.append("Rows with an empty job cell were given to the job above them.")
        jobs = _filled_down(jobs, [""])
    job_names, job = _numbered(table, jobs, "job", notes)
    machine_names, machine = _numbered(table, machines, "machine", notes)
    duration = _durations(table, table.column(columns["duration"]), notes)
    rows_of: list[list[int]] = [[] for _ in job_names]
    for row, number in enumerate(job):
        rows_of[number].append(row)
    steps = table.column(columns["step"]) if "step" in columns else []
    if all(step.endswith(".0") for step in steps):
        steps = [step.removesuffix(".0") for step in steps]
    if any(steps):
        table.parsed(steps, "step", _present)
        rows_of = _in_step_order(table, rows_of, steps, jobs, notes)
        step_names = tuple(str(steps[row]) for rows in rows_of for row in rows)
    else:
        step_names = tuple(str(step) for rows in rows_of for step in range(len(rows)))
    order = np.concatenate(rows_of)
    return Shop(
        job_names,
        machine_names,
        np.array(job)[order],
        np.array(machine)[order],
        duration[order],
        step_names,
    )


def _present(cell: str) -> str:
    if not cell:
        raise CellError("is missing")
    if cell.casefold() in ("-", "--", "–", "—", "?", "n/a", "tbd", *_DITTOS):
        raise CellError("is only a placeholder")
    if cell in ("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!"):
        raise CellError("is a spreadsheet error")
    return cell


def _filled_down(cells: list[str], gaps: Collection[str]) -> list[str]:
    return list(accumulate(cells, lambda above, cell: above if cell in gaps else cell))


def _numbered(
    table: Table, cells: list[str], role: str, notes: list[str]
) -> tuple[tuple[str, ...], list[int]]:
    """The distinct names, and each cell's number among them.

    `Saw` and `saw` are one machine: as two, they would be planned to work at the same time.
    """
    table.parsed(cells, role, _present)
    names: dict[str, str] = {}
    name_of = {cell: names.setdefault(name_key(cell), str(cell)) for cell in dict.fromkeys(cells)}
    number_of = {name: number for number, name in enumerate(names.values())}
    if respelled := [cell for cell, name in name_of.items() if cell != name]:
        notes.append(
            f"Read as the same {role} as an earlier name that differs only in capitals, "
            f"spacing or a full stop: {listed(respelled)}."
        )
    return tuple(number_of), [number_of[name_of[cell]] for cell in cells]


def _durations(table: Table, cells: list[str], notes: list[str]) -> Floats:
    amounts = [
        cell if isinstance(cell, NumberCell) else cell.rstrip(ascii_letters + " ") for cell in cells
    ]
    numbers = Numbers(amounts, table.separator, notes)
    parsed = table.parsed(cells, "duration", numbers.duration)
    units = {in_minutes(1, unit) for _, unit in parsed if unit}
    for row, (amount, unit) in enumerate(parsed):
        if units and amount and not unit:
            raise table.error(row, f"the duration {quoted(cells[row])} has no unit, but others do")
    if len(units) <= 1:
        return np.array([amount for amount, _ in parsed])
    notes.append("The durations have different units and were turned into minutes.")
    minutes = np.array([in_minutes(amount, unit or "min") for amount, unit in parsed])
    if minutes.max() > MAX_NUMBER:
        raise table.error(int(minutes.argmax()), "the duration is too large")
    return minutes


def _in_step_order(
    table: Table, rows_of: list[list[int]], steps: list[str], jobs: list[str], notes: list[str]
) -> list[list[int]]:
    """Each job's rows, sorted by steps such as 10, Op10 or 10a. Words keep the rows' order."""
    ordered = []
    in_row_order = False
    for rows in rows_of:
        of_job = [steps[row] for row in rows]
        keys = _outline_keys(of_job) or _step_keys(of_job)
        if keys is None and any(looks_numeric(steps[row]) for row in rows):
            row = next((row for row in rows if not looks_numeric(steps[row])), rows[0])
            raise table.error(row, f"the step {quoted(steps[row])} is not a number like the others")
        seen: dict[object, int] = {}
        for at, row in enumerate(rows):
            key = keys[at] if keys else steps[row]
            if seen.setdefault(key, row) != row:
                remedy = "" if keys else " If it recurs, rename it or use no step column."
                raise InputError(
                    f"Row {table.row_numbers[row]}: job {quoted(jobs[row])} already has a step "
                    f"{quoted(steps[row])}, in row {table.row_numbers[seen[key]]}.{remedy}"
                )
        ordered.append([seen[key] for key in sorted(keys)] if keys else rows)
        in_row_order |= keys is None
    if ordered != rows_of:
        notes.append("Each job's steps were put in the order of their numbers, not of the rows.")
    if in_row_order:
        notes.append("Steps that are not numbered follow the order of the rows.")
    return ordered


def _outline_keys(steps: list[str]) -> list[tuple[float, str]] | None:
    """Sort keys if the steps are numbered like an outline, where 1.10 follows 1.9."""
    outline = [match for step in steps if (match := _OUTLINE.fullmatch(step))]
    keys = [(float(match[1]), match[2].zfill(15)) for match in outline]
    has_tenth = any(int(match[2]) and match[2].endswith("0") for match in outline)
    return keys if len(outline) == len(steps) and (has_tenth or keys == sorted(keys)) else None


def _step_keys(steps: list[str]) -> list[tuple[float, str]] | None:
    keys, prefixes = [], set()
    for step in steps:
        prefix, number, suffix = "", plain_number(step), ""
        if number is None and (match := _NUMBERED.fullmatch(step.casefold())):
            prefix, number, suffix = match[1].strip("' "), float(match[2]), match[3]
        if number is None:
            return None
        prefixes.add(prefix)
        keys.append((number, suffix))
    numbered = prefixes == {""} or (len(prefixes) == 1 and not any(suffix for _, suffix in keys))
    return keys if numbered and _is_step_prefix(prefixes.pop()) else None


def _is_step_prefix(prefix: str) -> bool:
    """True of `Op` and `Step`, but not of `Tap M`, which comes before a size."""
    word = prefix.strip("-_.#: ")
    return (
        len(word) <= 2 or word in ("opn", "oper", "phase") or could_play(word, OPERATIONS, "step")
    )


def _step_column(table: Table, columns: Columns) -> Columns:
    spare = table.spare(columns)
    if "step" in columns:  # of `Operation` and `Op No`, the one with numbers gives the order
        steps = (h for h in (columns["step"], *spare) if could_play(h, OPERATIONS, "step"))
        fitting = [heading for heading in steps if all_numeric(table.column(heading))]
    else:
        fitting = [h for h in spare if _orders_each_job(table, h, columns["job"])]
    return {"step": fitting[0]} if fitting else {}


def _other_job_column(table: Table, columns: Columns) -> Columns:
    """A spare column of jobs, if the one taken for the job could be the step."""
    jobs = (h for h in table.spare(columns) if could_play(h, OPERATIONS, "job"))
    fitting = [h for h in jobs if _could_be_steps(table, columns["job"], h)]
    return {"job": fitting[0]} if fitting and "step" not in columns else {}


def _orders_each_job(table: Table, heading: str, job: str) -> bool:
    """Whether it is called Order, and holds a different number in each of a job's rows."""
    if heading.casefold() != "order":
        return False
    cells = table.column(heading)
    pairs = set(zip(table.column(job), cells, strict=True))
    return len(pairs) == len(cells) and all(map(looks_numeric, cells))


def _could_be_steps(table: Table, heading: str, job: str) -> bool:
    """Whether `heading` could number the steps. If either column never repeats, it cannot."""
    return _orders_each_job(table, heading, job) and all(
        len(set(table.column(one))) < len(table.rows) for one in (heading, job)
    )


OPERATIONS: Layout[Shop] = Layout(
    "Jobs on machines",
    "a table of operations",
    ROLES,
    read_shop,
    optional=("step",),
    infer_columns=_step_column,
    rival_columns=_other_job_column,
)
