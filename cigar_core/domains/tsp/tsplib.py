"""Stops in TSPLIB's format."""

import re
from typing import NamedTuple, TypeVar

import numpy as np

from cigar_core.domains.tsp.stops import MAX_STOPS, Metric, Stops
from cigar_core.numerics.problem import Floats
from cigar_core.output.wording import counted, number
from cigar_core.tables.layouts import TextFile
from cigar_core.tables.limits import MAX_NUMBER, MAX_SQUARE
from cigar_core.tables.table import InputError, Reading, check_limit, quoted

T = TypeVar("T")
_SIGNATURE = re.compile(
    r"^[ \t]*(EDGE_WEIGHT_TYPE[ \t]*:|(NODE_COORD|EDGE_WEIGHT|TOUR)_SECTION)", re.I | re.M
)
_KEYWORD = re.compile(
    r"^[ \t]*(?:([A-Z_]{1,30}_SECTION|EOF)\b[ \t]*:?|([A-Z_]{1,30})[ \t]*:(.*))", re.I | re.M
)
_COMMENT = re.compile(r"#.*")
_METRICS: tuple[Metric, ...] = ("EUC_2D", "CEIL_2D", "ATT", "GEO", "MAN_2D", "MAX_2D")
_SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION")
# The matrix is symmetric, so one triangle by columns is the other triangle by rows.
_TRIANGLES = {
    "UPPER_ROW": (np.triu_indices, 1),
    "LOWER_COL": (np.triu_indices, 1),
    "UPPER_DIAG_ROW": (np.triu_indices, 0),
    "LOWER_DIAG_COL": (np.triu_indices, 0),
    "LOWER_ROW": (np.tril_indices, -1),
    "UPPER_COL": (np.tril_indices, -1),
    "LOWER_DIAG_ROW": (np.tril_indices, 0),
    "UPPER_DIAG_COL": (np.tril_indices, 0),
}


class _Section(NamedTuple):
    name: str
    line: int
    body: str

    def error(self, position: int, cause: str) -> InputError:
        """An error that names the line with the section's number at `position`."""
        line = self.line
        for text in self.body.split("\n"):
            position -= len(text.split())
            if position < 0:
                break
            line += 1
        return InputError(f"Line {line}: {cause}.")

    def numbers(self, count: int) -> Floats:
        words = self.body.split(maxsplit=count)
        values = np.empty(min(len(words), count))
        for position, word in enumerate(words[:count]):
            try:
                values[position] = float(word)
            except ValueError:
                raise self.error(position, f"{quoted(word)} is not a number") from None
        if len(words) != count:
            found = "more" if len(words) > count else f"{len(words):,}"
            raise InputError(
                f"Line {self.line}: DIMENSION calls for {counted(count, 'number')} "
                f"in {self.name}, but it has {found}."
            )
        for position in np.flatnonzero(~(np.abs(values) <= MAX_NUMBER))[:1].tolist():
            raise self.error(position, f"{quoted(words[position])} is out of range")
        return values


def read_tsplib(file: TextFile) -> Reading[Stops] | None:
    if not _SIGNATURE.search(text := file.text, 0, 100_000):
        return None
    header, sections = _parts(text)
    if (kind := header.get("TYPE", "TSP")) not in ("TSP", "ATSP"):
        raise InputError(f"The TSPLIB TYPE {quoted(kind)} is not supported; TSP and ATSP are.")
    for name in sections:
        if name not in _SECTIONS:
            raise InputError(f"The TSPLIB section {name} is not supported.")
    rule = _required(header, "EDGE_WEIGHT_TYPE")
    metric = next((metric for metric in _METRICS if metric == rule), None)
    if metric is None and rule != "EXPLICIT":
        raise InputError(
            f"The EDGE_WEIGHT_TYPE {quoted(rule)} is not supported. "
            f"Supported types: {', '.join(_METRICS)}, EXPLICIT."
        )
    size = _dimension(header)
    if metric:
        names, points = _nodes(_required(sections, "NODE_COORD_SECTION"), size)
        stops = Stops(names, metric, points, None)
    else:
        stops = _explicit(header, sections, size)
    return Reading(stops, f"a TSPLIB file with {rule} distances")


def _parts(text: str) -> tuple[dict[str, str], dict[str, _Section]]:
    header: dict[str, str] = {}
    sections: dict[str, _Section] = {}
    text = _COMMENT.sub("", text)
    matches = list(_KEYWORD.finditer(text))
    line, counted_to = 1, 0
    for match, end in zip(matches, [*(m.start() for m in matches), len(text)][1:], strict=True):
        line += text.count("\n", counted_to, match.start())
        counted_to = match.start()
        name = (match[1] or match[2]).upper()
        if name in sections or (name in header and name != "COMMENT"):
            raise InputError(f"Line {line}: {name} appears twice. Keep one problem in each file.")
        if match[2]:
            header[name] = (match[3].split(maxsplit=1) or [""])[0].upper()
        elif name != "EOF":
            sections[name] = _Section(name, line, text[match.end() : end])
    return header, sections


def _required(parts: dict[str, T], key: str) -> T:
    if not parts.get(key):
        raise InputError(f"The TSPLIB file has no {key}.")
    return parts[key]


def _dimension(header: dict[str, str]) -> int:
    word = _required(header, "DIMENSION")
    if not re.fullmatch("[0-9]{1,30}", word) or int(word) < 2:
        raise InputError(f"DIMENSION is {quoted(word)}, not a whole number of 2 or more stops.")
    check_limit(int(word), MAX_STOPS, "stop")
    return int(word)


def _nodes(section: _Section, size: int) -> tuple[tuple[str, ...], Floats]:
    for offset, line in enumerate(section.body.split("\n")):
        if len(line.split(maxsplit=3)) not in (0, 3):
            raise InputError(
                f"Line {section.line + offset}: expected a node number and two coordinates, "
                f"found {quoted(line.strip())}."
            )
    table = section.numbers(3 * size).reshape(size, 3)
    names: dict[str, None] = {}
    for row, node in enumerate(table[:, 0].tolist()):
        if not node.is_integer():
            raise section.error(3 * row, f"the node number {node} is not a whole number")
        if str(int(node)) in names:
            raise section.error(3 * row, f"node {int(node)} appears twice")
        names[str(int(node))] = None
    return tuple(names), table[:, 1:].copy()


def _explicit(header: dict[str, str], sections: dict[str, _Section], size: int) -> Stops:
    check_limit(size, MAX_SQUARE, "matrix row")
    order = _required(header, "EDGE_WEIGHT_FORMAT")
    if order == "FULL_MATRIX":
        rows, columns = np.indices((size, size)).reshape(2, -1)
    elif order in _TRIANGLES:
        indices, diagonal = _TRIANGLES[order]
        rows, columns = indices(size, diagonal)
    else:
        raise InputError(
            f"The EDGE_WEIGHT_FORMAT {quoted(order)} is not supported. "
            f"Supported formats: FULL_MATRIX, {', '.join(_TRIANGLES)}."
        )
    section = _required(sections, "EDGE_WEIGHT_SECTION")
    values = section.numbers(len(rows))
    values[rows == columns] = 0
    if values.min() < 0:
        least = number(values.min(), 6)
        raise section.error(int(values.argmin()), f"the distance {least} is negative")
    matrix = np.zeros((size, size))
    matrix[columns, rows] = values
    matrix[rows, columns] = values
    names = tuple(str(node) for node in range(1, size + 1))
    drawing = sections.get("DISPLAY_DATA_SECTION") or sections.get("NODE_COORD_SECTION")
    if drawing is None:
        return Stops(names, "matrix", None, matrix)
    nodes, points = _nodes(drawing, size)
    by_node = np.argsort([int(node) for node in nodes])
    return Stops(tuple(nodes[at] for at in by_node), "matrix", points[by_node], matrix)
