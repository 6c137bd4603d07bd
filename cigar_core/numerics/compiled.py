"""The few ways in which this package uses numba."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk, if there is a place for that.

    numba keys its cache on the function's own file, so a kernel may call only kernels of the
    same file: a changed helper elsewhere would go unnoticed. `copy_genes` is the one exception.
    """
    dispatcher = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError, OSError):  # no folder can be written
        dispatcher._cache = _OptionalCache(function)
    return cast(Function, dispatcher)


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """What `cache=True` installs, except that a damaged file or a full disk is only a miss."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        return self._attempt(super().load_overload, signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        self._attempt(super().save_overload, signature, compiled)

    def _attempt(self, step: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return step(*arguments)
        except Exception:
            # The index may be the damaged file, or name an older one that was not replaced.
            with suppress(OSError):
                Path(self._cache_file._index_path).unlink()
            return None


def inner_kernel(function: Function) -> Function:
    """A part of a kernel of the same file, compiled and cached with it. It cannot allocate.

    In return numba counts no references to its arrays, which costs an atomic operation for each
    array in each call.
    """
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(error_model="numpy", **options)(function))


def either_way(function: Function) -> Function:
    """Plain Python when Python calls it, and compiled when the compiled loop does."""
    return cast(Function, register_jitable(error_model="numpy")(function))


def _copy_genes(
    typing: Any, target: Any, to: Any, source: Any, of: Any, start: Any, end: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def address(kind: Any, matrix: Any, row: Any) -> Any:
            array = context.make_array(kind)(context, builder, matrix)
            return cgutils.get_item_pointer(context, builder, kind, array, [row, values[4]])

        pointers = address(target, *values[:2]), address(source, *values[2:4])
        count = builder.sub(values[5], values[4])
        cgutils.raw_memcpy(builder, *pointers, count, target.dtype.bitwidth // 8)

    if not (target.layout == source.layout == "C" and target.dtype == source.dtype):
        return None
    return types.void(target, types.intp, source, *[types.intp] * 3), generate


copy_genes: Callable[..., None] = intrinsic(_copy_genes)
"""In a kernel, `target[to, start:end] = source[of, start:end]` as one memcpy: several times faster
than a slice or a loop at the length of a genome."""
