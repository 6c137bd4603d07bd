"""Stops in TSPLIB's format."""

import re
from typing import Any

import numpy as np

from cigar_core.domains.tsp.stops import MAX_STOPS, Stops
from cigar_core.tables.limits import MAX_NUMBER, MAX_SQUARE
from cigar_core.tables.table import Cells, Reading, check_limit, quoted, require
from cigar_core.tables.values import plain_number

_SIGNATURE = r"(?im)^[ \t]*(EDGE_WEIGHT_TYPE[ \t]*:|(NODE_COORD|EDGE_WEIGHT|TOUR)_SECTION)"
_KEYWORD = re.compile(r"(?i)\s*(?:([A-Z_]{1,30}_SECTION|EOF)\b\s*:?|([A-Z_]{1,30})\s*:)(.*)")
_SUPPORTED = {
    "TYPE": "TSP ATSP",
    "EDGE_WEIGHT_TYPE": "EUC_2D CEIL_2D ATT GEO MAN_2D MAX_2D EXPLICIT",
    "EDGE_WEIGHT_FORMAT": "FULL_MATRIX UPPER_ROW LOWER_ROW UPPER_COL LOWER_COL "
    "UPPER_DIAG_ROW LOWER_DIAG_ROW UPPER_DIAG_COL LOWER_DIAG_COL",
}
Parts = dict[str, list[tuple[int, list[str]]]]  # each keyword's lines, numbered and in words


def read_tsplib(text: str, reading: Reading) -> Stops | None:
    if not re.search(_SIGNATURE, text[:100_000]):
        return None
    parts = {"TYPE": [(0, ["TSP"])]} | _parts(text)
    _value(parts, "TYPE")
    rule: Any = _value(parts, "EDGE_WEIGHT_TYPE")
    reading.layout, word = f"a TSPLIB file with {rule} distances", _value(parts, "DIMENSION")
    size = int(word) if re.fullmatch("[0-9]{1,30}", word) else 0
    require(size > 1, f"DIMENSION is {quoted(word)}, not a whole number of 2 or more stops.")
    check_limit(size, MAX_SQUARE if rule == "EXPLICIT" else MAX_STOPS, "stop")
    if rule != "EXPLICIT":
        nodes, points = _nodes(parts, "NODE_COORD_SECTION", size)
        return Stops(tuple(map(str, nodes)), rule, points, None)
    order, cells = _value(parts, "EDGE_WEIGHT_FORMAT"), np.ones((size, size), bool)
    if order != "FULL_MATRIX":  # one triangle by columns is the other by rows
        upper, off = ("UPPER" in order) == ("ROW" in order), int("DIAG" not in order)
        cells = np.triu(cells, off) if upper else np.tril(cells, -off)
    matrix = np.zeros((size, size))
    matrix.T[cells] = matrix[cells] = _numbers(parts, "EDGE_WEIGHT_SECTION", cells.sum())
    np.fill_diagonal(matrix, 0)
    require(matrix.min() >= 0, f"The distance {matrix.min():g} is negative.")
    for name in [name for name in ("DISPLAY_DATA_SECTION", "NODE_COORD_SECTION") if name in parts]:
        nodes, points = _nodes(parts, name, size)
        return Stops(tuple(map(str, sorted(nodes))), "matrix", points[np.argsort(nodes)], matrix)
    return Stops(tuple(str(node + 1) for node in range(size)), "matrix", None, matrix)


def _parts(text: str) -> Parts:
    parts: Parts = {}
    lines = []
    for number, line in enumerate(re.sub("#.*", "", text).split("\n"), 1):
        if match := _KEYWORD.match(line):
            name, line = (match[1] or match[2]).upper(), match[3]
            again = name in parts and name not in ("COMMENT", "EOF")
            require(not again, f"Line {number}: {name} appears twice. Keep one problem in a file.")
            known = not match[1] or re.match("NODE_COORD|EDGE_WEIGHT|DISPLAY_DATA|EOF", name)
            require(known, f"The TSPLIB section {name} is not supported.")
            lines = parts[name] = []
        lines += [(number, line.split())] * bool(line.strip())
    return parts


def _value(parts: Parts, key: str) -> str:
    require(parts.get(key), f"The TSPLIB file has no {key}.")
    value, known = parts[key][0][1][0].upper(), _SUPPORTED.get(key, "").split()
    cause = f"The {key} {quoted(value)} is not supported. Supported: {', '.join(known)}."
    require(value in known or not known, cause)
    return value


def _numbers(parts: Parts, name: str, count: int) -> Cells:
    values: list[float | None] = []
    for number, words in parts.get(name, ()):
        values += (row := [float(w) if w.isdecimal() else plain_number(w) for w in words])
        sound = None not in row and max(map(abs, filter(None, row)), default=0) <= MAX_NUMBER
        require(sound, f"Line {number}: a value is no number, or is out of range.")
    cause = f"DIMENSION calls for {count:,} numbers in {name}, but it has {len(values):,}."
    require(len(values) == count, cause)
    return np.array(values)


def _nodes(parts: Parts, name: str, size: int) -> tuple[list[int], Cells]:
    seen: dict[int, None] = {}
    for number, words in parts.get(name, ()):
        node = plain_number(words[0]) if len(words) == 3 else None
        cause = "expected a whole node number and two coordinates"
        require(node is not None and node % 1 == 0, f"Line {number}: {cause}.")
        require(node not in seen, f"Line {number}: node {node or 0:.0f} appears twice.")
        seen[int(node or 0)] = None
    return list(seen), _numbers(parts, name, 3 * size).reshape(size, 3)[:, 1:].copy()
