"""A table's further columns: which hold rules, and which are only carried along."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from cigar_core.domains.jobshop.reader.words import ASK, CELLS, ROLE
from cigar_core.tables.dates import is_date, time_of_day, written
from cigar_core.tables.table import CellError, Cells, Table
from cigar_core.tables.values import distinct_names, is_blank, numeric
from cigar_core.tables.words import folded

RULES = ("release", "due", "weight", "family", "fixed", "status")
MAX_OTHER_COLUMNS = 50
_MASS = re.compile(
    r"\b(k?gs?|lbs?|t|tons?|tonnes?|oz|part|item|product|producto|produit|produto)\b"
)
_ONLY_WITH_DATES = {"required", "needed", "started"}
"""Headings that may also stand over quantities or marks."""


def alternative_machines(table: Table) -> dict[str, Any]:
    """The cells with further machines, by role. A column of mere marks becomes `alternative`."""
    columns, given = table.columns, table.reading.given
    further = [columns["alternatives"]] if given.get("alternatives") else []
    if "alternatives" not in given:
        columns.pop("alternatives", None)
        further = [heading for heading in table.spare() if _names_machines(table, heading)]
    columns.update({f"alternatives{at or ''}": heading for at, heading in enumerate(further)})
    found = {role: table[role] for role in columns if role.startswith("alternatives")}
    for heading in ROLE["alternative_time"].among(table.spare())[: len(further) == 1]:
        found["alternative time"] = table.column(columns.setdefault("alternative time", heading))
    return found


def settle_rules(table: Table) -> None:
    """Take back roles whose cells do not fit, and ask about times whose heading leaves doubt."""
    columns, given = table.columns, table.reading.given
    if table.reading.layout_name == "plan" and not table.aside:
        return
    if "status" not in given and folded(columns.get("status", "")) == "state":  # or an address
        known = CELLS["open"] | CELLS["running"] | CELLS["done"] | CELLS["cancelled"]
        if known.isdisjoint(map(folded, table["status"])):
            del columns["status"]
    if "weight" in columns.keys() - given.keys():
        del columns["weight"]
        rivals = ROLE["weight"].among(table.spare())
        for heading in [one for one in rivals if not _MASS.search(folded(one))][:1]:
            columns["weight"] = heading
    for role in ("release", "due", "fixed"):
        if role in columns and role not in given:
            del columns[role]
            rivals = [
                one
                for one in ROLE[role].among(table.spare())
                if folded(one) not in _ONLY_WITH_DATES or any(map(is_date, table.column(one)))
            ]
            _settle_time(table, role, [one for one in rivals if _has_times(table.column(one))])
    for role in ("remaining", "start", "end", "locked"):
        for heading in ROLE[role].among(table.spare()):
            marks = {folded(cell) for cell in table.column(heading)} - {""}
            if (role == "locked") == (marks <= CELLS["yes"] | CELLS["no"]) and not table.aside:
                columns.setdefault(role, heading)
    planned = "start" in columns and bool({"end", "locked", "fixed", "status"} & columns.keys())
    doubtful = (
        [] if planned else [columns.pop(role) for role in ("start", "end") if role in columns]
    )
    for heading in table.spare():
        roles = [r for r in ("release", "due", "fixed") if r not in columns and r not in given]
        hints = [*roles, "locked"] + ["start", "end"] * (table.aside or heading in doubtful)
        hinted = any(ROLE[role].hinted_by(heading) for role in hints)
        if roles and hinted and heading not in table.reading.used and _all_times(table, heading):
            choices = {k: v for k, v in ASK["times"].items() if k in roles or k not in RULES}
            if (role := table.ask(choices, slice(3), heading, about=heading)) != "none":
                columns[role] = heading
    if planned and not {"locked", "fixed", "status"} & columns.keys():
        meaning = "taken for an earlier plan's times, which do not bind this one"
        table.reading.not_modelled.append(f'"{columns["start"]}", "{columns["end"]}": {meaning}.')


def moments(table: Table, role: str) -> Cells:
    """A role's cells, with their hour if that has a column of its own."""
    if f"{role} hour" not in table.columns:
        return table[role]
    pairs = zip(table[role], table[f"{role} hour"], strict=True)
    return np.array([with_hour(day, hour) for day, hour in pairs], object)


def with_hour(day: str, hour: str) -> str:
    if is_blank(day) or is_blank(hour):
        return hour if is_blank(day) else str(day)  # no `DateCell`: it surely has no hour
    try:
        hours, minutes = divmod(round(time_of_day(hour)), 60)
    except CellError:
        return hour  # it may have a date of its own
    return f"{day.removesuffix(' 00:00:00')} {hours}:{minutes:02}"


def other_columns(sources: Sequence[Table], row: Cells, rules: Collection[str]) -> dict[str, Any]:
    """The shop's fields for the columns that no rule holds. `row` is each operation's."""
    reading = sources[0].reading
    headings: list[str] = []
    cells: list[str] = []
    for table in sources:
        unused = {"quantity", "weight", "family"} - set(rules)
        shown = [heading for role, heading in table.columns.items() if role in unused]
        spare = [heading for heading in table.spare() if heading not in reading.used]
        for heading in (one for one in table.header if one in shown or one in spare):
            column = table.column(heading)[row].tolist()
            if any(column) and len(headings) < MAX_OTHER_COLUMNS:
                headings.append(str(heading))
                cells += map(str, column)
                reading.carried += [heading] * (heading in spare)
    if not headings:
        return {}
    return {"other_headings": tuple(distinct_names(headings)), "other_cells": tuple(cells)}


def has_hours_only(cells: Cells | list[str]) -> bool:
    """Whether the first cells are times of day, such as 14:00."""
    filled = [cell for cell in cells[:50] if not is_blank(cell)]
    return bool(filled) and all(
        re.fullmatch(r"\d\d?:\d\d(:\d\d)?( ?[APap][Mm])?", c) for c in filled
    )


def _names_machines(table: Table, heading: str) -> bool:
    bare = re.sub(r"\d+(st|nd|rd|th)?", "", heading)
    if ROLE["alternative"].rank(bare):
        cells = {cell for cell in table.column(heading) if not is_blank(cell)}
        known = cells & set(table["machine"])
        if all(map(_is_mark, cells)) and (not known or "step" in table.columns):
            table.columns["alternative"] = heading
            return False
        if known:
            return True
    elif ROLE["alternatives"].rank(bare):
        return True
    elif bare == heading or not ROLE["machine"].rank(bare):
        return False
    return table.ask(ASK["further"], slice(3), heading, about=heading) == "yes"


def _settle_time(table: Table, role: str, rivals: list[str]) -> None:
    hours = [heading for heading in rivals if has_hours_only(table.column(heading))]
    if len(hours) == 1 < len(rivals):
        table.columns[f"{role} hour"] = rivals.pop(rivals.index(hours[0]))
    if role == "fixed" and len(rivals) == 2:  # a promised start, and the actual one
        table.columns["fixed instead"] = rivals.pop()
    table.settle(role, rivals)


def _is_mark(cell: str) -> bool:
    known = folded(cell) in CELLS["yes"] | CELLS["no"] | CELLS["primary"]
    return known or len(cell) < 2 or numeric(cell) or bool(ROLE["alternative"].hinted_by(cell))


def _is_time(cell: str) -> bool:
    try:
        return numeric(cell) or bool(written(cell))
    except CellError:
        return False


def _has_times(cells: Cells) -> bool:
    """False for a column such as `Delivery` that names carriers, or `Ready` that says yes."""
    filled = [cell for cell in dict.fromkeys(cells.tolist()) if not is_blank(cell)][:50]
    return not filled or any(re.search(r"\d|^[#=]", c) or (c[2:] and _is_time(c)) for c in filled)


def _all_times(table: Table, heading: str) -> bool:
    filled = [cell for cell in table.column(heading)[:500] if not is_blank(cell)][:12]
    counts = ROLE["quantity"].hinted_by(heading) or re.search(r"(?i)\b(no|nr|id)\b|#", heading)
    return bool(filled) and not counts and all(map(_is_time, filled))
