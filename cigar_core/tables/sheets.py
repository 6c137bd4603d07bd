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
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from cigar_core.tables import workbook
from cigar_core.tables.layouts import Head
from cigar_core.tables.limits import MAX_LINES, MAX_ROWS
from cigar_core.tables.table import (
    Cells,
    DateCell,
    InputError,
    MergedCell,
    NumberCell,
    Reading,
    Table,
    require,
)
from cigar_core.tables.workbook import MAX_CELLS

HEAD = 50  # the header is among this many first rows that are not blank
TOO_LARGE = f"The table is too large. The limit is {MAX_ROWS:,} rows and 4.3 million cells."
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "mac_roman"]
_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_records = partial(csv.reader, skipinitialspace=True, strict=True)


def text_of(data: bytes, reading: Reading) -> str:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    match = min(matches, key=lambda one: _ENCODINGS.index(one.encoding), default=None)
    text = _visible(str(match or "")).replace("\r\n", "\n").replace("\r", "\n")
    require(text.strip(), "The file is empty.")
    if match and not match.encoding.startswith("utf"):
        reading.notes.append('Read as Western European text. If names look wrong, use "CSV UTF-8".')
    require(text.count("\n") <= MAX_LINES, f"The file is over the limit of {MAX_LINES:,} lines.")
    return text


def heads_of(text: str) -> dict[str, Head]:
    """The first rows by each possible separator, from the one with most rows of one width."""
    declared, heads, regular = re.match(r'"?sep=([^"\n])"?\n', text, re.IGNORECASE), {}, {}
    for one in declared[1] if declared else ",\t;| ":
        head: Head = []
        records = _records(io.StringIO(text.lstrip()[:200_000]), delimiter=one)
        with suppress(csv.Error):
            head.extend(islice(filter(any, records), HEAD))
        widths = Counter(len(row) for row in head if len(row) > 1)
        heads[one], regular[one] = head, max(widths.values(), default=0) / (1 + 99 * (one == " "))
    return {one: heads[one] for one in sorted(heads, key=lambda one: (-regular[one], one == ","))}


def sheet_of_text(text: str, separator: str, reading: Reading) -> Table:
    text = re.sub(r'(?i)\A"?sep=."?\n', "", text, count=1).rstrip(separator + "\n")
    require(text.count(separator) <= 2 * MAX_CELLS and text.count("\n") < 5 * MAX_ROWS, TOO_LARGE)
    if '"' in text or separator not in ",\t;|":
        rows: Head = []
        try:
            rows.extend(_records(io.StringIO(text), delimiter=separator))
        except csv.Error as error:
            cause = "a quotation mark is unclosed or misplaced, or a cell is too long"
            raise InputError(f"Row {len(rows) + 1}: {cause}.") from error
        cells, widths = list(chain.from_iterable(rows)), np.fromiter(map(len, rows), int)
    else:  # the same cells, in half the time
        cells = text.replace("\n", separator).split(separator)
        ends = (text + "\n").encode().translate(None, bytes({*range(256)} - {10, ord(separator)}))
        widths = np.diff(np.flatnonzero(np.frombuffer(ends, "S1") == b"\n"), prepend=-1)
    texts = np.fromiter(map(str.strip, cells), object, len(cells))
    return replace(_without_blanks(texts, widths, reading, separator=separator), widths=widths)


def rows_of_frame(frame: pd.DataFrame) -> list[list[Any]]:
    require(frame.size <= MAX_CELLS, TOO_LARGE)
    if any((index := frame.index).names) or index.dtype.kind == "O" or index.equals(frame.columns):
        frame = frame.reset_index(names=[n or "" for n in index.names], allow_duplicates=True)
    return [list(frame.columns), *frame.to_numpy(dtype=object).tolist()]


def sheets_of(data: bytes, reading: Reading) -> list[tuple[str, bool, Any]]:
    """The name of each sheet, whether it is visible, and its rows, or None if it is too large."""
    python = "" if hasattr(sys, "frozen") else str(sys.executable)  # it may be a host program
    require(re.search(r"(?i)python[^/\\]*$", python), "Workbooks need a plain Python. Use CSV.")
    run: Any = partial(subprocess.run, capture_output=True, check=True, creationflags=_NO_CONSOLE)
    try:
        result = pickle.loads(run([python, "-P", workbook.__file__], input=data, timeout=60).stdout)
    except subprocess.SubprocessError as error:
        causes = "It is damaged, has a password, or has a cell far outside its table"
        raise InputError(f"The file is not a readable workbook. {causes}.") from error
    require(not isinstance(result, str), result)
    reading.notes += ["Hidden or filtered rows of the workbook are read too."] * result[1]
    return list(result[0])


def sheet_of(rows: list[list[Any]], reading: Reading, name: str = "") -> Table:
    """Values as trimmed text. Each distinct one is converted once; a missing one's code is -1."""
    codes, values = pd.factorize(np.fromiter(chain.from_iterable(rows), object))
    texts = np.array([*map(_text, values), ""], object)[codes]
    return _without_blanks(texts, np.fromiter(map(len, rows), int), reading, name=name)


def _without_blanks(texts: Cells, widths: Cells, reading: Reading, **about: Any) -> Table:
    height, width = len(widths), widths.max(initial=1)
    require(height * width <= MAX_CELLS and width <= 2**14, TOO_LARGE)
    gaps = np.cumsum(widths).repeat(width - widths)
    grid = (np.insert(texts, gaps, "") if len(gaps) else texts).reshape(height, width)
    kept = np.flatnonzero((grid != "") @ np.ones(width, bool))
    return Table((), grid if len(kept) == height else grid[kept], kept + 1, reading, **about)


def _visible(text: str) -> str:
    """Without what cannot be seen, so that names that look the same are the same."""
    for unseen in "\0", "\u200b", "\ufeff", "_x000D_":
        text = text.replace(unseen, "")
    return unicodedata.normalize("NFC", text)


def _text(value: object) -> str:
    if isinstance(value, str):
        text = _visible(value).strip()
        return NumberCell(text[1:]) if text.startswith(workbook.NUMBER) else text
    if isinstance(value, (float, np.floating, int)):
        return NumberCell(str(value + 0).removesuffix(".0"))
    if isinstance(value, dt.date) and value.year == 1900:  # a time of 24 hours or more
        value = pd.Timestamp(value).tz_localize(None) - pd.Timestamp(1899, 12, 31)
    if isinstance(value, dt.date):
        text = str(value).removesuffix(" 00:00:00")
        return text if " " in text else DateCell(text)
    if isinstance(value, tuple) and len(value) == 1:
        return MergedCell(_text(value[0]))
    return str(value)
