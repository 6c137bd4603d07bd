"""Bytes and text, within the limits on size."""

from pathlib import Path

from cigar_core.tables.limits import MAX_FILE_MB, MAX_LINES
from cigar_core.tables.table import InputError, check_limit


def load(source: Path | str | bytes) -> bytes:
    limit = MAX_FILE_MB * 2**20
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(limit + 1)
        except OSError as error:
            raise InputError(f"Cannot read {source!s}: {error.strerror}.") from error
    if len(source) > limit:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_MB} MB.")
    return source


def text_of(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'Line {line} is not UTF-8 text. Save the file as "CSV UTF-8" or as xlsx.'
        ) from error
    check_limit(text.count("\n"), MAX_LINES, "line")
    if not text.strip():
        raise InputError("The file is empty.")
    return text
