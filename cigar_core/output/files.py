"""Writing a file so that it appears whole or not at all, and never in place of an input."""

import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

from cigar_core.errors import CigarError

SPOOL_BYTES = 2**26


def check_writable(path: Path | None, *inputs: Path) -> None:
    """Refuse a file that cannot be written, or is one of `inputs`. Call it before long work."""
    if path is None:
        return
    with _as_write_errors(path):
        for source in inputs:
            if path.is_file() and source.exists() and path.samefile(source):
                raise CigarError(f"{path} would overwrite the input {source}. Name another file.")
        if _stream(path) is None:
            with _draft(path):
                pass


@contextmanager
def open_atomic(path: Path, permissions: int = 0o666) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` if the block ends without an error.

    A link is followed. A device or a pipe stays, and receives the content at that point.
    """
    with _as_write_errors(path):
        if (stream := _stream(path)) is not None:
            with SpooledTemporaryFile(SPOOL_BYTES) as spool:
                yield cast(BinaryIO, spool)
                spool.seek(0)
                sys.stdout.flush()
                with open(stream, "wb", closefd=isinstance(stream, Path)) as file:
                    shutil.copyfileobj(spool, file)
            return
        with _draft(path, permissions) as (draft, target):
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)


def write_atomic(path: Path, data: bytes) -> None:
    with open_atomic(path) as file:
        file.write(data)


def make_folder(path: Path) -> None:
    with _as_write_errors(path):
        _outside_stores(path).mkdir(parents=True, exist_ok=True)


@contextmanager
def _draft(path: Path, permissions: int = 0o666) -> Iterator[tuple[Path, Path]]:
    """An empty, temporary file, and the file beside it that `path` leads to."""
    target = _outside_stores(path)
    if target.is_dir() or not target.parent.is_dir():
        raise CigarError(f"{path} cannot be written. Name a file in a folder that exists.")
    earlier = None
    # A rename would pass over a read-only file, and notice Excel's lock only after the work.
    with suppress(FileNotFoundError), target.open("r+b"):
        earlier = target.stat()
        permissions &= earlier.st_mode
    draft = target.with_name(f".cigar-{secrets.token_hex(8)}.tmp")
    draft.touch(permissions, exist_ok=False)
    try:
        if earlier and sys.platform != "win32":
            with suppress(OSError):  # not every disk has modes, nor every user the right
                draft.chmod(permissions)
                os.chown(draft, -1, earlier.st_gid)
                os.chown(draft, earlier.st_uid, -1)
        yield draft, target
    finally:
        draft.unlink(missing_ok=True)


def _stream(path: Path) -> Path | int | None:
    """The device, pipe or file descriptor that `path` names; None for an ordinary file."""
    # A descriptor may lead to a regular file, which the shell has opened and may be appending to.
    name = {"/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}.get(str(path), str(path))
    if descriptor := re.fullmatch(r"(?:/dev|/proc/self)/fd/(\d+)", name):
        return int(descriptor[1])
    with suppress(FileNotFoundError):
        if stat.S_IFMT(path.stat().st_mode) not in (stat.S_IFREG, stat.S_IFDIR):
            return path
    return None


def _outside_stores(path: Path) -> Path:
    """`path` with its links resolved. Refuses a path inside any store, known by its files."""
    target = Path(os.path.realpath(path))
    for folder in (target, *target.parents):
        if (folder / "cache.db").exists() and any(folder.glob("format.[0-9]*")):
            raise CigarError(f"{path} is inside CIGAR's own store. Name a place outside {folder}.")
    return target


@contextmanager
def _as_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise CigarError(
            f"{path} cannot be written: it or its folder is read-only, or it is open in another "
            "program."
        ) from error
    except OSError as error:
        raise CigarError(f"{path} could not be written: {error.strerror or error}.") from error
