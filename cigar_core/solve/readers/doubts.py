"""Roles that the headings leave open, settled by the cells below them or by asking."""

from collections.abc import Iterator, Mapping

from cigar_core.solve.readers.headings import Layout, could_play, key_of
from cigar_core.solve.readers.numbers import looks_numeric
from cigar_core.solve.readers.reading import Table


def rivals(table: Table, columns: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each role with a spare column that could as well play it.

    Two columns of names can say the same; two columns of numbers leave a real choice.
    """
    for rival in _spare(table, columns):
        for role, heading in columns.items():
            if role == "job" and "step" not in columns and could_play(rival, role):
                if _could_be_steps(table, heading, rival):
                    yield role, rival
            elif role not in ("job", "machine", "step", "name"):
                key = key_of(heading)
                if key_of(rival) == key or (could_play(rival, role) and key != role):
                    yield role, rival


def optional_column(table: Table, layout: Layout, columns: Mapping[str, str]) -> dict[str, str]:
    """The column for the layout's optional role, where its cells tell more than its heading."""
    role, spare = layout.optional, _spare(table, columns)
    if role == "name":
        fitting = (h for h in spare if role not in columns and _distinct_texts(table.column(h)))
    elif role in columns:  # of `Operation` and `Op No`, the one with numbers gives the order
        steps = (heading for heading in (columns[role], *spare) if could_play(heading, role))
        fitting = (heading for heading in steps if _numbers(table.column(heading)))
    else:
        fitting = (h for h in spare if _orders_each_job(table, h, columns["job"]))
    return {role: heading} if (heading := next(fitting, None)) else {}


def _spare(table: Table, columns: Mapping[str, str]) -> list[str]:
    return [heading for heading in table.header if heading not in columns.values()]


def _distinct_texts(cells: list[str]) -> bool:
    return all(cells) and len(set(cells)) == len(cells) and not _numbers(cells)


def _numbers(cells: list[str]) -> bool:
    return any(cells) and all(map(looks_numeric, filter(None, cells)))


def _orders_each_job(table: Table, heading: str, job: str) -> bool:
    """Whether it is called Order, and holds a different number in each of a job's rows."""
    if heading.casefold() != "order":
        return False
    cells = table.column(heading)
    pairs = set(zip(table.column(job), cells, strict=True))
    return len(pairs) == len(cells) and all(map(looks_numeric, cells))


def _could_be_steps(table: Table, heading: str, job: str) -> bool:
    """Numbers of orders that all differ, or products that all differ, make no routes."""
    return _orders_each_job(table, heading, job) and all(
        len(set(table.column(one))) < len(table.rows) for one in (heading, job)
    )
