"""The few ways in which this package uses numba."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, overload_method, register_jitable

from cigar_core.numerics.cache import KernelCache, source_digest

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk, if there is a place for that."""
    dispatcher = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError, OSError):  # no folder can be written
        dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)


def inner_kernel(function: Function) -> Function:
    """A part of a kernel, compiled and cached with it. It cannot allocate.

    In return numba counts no references to its arrays, which costs an atomic operation for each
    array in each call.
    """
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(error_model="numpy", **options)(function))


def inlined_kernel(function: Function) -> Function:
    """An `inner_kernel` that is copied into each caller, so that its arrays need not be passed."""
    dispatcher: Any = inner_kernel(function)
    dispatcher.targetoptions["forceinline"] = True
    return cast(Function, dispatcher)


def jitable(function: Function) -> Function:
    """Plain Python when Python calls it, and compiled when a kernel does."""
    return cast(Function, register_jitable(error_model="numpy")(function))


def jitable_methods(named_tuple: Function) -> Function:
    """Make the public methods of a named tuple `jitable`."""
    source_digest(named_tuple)  # now, while the files are those that were imported
    for name, method in vars(named_tuple).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            jitable(method)
            _register_method(name)
    return named_tuple


@cache
def _register_method(name: str) -> None:
    def method_of_the_class(self: Any, *arguments: Any) -> Any:
        method: Any = getattr(self.instance_class, name, None)
        return method and (lambda self, *arguments: method(self, *arguments))

    overload_method(types.BaseNamedTuple, name, strict=False)(method_of_the_class)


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
