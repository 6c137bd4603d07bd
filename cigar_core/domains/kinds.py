"""The table of the kinds of plan. Other packages add theirs by the entry point `cigar.kinds`."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from datetime import date
from functools import cache
from importlib.metadata import entry_points

from cigar_core.domains.jobshop.kind import JOB_SHOP
from cigar_core.domains.tsp.kind import TOUR
from cigar_core.errors import CigarError
from cigar_core.planning.kind import Kind
from cigar_core.planning.problem import UserProblem
from cigar_core.tables.layouts import Formats
from cigar_core.tables.reading import Source, read_file
from cigar_core.tables.table import InputError, Reading, require

BUILT_IN = (JOB_SHOP, TOUR)


@cache
def kinds() -> dict[str, Kind]:
    """Every kind, by the name under which its problems are stored."""
    found = [*BUILT_IN, *(entry.load() for entry in entry_points(group="cigar.kinds"))]
    if len({_field_names(kind) for kind in found}) < len(found):
        raise CigarError("Two kinds of plan have problems with the same fields. Rename a field.")
    return {kind.problem.kind: kind for kind in found}


def kind_of(problem: UserProblem) -> Kind:
    return kinds()[problem.kind]


def kind_with_fields(names: Collection[str]) -> Kind:
    """The kind of a stored problem, which lacks any fields that were added since."""
    fitting = [kind for kind in kinds().values() if _field_names(kind).issuperset(names)]
    if not fitting:
        raise CigarError("This is a kind of plan that is not installed here.")
    return min(fitting, key=lambda kind: len(_field_names(kind)))


def all_formats() -> Formats:
    """The formats of every kind. Earlier layouts win a tie; later text formats are asked first."""
    formats = [kind.formats for kind in kinds().values()]
    return Formats(
        "; ".join(one.needs for one in formats),
        {name: layout for one in formats for name, layout in one.layouts.items()},
        [text for one in reversed(formats) for text in one.texts],
        [name for one in formats for name in one.text_names],
    )


def files_in_words() -> tuple[str, str]:
    """For help texts: a list of the formats that can be read, and sentences on their tables."""
    *names, last = all_formats().text_names
    formats = f"xlsx, xls, ods, CSV or TSV; or {', '.join(names)} or {last} text"
    return formats, " ".join(kind.about for kind in kinds().values())


def read_problem(
    source: Source,
    *more: Source,
    instance: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    answers: Mapping[str, str | int] | None = None,
    start: str | date | None = None,
    objective: str | None = None,
) -> Reading:
    """A problem of whichever kind the source holds. `more` are its other tables, in any order.

    `start` replaces the file's own; `StartNeededError` says that one is needed.
    """
    reading = Reading(instance, columns or {}, answers or {}, str(start or ""), objective or "")
    try:
        read_file(source, more, all_formats(), reading)
        fitting = reading.took_start or not (start or objective)
        require(fitting, f"{reading.problem} takes no start and no objective.")
    except InputError as error:
        error.reading = reading
        raise
    return reading


def _field_names(kind: Kind) -> frozenset[str]:
    return frozenset(field.name for field in fields(kind.problem))
