"""Reading a file in any of the given formats, which are told apart by their content."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import pandas as pd

from cigar_core.tables.files import load, text_of
from cigar_core.tables.layouts import Formats, TextFile
from cigar_core.tables.sheet_reading import has_header, is_header, read_sheet
from cigar_core.tables.sheets import from_frame, from_text, from_workbook
from cigar_core.tables.table import InputError, Reading, choose, listed, quoted

T = TypeVar("T")


def read_file(
    source: Path | str | bytes | pd.DataFrame,
    formats: Formats[T],
    instance: str | None,
    given: Mapping[str, str | None],
) -> Reading[T]:
    """Read a file's path, its content or a data frame.

    `instance` picks a sheet, or one of several problems in a text file. `given` maps roles to
    headings; roles left out are recognised, and None keeps a role empty.
    """
    if isinstance(source, pd.DataFrame):
        return read_sheet(from_frame(source), formats, given)
    data = load(source)
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(data, formats, instance, given)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "The file is an xls workbook or has a password. Save it as xlsx, without a password."
        )
    text = text_of(data)
    for read_text in formats.texts:
        if reading := read_text(TextFile(text, instance, partial(is_header, formats))):
            return reading
    return read_sheet(from_text(text, partial(has_header, formats)), formats, given)


def _read_workbook(
    data: bytes, formats: Formats[T], wanted: str | None, given: Mapping[str, str | None]
) -> Reading[T]:
    sheets = [sheet for sheet in from_workbook(data) if sheet.rows]
    if not sheets:
        raise InputError("The workbook is empty.")
    candidates = sheets
    if wanted is None:
        visible = [sheet for sheet in sheets if not sheet.hidden] or sheets
        candidates = [sheet for sheet in visible if has_header(formats, sheet.rows)] or visible
    try:
        name = candidates[choose([sheet.name for sheet in candidates], wanted, "sheet")].name
        reading = read_sheet(from_workbook(data, name)[0], formats, given)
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
