"""Reading a typed list of values, in which a comma might also be part of a number."""

import re

from cigar_core.errors import SettingsError
from cigar_core.settings.controls import Control

THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
DECIMAL_COMMA = re.compile(r"\d+,\d+")
LEADING_ZERO = re.compile(r"\d,0\d")
"""As in 1,000,2,000 or 0,05: nobody lists a value as 000 or 05."""


def split_values(control: Control, text: str) -> list[str | None]:
    """The values between commas, semicolons or spaces. None stands for "automatic"."""
    words = [word.strip(",") for word in re.findall(r"[^;\s]*[^;\s,]", text)]
    for word in words:
        if LEADING_ZERO.search(word) or _could_be_one_number(control, word, len(words) == 1):
            raise SettingsError(
                f"{control.title} ({control.name}): the comma in {word[:60]} could separate values "
                "or be part of a number. Write numbers like 1200 and 0.5, and put a space after "
                "each comma between them."
            )
    values = [value for word in words for value in word.split(",") if value]
    return [None if control.optional and v.lower() == "automatic" else v for v in values]


def _could_be_one_number(control: Control, word: str, alone: bool) -> bool:
    if not control.limits:
        return False
    low, high = control.limits
    if THOUSANDS.fullmatch(word) and low <= float(word.replace(",", "")) <= high:
        return True
    # Alone, 5,40 is how a list is usually written; only a rate's 0,1 is likelier to be a decimal.
    decimal = control.kind is float and DECIMAL_COMMA.fullmatch(word) and (not alone or high <= 1)
    return bool(decimal) and low <= float(word.replace(",", ".")) <= high
