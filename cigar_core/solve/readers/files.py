"""Bytes and text, within the limits on size."""

from pathlib import Path

from charset_normalizer import from_bytes

from cigar_core.solve.readers.reading import InputError, check_limit

MAX_FILE_MB = 25
MAX_LINES = 2**20
"""As many rows as a spreadsheet has."""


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
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise InputError('The file is not readable text. Save it as xlsx or as "CSV UTF-8".')
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    check_limit(text.count("\n"), MAX_LINES, "line")
    if not text.strip():
        raise InputError("The file is empty.")
    return text
