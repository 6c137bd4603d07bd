"""The few ways in which this package uses numba."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core import cgutils
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic, overload_method, register_jitable

from cigar_core.numerics.cache import KernelCache, source_digest
from cigar_core.numerics.linking import link_only_callees

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_CALLEE_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True}
_method_names: set[str] = set()


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def compile(self, signature: Any) -> Any:
        with link_only_callees(self.targetctx.codegen()):
            return super().compile(signature)

    @cached_property
    def _callee(self) -> Any:
        """What another kernel calls in its place: the same function, with no entry from Python."""
        return njit(**_CALLEE_OPTIONS)(self.py_func)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._callee)


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk, if there is a place for that."""
    dispatcher = _Kernel(function, targetoptions=_OPTIONS | {"nopython": True, "nogil": True})
    with suppress(RuntimeError, OSError):  # no folder can be written
        dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)


def inner_kernel(function: Function) -> Function:
    """A part of a kernel, compiled and cached with it. It cannot allocate.

    In return numba counts no references to its arrays, which costs an atomic operation for each
    array in each call.
    """
    return cast(Function, njit(_nrt=False, **_CALLEE_OPTIONS)(function))


def inlined_kernel(function: Function) -> Function:
    """An `inner_kernel` that is copied into each caller, so that its arrays need not be passed."""
    dispatcher: Any = inner_kernel(function)
    dispatcher.targetoptions["forceinline"] = True
    return cast(Function, dispatcher)


def jitable(function: Function) -> Function:
    """Plain Python when Python calls it, and compiled when a kernel does."""
    return cast(Function, register_jitable(**_CALLEE_OPTIONS)(function))


def jitable_methods(named_tuple: Function) -> Function:
    """Make the public methods of a named tuple `jitable`.

    Methods of one name must have the same parameters in every such class.
    """
    source_digest(named_tuple)  # now, while the files are those that were imported
    for name, method in vars(named_tuple).items():
        if inspect.isfunction(method) and name[0] != "_" and name not in _method_names:
            _register_method(name, inspect.signature(method))
    return named_tuple


def _register_method(name: str, signature: inspect.Signature) -> None:
    def method_of_the_class(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, name, None)

    vars(method_of_the_class)["__signature__"] = signature
    overload_method(types.BaseNamedTuple, name, jit_options=_CALLEE_OPTIONS, strict=False)(
        method_of_the_class
    )
    _method_names.add(name)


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
