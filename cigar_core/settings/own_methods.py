"""Users' own methods: those installed by entry point, and those that this process was given."""

import inspect
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import entry_points
from itertools import cycle
from pkgutil import resolve_name
from typing import Annotated, Any

from pydantic import BaseModel, Field

from cigar_core.errors import SettingsError
from cigar_core.settings.controls import unknown
from cigar_core.settings.methods import METHODS, MethodInfo

# Lengths are limited apart: with counted repeats, pydantic's patterns take 30 MB.
NAME, LONGEST_NAME = r"^\w[\w.:-]*$", 200
TITLE = r"^(\w|[ (),+=/'-]|\.\d)+$"
"""Nothing that a page or a chart would read as markup."""
WITHOUT_MEMORY = "-no-memory"
"""After the name of an own method that remembers: its control."""
COLOURS = ("#C2185B", "#5C6BC0", "#00A5A5", "#9C4FB0", "#6B8E23", "#607D8B")


class Described:
    """What the class of a user's method says of itself. `METHODS` describes the built-in ones."""

    title = ""
    """Its name in charts and verdicts; by default the class's."""
    remembers = False
    """Whether it reads the case base. If so, it also runs with an empty one, as its control."""


class OwnMethod(BaseModel, frozen=True):
    """What results keep of an own method, so that they open without its code."""

    label: Annotated[str, Field(pattern=TITLE, max_length=80)]
    remembers: bool


@cache
def own_method_table() -> dict[str, str | type]:
    """By name: the class, or where to import it from."""
    installed = entry_points(group="cigar.methods")
    return {entry.name: entry.value for entry in installed if entry.name not in METHODS}


def register_method(method: str | type) -> str:
    """Let this process run a class, or `module:Class`, and return its name.

    The dashboard never calls this.
    """
    name = method if isinstance(method, str) else method.__name__
    _checked_class(name, method)
    if name.lower() in METHODS:
        raise SettingsError(f"There is a method called {name.lower()} already. Rename your class.")
    own_method_table()[name] = method
    return name


def own_class(name: str) -> Any:
    """The class of an own method, which is also that of its control."""
    table = own_method_table()
    if (source := table.get(name) or table.get(name.removesuffix(WITHOUT_MEMORY))) is None:
        raise SettingsError(unknown("method", name, {**METHODS, **table}))
    return _checked_class(name, source)


def own_methods(names: Iterable[str]) -> dict[str, OwnMethod]:
    return {name: _own_method(name) for name in names if name not in METHODS}


def described(own: Mapping[str, OwnMethod]) -> dict[str, MethodInfo]:
    """These own methods and the built-in ones."""
    return {
        name: MethodInfo(
            method.label, "", colour, method.remembers,
            control=name + WITHOUT_MEMORY if method.remembers else None,
        )
        for (name, method), colour in zip(own.items(), cycle(COLOURS))
    } | METHODS  # fmt: skip


def method_labels() -> dict[str, str]:
    """Every method that this process can run. One that fails to load says why when it is chosen."""
    labels = {name: method.label for name, method in METHODS.items()}
    for name in own_method_table():
        labels[name] = name
        with suppress(SettingsError):
            labels |= {n: m.label for n, m in own_methods(with_controls([name])).items()}
    return labels


def with_controls(methods: Iterable[str]) -> tuple[str, ...]:
    methods = list(methods)
    about = described(own_methods(methods))
    return tuple(dict.fromkeys([*methods, *filter(None, (about[m].control for m in methods))]))


def _own_method(name: str) -> OwnMethod:
    kind = own_class(name)
    label = kind.title or kind.__name__
    if name in own_method_table():
        return OwnMethod(label=label, remembers=bool(kind.remembers))
    return OwnMethod(label=f"{label} without memory", remembers=False)


def _checked_class(name: str, source: str | type) -> Any:
    try:
        kind = resolve_name(source) if isinstance(source, str) else source
    except Exception as error:
        raise SettingsError(f"The method {name} could not be loaded: {error!r}") from error
    if not (isinstance(kind, type) and issubclass(kind, Described)):
        raise SettingsError(f"{name} must be a subclass of cigar_core.Method.")
    if inspect.isabstract(kind):
        missing = ", ".join(sorted(vars(kind)["__abstractmethods__"]))
        raise SettingsError(f"The method {name} must define {missing}.")
    label = str(kind.title or kind.__name__)
    too_long = len(label) > 60 or len(name) > LONGEST_NAME
    if too_long or not (re.fullmatch(TITLE, label) and re.fullmatch(NAME, name)):
        raise SettingsError(
            f"A method's title may have up to 60 letters, numbers, spaces and ( ) , + = / ' -, "
            f"and its name letters, digits and . : -; got {label[:80]!r} and {name[:80]!r}."
        )
    return kind
