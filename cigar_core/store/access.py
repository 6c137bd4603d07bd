"""Secret keys and the owners that they identify. Only a key grants access, never an address."""

import hashlib
import re
import secrets
from contextlib import suppress
from functools import cache

from cigar_core.errors import DamageError
from cigar_core.store.record import OPERATOR, VISITOR_PREFIX
from cigar_core.store.store import Store

KEY_PATTERN = re.compile("[0-9a-f]{48}")


def new_key() -> str:
    return secrets.token_hex(24)


@cache
def operator_key(store: Store) -> str:
    """The operator's key. It is stored, so that their link and cookie survive a restart."""
    with store.transaction():
        with suppress(DamageError):
            if stored := store.database.get("operator-key"):
                return stored.decode()
        store.database.set("operator-key", (key := new_key()).encode())
    return key


def owner_of(store: Store, key: str | None) -> str | None:
    """The owner that a key identifies, or None. Of a visitor's key only a hash is stored."""
    if not (key and KEY_PATTERN.fullmatch(key)):
        return None
    if secrets.compare_digest(key, operator_key(store)):
        return OPERATOR
    return VISITOR_PREFIX + fingerprint(key)


def fingerprint(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32]
