from typing import cast

from numba import njit

from cigar_core.compiled import Function


def inner_kernel(function: Function) -> Function:
    """A part of a kernel of the same file, compiled and cached with it. It cannot allocate.

    In return numba counts no references to its arrays, which costs an atomic operation for each
    array in each call.
    """
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(error_model="numpy", **options)(function))
