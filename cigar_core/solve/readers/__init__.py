"""Users' files in, problems out. Kind and layout are told from the content."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from cigar_core.problem import Ints
from cigar_core.solve.models import Stops
from cigar_core.solve.readers.files import load, text_of
from cigar_core.solve.readers.headings import LAYOUTS
from cigar_core.solve.readers.jobshop import is_jobshop_text, read_jobshop_text
from cigar_core.solve.readers.reading import (
    ChooseInstanceError,
    InputError,
    Reading,
    Table,
    choose,
    listed,
    quoted,
)
from cigar_core.solve.readers.sheets import from_frame, from_text, from_workbook
from cigar_core.solve.readers.tables import has_header, read_sheet
from cigar_core.solve.readers.tsplib import is_tsplib, read_tsplib, read_tsplib_tour

__all__ = [
    "LAYOUTS",
    "ChooseInstanceError",
    "InputError",
    "Reading",
    "Table",
    "read_problem",
    "read_tour",
]


def read_problem(
    source: Path | str | bytes | pd.DataFrame,
    *,
    instance: str | None = None,
    columns: Mapping[str, str | None] | None = None,
) -> Reading:
    """Reads a job shop or stops from a file's path, its content or a data frame.

    `instance` picks a sheet, or one of several problems in a text file. `columns` maps roles (see
    `LAYOUTS`) to headings; roles left out are recognised, and None keeps a role empty.
    """
    given = columns or {}
    if isinstance(source, pd.DataFrame):
        return read_sheet(from_frame(source), given)
    data = load(source)
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(data, instance, given)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "The file is an xls workbook or has a password. Save it as xlsx, without a password."
        )
    text = text_of(data)
    if is_tsplib(text):
        return read_tsplib(text)
    if is_jobshop_text(text):
        return read_jobshop_text(text, instance)
    return read_sheet(from_text(text, has_header), given)


def read_tour(source: Path | str | bytes, stops: Stops) -> Ints:
    """The order of `stops` in a TSPLIB tour file."""
    return read_tsplib_tour(text_of(load(source)), stops)


def _read_workbook(data: bytes, wanted: str | None, given: Mapping[str, str | None]) -> Reading:
    sheets = [sheet for sheet in from_workbook(data) if sheet.rows]
    if not sheets:
        raise InputError("The workbook is empty.")
    candidates = sheets
    if wanted is None:
        visible = [sheet for sheet in sheets if not sheet.hidden] or sheets
        candidates = [sheet for sheet in visible if has_header(sheet.rows)] or visible
    try:
        name = candidates[choose([sheet.name for sheet in candidates], wanted, "sheet")].name
        reading = read_sheet(from_workbook(data, name)[0], given)
    except InputError as error:
        error.sheets = tuple(dict.fromkeys(sheet.name for sheet in candidates + sheets))
        raise
    others = [sheet.name for sheet in sheets if sheet.name != name]
    if not others:
        return reading
    return replace(
        reading,
        layout=f"{reading.layout} on sheet {quoted(name)}",
        notes=(*reading.notes, f"Unused sheets: {listed(others)}."),
        sheets=(name, *others),
    )
