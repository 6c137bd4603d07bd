"""Which column plays which role."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cigar_core.solve.readers.numbers import looks_numeric
from cigar_core.solve.readers.reading import InputError, Table, listed, quoted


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

# The likeliest heading first, as `_key` spells it.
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
    keys = {heading: _key(heading) for heading in header}
    layouts = [layout for layout in LAYOUTS.values() if set(chosen) <= set(layout.roles)]
    if not layouts:
        raise InputError(f"The roles {', '.join(chosen)} do not belong to one kind of table.")
    fits = [(layout, _assign(keys, layout, given)) for layout in layouts]
    return max(fits, key=lambda fit: (True, 0) if not missing(*fit) else (False, len(fit[1])))


def missing(layout: Layout, columns: Mapping[str, str]) -> list[str]:
    return [role for role in layout.required if role not in columns]


def rivals(table: Table, columns: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each role with a spare column that could as well play it.

    Two columns of names can say the same; two columns of numbers leave a real choice.
    """
    spare = {heading: _key(heading) for heading in table.header if heading not in columns.values()}
    for role, heading in columns.items():
        key = _key(heading)
        for rival, rival_key in spare.items():
            if role == "job" and key == "order" and "step" not in columns:
                if rival_key in _RANKS[role] and _could_be_steps(table, heading, rival):
                    yield role, rival
            elif role not in ("job", "machine", "step", "name") and (
                rival_key == key or (rival_key in _RANKS[role] and key != role)
            ):
                yield role, rival


def numbered_step(table: Table, columns: Mapping[str, str]) -> dict[str, str]:
    """Of `Operation` and `Op No`, the column of numbers gives the order."""
    others = {heading for role, heading in columns.items() if role != "step"}
    for heading in (columns["step"], *table.header):
        is_step = heading not in others and _key(heading) in _RANKS["step"]
        cells = set(table.column(heading)) - {""} if is_step else ()
        if cells and all(map(looks_numeric, cells)):
            return {"step": heading}
    return {}


def numbers_steps(table: Table, heading: str, job: str) -> bool:
    """Whether a column called Order holds a different number in each of a job's rows."""
    cells = table.column(heading)
    return (
        heading.casefold() == "order"
        and len(set(zip(table.column(job), cells, strict=True))) == len(cells)
        and all(map(looks_numeric, cells))
    )


def _could_be_steps(table: Table, heading: str, job: str) -> bool:
    """Numbers of orders that all differ, or products that all differ, make no routes."""
    repeating = all(len(set(table.column(one))) < len(table.rows) for one in (heading, job))
    return repeating and numbers_steps(table, heading, job)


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


def _key(heading: str) -> str:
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
