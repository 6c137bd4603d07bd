"""Which column plays which role."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from cigar_core.tables.layouts import Columns, Layout
from cigar_core.tables.table import InputError, Table, listed, quoted

_FILLER = re.compile(
    "id|no|nr|num|number|name|code|in|est|estimated|planned|coord|coordinate|pos|position|gps|"
    "deg|degrees|m|km|mm|s|sec|seconds|h|hr|hrs|hours|min|mins|minutes|days"
)
_TIME_UNIT = re.compile(r"(?<![a-z])(sec(ond)?s?|hrs?|hours|min(ute)?s?|days)(?![a-z])|[(\[]h[)\]]")
_CODE = re.compile(
    r"(?i:(?<![a-z])(id|no|nr|num|number|code)\b|#|nummer)|[a-z](ID|Id|No|Nr|Code)\b"
)


def mapped(
    header: Sequence[str], layouts: Collection[Layout[Any]], given: Mapping[str, str | None]
) -> tuple[Layout[Any], dict[str, str]]:
    """The layout that fits best: the given roles, and the others as their headings suggest.

    None keeps a role empty.
    """
    roles = {role: None for layout in layouts for role in layout.roles}
    for role, heading in given.items():
        if role not in roles:
            raise InputError(f"There is no role {quoted(role)}. Roles: {', '.join(roles)}.")
        if heading is not None and heading not in header:
            raise InputError(f"There is no column {quoted(heading)}. Columns: {listed(header)}.")
    chosen = {role: heading for role, heading in given.items() if heading is not None}
    if len(set(chosen.values())) < len(chosen):
        raise InputError("One column cannot play two roles.")
    layouts = [layout for layout in layouts if chosen.keys() <= layout.roles.keys()]
    if not layouts:
        raise InputError(f"The roles {', '.join(chosen)} do not belong to one kind of table.")
    fits = [(layout, _assign(header, layout, given)) for layout in layouts]
    return max(fits, key=lambda fit: (True, 0) if not missing(*fit) else (False, len(fit[1])))


def missing(layout: Layout[Any], columns: Columns) -> list[str]:
    return [role for role in layout.required if role not in columns]


def could_play(heading: str, layout: Layout[Any], role: str) -> bool:
    return key_of(heading, layout) in layout.roles[role].ranks


def rivals(table: Table, layout: Layout[Any], columns: Columns) -> Iterator[tuple[str, str]]:
    """Each role with a spare column that could as well play it.

    Two columns of names can say the same; two columns of numbers leave a real choice.
    """
    yield from layout.rival_columns(table, columns).items()
    for rival in table.spare(columns):
        for role, heading in columns.items():
            key = key_of(heading, layout)
            alike = key_of(rival, layout) == key or (
                could_play(rival, layout, role) and key != role
            )
            if alike and layout.roles[role].holds == "numbers":
                yield role, rival


@lru_cache(maxsize=1024)
def key_of(heading: str, layout: Layout[Any]) -> str:
    """The heading in the form in which roles list it.

    `Job No.`, `JobID` and `job` have one key, and so have `Time (min)` and `time_min`. But
    `Machine hours` names no machine, and `Order position` no order.
    """
    key, has_time_unit, has_position = _words(heading)
    holds = {role.holds for role in layout.roles.values() if key in role.ranks}
    if has_time_unit and holds & {"identifiers", "positions"}:
        return f"{key}time"
    if has_position and "identifiers" in holds:
        return f"{key}position"
    return key if holds else key.removesuffix("s")


@lru_cache(maxsize=4096)
def _words(heading: str) -> tuple[str, bool, bool]:
    """Its words without filler, and whether it names a unit of time, and a position."""
    whole = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", heading[:100])
    text = unicodedata.normalize("NFKD", re.sub(r"[(\[].*", "", whole) or whole)
    words = re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", text).casefold())
    key = "".join([word for word in words if not _FILLER.fullmatch(word)] or words[:1])
    key = re.sub(r"(?<=...)(id|name|number|nummer|nr)$", "", key)
    return key, bool(_TIME_UNIT.search(whole.casefold())), bool({"pos", "position"} & set(words))


def _assign(
    header: Sequence[str], layout: Layout[Any], given: Mapping[str, str | None]
) -> dict[str, str]:
    keys = {heading: key_of(heading, layout) for heading in header}
    columns = {role: heading for role, heading in given.items() if heading is not None}
    for name, role in layout.roles.items():
        free = [h for h, key in keys.items() if key in role.ranks and h not in columns.values()]
        if free and name not in given:
            columns[name] = min(
                free,
                key=lambda h: (role.ranks[keys[h]], role.holds != "labels" and not _is_code(h)),
            )
    return columns


def _is_code(heading: str) -> bool:
    """Whether it heads codes, which are preferred: two things can share a name, but not a code."""
    return bool(_CODE.search(heading[:100]))
