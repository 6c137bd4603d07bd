"""Users' files in, problems out. Kind and layout are told from the content."""

from collections.abc import Mapping
from pathlib import Path

from cigar_core.solve.readers.files import load, text_of
from cigar_core.solve.readers.jobshop import is_jobshop_text, read_jobshop_text
from cigar_core.solve.readers.reading import ChooseInstanceError, InputError, Reading
from cigar_core.solve.readers.tsplib import is_tsplib, read_tsplib

__all__ = ["ChooseInstanceError", "InputError", "Reading", "read_problem"]


def read_problem(
    source: Path | bytes, *, instance: str | None = None, columns: Mapping[str, str] | None = None
) -> Reading:
    text = text_of(load(source))
    if is_tsplib(text):
        return read_tsplib(text)
    if is_jobshop_text(text):
        return read_jobshop_text(text, instance)
    raise InputError("The file is not in the OR-Library, Taillard or TSPLIB format.")
