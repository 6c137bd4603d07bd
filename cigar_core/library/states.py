"""A record as lists show it. The engine is imported only for what the records do not hold."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from cigar_core.errors import CigarError, NotFoundError, StoreError
from cigar_core.store import Record, Workspace
from cigar_core.version import VERDICT_VERSION

PRECEDENCE = ("running", "queued", "failed", "stopped", "interrupted", "finished")
"""A study has the first of these that any of its cells has."""


def current_state(workspace: Workspace, record: Record) -> Record:
    """The record with a current verdict and, for a study, its cells' status and progress."""
    if record.kind == "experiment" and record.summary:
        try:
            return record.model_copy(update={"summary": _summary(workspace, record)})
        except CigarError:
            return record.model_copy(update={"summary": {}})
    if record.kind != "study":
        return record
    try:
        cells = [workspace.view(cell, "experiment") for cell in record.request["cells"]]
        status = next(s for s in PRECEDENCE if any(cell.status == s for cell in cells))
        summary = _summary(workspace, record) if status == "finished" else {}
    except (NotFoundError, StoreError):
        message = "One of its experiments has been deleted or cannot be read."
        return record.model_copy(update={"status": "damaged", "message": message, "summary": {}})
    done = 1.0 if status == "finished" else _share_done(cells)
    if status == "queued" and done:
        status = "running"
    state = {
        "status": status,
        "progress": done,
        "seconds_left": _seconds_left(cells),
        "message": next((cell.message for cell in cells if cell.message), ""),
        "summary": summary,
        "size": record.size + sum(cell.size for cell in cells),
    }
    return record.model_copy(update=state)


def _summary(workspace: Workspace, record: Record) -> dict[str, Any]:
    """The verdict as plain data. Its owner stores it, so that lists need not read the runs."""
    if record.summary.get("version") == VERDICT_VERSION:
        return record.summary
    from cigar_core.experiment.verdict import verdict
    from cigar_core.library.experiments import load_experiment
    from cigar_core.library.studies import load_study
    from cigar_core.studies.judging import study_verdict

    if record.kind == "study":
        summary = asdict(study_verdict(load_study(workspace, record.id)))
    else:
        summary = asdict(verdict(load_experiment(workspace, record.id)))
    with suppress(CigarError):
        workspace.update(record.id, summary=summary)
    return summary


def _share_done(cells: list[Record]) -> float:
    from cigar_core.library.experiments import stored_settings

    costs = [stored_settings(cell).cost for cell in cells]
    done = sum(cost * cell.progress for cost, cell in zip(costs, cells, strict=True))
    return min(done / sum(costs), 1.0)


def _seconds_left(cells: list[Record]) -> float | None:
    """The mean of the active cells' forecasts. They take turns, so each allows for the rest."""
    active = [cell for cell in cells if cell.active]
    forecasts = [cell.seconds_left for cell in active if cell.seconds_left is not None]
    return sum(forecasts) / len(forecasts) if forecasts else None
