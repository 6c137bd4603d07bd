"""Files and data frames as sheets of text."""

import csv
import datetime as dt
import io
import pickle
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from cigar_core.tables import workbook
from cigar_core.tables.layouts import Head
from cigar_core.tables.limits import MAX_LINES, MAX_ROWS
from cigar_core.tables.table import InputError, NumberCell, Reading, Table, check_limit, require

HEAD = 50  # the header is among this many first rows that are not blank
TOO_LARGE = f"The table is too large. The limit is {MAX_ROWS:,} rows and 4.3 million cells."
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "mac_roman"]


def text_of(data: bytes, reading: Reading) -> str:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    match = min(matches, key=lambda one: _ENCODINGS.index(one.encoding), default=None)
    text = _visible(str(match or "")).replace("\r\n", "\n").replace("\r", "\n")
    require(text.strip(), "The file is empty.")
    if match and not match.encoding.startswith("utf"):
        reading.notes.append('Read as Western European text. If names look wrong, use "CSV UTF-8".')
    check_limit(text.count("\n"), MAX_LINES, "line")
    return text


def heads_of(text: str) -> dict[str, Head]:
    """The first rows by each possible separator, from the one with most rows of one width."""
    declared, heads, regular = re.match(r'"?sep=([^"\n])"?\n', text, re.IGNORECASE), {}, {}
    for one in declared[1] if declared else ",\t;| ":
        head: Head = []
        with suppress(csv.Error):
            head.extend(islice(filter(any, _records(text.lstrip()[:200_000], one)), HEAD))
        widths = Counter(len(row) for row in head if len(row) > 1)
        heads[one], regular[one] = head, max(widths.values(), default=0) / (1 + 99 * (one == " "))
    return {one: heads[one] for one in sorted(heads, key=lambda one: (-regular[one], one == ","))}


def rows_of(text: str, separator: str) -> Head:
    require(text.count(separator) <= 2 * workbook.MAX_CELLS, TOO_LARGE)
    records = _records(re.sub(r'(?i)\A"?sep=."?\n', "", text, count=1), separator)
    rows: Head = []
    try:
        rows.extend(islice(records, 3 * MAX_ROWS))
        require(not any(map(any, records)), TOO_LARGE)
    except csv.Error as error:
        cause = "a quotation mark is unclosed or misplaced, or a cell is too long"
        raise InputError(f"Row {len(rows) + 1}: {cause}.") from error
    return rows


def rows_of_frame(frame: pd.DataFrame) -> list[list[Any]]:
    require(frame.size <= workbook.MAX_CELLS, TOO_LARGE)
    if any((index := frame.index).names) or index.dtype.kind == "O" or index.equals(frame.columns):
        frame = frame.reset_index(names=[n or "" for n in index.names], allow_duplicates=True)
    return [list(frame.columns), *frame.to_numpy(dtype=object).tolist()]


def sheets_of(data: bytes, reading: Reading) -> list[tuple[str, bool, Any]]:
    """The name of each sheet, whether it is visible, and its rows, or None if it is too large."""
    command = [sys.executable, "-P", workbook.__file__]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=60, check=True)
    except subprocess.SubprocessError as error:
        causes = "It is damaged, has a password, or has a cell far outside its table"
        raise InputError(f"The file is not a readable workbook. {causes}.") from error
    require(not isinstance(result := pickle.loads(done.stdout), str), result)
    reading.notes += ["Hidden or filtered rows of the workbook are read too."] * result[1]
    return list(result[0])


def sheet_of(rows: list[list[Any]], reading: Reading, **about: Any) -> Table:
    """The rows that are not blank, as trimmed text."""
    width = max(widths := set(map(len, rows)), default=0)
    require(len(rows) * width <= workbook.MAX_CELLS and width <= 2**14, TOO_LARGE)
    rows = [row + [""] * (width - len(row)) for row in rows] if len(widths) > 1 else rows
    cells, count = chain.from_iterable(rows), len(rows) * width
    if "separator" in about:
        grid = np.fromiter(map(str.strip, cells), object, count).reshape(len(rows), width)
    else:  # each distinct value is converted once; a missing one has the code -1
        codes, values = pd.factorize(np.fromiter(cells, object, count))
        grid = np.array([*map(_text, values), ""], object)[codes].reshape(len(rows), width)
    kept = np.flatnonzero((grid != "").any(axis=1))
    return Table((), grid if len(kept) == len(grid) else grid[kept], kept + 1, reading, **about)


def _visible(text: str) -> str:
    """Without what cannot be seen, so that names that look the same are the same."""
    for unseen in "\0", "\u200b", "\ufeff", "_x000D_":
        text = text.replace(unseen, "")
    return unicodedata.normalize("NFC", text)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)


def _text(value: object) -> str:
    if isinstance(value, str):
        text = _visible(value).strip()
        return NumberCell(text[1:]) if text.startswith(workbook.NUMBER) else text
    if isinstance(value, float | np.floating | int):
        return NumberCell(str(value + 0).removesuffix(".0"))
    if isinstance(value, dt.date) and value.year == 1900:  # a time of 24 hours or more
        value = pd.Timestamp(value).tz_localize(None) - pd.Timestamp(1899, 12, 31)
    return str(value).removesuffix(" 00:00:00" if isinstance(value, dt.date) else "")
