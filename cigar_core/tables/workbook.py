"""A program that turns a workbook on its input into pickled cells on its output.

It runs as a process of its own, because one stray or damaged cell can make calamine ask for more
memory than there is, which ends the process. So that it starts quickly, it imports little.
"""

import gc
import io
import pickle
import re
import sys
import zipfile
from datetime import date

from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

MAX_CELLS, MAX_UNPACKED_MB, MAX_SHEETS = 4_300_000, 40, 500
NUMBER = "\ue000"  # marks a number that was turned into text, to keep what its format shows
_FORMULA = r"<f\b[^>]*(?:/>|>([^<]*)</f>)"
_BARE_FORMULA = rf'<c r="(\w+)"(?: s="\d+")?(?: t="n")?>{_FORMULA}(?:<v ?/>|<v></v>)?</c>'
_FORMAT = re.compile(r'((?:"[^"]*"|\\.| )*)([#0,.]+|General)((?:"[^"]*"|\\.| )*)(?:;.*)?')
_HIDDEN_ROWS = r'hidden="[1t][^<]{0,300}<c ', r'-row [^>]*table:visibility="[cf]'
_STRAY_CELL = r'<c r="([A-Z]{3}\d{5,7}|[A-Z]{2}\d{6,7})"[^<>/]*><[^/]'  # would exhaust memory
_STYLED_DAY = r' s="(\d+)"[^<>]*>(?:<f\b[^>]*>(?:[^<]*</f>)?)?<v>\d{5}(?:\.0+)?([.<])'
_ODS_UNIT = r'office:value-type="float" office:value="([^"]+)"[^>]*><text:p>[\d., ]+([A-Za-z])'


def sheets_of(data: bytes) -> tuple[object, bool] | str:
    """Each sheet's name, visibility and rows, and whether rows are hidden; or else a refusal.

    In the rows below its first, a merged cell's value is repeated inside a tuple.
    A date is text where it surely has no hour.
    """
    hidden, whole_days, room, sheets = False, False, MAX_CELLS, []
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
            return f"The workbook unpacks to more than {MAX_UNPACKED_MB} MB. Save it as CSV."
        parts = {name: archive.read(name).decode("latin-1") for name in archive.namelist()}
        if stray := re.search(_STRAY_CELL, xml := "".join(parts.values())):
            return f"The cell {stray[1]} lies far outside the table. Delete it."
        hidden = any(re.search(sign, xml) for sign in _HIDDEN_ROWS)
        whole_days = "xl/styles.xml" in parts and not _may_hold_midnight(parts, xml)
        if any(tag in xml for tag in ("<f>", "<f ", "<numFmt ", "office:")):
            data = _as_shown(parts)
    elif len(set(re.findall(rb'0[\\ ]*" ?(s|min|h)[a-z]*\.?"', data.replace(b"\0", b"")))) > 1:
        return "The xls workbook has units in its number formats. Save it as xlsx."
    book, merges = CalamineWorkbook.from_filelike(io.BytesIO(data)), b"META-INF/" not in data
    if len(book.sheet_names) > MAX_SHEETS:
        return f"The workbook has more sheets than the limit of {MAX_SHEETS}."
    for about in book.sheets_metadata:
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges)
        rows = None
        height, width = sheet.end or (0, 0)
        if (size := (height + 1) * (width + 1)) <= room:
            room, rows = room - size, sheet.to_python(False, preserve_errors=True)
            if whole_days:
                rows = [[_day_text(c) if type(c) is date else c for c in row] for row in rows]
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
                for row in rows[top + 1 : bottom + 1] if left <= width else ():
                    row[left] = (rows[top][left],)  # type: ignore[call-overload]
        sheets.append((about.name, about.visible == SheetVisibleEnum.Visible, rows))
    return sheets, hidden


def _day_text(day: date) -> str | date:
    return day if day.year == 1900 else str(day)  # that year stands for a time of whole days


def _number_formats(parts: dict[str, str]) -> list[str]:
    """Each style's format. Of Excel's own, only that of a date with its hour is known."""
    styles = parts.get("xl/styles.xml", "").replace("&quot;", "'")
    tags = [dict(re.findall(r'(\w+)="([^"]*)', tag)) for tag in re.findall("<numFmt [^>]*", styles)]
    codes = {"22": "m/d/yy h:mm"} | {t["numFmtId"]: t["formatCode"].replace("'", '"') for t in tags}
    used = re.findall(r"<xf\b[^>]*", styles.partition("<cellXfs")[2])
    return [codes.get("".join(re.findall(r'numFmtId="(\d+)', tag)), "") for tag in used]


def _may_hold_midnight(parts: dict[str, str], xml: str) -> bool:
    """Whether a whole day has a style that shows the hour, or that a date with an hour has too."""
    found = set(re.findall(_STYLED_DAY, xml))
    timed = {str(style) for style, code in enumerate(_number_formats(parts)) if ":" in code}
    timed |= {style for style, point in found if point == "."}
    return "T00:00:00</v>" in xml or any(style in timed for style, end in found if end == "<")


def _as_shown(parts: dict[str, str]) -> bytes:
    """The workbook with text for what calamine drops: bare formulas, `007` and `1.5 "h"`."""
    formats = {}
    for style, written in enumerate(_number_formats(parts)):
        code = _FORMAT.fullmatch(written)
        if code and re.search("^00+$|[A-Za-z]", "".join(code.groups()).replace("General", "")):
            formats[str(style)] = [re.sub(r'["\\]', "", part) for part in code.groups()]

    def shown(cell: re.Match[str]) -> str:
        before, digits, after = formats[cell[2]]
        number = cell[4].zfill(0 if digits.strip("0") else len(digits))
        return f'<c r="{cell[1]}" t="str"><v>&#xE000;{before}{number}{after}'

    buffer = io.BytesIO()
    formatted = rf'<c r="(\w+)" s="({"|".join(formats)})"(?: t="n")?>(?:{_FORMULA})?<v>([^<]+)'
    with zipfile.ZipFile(buffer, "w") as target:
        for name, xml in parts.items():
            xml = re.sub(_BARE_FORMULA, r'<c r="\1" t="str"><v>=\2</v></c>', xml)
            xml = re.sub(_ODS_UNIT, r'office:value-type="string"><text:p>&#xE000;\1 \2', xml)
            xml = re.sub(formatted, shown, xml) if formats else xml
            target.writestr(name, xml.encode("latin-1"))
    return buffer.getvalue()


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    gc.disable()  # nothing here is garbage
    pickler = pickle.Pickler(sys.stdout.buffer)
    pickler.fast, pickler.dispatch_table = True, {CellError: lambda error: (str, (error.value,))}
    pickler.dump(sheets_of(sys.stdin.buffer.read()))
