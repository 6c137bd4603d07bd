"""The layouts of a shop's table. Each finds the cells of the operations, for the long table."""

import re
from collections.abc import Sequence
from itertools import compress, islice, product
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.columns import RULES, alternative_machines
from cigar_core.domains.jobshop.reader.marked_plan import plan_shape, read_plan
from cigar_core.domains.jobshop.reader.operations import shop_from
from cigar_core.domains.jobshop.reader.side_tables import side_rank
from cigar_core.domains.jobshop.reader.words import ASK, ROLE, WORDS
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.tables.layouts import LIKELY, NO, PERHAPS, SURELY, Head, layout
from cigar_core.tables.reading import is_units
from cigar_core.tables.table import Cells, Table, listed, require
from cigar_core.tables.values import numeric, plain_number, time_unit
from cigar_core.tables.words import UNITS, folded, heading_of

_GAPS = ("", "-", "–", "—", "x", "X", "]")
_NO_JOBS = "No column names the jobs. Add one."
_TIME = r"(\d[\d.,:]*+(?: ?[^\W\d_]{1,8}\.?(?: ?\d++ ?[a-z]{0,3})?)?)"
_VISIT = re.compile(rf"['\"]?(.+?)['\" ]*[-–(\[:=,/@ ] *{_TIME} *[)\]]?")
_BREAKS = r"[-=–]?>|[→⇒➔;|\n]|(?<=[)\]]) *[-–,/]?(?! *[-=–]?>)", r",(?!\d+\b)| [-–/] ", "[-–/]", ","


def _read_rows(table: Table) -> Shop:
    columns, reading = table.columns, table.reading
    further = alternative_machines(table)
    rivals = [columns["duration"], *_timed(table, ROLE["duration"].among(table.spare()))]
    wholes = [h for h in rivals if not (heading_of(h).pieces or ROLE["cycle"].rank(h))]
    totals = ROLE["total"].among(wholes) if {"quantity", "setup"} & columns.keys() else []
    table.settle("duration", totals or ROLE["batch"].among(wholes) or wholes or rivals)
    if ROLE["total"].rank(columns["duration"]) and "setup" not in reading.given:
        reading.used.add(columns.pop("setup", ""))
    _settle_steps(table)
    cells = {"machine": table["machine"], "job": _jobs(table)} | further
    for role in {"duration", "setup"} & columns.keys():
        cells |= _times(table, columns[role], role)
    for other in table.spare():
        if other.startswith("Column "):
            more = pd.Series(table.column(other)).isin(table["machine"]) & (table["machine"] != "")
            table.refuse(more, "there are more cells than headings, and they name machines")
    return shop_from(table, np.arange(len(table.rows)), cells, columns["duration"])


def _settle_steps(table: Table) -> None:
    """Of `Operation` and `Op No`, the one with numbers gives the order. So may `Order`."""
    columns, size = table.columns, len(table.rows)

    def counts_steps(heading: str, job: str) -> bool:
        steps, jobs = table.column(heading), table.column(job)
        named = folded(heading) in WORDS["order_or_step"] and all(map(numeric, steps))
        return named and len({*(jobs + "\n" + steps)}) == size > max(len({*steps}), len({*jobs}))

    rivals = [columns["step"], *ROLE["step"].among(table.spare())] if "step" in columns else []
    for other in [] if rivals else ROLE["job"].among(table.spare())[:1]:
        table.settle("job", [columns["job"], other] * counts_steps(columns["job"], other))
    rivals = rivals or [h for h in table.spare() if counts_steps(h, columns["job"])]
    table.settle("step", [*_timed(table, rivals), *rivals][:1])


def _jobs(table: Table) -> Cells:
    """The jobs' names. One order may have several parts, each with its own route."""
    jobs = table["job"]
    for other in ROLE["order"].among(table.spare()) + ROLE["part"].among(table.spare()):
        pairs = pd.DataFrame({0: jobs, 1: (parts := table.column(other))}).drop_duplicates()[0]
        split = pairs[pairs.duplicated()].tolist() if len(pairs) < len(jobs) else []
        if split and all(jobs) and all(parts):
            apart = table.ask(ASK["jobs"], jobs == split[0], split[0], other) == "several"
            return np.asarray(jobs + " / " + parts) if apart else jobs
    return jobs


def _times(table: Table, heading: str, role: str) -> dict[str, Any]:
    """A column of times, and their units: from a column beside it or elsewhere, or its heading."""
    units: Any = time_unit(table, heading)
    for other in table.header[table.header.index(heading) + 1 :][:1] + table.header * (not units):
        words = [folded(cell).partition("/")[0] for cell in table.column(other)[:30] if cell]
        known = [word for word in words if word in UNITS["time"]]
        plain = known == words and len("".join({*known})) > 2  # H and M may be priorities
        if known and (plain or ROLE["unit"].hinted_by(other)):
            table.reading.used.add(other)
            units = np.where(table.column(other) == "", units, table.column(other))
            break
    return {role: table.column(heading), f"{role} unit": units}


def _mostly_times(cells: Any) -> bool:
    filled = list(islice((cell for cell in cells if cell not in _GAPS), 12))
    return 4 * sum(numeric(cell) or cell[0] in "=#" for cell in filled) >= len(filled) > 0


def _timed(table: Table, headings: list[str]) -> list[str]:
    return [heading for heading in headings if _mostly_times(table.column(heading))]


def _across(headings: Sequence[str], role: str) -> list[str]:
    """The headings that repeat one role, such as `Time 1` and `Time 2`, in their numbers' order."""
    groups: dict[str, list[tuple[int, int]]] = {}
    for at, heading in enumerate(headings[:400]):
        bare = re.sub(r"\d+(st|nd|rd|th|[ºª°])?|\(column \w+\)", " ", heading).strip(" ._-")
        words = [word for word in heading_of(bare).words if not ROLE["step"].rank(word)]
        rest = " ".join([*words, heading_of(bare).unit])
        if any(
            map(
                ROLE[role].rank,
                (bare, rest, WORDS["short"].get(rest.partition(" ")[0] * (len(words) == 1), "")),
            )
        ):
            number = re.match(r"[^(\[\d]*(\d{1,6})", heading)
            key = (heading_of(bare).keys[0] or "time") if number else folded(bare)
            groups.setdefault(key, []).append((int(number[1]) if number else 0, at))
    found = max(groups.values(), key=len, default=[])
    return [headings[at] for _, at in sorted(found) if len(found) > 1]


def _pairs(headings: Sequence[str]) -> list[tuple[str, str]]:
    times = _across(headings, "duration")
    machines = times and (_across(headings, "machine") or _across(headings, "step"))
    return list(zip(machines, times, strict=True)) if len(machines) == len(times) else []


def _read_pairs(table: Table) -> Shop:
    require(pairs := _pairs(table.header), "There are no columns such as Machine 1 and Time 1.")
    steps = [{"machine": table.column(m)} | _times(table, t, "duration") for m, t in pairs]
    setups = _across(table.header, "setup")
    for step, setup in zip(steps, setups * (len(setups) == len(steps)), strict=False):
        step |= _times(table, setup, "setup")
    table.reading.used.update(*pairs, setups * (len(setups) == len(steps)))
    grids = {role: np.empty((len(table.rows), len(steps)), object) for role in steps[0]}
    for (at, step), role in product(enumerate(steps), grids):
        grids[role][:, at] = step[role]
    visits = ~np.isin(grids["machine"], _GAPS) | ~np.isin(grids["duration"], (*_GAPS, "0"))
    cells = {role: grid[visits] for role, grid in grids.items()}
    return _read_jobs(table, np.nonzero(visits)[0], cells, pairs[0][1])


def _read_jobs(table: Table, rows: Cells, cells: dict[str, Any], heading: str) -> Shop:
    """As `shop_from`, for a table with a row per job."""
    if "job" not in table.columns:
        table.settle("job", [h for h in table.spare() if h not in table.reading.used][:1])
    require("job" in table.columns, _NO_JOBS)
    again = pd.Series(jobs := table["job"]).duplicated() | (jobs == "")
    table.refuse(again, "the job {} needs a name of its own", jobs)
    return shop_from(table, rows, cells, heading)


def _listed(text: str) -> list[str]:
    """The entries of a list, by the strongest separator that it has."""
    splits = ([part.strip() for part in re.split(mark, text[:20_000])] for mark in _BREAKS)
    return [part for part in next((s for s in splits if s[1:]), [text]) if part not in _GAPS]


def _route_headings(header: Sequence[str], rows: Any) -> list[str]:
    """The heading over whole routes, such as `Saw (3) > Mill (5)`, or those over their steps."""
    columns = zip(header, *rows, strict=True)
    texts = {h: [cell for cell in cells if cell and not numeric(cell)] for h, *cells in columns}
    timed = [h for h in header if any(_VISIT.fullmatch(cell[:200]) for cell in texts[h][-1:])]
    steps = [h for h in _across(header, "step") if h in timed or not texts[h]]
    routes = [h for h in timed if re.search(r">|→|\d[)\]].*\d[)\]]", texts[h][-1][:200])]
    named = [h for h in ROLE["route"].among(header) if any(_listed(c)[1:] for c in texts[h])]
    return steps if set(steps) & set(timed) else (named or routes)[:1]


def _read_routes(table: Table) -> Shop:
    given = table.reading.given.get("route")
    headings = [given] if given else _route_headings(table.header, table.rows[:4])
    require(headings, "No column was recognised as the route.")
    table.reading.used.update(headings)
    texts = [" > ".join(cells) for cells in zip(*map(table.column, headings), strict=True)]
    routes, heading = list(map(_listed, texts)), table.columns.get("duration", headings[0])
    parts = [part.lstrip("([") for route in routes for part in route]
    if heading not in headings and not ROLE["total"].rank(heading):
        times = [_listed(re.sub(r"(?<=\d) +(?=\d)", ">", cell)) for cell in table["duration"]]
        uneven = [len(one) != len(other) for one, other in zip(routes, times, strict=True)]
        table.refuse(uneven, "there are not as many times as machines")
        cells = {"machine": parts, "duration": [time for row in times for time in row]}
    else:
        digits = r"\d+" if len(set(parts)) < 0.7 * len(parts) else r"\d"  # as names would recur
        if all(re.fullmatch(rf"[^\d:=]+[- ]{digits}", part) for part in parts):
            table.ask(ASK["numbers"], [0], texts[0])
        visits = [_VISIT.fullmatch(part[:200]) or (part, part, "") for part in parts]
        cells = {"machine": [one[1] for one in visits], "duration": [one[2] for one in visits]}
    rows = np.repeat(np.arange(len(routes)), list(map(len, routes)))
    return _read_jobs(table, rows, cells | {"duration unit": time_unit(table, heading)}, heading)


def _is_machine(heading: str) -> bool:
    """Whether a heading over times could be a machine's name."""
    known = any(ROLE[role].rank(heading) for role in ("other", *RULES))
    return bool(heading) and not (known or heading.startswith("Column "))


def _may_be_no_machine(heading: str) -> bool:
    """Such as `S.No`, `Unit price` and `Release time`, but not `Line 2` or `Transfer press`."""
    hinted = any(ROLE[role].hinted_by(heading) for role in ("aside", "weight", "family"))
    hinted = hinted or heading_of(heading).coded
    return hinted and not (ROLE["machines"].hinted_by(heading) or re.search(r"\d", heading))


def _work(table: Table, names: Any, times: Cells, doubtful: list[str]) -> list[bool]:
    """Which rows of times are work. The doubtful are asked, and a last one that sums the rest."""
    rows = [[plain_number(cell) or 0 for cell in row] for row in times[:, :20]]
    if len(rows) > 2 and any(rows[-1]) and np.allclose(np.sum(rows[:-1], axis=0), rows[-1]):
        doubtful = [*doubtful, names[-1]]
    return [n not in doubtful or table.ask(ASK["work"], [0], n, about=n) == "yes" for n in names]


def _flow_shape(head: Head) -> int:
    top, rows = head[0], [row for row in head[1:8] if not is_units(row)]
    cells = {heading: column for heading, *column in zip(top, *rows, strict=True) if any(column)}
    timed = [h for h, column in cells.items() if _mostly_times(column) and _is_machine(h)]
    if len(timed) < 2 or not any(numeric(cells[heading][0]) for heading in timed):
        return NO
    named = ROLE["job"].among(cells) or ROLE["machine"].among(cells)
    labels = cells[[*named, *(h for h in cells if not _mostly_times(cells[h])), *cells][0]]
    corner = ROLE["jobs"].hinted_by(top[0]) and ROLE["stations"].hinted_by(top[0])
    titled = named or corner or not (top[0] and any(map(numeric, top)))
    hints = [ROLE["machine"].hinted_by(h) for h in cells if h not in timed and cells[h] != labels]
    long = ROLE["step"].among(top) or ROLE["duration"].among(timed) or any(hints)
    return PERHAPS if titled and not long and len({*labels} - {""}) == len(labels) else NO


def _read_flow(table: Table) -> Shop:
    texts = [heading for heading in table.header if not _timed(table, [heading])]
    named = table.columns.get("job", "".join(ROLE["machine"].among(table.header)[:1]))
    require(named or texts or not ROLE["machines"].hinted_by(table.header[0]), _NO_JOBS)
    corner = table.columns["job"] = named or [*texts, *table.header][0]
    labels, headings = table["job"], list(filter(_is_machine, _timed(table, table.spare())))
    times = table.rows[:, list(map(table.header.index, headings))]
    times[np.logical_not(_work(table, labels, times, []))] = ""
    kept = _work(table, headings, times.T, list(filter(_may_be_no_machine, headings)))
    headings, times = list(compress(headings, kept)), times[:, kept]
    require(headings, "No column holds the times of a machine.")
    table.reading.used.update(headings)
    names = [re.sub(r" *[(\[].*", "", h) if time_unit(table, h) else h for h in headings]
    units = np.array([time_unit(table, h) or time_unit(table, corner) for h in headings], object)
    rows, places = np.nonzero(~np.isin(times, _GAPS))
    cells = {"duration": times[rows, places], "duration unit": units[places]}
    across = np.array(names, object)[places]
    if _rows_are_machines(table, corner, headings):
        require(all(map(_is_machine, labels)), f"Not all of {listed(labels)} can be machines.")
        cells |= {"job": across, "machine": labels[rows], "step": rows.astype(str)}
        return shop_from(table, rows, cells, corner)
    if all(re.fullmatch(r"o(p\w*)?\W*\d+", folded(name)) for name in names):
        table.ask(ASK["stages"], slice(3), names[0])
    table.note(f"Jobs visit the machines in this order, where they have a time: {listed(names)}.")
    return _read_jobs(table, rows, cells | {"machine": across}, headings[0])


def _rows_are_machines(table: Table, corner: str, headings: list[str]) -> bool:
    machine, job, labels = ROLE["machines"].hinted_by, ROLE["jobs"].hinted_by, table["job"][:5]
    by_job = ROLE["job"].rank(corner)  # it heads the jobs below it, or else those beside it
    if any(map(machine, headings)) or (by_job and not all(map(ROLE["stations"].hinted_by, labels))):
        return False
    beside = any(map(machine, labels)) and not (by_job and max(map(len, headings)) > 3)
    if beside or all(map(job, headings)) or ROLE["machine"].rank(corner):
        return True
    plain = corner.startswith("Column ") or all(map(job, labels))
    return not plain and table.ask(ASK["rows"], slice(3), corner, headings[0]) == "machines"


def _route_shape(head: Head) -> int:
    return LIKELY if ROLE["job"].among(head[0]) and _route_headings(head[0], head[1:5]) else NO


LAYOUTS = {
    name: layout(WORDS, name, read, shape)._replace(side_rank=side_rank)
    for name, read, shape in (
        ("shop", _read_rows, None),
        ("pairs", _read_pairs, lambda head: SURELY * bool(_pairs(head[0]))),
        ("routes", _read_routes, _route_shape),
        ("flow", _read_flow, _flow_shape),
        ("plan", read_plan, plan_shape),
    )
}
