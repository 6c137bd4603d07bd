"""Stops from a table with a row for each."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.domains.tsp.stops import MAX_STOPS, Metric, Stops
from cigar_core.tables.layouts import LIKELY, NO, Head, layout
from cigar_core.tables.table import CellError, Cells, Table, check_limit, listed, quoted, require
from cigar_core.tables.values import SIZES, distinct_names, numeric, present, real, thousands_marks
from cigar_core.tables.words import UNITS, folded, word_set, words_beside

WORDS = words_beside(__file__)
ASK, ROLE, _DEPOTS = WORDS["ask"], WORDS["roles"], word_set(WORDS["depot"])
_LENGTHS = UNITS["length"] | {
    word: unit for unit, (_, words) in WORDS["lengths"].items() for word in word_set(words)
}
_KILOMETRES = SIZES | {unit: size for unit, (size, _) in WORDS["lengths"].items()}
_SIXTIETHS = r"""[°º](?: ?([\d.,]+)['\u2032’](?: ?([\d.,]+)["″”'’]+)?)?"""
_PART = rf"([NSEW]? ?[-+−]?\d[\d.]*+(?:{_SIXTIETHS.replace('([', '(?:[')})?(?: ?[NSEW])?)"
_PAIR = rf"(.*POINT ?Z? ?|http\S*?[@=])?[(\[]?{_PART}(?: ?[,;/] ?| +){_PART}([ ,][\w.]+)?[)\]]?"


def _read_axes(table: Table, first: Cells, second: Cells, answer: str = "") -> Stops:
    """`answer` is one to the question whether these are degrees, if that is known."""
    check_limit(len(table.rows), MAX_STOPS, "stop")
    if answer in ("", "plane"):
        marks = thousands_marks(table, [*first, *second])
        axes = [table.parsed(c, "coordinate", lambda t: real(t, marks)) for c in (first, second)]
        points = _in_one_unit(table, np.column_stack(axes))
        size, precise = abs(points).max(axis=0), (points.round(3) != points).any()
        local = max(3 * np.ptp(points, axis=0).max(), 10) < size.max() <= 180 and size.min() <= 90
        if not answer and precise and local:
            answer = table.ask(ASK["degrees"], slice(3), first[0], second[0])
        if answer in ("", "plane"):
            return _stops(table, "plane", points)
    north, east = (first, second) if answer == "latitude" else (second, first)
    latitudes = table.parsed(north, "latitude", lambda cell: _degrees(cell, "NS", 90))
    longitudes = table.parsed(east, "longitude", lambda cell: _degrees(cell, "EW", 180))
    return _stops(table, "globe", _without_strays(table, np.column_stack([latitudes, longitudes])))


def _in_one_unit(table: Table, points: Cells) -> Cells:
    """With y in the unit of x, if their headings or the row of units name different ones."""
    headings = [table.columns.get(axis, "") for axis in "xy"]
    x, y = (_length_unit(f"{heading} {table.units.get(heading, '')}") for heading in headings)
    if not (x and y) or x == y:
        return points
    table.note(f"The units of x and y differ, and were turned into {x}.")
    return np.asarray(points * [1, _KILOMETRES[y] / _KILOMETRES[x]])


def _length_unit(heading: str) -> str:
    """The last that it names, since `x in km` is not in inches."""
    words = re.findall("[a-z]+", re.sub("^[xy]", "", folded(heading)))
    return next((_LENGTHS[word] for word in reversed(words) if word in _LENGTHS), "")


def _degrees(text: str, sides: str, limit: int) -> float:
    """A latitude or longitude. `sides` has the letters of its two signs: NS or EW."""
    side = next((s for s in sides if s in (text[:1].upper(), text[-1:].upper())), "")
    bare = text.upper().strip(side + " ")
    parts = re.fullmatch(rf"(.+?) ?{_SIXTIETHS}", bare[:99])
    whole, minutes, seconds = map(real, parts.groups("0") if parts else (bare or text, "0", "0"))
    if (value := abs(whole) + minutes / 60 + seconds / 3600) > limit or max(minutes, seconds) >= 60:
        raise CellError(f"is not between -{limit} and {limit} degrees")
    return -value if side == sides[1] or bare[0] in "-−" else value


def _without_strays(table: Table, degrees: Cells) -> Cells:
    """Ask about stops that lie far off, but among the others once swapped or given another sign."""
    away = np.hypot(*((degrees - (centre := np.median(degrees, axis=0)) + 180) % 360 - 180).T)
    far = away > max(3 * (near := 3 * np.median(away) + 0.1), 1)
    table.refuse(far & ~degrees.any(axis=1), "latitude and longitude are both 0, at sea")
    for key, mended in ("swap", degrees[:, ::-1]), ("sign", np.copysign(degrees, centre)):
        rows = far & (np.hypot(*(mended - centre).T) < near)
        if rows.any() and table.ask(ASK[key], rows, about=str(degrees[rows].tolist())) == "mend":
            degrees[rows], far[rows] = mended[rows], False
    if 0 < far.sum() <= 3:
        table.note(f"Far from the other stops: {table.named(far)}.")
    return degrees


def _pair(cell: str) -> Any:
    """A match of any prefix, two coordinates and any height. Decimal commas need another gap."""
    if "." not in cell and re.search("[ ;/]", cell):
        cell = re.sub(r"(?<=\d),(?=\d)", ".", cell)
    return re.fullmatch(_PAIR, cell[:300], re.IGNORECASE)


def _position_headings(header: Sequence[str], rows: Any) -> list[str]:
    pairs = {h: p for row in rows for h, p in zip(header, map(_pair, row), strict=True) if p}
    sure = [h for h, p in pairs.items() if p[1] or len(re.findall(r"\.\d\d|°", p[0])) > 1]
    return list(ROLE["position"].among(pairs) or sure)


def _position_shape(head: Head) -> int:
    found = _position_headings(head[0], head[1:3]) and not _position_headings(head[0], head[:1])
    return LIKELY if found else NO


def _read_positions(table: Table) -> Stops:
    table.settle("position", _position_headings(table.header, table.rows[:2])[:1])
    require(heading := table.columns.get("position", ""), "No column holds pairs of coordinates.")
    if table.columns.get("name") == heading:
        del table.columns["name"]
    pairs = list(map(_pair, table["position"]))
    table.refuse([not pair for pair in pairs], "the position is no pair of numbers")
    first, second = (np.array([pair[at] for pair in pairs], object) for at in (2, 3))
    sizes = [max(int(re.findall(r"\d+", c)[0]) for c in cells) for cells in (first, second)]
    says = "".join(re.findall(r"\b(lat|lon|lng|x)", folded(heading))[:1])
    if says == "x" or max(sizes) > 180 or min(sizes) > 90:
        return _read_axes(table, first, second, "plane")
    if not says and not any(re.search(r"[.,]\d\d\d|°", cell) for cell in first):
        return _read_axes(table, first, second, table.ask(ASK["degrees"], [0], first[0], second[0]))
    in_wkt_or_kml = (pairs[0][1] or pairs[0][4]) and "http" not in pairs[0][0] and says != "lat"
    eastwards = in_wkt_or_kml or says in ("lon", "lng") or sizes[0] > 90 or {*first[0]} & {*"EW"}
    return _read_axes(table, first, second, "longitude" if eastwards else "latitude")


def _stops(table: Table, metric: Metric, points: Cells) -> Stops:
    for heading in table.spare():  # failing a known heading, a different text in each row
        cells = table.column(heading)
        if "name" not in table.columns and len({*cells} - {""}) == len(cells):
            table.settle("name", [heading] * (not all(map(numeric, cells))))
    if "name" in table.columns and any(cells := table["name"]):
        table.parsed(cells, "name", lambda cell: bool(present(cell)))
    else:
        cells = np.arange(len(points)).astype(str)
        table.note("No column names the stops, so they are numbered from 0.")
    if (again := pd.DataFrame(points).assign(name=cells).duplicated().to_numpy()).any():
        table.note(f"Skipped as repeats of an earlier stop: {table.named(again)}.")
    names = distinct_names(cells[~again])
    if renamed := [new for new, old in zip(names, cells[~again], strict=True) if new != old]:
        table.note(f"Places that share a name are separate stops: {listed(renamed)}.")
    order = depot_first(table, names, table.rows[~again])
    return Stops(tuple(names[stop] for stop in order), metric, points[~again][order], None)


def depot_first(table: Table, names: Sequence[str], rows: Any) -> list[int]:
    """The stops, from the one that is called or marked as the depot, if just one is."""
    require(len(names) > 1, "A tour needs at least 2 stops.")
    marked = [stop for stop, row in enumerate(rows) if not _DEPOTS.isdisjoint(map(folded, row))]
    called = [stop for stop, name in enumerate(names) if "depot" in folded(name).split()]
    if depot := next((found[0] for found in (marked, called) if len(found) == 1), 0):
        table.note(f"The trip begins at {quoted(names[depot])}.")
    return [depot, *range(depot), *range(depot + 1, len(names))]


GLOBE = layout(WORDS, "globe", lambda t: _read_axes(t, t["latitude"], t["longitude"], "latitude"))
PLANE = layout(WORDS, "plane", lambda t: _read_axes(t, t["x"], t["y"]))
POSITIONS = layout(WORDS, "positions", _read_positions, _position_shape)
