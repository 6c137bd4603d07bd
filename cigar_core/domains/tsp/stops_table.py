"""Stops from a table of coordinates."""

import numpy as np

from cigar_core.domains.tsp.stops import MAX_STOPS, Metric, Stops
from cigar_core.numerics.problem import Floats
from cigar_core.tables.layouts import Columns, Layout, Role
from cigar_core.tables.numbers import Numbers, all_numeric
from cigar_core.tables.table import InputError, Table, check_limit, quoted, rows_named


def read_stops(table: Table, columns: Columns, notes: list[str]) -> Stops:
    check_limit(len(table.rows), MAX_STOPS, "stop")
    metric: Metric = "plane" if "x" in columns else "globe"
    if metric == "plane":
        xs, ys = table.column(columns["x"]), table.column(columns["y"])
        numbers = Numbers(xs + ys, table.separator, notes)
        first = table.parsed(xs, "x coordinate", numbers.real)
        second = table.parsed(ys, "y coordinate", numbers.real)
    else:
        degrees = Numbers((), "", notes).degrees
        latitudes, longitudes = (table.column(columns[role]) for role in ("latitude", "longitude"))
        first = table.parsed(latitudes, "latitude", lambda cell: degrees(cell, "NS", 90))
        second = table.parsed(longitudes, "longitude", lambda cell: degrees(cell, "EW", 180))
        _check_all_located(table, np.column_stack([first, second]))
    points = list(zip(first, second, strict=True))
    names = table.column(columns["name"]) if "name" in columns else []
    if not any(names):
        names = [str(number) for number in range(len(points))]
        notes.append("No column names the stops, so they are numbered from 0.")
    row_of: dict[str, int] = {}
    repeats = []
    for row, name in enumerate(names):
        if not name:
            raise table.error(row, "the name is missing")
        earlier = row_of.setdefault(str(name), row)
        if points[earlier] != points[row]:
            raise table.error(
                row,
                f"the name {quoted(name)} belongs to another place in row "
                f"{table.row_numbers[earlier]}; give each stop a name of its own",
            )
        if earlier != row:
            repeats.append(table.row_numbers[row])
    if repeats:
        notes.append(f"Skipped as repeats of an earlier stop: {rows_named(repeats)}.")
    if len(row_of) < 2:
        raise InputError("A tour needs at least 2 stops.")
    return Stops(tuple(row_of), metric, np.array(points)[list(row_of.values())], None)


def _check_all_located(table: Table, degrees: Floats) -> None:
    """Refuse a stop at 0, 0 that is far from the others: a failed address lookup gives that."""
    located = degrees.any(axis=1)
    others = degrees[located]
    if 3 <= len(others) < len(degrees) and np.ptp(others, axis=0).max() < abs(others).max() / 2:
        cause = "latitude and longitude are both 0, at sea and far from the other stops"
        raise table.error(int(located.argmin()), f"{cause}; correct or remove the row")


def _name_column(table: Table, columns: Columns) -> Columns:
    """Failing a known heading, the first spare column with a different text in each row."""
    for heading in () if "name" in columns else table.spare(columns):
        cells = table.column(heading)
        if all(cells) and len(set(cells)) == len(cells) and not all_numeric(cells):
            return {"name": heading}
    return {}


def _layout(title: str, description: str, **axes: str) -> Layout[Stops]:
    roles = {axis: Role("numbers", headings) for axis, headings in axes.items()}
    name = Role(
        "labels",
        "name stop customer client location place site city town label node point store "
        "address kunde ort nom nombre id",
    )
    return Layout(title, description, roles | {"name": name}, read_stops, ("name",), _name_column)


PLANE = _layout(
    "Stops with x and y", "a table of x and y coordinates", x="x easting", y="y northing"
)
GLOBE = _layout(
    "Stops on the globe",
    "a table of latitudes and longitudes",
    latitude="latitude lat breite breitengrad latitud",
    longitude="longitude lng lon long lange langengrad longitud",
)
