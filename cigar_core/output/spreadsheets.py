"""Tables as files in which text stays text and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

FORMULA = re.compile(r"[\s\0]*[=+\-@]|[\t\r\n]")
# A program that splits at semicolons or tabs misses our quotes, and begins a cell at these places.
_INNER_FORMULA = re.compile(r'(?<=[;\t\r\n])(?=(?:[\0"]|[^\S\t\r\n])*[=+\-@])')
_OTHER_SEPARATOR = re.compile(r"[;\t]")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_SHEET_NAME = re.compile(r"[\\/?*:\[\]\s]")
_SHEET_NAME_LENGTH = 31


class Choice(NamedTuple):
    """A column's drop-down list, and the advice that is shown beside it."""

    values: Sequence[str]
    advice: str


class Sheet(NamedTuple):
    name: str
    frame: pd.DataFrame
    hidden: Sequence[str] = ()
    """Headings of columns that are there for programs only."""
    choices: Mapping[str, Choice] = {}
    wrapped: bool = False
    """For a sheet of sentences."""


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 without the index. An apostrophe precedes any text that a spreadsheet would run.

    A byte-order mark, which Excel needs and some scripts trip over, is added only beyond ASCII.
    """
    buffer = io.StringIO()
    plain, quoted = csv.writer(buffer), csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows_of(frame):
        # LibreOffice splits at commas, semicolons and tabs at once, unless they are quoted.
        splits = any(isinstance(cell, str) and _OTHER_SEPARATOR.search(cell) for cell in row)
        (quoted if splits else plain).writerow(map(_escape_formulas, row))
    text = buffer.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def distinct_names(names: Iterable[str]) -> list[str]:
    """Names that Excel accepts for sheets and that differ in more than letter case."""
    taken = {"history"}  # Excel keeps this name for itself.
    copies: dict[str, int] = {}
    titles = []
    for name in names:
        legal = _NOT_IN_SHEET_NAME.sub(" ", NOT_IN_XML.sub(" ", name))
        title = stem = _clipped(legal.strip("' "), _SHEET_NAME_LENGTH).strip("' ") or "Sheet"
        while title.casefold() in taken:
            copies[stem] = copies.get(stem, 1) + 1
            suffix = f" ({copies[stem]})"
            title = _clipped(stem, _SHEET_NAME_LENGTH - len(suffix)) + suffix
        taken.add(title.casefold())
        titles.append(title)
    return titles


def _escape_formulas(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    return ("'" if FORMULA.match(cell) else "") + _INNER_FORMULA.sub("'", cell)


def _clipped(text: str, length: int) -> str:
    """The text cut to `length` UTF-16 units, which is how Excel counts."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", errors="ignore")


def rows_of(frame: pd.DataFrame) -> Iterator[list[Any]]:
    yield [str(heading) for heading in frame.columns]
    yield from frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
