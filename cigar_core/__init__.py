"""Genetic algorithms that learn from experience.

The public names load on first use, so that `cigar --help` does not wait for numba.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "api.experiments": ("Results", "open_experiment", "run_experiment"),
    "api.explain": ("explain_run",),
    "api.own.optimise": ("list_case_bases", "optimise"),
    "api.own.optimiser": ("Optimiser",),
    "api.own.solution": ("Solution",),
    "api.solve": ("plan_memory", "solve_file"),
    "api.studies": ("check_claims", "compare_experiments", "estimate_seconds", "run_sweep"),
    "settings.controls": ("setting",),
    "domains": ("Domain", "Drawing"),
    "domains.editing": ("Board", "Editor", "Handle"),
    "output.sketch": ("Layer", "Sketch"),
    "encodings": ("Bits", "Choice", "Integer", "Permutation", "Real", "Reals", "Sequence", "Tour"),
    "errors": ("CigarError", "FitnessError", "SettingsError"),
    "memory.custom": ("CustomSearch",),
    "memory.injection": ("Injecting",),
    "memory.method": ("Method",),
    "settings.search": ("Settings",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cigar_core' has no attribute {name!r}")
    return getattr(import_module(f"cigar_core.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
