"""The long table, with a row per operation and a column per role, and the shop that it holds."""

import re
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA

from cigar_core.domains.jobshop.shop import Shop
from cigar_core.tables import values
from cigar_core.tables.limits import MAX_NUMBER, MAX_ROWS
from cigar_core.tables.reading import side_table
from cigar_core.tables.table import Cells, NumberCell, Table, check_limit, quoted, require
from cigar_core.tables.words import PIECE, TOTALS, folded, heading_of, spelling_key, words_beside

WORDS = words_beside(__file__)
ASK, ROLE = WORDS["ask"], WORDS["roles"]
_SEVERAL = "{} names several machines. Alternative machines are not supported yet"
_OR = re.compile(r"(?i)[,;|+&\n]|(?<![<.])(?<!\bM)(?:/(?!\d)|(?<![^\W\d])/)|\s(?:or|oder|ou|o)\s")


def shop_from(table: Table, rows: Cells, cells: dict[str, Any], heading: str) -> Shop:
    """A shop from the row of each operation, and the roles that its layout has filled.

    Those are `machine`, `duration` and `duration unit` at least. `heading` is the durations'.
    """
    check_limit(len(rows), MAX_ROWS, "operation")
    require(len(rows), "The table has no operations.")
    carried = {r: table[r][rows] for r in ("job", "step", "quantity") if r in table.columns}
    long = _with_orders(_tidied(table.pick(rows, carried | cells)), table.columns.get("job", ""))
    (job_names, job), (machine_names, machine) = values.numbered(long, "job"), _machines(long)
    duration = _durations(long, job, heading)
    long.refuse(duration > MAX_NUMBER, "the duration is too large")
    order, steps = _in_step_order(long, job, machine)
    return Shop(job_names, machine_names, job[order], machine[order], duration[order], steps)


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


def _with_orders(routes: Table, heading: str) -> Table:
    """With a job for each order, if another sheet lists orders for what `heading` names."""
    reading, by_order = routes.reading, ROLE["order"].rank(heading)
    for other in sorted(routes.others, key=lambda one: not ROLE["orders"].hinted_by(one.name)):
        sheet, parts = side_table(other, reading), pd.Series(map(spelling_key, routes["job"]))
        keys = [h for h in sheet.header if h == heading] + ROLE["part"].among(sheet.header)
        keys += [h for h in sheet.header if not all(map(values.numeric, sheet.column(h)))]
        keys += ROLE["job"].among(sheet.header)
        keys = [h for h in keys if parts.isin(set(map(spelling_key, sheet.column(h)))).any()]
        if not keys or all(ROLE[role].among(sheet.header) for role in ("machine", "duration")):
            continue
        sheet.columns["part"] = keys[0]
        order = ROLE["order"].among(sheet.spare())[: not by_order]
        quantity, part = ROLE["quantity"].among(sheet.spare())[:1], sheet["part"]
        reading.left_out += [h for h in sheet.spare() if h not in order + quantity]
        sure = order or by_order or ROLE["orders"].hinted_by(sheet.name)
        if not order + quantity or (not sure and routes.ask(ASK["orders"], [], sheet.name) == "no"):
            continue
        rows_of = parts.groupby(parts).indices
        picked = [rows_of.get(spelling_key(name), ()) for name in part]
        counts, where = np.array(list(map(len, picked))), f"sheet {quoted(sheet.name)}"
        sheet.refuse(counts == 0, f"on {where}, {{}} has no route", part)
        check_limit(counts.sum(), MAX_ROWS, "operation")
        rows, jobs = np.concatenate(picked), sheet.column(order[0]) if order else part
        require(not by_order or len(set(rows)) == len(parts), f"Some jobs are not on {where}.")
        unique = not order or len({*jobs} - {""}) == len(jobs)
        cells = {"job": values.distinct_names(jobs if unique else jobs + " / " + part)}
        for one in quantity:
            cells["quantity"] = list(map(NumberCell, _quantities(sheet, sheet.column(one))))
        reading.used.add(sheet.name)
        routes.note(f"Each row of {where} is a job, with the route of its {quoted(keys[0])}.")
        added = {role: np.array(one, object).repeat(counts) for role, one in cells.items()}
        return routes.pick(rows, {role: routes[role][rows] for role in routes.header} | added)
    return routes


def _machines(long: Table) -> tuple[tuple[str, ...], Cells]:
    """The machines. A cell with several is refused, and a likely slip of the finger is asked."""
    names, machine = values.numbered(long, "machine")
    keys = [re.sub(r"(?<=[a-z])0+|(?<=[aou])e", "", spelling_key(name)) for name in names]
    marks = [re.findall(r"\d+|\b\w{1,2}\b|[A-Z]+\b", name) for name in names]
    uses = np.bincount(machine).tolist()
    for one, name in enumerate(names):
        if len(parts := [spelling_key(part) for part in _OR.split(name) if part.strip()]) > 1:
            alike = len({part.rstrip("0123456789") for part in parts} - {""}) < 2
            sure = name[0] != "=" and (alike or bool({*map(spelling_key, names)} & {*parts}))
            long.refuse((machine == one) & sure, _SEVERAL, long["machine"])
            if not re.search("[&+]", name):
                long.ask(ASK["several"], machine == one, name, about=name)
        for usual, key in enumerate(keys[:200]):
            slip = uses[usual] >= 2 * uses[one] and len(key) > 3 and marks[one] == marks[usual]
            if (usual < one and key == keys[one]) or (slip and OSA.distance(key, keys[one]) == 1):
                same = long.ask(ASK["spelling"], machine == one, name, names[usual], about=name)
                machine[machine == one] = usual if same == "same" else one
    kept = np.flatnonzero(np.bincount(machine))
    return tuple(names[number] for number in kept), np.searchsorted(kept, machine)


def _durations(long: Table, job: Cells, heading: str) -> Cells:
    """Set-up + time per piece × quantity, with as much of that as the table has."""
    units = {role: long[f"{role} unit"] for role in ["duration", "setup"] if role in long.header}
    if "setup" in units:
        long["setup"][np.isin(long["setup"], ("", "-"))] = "0"
    duration, *setup = values.measured(long, units)
    pieces, name = heading_of(heading).pieces or bool(ROLE["cycle"].rank(heading)), quoted(heading)
    whole = not pieces and ROLE["whole"].rank(heading)
    joined = any(other.name in long.reading.used for other in long.others)
    if "quantity" in long.header and whole and not (joined or long.reading.given.get("quantity")):
        long.note(f"{name} was taken as the time for the whole quantity.")
    elif "quantity" in long.header:
        cells = pd.Series(long["quantity"], dtype=object)  # it may stand once for a job
        count = _quantities(long, cells.mask(cells == "").groupby(job).ffill().fillna("").values)
        if any(count != 1) and (pieces or long.ask(ASK["time"], slice(3), heading) == "piece"):
            long.note(f"{name} was multiplied by the quantity.")
            duration = duration * count / (pieces or 1)
    elif pieces:
        long.reading.not_modelled.append(f"{name}: with no quantity, each job is one piece.")
    if np.any(setup) and (not whole or long.ask(ASK["set-up"], slice(3), heading) == "extra"):
        long.note("The set-up time was added to each operation.")
        duration = duration + setup[0]
    return np.asarray(duration)


def _quantities(table: Table, cells: Any) -> Cells:
    marks, unit = values.thousands_marks(table, cells), rf"(?i)(?<=\d) ?({PIECE}|stück)\.?$"
    bare = np.array([type(cell)(re.sub(unit, "", cell)) for cell in cells], object)
    return table.parsed(bare, "quantity", lambda cell: values.real(cell, marks, 0))


def _in_step_order(long: Table, job: Cells, machine: Cells) -> tuple[Cells, tuple[str, ...]]:
    """The rows by job and step, and their steps' names. Words keep the order of the rows."""
    by_row = np.argsort(job, kind="stable")
    codes, texts = pd.factorize(long["step"]) if "step" in long.header else (job * 0, [""])
    if whole := all(text.endswith(".0") for text in texts):
        texts = [text.removesuffix(".0") for text in texts]
    keys, steps = list(map(_step_key, texts)), np.array(list(map(str, texts)), object)[codes]
    ranks = {key: rank for rank, key in enumerate(sorted(set(filter(None, keys))))}
    rank = np.array([ranks[key] if key else -1 for key in keys])[codes]
    grouped = np.count_nonzero(np.diff(machine)) == machine.max() > 0
    if rank.min() < 0 and grouped and np.count_nonzero(np.diff(job)) > job.max():
        long.ask(ASK["order"], job == 0)
    if not any(texts):
        places = np.arange(len(job)) - np.searchsorted(job[by_row], job[by_row])
        return by_row, tuple(np.array([*map(str, range(places.max() + 1))], object)[places])
    if not whole and all(re.fullmatch(r"\d{1,9}[.,]\d{1,5}", text) for text in texts):
        rank = _outline_ranks(long, job, steps, rank)
    if (worded := np.isin(job, job[rank < 0])).any():
        long.parsed(steps, "step", values.present)
        odd = (rank < 0) & np.isin(job, job[[step.isdigit() for step in steps]])
        long.refuse(odd, "the step {} is no number, but others are", steps)
        long.note("Steps that are not numbered follow the order of the rows.")
    place = job * (int(max(rank.max(), codes.max())) + 1) + np.where(worded, codes, rank)
    order = np.argsort(place, kind="stable")
    again = np.isin(np.arange(len(job)), order[1:][np.diff(place[order]) == 0])
    cause = "its job already has a step {}. Renumber it; alternative machines are not supported yet"
    long.refuse(again, cause, steps)
    if ((order := np.where(worded[by_row], by_row, order)) != by_row).any():
        long.note("Each job's steps were put in the order of their numbers, not of the rows.")
    return order, tuple(steps[order].tolist())


def _step_key(step: str) -> tuple[float, str] | None:
    """For steps such as 10, 10a and Op10, but not for words such as `Tap M8`."""
    if (number := values.plain_number(step)) is not None:
        return number, ""
    match = re.fullmatch(r"(\D*?)[-_.#:' ]*([0-9]{1,15})(\D*+)", step[:99].casefold())
    known = match and (len(match[1]) <= 2 or ROLE["step"].rank(match[1]))
    return (float(match[2]), match[3]) if match and known else None


def _outline_ranks(long: Table, job: Cells, steps: Cells, decimal: Cells) -> Cells:
    """For steps such as 1.9 and 1.10. A spreadsheet keeps the second as 1.1, which is mended."""
    by_row, typed = np.argsort(job, kind="stable"), any(re.search("[1-9]0$", s) for s in steps)
    parts = np.array([list(map(int, re.split("[.,]", step))) for step in steps])
    for above, row in pairwise(by_row):
        if job[above] == job[row] and (parts[row] * (1, 10) - parts[above]).tolist() == [0, 1]:
            parts[row, 1], steps[row] = parts[row, 1] * 10, steps[row] + "0"
    outline = parts[:, 0] * 10**6 + parts[:, 1]
    one, other = np.lexsort((outline, job)), np.lexsort((decimal, job))
    if typed or (one == by_row).all() or (one == other).all():
        return np.asarray(outline)
    as_decimals = (other == by_row).all() or long.ask(ASK["steps"], one[one != other]) == "decimal"
    return decimal if as_decimals else outline
