"""Families, and the changeovers between them: a list of pairs, or a matrix."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.machines import Machines
from cigar_core.domains.jobshop.reader.side_tables import done_with, has_pair, take
from cigar_core.domains.jobshop.reader.words import ASK, CELLS, ROLE
from cigar_core.domains.jobshop.shop import EVERY_MACHINE, MAX_CHANGEOVER_CELLS
from cigar_core.tables import values
from cigar_core.tables.limits import MAX_PAIRS
from cigar_core.tables.table import Cells, Table, check_limit, listed, quoted, require
from cigar_core.tables.timeline import Timeline
from cigar_core.tables.values import is_blank, time_unit
from cigar_core.tables.words import UNITS, folded, heading_of, spelling_key

_ANY = -1


def read_changeovers(
    tables: Sequence[Table],
    sources: Sequence[Table],
    long: Table,
    job: Cells,
    row: Cells,
    machines: Machines,
    timeline: Timeline,
) -> dict[str, Any]:
    """The shop's fields for changeovers, if any apply. `row` is each operation's in `long`."""
    pairs = [one for one in map(_as_pairs, tables) if len(one.rows)]
    labels = {name for one in pairs for role in ("before", "after") for name in one[role]}
    keys = set(map(spelling_key, labels))
    if not pairs or (cells := _family_cells(sources, long, job, keys, pairs[0])) is None:
        return {}
    named = row[(has_family := ~np.fromiter(map(is_blank, cells[row]), bool))]
    if not len(named):
        return {}
    names, numbers = values.numbered(long.pick(named, {"family": cells[named]}), "family")
    # Families without open work are kept for the download, which is tomorrow's input.
    others = {spelling_key(n): str(n) for n in sorted(labels) if folded(n) not in CELLS["every"]}
    used = set(map(spelling_key, names))
    names += tuple(name for key, name in others.items() if key not in used)
    family = np.full(len(row), len(names))
    family[has_family] = numbers
    number_of = {spelling_key(name): number for number, name in enumerate(names)}
    every = {spelling_key(label): _ANY for label in labels if folded(label) in CELLS["every"]}
    if not every and (unlisted := [name for name in names if spelling_key(name) not in keys]):
        meaning = "no changeover is listed for such a family, so it takes none"
        long.reading.not_modelled.append(f"{listed(unlisted)}: {meaning}.")
    gaps = _gaps(pairs, every | number_of, len(names), machines, timeline)
    own = {machine for machine, _, _ in gaps} - {EVERY_MACHINE}
    fits = (len(own) + 1) * (len(names) + 1) ** 2 <= MAX_CHANGEOVER_CELLS
    require(fits or not gaps, f"There are too many families to plan changeovers: {len(names):,}.")
    rows = np.array([(*key, gap) for key, gap in sorted(gaps.items())], np.float64)
    return {"family_names": names, "family": family, "changeovers": rows} if gaps else {}


def _as_pairs(table: Table) -> Table:
    """A long table with before, after, gap and its unit, and machine if there is such a column."""
    take(table, "machine")
    count, title = len(table.rows), " ".join([table.name, *table.above.flat])
    unit = next(
        (u for word in title.split() if (u := heading_of(f"x ({word})").unit) and word[2:]), ""
    )
    corner, *across = table.spare() or table.header
    is_matrix = len({*map(spelling_key, across)} & {*map(spelling_key, table.column(corner))}) > 1
    cells: dict[str, Any]
    if is_matrix and not has_pair(table.header):
        grid = table.rows[:, list(map(table.header.index, across))]
        rows, places = np.nonzero(~np.isin(grid, ("", "-", "–", "—", "x", "X")))
        cells = {"before": table.column(corner)[rows], "after": np.array(across, object)[places]}
        cells |= {"gap": grid[rows, places], "unit": time_unit(table, corner) or unit}
    else:
        take(table, "before", "after", "gap", "unit")
        for role in ("gap", "before", "after"):
            for heading in [h for h in table.spare() if ROLE[role].hinted_by(h)][:1]:
                table.columns.setdefault(role, heading)
        for heading in ROLE["family"].among(table.spare())[:1]:
            table.columns.setdefault("after", heading)
        require(
            "gap" in table.columns, f"The table {quoted(table.name)} needs a column of durations."
        )
        rows = np.flatnonzero([not is_blank(cell) for cell in table["gap"]])
        cells = {
            "before": "*",
            "after": "*",
            "unit": time_unit(table, table.columns["gap"]) or unit,
        }
        cells |= {role: table[role][rows] for role in table.columns if role != "machine"}
        done_with(table)
    check_limit(max(len(rows), count), MAX_PAIRS, "changeover")
    if "machine" in table.columns:
        cells["machine"] = table["machine"][rows]
    pairs = table.pick(rows, cells)
    for role in ("before", "after"):
        pairs.refuse(pairs[role] == "", 'a family is missing. Write "any" for all of them')
    return pairs


def _family_cells(
    sources: Sequence[Table], long: Table, job: Cells, keys: set[str], pairs: Table
) -> Cells | None:
    """The column of families; failing that, whichever has the names that the changeovers use."""
    for table in sources:
        if "family" in table.columns and any(table["family"]):
            return _once_for_a_job(long, table["family"], job)
    candidates = [
        (table, h) for table in sources for h in table.header if h != table.columns.get("machine")
    ]
    shared = {
        (at, h): len(keys & set(map(spelling_key, set(one.column(h)))))
        for at, (one, h) in enumerate(candidates)
    }
    for at, heading in sorted(shared, key=lambda key: -shared[key]):
        table = candidates[at][0]
        role = next((role for role, one in table.columns.items() if one == heading), "")
        if (
            shared[at, heading]
            and role in ("", "job", "part")
            and "family" not in table.reading.given
        ):
            if not role and all(map(values.numeric, filter(None, table.column(heading)[:50]))):
                continue
            table.note(f"Changeovers depend on the column {quoted(heading)}.")
            table.reading.used.add(heading)
            return _once_for_a_job(long, table.column(heading), job)
    said = "family" in long.reading.given or any("family" in one.columns for one in sources)
    cause = f"{quoted(pairs.name)} lists changeovers, but no operation has a family"
    require(
        said or not ROLE["changeovers"].hinted_by(pairs.name), f"{cause}. Add a column of families."
    )
    long.reading.not_modelled.append(f"{cause}.")
    return None


def _once_for_a_job(long: Table, cells: Cells, job: Cells) -> Cells:
    """A family that stands only on a job's first row may be that of all its rows."""
    first = np.unique(job, return_index=True)[1]
    once = (np.bincount(job, cells != "") == 1) & (cells[first] != "")
    empty = once[job] & (cells == "")
    by_step = ((cells != "") & (cells[first] == "")[job]).any()
    if by_step or not empty.any() or long.ask(ASK["family"], empty) == "step":
        return cells
    return np.where(empty, cells[first][job], cells)


def _gaps(
    tables: Sequence[Table],
    number_of: dict[str, int],
    families: int,
    machines: Machines,
    timeline: Timeline,
) -> dict[tuple[int, int, int], float]:
    """By machine and pair of families. A row that names a family goes before one for any."""
    written: dict[tuple[int, int, int], float] = {}
    for table in tables:
        gaps = np.zeros(len(table.rows))
        for unit in pd.unique(table["unit"]):
            rows = np.flatnonzero(table["unit"] == unit)
            table.refuse(
                (table["unit"] == unit) & bool(unit and folded(unit) not in UNITS["time"]),
                "the unit {} is not one of time",
                table["unit"],
            )
            gaps[rows] = timeline.amounts(table.taken(rows), table["gap"][rows], "changeover", unit)
        numbers = {
            name: number_of.get(spelling_key(name)) for name in {*table["before"], *table["after"]}
        }
        cells = zip(
            machines.in_rows(table), table["before"], table["after"], gaps.tolist(), strict=True
        )
        for row, (those, one, other, gap) in enumerate(cells):
            before, after = numbers[one], numbers[other]
            for machine in those:
                if (
                    before is not None
                    and after is not None
                    and written.setdefault((machine, before, after), gap) != gap
                ):
                    table.refuse(
                        np.arange(row + 1) == row,
                        "this changeover is already listed, with another duration",
                    )
    check_limit(
        sum(families ** key[1:].count(_ANY) for key in written), MAX_PAIRS + families, "changeover"
    )
    found: dict[tuple[int, int, int], float] = {}
    for (machine, before, after), gap in sorted(
        written.items(), key=lambda item: -item[0][1:].count(_ANY)
    ):
        sides = (range(families) if side == _ANY else [side] for side in (before, after))
        found |= {
            (machine, a, b): gap for a, b in product(*sides) if a != b or before == after != _ANY
        }
    check_limit(len(found), MAX_PAIRS, "changeover")
    return found
