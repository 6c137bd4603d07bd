"""Who a secret stands for. Nothing else, an address least of all, grants anything."""

import hashlib
import re
import secrets
from functools import cache

from cigar_core.errors import DamageError
from cigar_core.store.record import OPERATOR, VISITOR_PREFIX
from cigar_core.store.store import Store

KEY_PATTERN = re.compile("[0-9a-f]{48}")


def new_key() -> str:
    return secrets.token_hex(24)


@cache
def operator_key(store: Store) -> str:
    """Made once, so that the operator's link and cookie survive a restart."""
    if not _stored_key(store):
        with store.transaction():
            if not _stored_key(store):
                store.database.set("operator-key", new_key().encode())
    return _stored_key(store)


def owner_of(store: Store, key: str | None) -> str | None:
    """None for anything that is not a key. The store holds only a hash of a visitor's."""
    if not (key and KEY_PATTERN.fullmatch(key)):
        return None
    if secrets.compare_digest(key, operator_key(store)):
        return OPERATOR
    return VISITOR_PREFIX + fingerprint(key)


def fingerprint(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32]


def _stored_key(store: Store) -> str:
    try:
        return (store.database.get("operator-key") or b"").decode()
    except DamageError:
        return ""
