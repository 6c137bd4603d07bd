"""The disk cache of compiled kernels, keyed on the source of everything that went into them."""

import hashlib
import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import types
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (cigar_core[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


class KernelCache(FunctionCache):  # type: ignore[misc]
    """numba's cache, which by itself notices changes only in the kernel's own file.

    Each signature has files of its own, so that processes that compile at the same time cannot
    mix theirs up. A damaged file or a full disk is only a miss.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._function = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        self._sources = source_digest(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        self._select_files(signature)
        try:
            # numba's own `load_overload` first imports its whole compiler, and scipy.linalg.
            rtsys.initialize(context)
            loaded = self._load_overload(signature, context)
        except Exception:
            return None
        if loaded:  # nothing links to a kernel, and the code for that takes up to 4 MB
            loaded.library._shared_module = None
        return loaded

    def save_overload(self, signature: Any, compiled: Any) -> None:
        stem = self._select_files(signature)
        with suppress(OSError):
            for outdated in Path(self._cache_path).glob(f"{stem}.*.nb[ic]"):
                outdated.unlink()
            super().save_overload(signature, compiled)

    def _select_files(self, signature: Any) -> str:
        """Use the files for this signature. Returns the part of their name that edits leave."""
        classes = list(_named_tuples(signature))
        python = self._impl.filename_base.rpartition(".")[2]
        stem = f"{self._function}.{python}.{_digest((signature, classes))}"
        sources = _digest([self._sources, *map(source_digest, classes)])
        self._cache_file = IndexDataCacheFile(self._cache_path, f"{stem}.{sources}", sources)
        return stem


def source_digest(definition: Callable[..., Any]) -> str:
    """A digest of the definition's file and all that it imports from this package, however far.

    Each file is read once, so that a process that outlives an upgrade keeps the old digest.
    """
    found, waiting = {}, [Path(inspect.getfile(definition))]
    while waiting:
        if (file := waiting.pop()) not in found:
            found[file], imported = _read(file)
            waiting += imported
    return _digest(sorted(found.values()))


@cache
def _read(file: Path) -> tuple[str, list[Path]]:
    """A digest of the file, and the files of this package that it imports."""
    source, imported = file.read_text("utf-8"), []
    for module, names in _IMPORT.findall(source):
        path = _ROOT.joinpath(*module.split("."))
        if path.is_dir():
            imported += [path / f"{name}.py" for name in ("__init__", *re.findall(r"\w+", names))]
        else:
            imported.append(path.with_suffix(".py"))
    return _digest(source), list(filter(Path.is_file, imported))


def _named_tuples(signature: Any) -> Iterator[type]:
    for argument in signature:
        if isinstance(argument, types.BaseNamedTuple):
            yield argument.instance_class
        if isinstance(argument, types.BaseTuple):
            yield from _named_tuples(argument)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
