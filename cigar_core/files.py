"""Writing a file so that it appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cigar_core.errors import CigarError


@contextmanager
def open_atomic(path: Path, permissions: int = 0o666) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` if the block ends without an error."""
    target = path.resolve()
    draft = target.with_name(f".cigar-{secrets.token_hex(8)}.tmp")
    try:
        draft.touch(permissions)
        if target.is_file():
            shutil.copymode(target, draft)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise CigarError(f"{path} could not be written: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


def write_atomic(path: Path, data: bytes) -> None:
    with open_atomic(path) as file:
        file.write(data)
