"""Each job's release, due time and weight."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.progress import times_of
from cigar_core.domains.jobshop.reader.words import ASK, ROLE, WORDS
from cigar_core.output.wording import number
from cigar_core.tables import values
from cigar_core.tables.table import CellError, Cells, Table, listed, quoted
from cigar_core.tables.timeline import Timeline
from cigar_core.tables.words import folded, word_set

_WEIGHTS = {
    w: float(weight) for weight, words in WORDS["priorities"].items() for w in word_set(words)
}


def read_job_rules(
    sources: Sequence[Table], job: Cells, timeline: Timeline, begun: Cells
) -> dict[str, Cells]:
    """A value may stand on any one of a job's rows. The table of operations goes before orders."""
    rules: dict[str, Cells] = {}
    for role in ("release", "due", "weight"):
        found = np.full(job.max() + 1, np.nan)
        for table in (one for one in sources if role in one.columns):
            if role != "weight":
                by_row = times_of(table, role, timeline, ends=role == "due")
            elif np.isnan(rules["due"]).all():
                _left_out(table)
                continue
            else:
                by_row = _weights(table)
            found = np.where(np.isnan(found), _by_job(table, role, job, by_row), found)
        rules[role] = found
    rules["release"] = np.where(begun, 0, np.fmax(rules["release"], 0))
    rules["weight"] = np.nan_to_num(rules["weight"], nan=1)
    return rules


def _left_out(table: Table) -> None:
    if len(set(table["weight"]) - {""}) > 1:
        meaning = "with no due times, all jobs count the same"
        table.reading.not_modelled.append(f"{quoted(table.columns['weight'])}: {meaning}.")


def _by_job(table: Table, role: str, job: Cells, by_row: Cells) -> Cells:
    low, high = np.full(job.max() + 1, np.nan), np.full(job.max() + 1, np.nan)
    np.fmin.at(low, job, by_row)
    np.fmax.at(high, job, by_row)
    if (differing := (low < high)[job]).any():
        name = table["job" if "job" in table.columns else "part"][differing][0]
        question = ASK["differing"] | {"key": f"{role}-differs"}
        return (
            high if table.ask(question, differing, name, table.columns[role]) == "highest" else low
        )
    return low


def _weights(table: Table) -> Cells:
    heading, cells = table.columns["weight"], table["weight"]
    filled = [cell for cell in pd.unique(cells) if not values.is_blank(cell)]
    if filled and all(folded(cell) in _WEIGHTS for cell in filled):
        weights = {cell: _WEIGHTS[folded(cell)] for cell in filled}
        _note_weights(table, weights)
        return np.array([weights.get(cell, np.nan) for cell in cells])
    marks = values.thousands_marks(table, filled)

    def weight(cell: str) -> float:
        if values.is_blank(cell):
            return np.nan
        if not any(map(str.isdigit, cell)) and cell[0] not in "#=":
            raise CellError("is no number, nor are all the cells words such as high and low")
        return values.real(type(cell)(cell.lstrip("Pp ").split(" - ")[0]), marks, 0)

    found = table.parsed(cells, "weight", weight)
    if ROLE["priority"].rank(heading) and len(set(found[~np.isnan(found)])) > 1:
        if table.ask(ASK["priority"], slice(3), heading) == "first":
            found = np.nanmax(found) + 1 - found
        else:
            found = found + (np.nanmin(found) == 0)
        _note_weights(table, {cell: found[cells == cell][0] for cell in filled[:20]})
    return np.asarray(found)


def _note_weights(table: Table, weights: dict[str, float]) -> None:
    pairs = sorted(weights.items(), key=lambda pair: -pair[1])
    shown = listed([f"{quoted(cell)} counts {number(weight)}" for cell, weight in pairs], 8, str)
    table.note(f"In the lateness, {shown}.")
