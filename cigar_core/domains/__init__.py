"""The table of domains. Each loads on first use; other packages add theirs by entry point."""

import sys
from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from cigar_core.domains.base import AnyDomain, Domain, DomainProblem, Drawing
from cigar_core.errors import SettingsError
from cigar_core.settings.controls import unknown, validate
from cigar_core.settings.methods import with_controls
from cigar_core.settings.search import Settings

__all__ = [
    "CODE_FOLDERS",
    "AnyDomain",
    "Domain",
    "DomainProblem",
    "Drawing",
    "domain_table",
    "load_domain",
    "make_settings",
    "register_domain",
]

BUILT_IN = {
    "circuits": "cigar_core.domains.circuits:Circuits",
    "allocation": "cigar_core.domains.allocation:Allocation",
    "jobshop": "cigar_core.domains.jobshop:JobShop",
    "tsp": "cigar_core.domains.tsp:Tsp",
    "functions": "cigar_core.domains.functions:Functions",
}
CODE_FOLDERS: dict[str, str] = {}
"""Where the domains that TOML files named were found."""


@cache
def domain_table() -> dict[str, str]:
    return BUILT_IN | {entry.name: entry.value for entry in entry_points(group="cigar.domains")}


def register_domain(reference: str, folder: Path) -> None:
    """Let this process import `module:Class`, from `folder` too. The dashboard never calls this."""
    sys.path.append(str(folder))
    _instantiate(reference)
    domain_table()[reference], CODE_FOLDERS[reference] = reference, str(folder)


@cache
def load_domain(name: str) -> AnyDomain:
    if name not in domain_table():
        raise SettingsError(unknown("kind of problem", name, domain_table()))
    return _instantiate(domain_table()[name])


def make_settings(values: Mapping[str, Any]) -> Settings:
    """Checked settings: the preset of `values["domain"]`, changed by the other values.

    A method's control is added to it, except in a continuation, whose memory may lack one.
    """
    if "domain" not in values:
        raise SettingsError(f"Set domain to one of {', '.join(domain_table())}.")
    model: type[Settings] = load_domain(str(values["domain"])).settings
    settings = validate(model, values)
    methods = with_controls(settings.methods)
    if settings.continues or methods == settings.methods:
        return settings
    return validate(model, {**values, "methods": methods})


def _instantiate(reference: str) -> AnyDomain:
    try:
        domain = resolve_name(reference)()
    except Exception as error:
        raise SettingsError(f"The domain {reference} could not be loaded: {error!r}") from error
    if not isinstance(domain, Domain):
        raise SettingsError(f"{reference} must be a subclass of cigar_core.Domain.")
    return domain
