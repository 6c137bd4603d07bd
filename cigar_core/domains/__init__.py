"""The table of domains. Each loads on first use; other packages add theirs by entry point."""

import sys
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

from cigar_core.domains.base import AnyDomain, Domain, DomainProblem, Drawing
from cigar_core.domains.recorded import Recorded
from cigar_core.errors import SettingsError
from cigar_core.settings.controls import unknown, validate
from cigar_core.settings.own_methods import (
    WITHOUT_MEMORY,
    method_labels,
    register_method,
    with_controls,
)
from cigar_core.settings.search import RECORDED, Settings

__all__ = [
    "CODE_FOLDERS",
    "AnyDomain",
    "Domain",
    "DomainProblem",
    "Drawing",
    "can_run",
    "domain_table",
    "load_domain",
    "make_settings",
    "register_code",
    "register_problems",
]

BUILT_IN = {
    "circuits": "cigar_core.domains.circuits:Circuits",
    "allocation": "cigar_core.domains.allocation:Allocation",
    "jobshop": "cigar_core.domains.jobshop:JobShop",
    "tsp": "cigar_core.domains.tsp:Tsp",
    "functions": "cigar_core.domains.functions:Functions",
}
CODE_FOLDERS: dict[str, str] = {}
"""Where each domain or method that was named as `module:Class` was looked for."""


@cache
def domain_table() -> dict[str, str | AnyDomain]:
    """By name: where to import the domain from, or the domain of a list of problems."""
    return {**BUILT_IN, **{e.name: e.value for e in entry_points(group="cigar.domains")}}


def register_code(kind: Literal["domain", "method"], reference: str, folder: Path) -> None:
    """Let this process import `module:Class`, from `folder` too. The dashboard never calls this."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    if kind == "domain":
        _instantiate(reference)
        domain_table()[reference] = reference
    else:
        reference = register_method(reference.removesuffix(WITHOUT_MEMORY))
    CODE_FOLDERS[reference] = str(folder)


def register_problems(problems: Sequence[Any]) -> str:
    """Make a list of problems a domain of this process, and return its name."""
    domain = Recorded(problems)
    domain_table()[name := domain.name] = domain
    return name


def load_domain(name: str) -> AnyDomain:
    if (found := domain_table().get(name)) is not None:
        return _instantiate(found) if isinstance(found, str) else found
    if name.startswith(f"{RECORDED}-"):
        raise SettingsError(
            'These problems were a list in a Python program. Name it as domain = "module:list".'
        )
    raise SettingsError(unknown("kind of problem", name, domain_table()))


def can_run(settings: Settings) -> bool:
    """Whether this process has the code of the domain and of every method."""
    return settings.domain in domain_table() and {*settings.methods} <= method_labels().keys()


def make_settings(values: Mapping[str, Any]) -> Settings:
    """Checked settings: the preset of `values["domain"]`, changed by the other values.

    The baseline and each method's control are added to the methods, except in a continuation,
    whose memory may lack them.
    """
    if "domain" not in values:
        raise SettingsError(f"Set domain to one of {', '.join(domain_table())}.")
    domain = load_domain(str(values["domain"]))
    values = {**domain.preset, **values}
    settings: Settings = validate(domain.settings, values)
    methods = with_controls(filter(None, [*settings.methods, settings.baseline]))
    if not settings.continues and methods != settings.methods:
        settings = validate(domain.settings, {**values, "methods": methods})
    if settings.baseline not in (None, *settings.methods):
        raise SettingsError("The baseline of a continuation must be one of its methods.")
    domain.check_settings(settings)
    return settings


@cache
def _instantiate(reference: str) -> AnyDomain:
    try:
        found = resolve_name(reference)
        domain = found if isinstance(found, list | tuple) else found()
    except Exception as error:
        raise SettingsError(f"The domain {reference} could not be loaded: {error!r}") from error
    if isinstance(domain, list | tuple):
        return Recorded(domain)
    if not isinstance(domain, Domain):
        raise SettingsError(
            f"{reference} must be a subclass of cigar_core.Domain, or a list of problems."
        )
    return domain
