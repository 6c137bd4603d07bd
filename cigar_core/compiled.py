from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk.

    numba keys its cache on the function's own file, so a kernel may call only kernels of the
    same file: a changed helper elsewhere would go unnoticed.
    """
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))
