"""Numbers and names as they appear in sentences."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
