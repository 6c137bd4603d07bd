"""Files as users save them, and what was read from one."""

import io

import pytest
from openpyxl import Workbook

from cigar_core.domains.kinds import read_problem
from cigar_core.tables.table import QuestionError


def workbook(edit=lambda book: None, **sheets):
    """A sheet is a list of rows, or text with commas in which numbers become true numbers."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        if isinstance(rows, str):
            rows = [list(map(_typed, line.split(","))) for line in rows.split("\n")]
        for row in rows:
            sheet.append(row)
    edit(book)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def read(source, **options):
    return read_problem(source.encode() if isinstance(source, str) else source, **options)


def answered(source, choice, **options):
    """The reading, after the one question that the file must raise."""
    with pytest.raises(QuestionError) as caught:
        read(source, **options)
    assert f'answers={{"{caught.value.key}": "{choice}"}}' in str(caught.value)
    return read(source, answers={caught.value.key: choice}, **options)


def routes(shop):
    """As in `A: Saw 30, Mill 45; B: Mill 90`."""
    visits = {}
    for job, _, machine, duration in shop.operations():
        visits.setdefault(job, []).append(f"{machine} {duration:g}")
    return "; ".join(f"{job}: {', '.join(route)}" for job, route in visits.items())


def _typed(cell):
    return float(cell) if cell.replace(".", "", 1).isdigit() else cell or None
