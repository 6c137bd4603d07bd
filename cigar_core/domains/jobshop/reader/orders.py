"""A table of orders beside one of routes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.columns import RULES, settle_rules
from cigar_core.domains.jobshop.reader.durations import quantities
from cigar_core.domains.jobshop.reader.side_tables import done_with, take
from cigar_core.domains.jobshop.reader.words import ASK, ROLE
from cigar_core.tables import values
from cigar_core.tables.limits import MAX_ROWS
from cigar_core.tables.reading import side_table
from cigar_core.tables.table import NumberCell, Table, check_limit, quoted, require
from cigar_core.tables.words import spelling_key


def with_orders(routes: Table, heading: str, sheets: Sequence[Table]) -> tuple[Table, list[Table]]:
    """The long table, joined with any sheet that lists orders for what `heading` names.

    That sheet is returned too, with its row for each row of the long table.
    """
    reading, by_order = routes.reading, ROLE["order"].rank(heading)
    for other in sorted(sheets, key=lambda one: not ROLE["orders"].hinted_by(one.name)):
        sheet, parts = side_table(other, reading), pd.Series(map(spelling_key, routes["job"]))
        keys = [h for h in sheet.header if h == heading] + ROLE["part"].among(sheet.header)
        keys += [h for h in sheet.header if not all(map(values.numeric, sheet.column(h)))]
        keys += ROLE["job"].among(sheet.header)
        keys = [h for h in keys if parts.isin(set(map(spelling_key, sheet.column(h)))).any()]
        if not keys or all(ROLE[role].among(sheet.header) for role in ("machine", "duration")):
            continue
        sheet.columns["part"] = keys[0]
        take(sheet, *["order"] * (not by_order), "quantity", *(r for r in RULES if r != "fixed"))
        for role in reading.given.keys() & set(RULES):
            sheet.columns.pop(role, None)
        found, named = sheet.columns.keys(), ROLE["orders"].hinted_by(sheet.name)
        lists_work = bool(found & {"order", "quantity"})
        if not (
            lists_work
            or named
            or found & {"release", "due", "family"}
            or (by_order and found - {"part"})
        ):
            continue
        sure = "order" in found or by_order or named or not lists_work
        if not sure and routes.ask(ASK["orders"], [], sheet.name) == "no":
            continue
        settle_rules(sheet)
        reading.used.add(sheet.name)
        done_with(sheet)
        if not lists_work:
            return routes, [_for_each_row(sheet, parts)]
        return _expanded(routes, sheet, parts, every_route=bool(by_order))
    return routes, []


def _for_each_row(sheet: Table, jobs: "pd.Series[str]") -> Table:
    """For a sheet that only says more about the jobs."""
    keys = pd.Index(list(map(spelling_key, sheet["part"])))
    sheet.refuse(keys.duplicated() & (keys != ""), "{} is listed twice", sheet["part"])
    row = jobs.map({key: at for at, key in enumerate(keys)}).fillna(-1).to_numpy(int)
    idle = ~keys.isin(jobs) & (keys != "")
    sheet.refuse(idle & (row < 0).any(), "{} has no route", sheet["part"])
    if idle.any():
        sheet.note(f"Left out, as they have no operations: {sheet.named(idle)}.")
    return sheet.taken(row)


def _expanded(
    routes: Table, sheet: Table, parts: "pd.Series[str]", every_route: bool
) -> tuple[Table, list[Table]]:
    """A job for each order, with the route of its part."""
    rows_of, part, where = parts.groupby(parts).indices, sheet["part"], quoted(sheet.name)
    picked = [rows_of.get(spelling_key(name), ()) for name in part]
    counts = np.array(list(map(len, picked)))
    sheet.refuse(counts == 0, "{} has no route", part)
    check_limit(counts.sum(), MAX_ROWS, "operation")
    rows, jobs = np.concatenate(picked), sheet["order"] if "order" in sheet.columns else part
    require(not every_route or len(set(rows)) == len(parts), f"Some jobs are not on sheet {where}.")
    unique = "order" not in sheet.columns or len({*jobs} - {""}) == len(jobs)
    cells = {"job": values.distinct_names(jobs if unique else jobs + " / " + part)}
    key = quoted(sheet.columns["part"])
    if "quantity" in sheet.columns:
        cells["quantity"] = list(map(NumberCell, quantities(sheet, sheet["quantity"])))
    routes.note(f"Each row of sheet {where} is a job, with the route of its {key}.")
    added = {role: np.array(one, object).repeat(counts) for role, one in cells.items()}
    long = routes.pick(rows, {role: routes[role][rows] for role in routes.header} | added)
    return long, [sheet.taken(np.arange(len(part)).repeat(counts))]
