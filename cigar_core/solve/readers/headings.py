"""Which column plays which role."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from cigar_core.solve.readers.reading import InputError, listed, quoted


class Layout(NamedTuple):
    description: str
    required: tuple[str, ...]
    optional: str

    @property
    def roles(self) -> tuple[str, ...]:
        return (*self.required, self.optional)


LAYOUTS = {
    "shop": Layout("a table of operations", ("job", "machine", "duration"), "step"),
    "globe": Layout("a table of latitudes and longitudes", ("latitude", "longitude"), "name"),
    "plane": Layout("a table of x and y coordinates", ("x", "y"), "name"),
}

# The likeliest heading first, as `key_of` spells it.
_SYNONYMS = {
    "job": "job order workorder productionorder wo joborder auftrag commande pedido batch lot "
    "part product item project task",
    "machine": "machine resource workcenter workcentre workstation station equipment maschine "
    "ressource arbeitsplatz maquina macchina mc",
    "duration": "duration processingtime processtime proctime runtime operationtime machinetime "
    "steptime tasktime cycletime time minutes mins min hours hrs hour seconds secs days "
    "dauer zeit minuten stunden bearbeitungszeit duree duracion durata",
    "step": "step sequence seq operationsequence opseq steporder operation op position pos "
    "schritt vorgang arbeitsgang etape paso stage task",
    "latitude": "latitude lat breite breitengrad latitud",
    "longitude": "longitude lng lon long lange langengrad longitud",
    "x": "x easting",
    "y": "y northing",
    "name": "name stop customer client location place site city town label node point store "
    "address kunde ort nom nombre id",
}
_FILLER = re.compile(
    "id|no|nr|num|number|name|code|in|est|estimated|planned|coord|coordinate|pos|position|gps|"
    "deg|degrees|m|km|mm|s|sec|seconds|h|hr|hrs|hours|min|mins|minutes|days"
)
_TIME_UNIT = re.compile(r"(?<![a-z])(sec(ond)?s?|hrs?|hours|min(ute)?s?|days)(?![a-z])|[(\[]h[)\]]")
_CODE = re.compile(
    r"(?i:(?<![a-z])(id|no|nr|num|number|code)\b|#|nummer)|[a-z](ID|Id|No|Nr|Code)\b"
)
_RANKS = {
    role: {word: rank for rank, word in enumerate(words.split())}
    for role, words in _SYNONYMS.items()
}


def mapped(header: Sequence[str], given: Mapping[str, str | None]) -> tuple[Layout, dict[str, str]]:
    """The layout that fits best: the given roles, and the others as their headings suggest.

    None keeps a role empty.
    """
    for role, heading in given.items():
        if role not in _SYNONYMS:
            raise InputError(f"There is no role {quoted(role)}. Roles: {', '.join(_SYNONYMS)}.")
        if heading is not None and heading not in header:
            raise InputError(f"There is no column {quoted(heading)}. Columns: {listed(header)}.")
    chosen = {role: heading for role, heading in given.items() if heading is not None}
    if len(set(chosen.values())) < len(chosen):
        raise InputError("One column cannot play two roles.")
    keys = {heading: key_of(heading) for heading in header}
    layouts = [layout for layout in LAYOUTS.values() if set(chosen) <= set(layout.roles)]
    if not layouts:
        raise InputError(f"The roles {', '.join(chosen)} do not belong to one kind of table.")
    fits = [(layout, _assign(keys, layout, given)) for layout in layouts]
    return max(fits, key=lambda fit: (True, 0) if not missing(*fit) else (False, len(fit[1])))


def missing(layout: Layout, columns: Mapping[str, str]) -> list[str]:
    return [role for role in layout.required if role not in columns]


def could_play(heading: str, role: str) -> bool:
    return key_of(heading) in _RANKS[role]


@lru_cache(maxsize=256)
def key_of(heading: str) -> str:
    """`Job No.`, `JobID` and `job` are one heading, and so are `Time (min)` and `time_min`.

    But `Machine hours` names no machine, and `Order position` no order.
    """
    whole = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", heading[:100])
    text = unicodedata.normalize("NFKD", re.sub(r"[(\[].*", "", whole) or whole)
    words = re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", text).casefold())
    key = "".join([word for word in words if not _FILLER.fullmatch(word)] or words[:1])
    key = re.sub(r"(?<=...)(id|name|number|nummer|nr)$", "", key)
    names_a_thing = key in _RANKS["job"] or key in _RANKS["machine"]
    if (names_a_thing or key in _RANKS["step"]) and _TIME_UNIT.search(whole.casefold()):
        return f"{key}time"
    if names_a_thing and {"pos", "position"} & set(words):
        return f"{key}position"
    known = any(key in ranks for ranks in _RANKS.values())
    return key if known else key.removesuffix("s")


def _assign(
    keys: Mapping[str, str], layout: Layout, given: Mapping[str, str | None]
) -> dict[str, str]:
    columns = {role: heading for role, heading in given.items() if heading is not None}
    for role in layout.roles:
        ranks = _RANKS[role]
        free = [h for h, key in keys.items() if key in ranks and h not in columns.values()]
        if free and role not in given:
            columns[role] = min(
                free, key=lambda h: (ranks[keys[h]], role != "name" and not _is_code(h))
            )
    return columns


def _is_code(heading: str) -> bool:
    """Two jobs or machines can have one name, but not one number."""
    return bool(_CODE.search(heading[:100]))
