"""How long each operation takes on each machine that can do it."""

import re
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.machines import Choices
from cigar_core.domains.jobshop.reader.progress import DONE
from cigar_core.domains.jobshop.reader.settings import labelled_unit
from cigar_core.domains.jobshop.reader.words import ASK, ROLE
from cigar_core.tables import values
from cigar_core.tables.limits import MAX_NUMBER
from cigar_core.tables.table import Cells, MergedCell, Table, quoted
from cigar_core.tables.words import PIECE, heading_of

_TIMED = ("duration", "duration unit", "setup", "setup unit", "quantity")


def read_durations(
    long: Table, job: Cells, heading: str, choices: Choices, state: Cells, joined: bool
) -> Cells:
    """One for each choice. `joined` says that any quantities come from a table of orders."""
    cells = {role: long[role] for role in _TIMED if role in long.header}
    if "quantity" in cells:  # it may stand once for a job
        written = pd.Series(cells["quantity"], dtype=object)
        cells["quantity"] = written.mask(written == "").groupby(job).ffill().fillna("").to_numpy()
    own = choices.time.astype(bool)
    unneeded = (np.bincount(choices.row[~own], minlength=len(job)) == 0) | (state == DONE)
    rows = np.append(np.arange(len(job)), choices.row[own])
    timed = long.pick(rows, {r: one[rows] if own.any() else one for r, one in cells.items()})
    timed["duration"][np.flatnonzero(unneeded)] = "0"
    timed["duration"][len(job) :] = choices.time[own]
    duration = _durations(timed, heading, joined)
    timed.refuse(duration > MAX_NUMBER, "the duration is too large")
    return np.asarray(duration[np.where(own, len(job) + own.cumsum() - 1, choices.row)])


def quantities(table: Table, cells: Any) -> Cells:
    marks, unit = values.thousands_marks(table, cells), rf"(?i)(?<=\d) ?({PIECE}|stück)\.?$"
    bare = np.array([type(cell)(re.sub(unit, "", cell)) for cell in cells], object)
    return table.parsed(bare, "quantity", lambda cell: values.real(cell, marks, 0))


def _durations(long: Table, heading: str, joined: bool) -> Cells:
    """Set-up + time per piece × quantity, with as much of that as the table has."""
    units = {role: long[f"{role} unit"] for role in ["duration", "setup"] if role in long.header}
    for cells in (long[role] for role in units if MergedCell in map(type, long[role].tolist())):
        merged = np.array([isinstance(cell, MergedCell) and cell != "" for cell in cells])
        if merged.any():
            long.ask(ASK["merged"], merged, cells[merged][0])
    if (labelled := labelled_unit(long)) and not any(map(any, units.values())):
        units = dict.fromkeys(units, np.array([labelled]))
    if "setup" in units:
        long["setup"][np.isin(long["setup"], ("", "-"))] = "0"
    duration, *setup = values.measured(long, units)
    pieces, name = heading_of(heading).pieces or bool(ROLE["cycle"].rank(heading)), quoted(heading)
    whole = not pieces and ROLE["whole"].rank(heading)
    if "quantity" in long.header and whole and not (joined or long.reading.given.get("quantity")):
        long.note(f"{name} was taken as the time for the whole quantity.")
    elif "quantity" in long.header:
        count = quantities(long, long["quantity"])
        if any(count != 1) and (pieces or long.ask(ASK["time"], slice(3), heading) == "piece"):
            long.note(f"{name} was multiplied by the quantity.")
            duration = duration * count / (pieces or 1)
    elif pieces:
        long.reading.not_modelled.append(f"{name}: with no quantity, each job is one piece.")
    if np.any(setup) and (not whole or long.ask(ASK["set-up"], slice(3), heading) == "extra"):
        long.note("The set-up time was added to each operation.")
        duration = duration + setup[0]
    return np.asarray(duration)
