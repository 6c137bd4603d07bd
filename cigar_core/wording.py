"""Numbers and names as they appear in sentences."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """As in "A, B and C"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
