"""What a workspace last chose on the Solve page: its memory, columns and answers."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from cigar_core.errors import CigarError
from cigar_core.library import solves
from cigar_core.library.plan_memory import DEFAULT_MEMORY, PlanMemory, memory_records
from cigar_core.store import Record, Workspace

KIND = "solve-choices"
MOST_MAPPINGS = 50


def chosen_memory(workspace: Workspace) -> str | None:
    """The memory last chosen or, before any choice, last used other than for an example."""
    if "memory" in (choices := _choices(workspace)):
        chosen: str | None = choices["memory"]
        return chosen
    kept = {record.title for record in memory_records(workspace)}
    used = (record.request["memory"] for record in solves.solve_records(workspace))
    own = (name for name in used if name in kept and not name.startswith(solves.EXAMPLE_MEMORY))
    return next(own, DEFAULT_MEMORY)


def choose_memory(workspace: Workspace, name: str | None) -> None:
    with suppress(CigarError):  # not a valid name
        _save(workspace, memory=None if name is None else PlanMemory(workspace, name).name)


def chosen_columns(
    workspace: Workspace, header: Sequence[str]
) -> tuple[str, dict[str, str | None]] | None:
    """The layout and the heading of each of its roles, as last chosen for these headings."""
    if not (found := _choices(workspace).get("columns", {}).get(_digest(header))):
        return None
    layout, places = found
    return layout, {role: None if at is None else header[at] for role, at in places.items()}


def choose_columns(
    workspace: Workspace, header: Sequence[str], layout: str, columns: Mapping[str, str | None]
) -> None:
    """Save a mapping by position. Headings are not stored: they may be customers' names."""
    places = {role: header.index(name) if name else None for role, name in columns.items()}
    _save_for(workspace, header, "columns", [layout, places])


def chosen_answers(workspace: Workspace, header: Sequence[str]) -> dict[str, int]:
    """For each question answered about a file with these headings, the position of the choice."""
    return dict(_choices(workspace).get("answers", {}).get(_digest(header), {}))


def choose_answers(workspace: Workspace, header: Sequence[str], answers: Mapping[str, int]) -> None:
    _save_for(workspace, header, "answers", dict(list(answers.items())[-MOST_MAPPINGS:]))


def _save_for(workspace: Workspace, header: Sequence[str], what: str, value: object) -> None:
    key = _digest(header)
    others = [item for item in _choices(workspace).get(what, {}).items() if item[0] != key]
    _save(workspace, **{what: dict([*others, (key, value)][-MOST_MAPPINGS:])})


def _digest(header: Sequence[str]) -> str:
    return blake2b(json.dumps(list(header)).encode(), digest_size=8).hexdigest()


def _record(workspace: Workspace) -> Record | None:
    return next(iter(workspace.sound_records(KIND)), None)


def _choices(workspace: Workspace) -> dict[str, Any]:
    return record.request if (record := _record(workspace)) else {}


def _save(workspace: Workspace, **choices: Any) -> None:
    # On a full store the choice still holds until the page is reloaded.
    with suppress(CigarError), workspace.transaction():
        record = _record(workspace) or workspace.create(KIND)
        workspace.update(record.id, request=record.request | choices)
