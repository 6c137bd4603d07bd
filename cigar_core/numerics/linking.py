"""Optimising a kernel once, together with all that it calls.

numba by itself optimises every function on the way and turns it into machine code, each with a
copy of everything below it. That more than doubles the time to compile a kernel of many levels.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite.binding import parse_assembly
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.targetconfig import ConfigStack

ENVIRONMENT_PREFIX = "_ZN08NumbaEnv"


class LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """The unoptimised code of a function that only other compiled functions can call."""

    _final_module: Any

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        variables = self._get_module_for_linking().global_variables
        # numba goes on to write to each function's environment, so that much must be loaded.
        environments = [one for one in variables if one.name.startswith(ENVIRONMENT_PREFIX)]
        empty = self._codegen._create_empty_module(self.name)
        self._final_module = parse_assembly("\n".join(map(str, [empty, *environments])))
        for environment in environments:
            # Few are used, and loading one from the cache imports its function's module.
            environment.linkage = "linkonce_odr"
        super()._finalize_final_module()


@contextmanager
def link_only_callees(codegen: Any) -> Iterator[None]:
    """While this lasts, a function that gets no entry from Python has a `LinkOnlyLibrary`."""

    def create_library(name: str) -> Any:
        flags = ConfigStack.top_or_none()
        link_only = flags and flags.no_cpython_wrapper
        return (LinkOnlyLibrary if link_only else JITCodeLibrary)(codegen, name)

    with global_compiler_lock:
        usual, codegen.create_library = codegen.create_library, create_library
        try:
            yield
        finally:
            codegen.create_library = usual
