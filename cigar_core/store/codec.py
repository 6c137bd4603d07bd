"""Named arrays as bytes, in NumPy's npz format without pickles."""

import io
import lzma
import threading
import zipfile
import zlib
from collections.abc import Mapping
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cigar_core.errors import DamageError

UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError),
    *(ValueError, LookupError, TypeError, SyntaxError, TokenError, MemoryError, OverflowError),
)
"""What zipfile and NumPy raise on damaged bytes."""
_PARSING = threading.RLock()
"""NumPy parses each header with `ast`, which two threads cannot do at once in some Pythons."""


def pack(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, NDArray[Any]]:
    try:
        with _PARSING, np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as archive:
            return dict(archive)
    except UNREADABLE as error:
        raise DamageError from error
