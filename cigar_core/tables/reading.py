"""Reading a file: find the table in it and its layout, and have that layout read it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_col_to_name

from cigar_core.tables import sheets
from cigar_core.tables.layouts import HEADLESS, LIKELY, SURELY, Formats, Layout
from cigar_core.tables.limits import MAX_FILE_MB, MAX_ROWS
from cigar_core.tables.table import (
    Cells,
    InputError,
    Reading,
    Table,
    choose,
    listed,
    quoted,
    require,
)
from cigar_core.tables.values import distinct_names, numeric, plain_number
from cigar_core.tables.words import AVERAGES, PIECE, TOTALS, UNITS, folded


class NamedFile(NamedTuple):
    """A file's content with its name, which may say what its table holds."""

    name: str
    content: bytes


Source = Path | str | bytes | NamedFile | pd.DataFrame | Table
Start = tuple[int, list[str], str]  # a table's first row, its headings if any, and its layout
Book = list[tuple[Table, bool]]  # sheets, and whether each is visible
_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNITS = "|".join([*UNITS["time"], *UNITS["length"], PIECE, "mm|kg|deg|degrees"])
_UNIT = re.compile(rf"[(\[]\D*[)\]]|[-–:°%]*|({_UNITS})(/\w+)?")


def read_file(source: Source, more: Sequence[Source], formats: Formats, reading: Reading) -> None:
    """Read a path, a file's content or a data frame into `reading`, with any further tables.

    An edited sheet has its further tables with it.
    """
    if isinstance(source, Table):
        return _read_sheet(formats, replace(source, reading=reading))
    if isinstance(source, pd.DataFrame) and not more:
        return _read_sheet(formats, sheets.sheet_of(sheets.rows_of_frame(source), reading))
    if more:
        book = [one for file in (source, *more) for one in _sheets_in(file, formats, reading)]
        names = distinct_names([sheet.name for sheet, _ in book])
        book = [
            (replace(s, name=name), shown) for name, (s, shown) in zip(names, book, strict=True)
        ]
        return _read_book(book, formats, reading)
    reading.file_name, data = file = _loaded(source)
    if data.startswith(_WORKBOOK):
        return _read_book(_sheets_in(file, formats, reading), formats, reading)
    separator, start = _separator(text := sheets.text_of(data, reading), formats, reading)
    known = [*filter(None, start[1])] if start and not formats.layouts[start[2]].shape else []
    for read_text in formats.texts if not known or (separator == " " and known[2:]) else ():
        if problem := read_text(text, reading):
            reading.problem = problem
            return None
    return _read_sheet(formats, sheets.sheet_of_text(text, separator, reading))


def side_table(sheet: Table, reading: Reading, row: int | None = None) -> Table:
    """The table in another sheet. `row` has its headings, if known; -1 says that it has none."""
    row = _likely_start(sheet, {})[0] if row is None else row
    headings = sheet.rows[row].tolist() if row >= 0 else []
    table = _table_under(replace(sheet, reading=Reading()), row + 1, headings)
    return replace(table, reading=reading, aside=True)


def is_units(cells: list[str]) -> bool:
    return all(_UNIT.fullmatch(folded(cell)) for cell in cells)


def _loaded(source: Path | str | bytes | NamedFile | Any) -> NamedFile:
    if isinstance(source, bytes):
        source = NamedFile("", source)
    elif not isinstance(source, NamedFile):
        try:
            with Path(source).open("rb") as file:
                source = NamedFile(Path(source).name, file.read(MAX_FILE_MB * 2**20 + 1))
        except OSError as error:
            raise InputError(f"Cannot read {source!s}: {error.strerror}.") from error
    fits = len(source.content) <= MAX_FILE_MB * 2**20
    require(fits, f"The file is over the limit of {MAX_FILE_MB} MB.")
    return NamedFile(*source)


def _separator(text: str, formats: Formats, reading: Reading) -> tuple[str, Start | None]:
    heads = sheets.heads_of(text)
    starts = ((s, _known_start(sheets.sheet_of(heads[s], reading), formats.layouts)) for s in heads)
    return next((found for found in starts if found[1]), (next(iter(heads)), None))


def _sheets_in(source: Source, formats: Formats, reading: Reading) -> Book:
    if isinstance(source, pd.DataFrame):
        return [(sheets.sheet_of(sheets.rows_of_frame(source), reading, "Table"), True)]
    name, data = _loaded(source)
    if data.startswith(_WORKBOOK):
        return [
            (replace(sheets.sheet_of(rows or [], reading, title), too_large=rows is None), shown)
            for title, shown, rows in sheets.sheets_of(data, reading)
        ]
    try:
        separator, start = _separator(text := sheets.text_of(data, reading), formats, reading)
        separator = "," if separator == " " and not start else separator  # a single column
        sheet = sheets.sheet_of_text(text, separator, reading)
    except InputError as error:
        raise InputError(f"{quoted(name)}: {error}" if name else str(error)) from error
    return [(replace(sheet, name=Path(name).stem or "Table"), True)]


def _read_book(book: Book, formats: Formats, reading: Reading) -> None:
    found = {sheet.name: sheet for sheet, _ in book if sheet.too_large or len(sheet.rows)}
    require(names := list(found), "The workbook is empty.")
    visible = [sheet.name for sheet, shown in book if shown and sheet.name in found] or names
    starts = {name: _known_start(found[name], formats.layouts) for name in visible}
    known = [name for name in visible if starts[name]]
    known += [name for name in names if found[name].too_large]
    layouts = [formats.layouts[start[2]] for start in starts.values() if start]
    rankers = {layout.side_rank for layout in layouts or formats.layouts.values()}
    ranks = {name: sum(rank(found[name]) for rank in rankers if rank) for name in names}
    # A table of rules is no problem of its own, even if the main table's headings are unknown.
    main = [name for name in known if ranks[name] < 2] or visible
    least = min(ranks[name] for name in main)
    likely = names if reading.instance else [name for name in main if ranks[name] == least]
    reading.sheets = tuple(dict.fromkeys(likely + names))
    sheet = found[likely[choose(likely, reading.instance, "sheet")]]
    require(len(sheet.rows), sheets.TOO_LARGE)
    others = [found[name] for name in visible if name != sheet.name and len(found[name].rows)]
    _read_sheet(formats, replace(sheet, others=others))
    reading.layout += f" on sheet {listed([sheet.name])}" * (len(names) > 1)
    if unused := [name for name in names if name not in (sheet.name, *reading.used)]:
        sheet.note(f"Unused sheets: {listed(unused)}.")


def _read_sheet(formats: Formats, sheet: Table) -> None:
    require(len(sheet.rows), "The table is empty.")
    require(len(sheet.rows) <= MAX_ROWS + 2 * sheets.HEAD, sheets.TOO_LARGE)
    reading, layouts = sheet.reading, _allowed(formats, sheet.reading)
    row, headings, name = _known_start(sheet, layouts) or _likely_start(sheet, layouts)
    if row:
        sheet.note(f"Skipped above the table: {sheet.named(slice(row))}.")
    table, layout = _table_under(sheet, row + bool(headings), headings), layouts[name]
    if layout.shape and sum(sum(map(numeric, cells)) > 1 for cells in sheet.rows[:row]) > 1:
        sheet.refuse(np.arange(row + 1) == row, "a table begins below other rows of numbers")
    reading.table, reading.layout_name, reading.layout = table, name, layout.description
    _assign(table, layout, formats.needs)
    if (widths := sheet.widths) is not None and headings and layout.roles:
        beyond = (sheet.rows[:, widths[sheet.row_numbers[row] - 1] :] != "").any(axis=1)
        cause = "there are more cells than headings. Put any cell with a separator in quotes"
        table.refuse(np.isin(table.row_numbers, sheet.row_numbers[beyond]), cause)
    reading.problem = layout.read(table)
    unused = [heading for heading in table.spare() if heading not in reading.used]
    if dropped := [heading for heading in unused if heading not in reading.carried]:
        table.note(f"Unused columns: {listed(dropped, 100)}.")
    if reading.carried:
        table.note(f"Only carried into the downloads: {listed(reading.carried, 100)}.")
    unused += reading.left_out + [o.name for o in table.others if o.name not in reading.used]
    for meaning, role in layout.unmodelled.items():
        if found := list(filter(role.hinted_by, unused)):
            reading.not_modelled.append(f"{listed(found)}: {meaning}.")
            unused = [heading for heading in unused if heading not in found]


def _allowed(formats: Formats, reading: Reading) -> dict[str, Layout]:
    """The layouts that go with what the user has said."""
    roles = list({role: None for layout in formats.layouts.values() for role in layout.roles})
    for role in reading.given:
        require(role in roles, f"There is no role {listed([role])}. Roles: {', '.join(roles)}.")
    chosen = {role: heading for role, heading in reading.given.items() if heading}
    require(len(set(chosen.values())) == len(chosen), "One column cannot play two roles.")
    fitting = {n: one for n, one in formats.layouts.items() if chosen.keys() <= one.roles.keys()}
    require(fitting, f"The roles {', '.join(chosen)} do not belong to one kind of table.")
    wanted = str(reading.answers.get("layout") or "")
    require(wanted in ("", *fitting), f"The layout must be one of {', '.join(fitting)}.")
    return {wanted: fitting[wanted]} if wanted else fitting


def _known_start(sheet: Table, layouts: Mapping[str, Layout]) -> Start | None:
    """The first row that has a layout's headings or, failing that, starts a layout's shape."""
    head, given = sheet.rows[: sheets.HEAD].tolist(), sheet.reading.given
    shapes: dict[int, Start] = {}
    for row, cells in enumerate(head):
        for name, layout in layouts.items() if any(cells[1:]) and LIKELY not in shapes else ():
            if layout.shape and head[row + 1 :] and (fit := layout.shape(head[row:])):
                shapes.setdefault(fit, (row, [] if fit == HEADLESS else cells, name))
        if SURELY in shapes:
            break
        # A heading that is merged over two rows is saved in the upper one.
        merged = [cell or upper for cell, upper in zip(cells, head[max(row - 1, 0)], strict=True)]
        for headings in [cells] + [merged] * (merged != cells):
            words = [cell for cell in headings if cell and plain_number(cell) is None]
            for name, layout in layouts.items():
                if not layout.shape and not layout.missing(layout.assign(words, given)):
                    return row, headings, name
    return shapes[max(shapes)] if shapes else None


def _likely_start(sheet: Table, layouts: Mapping[str, Layout]) -> Start:
    """The first row of the usual width, and the layout with the most of its headings."""
    filled = (sheet.rows[: sheets.HEAD] != "").sum(axis=1)
    cells = sheet.rows[row := int((filled >= mode(filled[::-1])).argmax())].tolist()
    plain = {name: layout for name, layout in layouts.items() if not layout.shape} or layouts
    words = [cell for cell in cells if cell[1:] or cell in sheet.reading.given.values()]
    known = {name: layout.assign(words, sheet.reading.given) for name, layout in plain.items()}
    name = max(known, key=lambda n: len(known[n].keys() - set(plain[n].optional)), default="")
    return row, cells if known.get(name) or not any(map(numeric, cells)) else [], name


def _assign(table: Table, layout: Layout, needs: str) -> None:
    """Give each role its column. A heading that only resembles a known one is a question."""
    given, header = table.reading.given, listed(table.header)
    table.columns.update(layout.assign(table.header, given))
    for heading in filter(None, given.values()):
        require(heading in table.header, f"There is no column {listed([heading])}, only {header}.")
    for role in layout.missing(table.columns) if table.columns else ():
        table.settle(role, list(filter(layout.roles[role].hinted_by, table.spare())), True)
    lacking = layout.missing(table.columns)
    cause = f"No column was recognised as the {' or the '.join(lacking)}"
    cause = "The columns were not recognised" if lacking == layout.missing({}) else cause
    require(not lacking, f"{cause}; the table has {header}. {needs[0].upper()}{needs[1:]}.")
    require(len(table.rows), "The table has a header but no rows.")
    for role, heading in list(table.columns.items()):
        if layout.roles[role].holds in ("numbers", "degrees"):
            table.settle(role, [heading, *layout.roles[role].among(table.spare())])


def _table_under(sheet: Table, start: int, headings: list[str]) -> Table:
    """The rows from `start` on, without those that are no data."""
    rows, numbers = sheet.rows[start:], sheet.row_numbers[start:]
    kept, units = np.ones(len(rows), bool), [""] * rows.shape[1]
    headings, firsts, late = headings or units, rows[:, 0].copy(), rows[:, 0] == ""
    firsts[late] = rows[late, (rows[late] != "").argmax(axis=1)]
    for row in range(len(rows) - 1, 0, -1):  # a footer has one text a row, after a blank row
        if np.count_nonzero(rows[row]) > 1 or numeric(firsts[row]):
            break
        kept[row:] &= numbers[row] == numbers[row - 1] + 1
    if len(rows) and is_units(top := rows[0].tolist()) and not set(top) & set(headings) - {""}:
        kept[0], units = False, top
    starts = set(firsts.tolist())
    odd = {t for t in starts if t[0] in "#`" or (not t[-1].isdigit() and folded(t) in TOTALS)}
    odd |= starts.intersection(headings[:2])
    last = np.flatnonzero(kept)[-1:].tolist()
    for row in [row for row, first in enumerate(firsts if odd else ()) if first in odd] + last:
        above = rows[: row * (row in last)]  # only the last row may add up the rest
        kept[row] &= rows[row].tolist() != headings and not _is_remark(rows[row].tolist(), above)
    if len(skipped := start + np.flatnonzero(~kept)):
        sheet.note(f"Skipped as units, totals, remarks or headings: {sheet.named(skipped)}.")
    header = {}
    for at in (at for at, heading in enumerate(headings) if heading or any(rows[kept, at])):
        letter = xl_col_to_name(at)
        heading = headings[at] or f"Column {letter}"
        header[f"{heading} (column {letter})" if heading in header else heading] = at
    under = sheet.units or {heading: units[at] for heading, at in header.items()}
    rows = rows if kept.all() and len(header) == len(units) else rows[kept][:, [*header.values()]]
    table = replace(sheet, header=tuple(header), rows=rows, row_numbers=numbers[kept])
    above = sheet.rows[: start - 1] if start > 1 else sheet.above
    return replace(table, units=under, columns={}, widths=None, above=above)


def _is_remark(cells: list[str], above: Cells) -> bool:
    """Whether it is a comment or a total. A stop called Total may be a petrol station."""
    first, *others = filter(None, cells)
    if first.startswith(("# ", "```")):
        return not any(map(numeric, others))
    if not TOTALS.intersection(map(folded, cells)):
        return folded(first) in AVERAGES and all(map(numeric, others))
    if len(others) < 2 or not cells[cells.index(first) + 1]:
        return all(numeric(cell) or cell[0] == "=" for cell in others)
    sums = (sum(filter(None, map(plain_number, column))) for column in above.T)
    pairs = zip(map(plain_number, cells), sums, strict=True)
    return any(a and abs(a - b) < abs(a) / 1000 for a, b in pairs) or "=SUM(" in "".join(cells)
