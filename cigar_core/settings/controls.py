"""Declaring a setting's limits and help, which forms, messages and the command line all read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any, Literal, TypeAlias, TypeVar, get_args, get_origin

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from cigar_core.errors import SettingsError
from cigar_core.settings.arguments import checked

Level: TypeAlias = Literal["basic", "problem", "search", "memory", "research", "hidden"]
"""Where a form shows a setting."""


class Validated(BaseModel):
    """The base of settings: frozen, with unknown keys and non-finite numbers refused."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


Model = TypeVar("Model", bound=Validated)


@checked
def setting(
    title: str,
    description: str,
    level: Level,
    limits: tuple[float, float] | None = None,
    choices: Mapping[str, str] | Callable[[], dict[str, str]] | None = None,
) -> Any:
    """Metadata for an `Annotated` field. `choices` maps each value to its label.

    Choices that can change are given as a function that returns them.
    """
    low, high = limits or (None, None)
    offer = choices if callable(choices) else dict(choices or {})
    extra: dict[str, Any] = {"level": level, "limits": limits, "choices": offer}
    return Field(title=title, description=description, ge=low, le=high, json_schema_extra=extra)


@dataclass(frozen=True)
class Control:
    """One setting's title, help, type, default and allowed values."""

    name: str
    title: str
    help: str
    kind: type
    optional: bool
    default: Any
    level: Level
    limits: tuple[float, float] | None
    offer: dict[str, str] | Callable[[], dict[str, str]]

    @property
    def choices(self) -> dict[str, str]:
        return self.offer() if callable(self.offer) else self.offer

    @property
    def allowed(self) -> str:
        if self.choices:
            return ("any of " if self.kind is tuple else "one of ") + ", ".join(self.choices)
        if self.limits:
            number = "a whole number" if self.kind is int else "a number"
            return f"{number} from {self.limits[0]:,} to {self.limits[1]:,}"
        return "true or false" if self.kind is bool else "text"

    def accepts(self, value: Any) -> bool:
        if value is None or not (choices := self.choices):
            return True
        values = value if isinstance(value, tuple) else (value,)
        return bool(values) and all(one in choices for one in values)

    def shown(self, value: Any) -> str:
        if isinstance(value, tuple):
            return ", ".join(map(self.shown, value))
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if value is None or value == "":
            return "Automatic" if self.limits or self.offer else "None"
        return f"{value:g}" if isinstance(value, float) else self.choices.get(value, str(value))

    def refusal(self, value: Any) -> str:
        shown = ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
        return f"{self.title} ({self.name}) must be {self.allowed}; got {shown[:60] or 'nothing'}."


@cache
def controls(model: type[Validated]) -> dict[str, Control]:
    return {name: _control(name, field) for name, field in model.model_fields.items()}


def validate(model: type[Model], values: Mapping[str, Any]) -> Model:
    """Build `model`, or raise one message that names each wrong field and its range."""
    built = model.__new__(model)
    initialise(built, values)
    return built


def initialise(blank: Validated, values: Mapping[str, Any]) -> None:
    """Fill a new instance with checked values. It is `validate` for use in a constructor."""
    known = controls(type(blank))
    for name, value in values.items():
        if name not in known:
            raise SettingsError(unknown("setting", name, known))
        if isinstance(value, bool | np.bool_) and known[name].kind in (int, float):
            raise SettingsError(known[name].refusal(value))
    emptied = {
        name: None
        for name, value in values.items()
        if known[name].optional and isinstance(value, str) and not value
    }
    try:
        BaseModel.__init__(blank, **{**values, **emptied})
    except ValidationError as error:
        messages = [
            known[field].refusal(values.get(field, ""))
            if (field := "".join(map(str, fault["loc"][:1])))
            else str(fault["ctx"]["error"])
            for fault in error.errors()
        ]
        raise SettingsError(" ".join(dict.fromkeys(messages))) from None
    for name, control in known.items():
        if not control.accepts(value := getattr(blank, name)):
            raise SettingsError(control.refusal(value))


def unknown(kind: str, name: str, known: Mapping[str, Any]) -> str:
    nearest = get_close_matches(name.lower(), list(known), n=1)
    hint = f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join(known)}."
    return f"There is no {kind} called {name[:60]!r}. {hint}"


def _control(name: str, field: FieldInfo) -> Control:
    extra: Any = field.json_schema_extra or {}
    arguments = get_args(field.annotation)
    optional = type(None) in arguments
    kind: Any = arguments[0] if optional else get_origin(field.annotation) or field.annotation
    return Control(
        name=name,
        title=field.title or name,
        help=field.description or "",
        kind=kind,
        optional=optional,
        default=field.default,
        level=extra.get("level", "problem"),
        limits=extra.get("limits"),
        offer=extra.get("choices", {}),
    )
