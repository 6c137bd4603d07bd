"""Names as people write them."""

import unicodedata


def name_key(name: str) -> str:
    """Equal for names that differ only in capitals, spacing or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())
