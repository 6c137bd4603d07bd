"""Names as people write them."""

import unicodedata


def name_key(name: str) -> str:
    """A key that is equal for names that differ only in capitals, spacing or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())
