"""Stops from distances: a square table, from each row to each column, or a row per pair."""

import re

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path

from cigar_core.domains.tsp.stops import Stops
from cigar_core.domains.tsp.stops_table import ASK, ROLE, WORDS, depot_first
from cigar_core.tables.layouts import HEADLESS, LIKELY, NO, SURELY, Head, layout
from cigar_core.tables.limits import MAX_NUMBER, MAX_SQUARE
from cigar_core.tables.reading import is_units
from cigar_core.tables.table import Cells, Table, check_limit, listed, quoted, require
from cigar_core.tables.values import measured, numbered, numeric, plain_number, time_unit
from cigar_core.tables.words import TOTALS, UNITS, folded, spelling_key, word_set

_MARKS = dict.fromkeys(word_set(WORDS["no_road"]), np.inf)
_MARKS |= dict.fromkeys(("", "?", "n/a", "na", "nan"), np.nan)


def _matrix_shape(head: Head) -> int:
    """Row names that repeat the headings, or a diagonal of zeros or gaps."""
    top, below = head[0], head[1:]
    filled = [at for at, cell in enumerate(top) if cell]
    if len(filled) < 2 or not any(numeric(cell) for row in below[:2] for cell in row):
        return NO
    if all(numeric(top[at]) or top[at] in _MARKS for at in filled) and _zeros(head, filled):
        return LIKELY if _zeros(below, filled) else HEADLESS
    if (label := _label_column(top, below)) is not None:
        diagonal = {dict(zip(top, row, strict=True)).get(row[label], "") for row in below[:9]}
        by_chance = numeric(below[0][label]) and len(diagonal - {"0", *_MARKS}) > 1  # jobs 1, 2, 3
        return SURELY * (not by_chance and (not numeric(top[label]) or _zeros(below, filled[1:])))
    gaps = [row[at] in _MARKS for row, at in zip(below, filled, strict=False)]
    empty = _zeros(below, filled) or (len(gaps) == min(len(filled), len(below)) > 2 and all(gaps))
    return (SURELY if len(gaps) > 5 else LIKELY) if empty and numeric(below[0][filled[1]]) else NO


def _zeros(rows: Head, places: list[int]) -> bool:
    cells = [row[at] for row, at in zip(rows, places, strict=False)]
    zeros = all(cell == "-" or plain_number(cell) == 0 for cell in cells)
    return zeros and len(cells) >= min(len(places), 3)


def _label_column(top: list[str], below: Head) -> int | None:
    """The column, near either edge, whose cells are mostly the other columns' headings."""
    keys, shared = list(map(spelling_key, top)), {}
    for at in [*range(len(top))[:5], *range(len(top))[-2:]]:
        names = set(keys[:at] + keys[at + 1 :]) - {""}
        labels = [spelling_key(row[at]) for row in below[: len(names) + 1]]
        found = len(names.intersection(labels))
        begins = any(labels[:1]) or is_units(below[0])  # if not, a second row of headings
        if begins and found >= max(2, min(len(labels), len(names)) / 2):
            shared[at] = found
    return max(shared, key=shared.__getitem__, default=None)


def _read_matrix(table: Table) -> Stops:
    header, size, head = list(table.header), len(table.rows), table.rows[:50].tolist()
    check_limit(size, MAX_SQUARE, "matrix row")
    places, corner = list(range(len(header))), ""
    names = list(map(str, places)) if all(h.startswith("Column ") for h in header) else header
    label = (found := _label_column(header, head)) or 0
    if len(header) > size and (found is not None or not numeric(head[0][0] or "0")):
        names, corner = list(map(str, table.rows[:, label])), header[label]
        place_of = {spelling_key(heading): at for at, heading in enumerate(header) if at != label}
        places = [place_of.get(spelling_key(name), -1) for name in names]
        odd = pd.Series(places).duplicated() | (np.array(places) < 0)
        table.refuse(odd, "{} has no column of its own", names)
        spare = [h for at, h in enumerate(header) if at > label and at not in places]
        known = [ROLE["name"].rank, *(role.rank for role in WORDS["unmodelled"].values())]
        rest = [h for h in spare if not (folded(h) in TOTALS or any(rank(h) for rank in known))]
        rest = [heading for heading in rest if any(map(numeric, table.column(heading)[:3]))]
        require(not rest, f"A distance matrix must be square, but has no row for {listed(rest)}.")
        blank = corner.startswith("Column ") and table.rows[0, places[0]] in _MARKS
        uncounted = all(map(numeric, names)) and not {"1", "2"} <= {*names}
        doubtful = uncounted and (blank or corner in _MARKS)
        require(not doubtful, "Is the first row names of stops or distances? Begin it with “from”.")
    shape = f"this one has {size:,} rows and {len(places):,} columns of distances"
    require(len(places) == size > 1, f"A distance matrix must be square, but {shape}.")
    table.reading.used |= {corner, *(header[at] for at in places)}
    rows, (start, end) = np.argsort(places), np.nonzero(~np.eye(size, dtype=bool))
    legs = table.pick(rows[start], {"distance": table.rows[rows[start], np.sort(places)[end]]})
    matrix, upper = _distances(legs, size, start, end, corner), np.triu(np.ones((size,) * 2), 1) > 0
    for half in upper, upper.T:
        mark = np.unique(matrix[half])
        if len(mark) == 1 and (np.isnan(mark[0]) or (size > 2 and mark[0] in (0, np.inf))):
            table.note("Half of the matrix is empty: each distance was taken to hold both ways.")
            matrix = np.where(half, matrix.T, matrix)
    return _stops(legs, [names[row] for row in rows], matrix, start, end)


def _read_legs(table: Table) -> Stops:
    table.settle("distance", [table.columns["distance"], *ROLE["distance"].among(table.spare())])
    ends = {"stop": np.column_stack([table["from"], table["to"]]).ravel()}
    names, stops = numbered(table.pick(np.arange(len(table.rows)).repeat(2), ends), "stop")
    check_limit(len(names), MAX_SQUARE, "stop")
    require((apart := stops[::2] != stops[1::2]).any(), "A tour needs at least 2 stops.")
    start, end = stops.reshape(-1, 2)[apart].T
    legs = table.pick(apart, {role: table[role][apart] for role in table.columns})
    matrix = _distances(legs, len(names), start, end, table.columns["distance"])
    if (once := np.isnan(matrix) & ~np.isnan(matrix.T)).any():
        table.note("A pair that is given once was taken to hold both ways.")
    return _stops(legs, list(names), np.where(once, matrix.T, matrix), start, end)


def _distances(legs: Table, size: int, start: Cells, end: Cells, heading: str) -> Cells:
    """The matrix of a table with a row per leg. NaN is unknown, and infinity is no road."""
    codes, texts = pd.factorize(legs["distance"])
    marks = np.array([0 if text[:1].isdigit() else _MARKS.get(folded(text), 0) for text in texts])
    legs["distance"][marks[codes] != 0] = "0"
    own = legs["unit"] if "unit" in legs.header else np.array([""], object)
    unit = time_unit(legs, heading) or time_unit(legs, f"x ({own[0]})")
    scale = "time" if unit or re.search(r":|\d ?(h|min|s)", " ".join(texts)) else "length"
    said = re.findall("[a-z]+", folded(f"{heading} {legs.units.get(heading, '')}"))
    unit = unit if scale == "time" else next((word for word in said if word in UNITS[scale]), "")
    lengths = measured(legs, {"distance": np.where(own == "", unit, own)}, scale)[0] + marks[codes]
    matrix = np.where(np.eye(size), 0, np.nan)
    matrix[start, end] = lengths
    differs = (matrix[start, end] != lengths) & ~np.isnan(lengths)
    legs.refuse(differs, "this pair has another distance further down")
    return matrix


def _stops(legs: Table, names: list[str], matrix: Cells, start: Cells, end: Cells) -> Stops:
    def ask(key: str, pairs: Cells) -> str:
        a, b = np.argwhere(pairs)[0]
        row = np.argmax(2 * (start == a) + (end == b) + (end == a))
        return legs.ask(ASK[key], [row], names[a], names[b])

    place = pd.factorize(np.array([row.tobytes() for row in matrix], object))[0]
    zeros = (matrix == 0) & (place[:, None] != place)  # at one address, all distances are alike
    if zeros.any() and ask("zero", zeros) == "no-road":
        matrix[zeros] = np.inf
    if (gaps := np.isnan(matrix)).any():
        matrix = np.where(gaps & ((answer := ask("gaps", gaps)) == "back"), matrix.T, matrix)
        matrix[np.isnan(matrix)] = np.inf
        if answer == "via":
            matrix[gaps] = shortest_path(csgraph_from_dense(matrix, null_value=np.inf))[gaps]
    if not np.array_equal(matrix, matrix.T):
        legs.note("Distances differ by direction: they were read from the row to the column.")
    no_road = None
    if (closed := np.isinf(matrix)).any():
        ways, longest = (~closed | ~closed.T).sum(axis=1), np.where(closed, 0, matrix).max(axis=1)
        cut_off = quoted(names[ways.argmin()])
        require(ways.min() > min(2, len(names) - 1), f"No round trip has roads through {cut_off}.")
        matrix[closed] = no_road = 10.0 ** len(f"{longest.sum():.0f}")
        require(no_road <= MAX_NUMBER, "The distances are too large to go with closed roads.")
        legs.note(f"Legs with no road are avoided, by counting each as {no_road:,.0f}.")
    order = depot_first(legs, names, [[name] for name in names])
    matrix = matrix[np.ix_(order, order)]
    return Stops(tuple(names[stop] for stop in order), "matrix", None, matrix, no_road)


MATRIX = layout(WORDS, "matrix", _read_matrix, _matrix_shape)
LEGS = layout(WORDS, "legs", _read_legs)
