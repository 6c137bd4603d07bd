import sqlite3
from contextlib import closing


def damage(home, key):
    """Flip one bit of a stored value behind the store's back, as a failing disk would."""
    with closing(sqlite3.connect(home / "store" / "cache.db")) as connection, connection:
        [(value,)] = connection.execute("SELECT value FROM Cache WHERE key = ?", [key])
        changed = bytearray(value)
        changed[len(value) // 2] ^= 1
        connection.execute("UPDATE Cache SET value = ? WHERE key = ?", [bytes(changed), key])
