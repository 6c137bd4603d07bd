"""The check of a public function's arguments against its annotations."""

import os
import reprlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, wraps
from inspect import Parameter, getmembers, isfunction, signature
from numbers import Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike

from cigar_core.errors import SettingsError
from cigar_core.numerics.problem import Floats, Genome
from cigar_core.output.wording import listed

Public = TypeVar("Public", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)


def checked(public: Public) -> Public:
    """Make a wrong, missing or unknown argument a `SettingsError`.

    For a class, this covers its constructor and its public methods. `Annotated[T, "text"]` words
    what an argument takes. NumPy's scalars arrive as Python's.
    """
    if isinstance(public, type):
        for name, method in getmembers(public, isfunction):
            if not name.startswith("_") and "self" in signature(method).parameters:
                setattr(public, name, checked(method))
        return cast(Public, checked_constructor(public))
    parameters = signature(public).parameters.values()
    title = public.__qualname__.removesuffix(".__init__")
    named = {p.name: p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    ordered = [p for p in named.values() if p.kind != p.KEYWORD_ONLY]
    rest = {p.kind: p for p in parameters if p.name not in named}
    offered = listed([p.name for p in parameters if p.name != "self"] or ["no arguments"])

    @wraps(public)
    def call(*values: Any, **keywords: Any) -> Any:
        extra = len(values) - len(ordered)
        if extra > 0 and Parameter.VAR_POSITIONAL not in rest:
            got = _shown(values[len(ordered)])
            raise SettingsError(f"{title} takes {offered}; got {got} too, without a name.")
        slots = ordered[: len(values)] + [rest[Parameter.VAR_POSITIONAL] for _ in range(extra)]
        given = {slot.name for slot in slots}
        for name, value in keywords.items():
            if name in named and named[name].kind != Parameter.POSITIONAL_ONLY:
                if name in given:
                    raise SettingsError(f"{title} got {name} twice.")
                given.add(name)
                keywords[name] = _convert(named[name], value)
            elif Parameter.VAR_KEYWORD not in rest:
                raise SettingsError(f"{title} takes {offered}; got {name}={_shown(value)}.")
        for name, slot in named.items():
            if slot.default is slot.empty and name not in given:
                place = " first, without its name" if name in keywords else ""
                raise SettingsError(f"{title} needs {name}{place}: {_kind(slot.annotation).text}.")
        return public(*map(_convert, slots, values), **keywords)

    return cast(Public, call)


def checked_constructor(public: Class) -> Class:
    """As `checked`, but for the constructor alone: the engine calls the methods in its loop."""
    public.__init__ = checked(public.__init__)  # type: ignore[misc]
    return public


class _Kind(NamedTuple):
    """What an annotation accepts: its description, and the conversion to it."""

    text: str
    convert: Callable[[Any], Any]
    """Raises a TypeError or a ValueError for a value of another kind."""


def _convert(parameter: Parameter, value: Any) -> Any:
    kind = _kind(parameter.annotation)
    try:
        return kind.convert(value.item() if isinstance(value, np.generic) else value)
    except (TypeError, ValueError):
        raise SettingsError(f"{parameter.name} must be {kind.text}; got {_shown(value)}.") from None


def _shown(value: Any) -> str:
    return " ".join(reprlib.repr(value).split())


def _accepting(
    text: str, test: Callable[[Any], Any], to: Callable[[Any], Any] | None = None
) -> _Kind:
    def convert(value: Any) -> Any:
        if not test(value):
            raise TypeError
        return to(value) if to else value

    return _Kind(text, convert)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Real) and not isinstance(value, bool)


_NUMBERS = _accepting(
    "an array of numbers",
    lambda value: not isinstance(value, str | bytes | None),
    lambda value: np.asarray(value, np.float64),
)
_PLAIN: dict[Any, _Kind] = {
    **dict.fromkeys((Any, Parameter.empty), _Kind("anything", lambda value: value)),
    **dict.fromkeys((None, NoneType), _accepting("None", lambda value: value is None)),
    **dict.fromkeys((Floats, ArrayLike), _NUMBERS),
    Genome: _accepting("an array", lambda value: isinstance(value, np.ndarray)),
    bool: _accepting("True or False", lambda value: isinstance(value, bool | np.bool_)),
    int: _accepting("a whole number", lambda value: _is_number(value) and value % 1 == 0, int),
    float: _accepting("a number", _is_number),
    str: _accepting("text", lambda value: isinstance(value, str)),
    bytes: _accepting("bytes", lambda value: isinstance(value, bytes | bytearray), bytes),
    Path: _accepting("a path", lambda value: isinstance(value, os.PathLike), Path),
    Callable: _accepting("a function", callable),
}


@cache
def _kind(annotation: Any) -> _Kind:
    origin, parts = get_origin(annotation) or annotation, get_args(annotation)
    if plain := _PLAIN.get(annotation) or _PLAIN.get(origin):
        return plain
    if origin is Annotated:
        return _kind(parts[0])._replace(text=parts[1])
    if origin is Literal:
        return _accepting(f"one of {', '.join(map(repr, parts))}", parts.__contains__)
    if origin in (Union, UnionType):
        return _either(list(map(_kind, parts)))
    if origin is tuple and parts and ... not in parts:
        kinds = list(map(_kind, parts))
        return _accepting(
            f"({', '.join(kind.text for kind in kinds)})",
            lambda value: isinstance(value, tuple | list | np.ndarray),
            lambda value: tuple(k.convert(one) for k, one in zip(kinds, value, strict=True)),
        )
    if origin is Sequence:
        return _accepting(
            f"a list, each {(each := _kind(parts[0])).text}",
            lambda value: isinstance(value, list | tuple),
            lambda value: list(map(each.convert, value)),
        )
    if origin is Mapping:
        keys, values = map(_kind, parts)
        return _accepting(
            f"a dictionary ({keys.text}: {values.text})",
            lambda value: isinstance(value, Mapping),
            lambda value: {keys.convert(key): values.convert(value[key]) for key in value},
        )
    if getattr(origin, "_is_protocol", False):
        return _protocol(origin)
    return _accepting(
        f"an object of the type {origin.__name__}", lambda value: isinstance(value, origin)
    )


def _either(kinds: list[_Kind]) -> _Kind:
    def convert(value: Any) -> Any:
        for kind in kinds:
            with suppress(TypeError, ValueError):
                return kind.convert(value)
        raise TypeError

    *others, last = (kind.text for kind in kinds)
    return _Kind(f"{', '.join(others)}{',' if len(others) > 1 else ''} or {last}", convert)


def _protocol(protocol: type) -> _Kind:
    members = {
        name: _kind(member.fget.__annotations__["return"] if not isfunction(member) else Callable)
        for name, member in vars(protocol).items()
        if not name.startswith("_")
    }

    def convert(value: Any) -> Any:
        for name, kind in members.items():
            kind.convert(getattr(value, name, None))
        return value

    flags = {name: f"{name} (True or False)" for name in members if members[name] is _PLAIN[bool]}
    return _Kind(f"an object with {listed([flags.get(name, name) for name in members])}", convert)
