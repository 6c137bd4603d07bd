"""Studies in the store. A study is never queued itself: its cells are ordinary experiments."""

from contextlib import suppress
from dataclasses import asdict
from textwrap import shorten
from typing import Any

from cigar_core.errors import CigarError, NotFoundError, StoreError
from cigar_core.experiment.verdict import VERDICT_VERSION, verdict
from cigar_core.library.experiments import (
    create_experiment,
    load_experiment,
    save_experiment,
    stored_settings,
)
from cigar_core.store import Record, Status, Workspace
from cigar_core.store.record import new_id
from cigar_core.store.workspace import MAX_TITLE
from cigar_core.studies.design import Design, Study
from cigar_core.studies.judging import study_verdict

PRECEDENCE = ("running", "queued", "failed", "stopped", "interrupted", "finished")
"""A study has the first of these that any of its cells has."""


def create_study(workspace: Workspace, design: Design, status: Status = "queued") -> Record:
    with workspace.transaction():
        record, cells = _create_parent(workspace, design)
        for settings, fields in zip(design.cells, cells, strict=True):
            create_experiment(workspace, settings, status=status, **fields)
    return record


def save_study(workspace: Workspace, study: Study) -> Record:
    """Store a study that has already finished."""
    with workspace.transaction():
        record, cells = _create_parent(workspace, study.design)
        for experiment, fields in zip(study.experiments, cells, strict=True):
            save_experiment(workspace, experiment, **fields)
    return record


def cell_ids(record: Record) -> list[str]:
    return list(record.request["cells"])


def load_study(workspace: Workspace, study_id: str) -> Study:
    record = workspace.view(study_id, "study")
    experiments = [load_experiment(workspace, cell) for cell in cell_ids(record)]
    asked, cells = record.request, tuple(experiment.settings for experiment in experiments)
    design = Design(
        asked["kind"], record.title, (*asked["varied"],), cells, asked["trial"], asked["changes"]
    )
    return Study(design, experiments)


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
        cells = [workspace.view(cell, "experiment") for cell in cell_ids(record)]
        status = next(s for s in PRECEDENCE if any(cell.status == s for cell in cells))
        summary = _summary(workspace, record) if status == "finished" else {}
    except (NotFoundError, StoreError):
        message = "One of its experiments has been deleted or cannot be read."
        return record.model_copy(update={"status": "damaged", "message": message, "summary": {}})
    costs = [stored_settings(cell).cost for cell in cells]
    done = sum(cost * cell.progress for cost, cell in zip(costs, cells, strict=True))
    if status == "queued" and done:
        status = "running"
    state = {
        "status": status,
        "progress": min(done / sum(costs), 1.0),
        "seconds_left": _seconds_left(cells),
        "message": next((cell.message for cell in cells if cell.message), ""),
        "summary": summary,
        "size": record.size + sum(cell.size for cell in cells),
    }
    return record.model_copy(update=state)


def latest_trials(workspace: Workspace) -> dict[str, Record]:
    """For each trial of the claims, this workspace's newest study of its unchanged design."""
    return {
        record.request["trial"]: record
        for record in reversed(workspace.records("study"))
        if record.request.get("trial") and not record.request["changes"]
    }


def _create_parent(workspace: Workspace, design: Design) -> tuple[Record, list[dict[str, Any]]]:
    """The study's record, and the fields for the record of each cell."""
    request = {
        "kind": design.kind,
        "varied": list(design.varied),
        "trial": design.trial,
        "changes": dict(design.changes),
        "cells": [new_id() for _ in design.cells],
    }
    record = workspace.create("study", title=shorten(design.title, MAX_TITLE), request=request)
    return record, [
        {"id": cell_id, "parent": record.id, "title": shorten(design.cell_title(cell), MAX_TITLE)}
        for cell_id, cell in zip(cell_ids(record), design.cells, strict=True)
    ]


def _summary(workspace: Workspace, record: Record) -> dict[str, Any]:
    """The verdict as plain data. Its owner stores it, so that lists need not read the runs."""
    if record.summary.get("version") == VERDICT_VERSION:
        return record.summary
    if record.kind == "study":
        summary = asdict(study_verdict(load_study(workspace, record.id)))
    else:
        summary = asdict(verdict(load_experiment(workspace, record.id)))
    with suppress(CigarError):
        workspace.update(record.id, summary=summary)
    return summary


def _seconds_left(cells: list[Record]) -> float | None:
    """The mean of the active cells' forecasts. They take turns, so each allows for the rest."""
    active = [cell for cell in cells if cell.active]
    forecasts = [cell.seconds_left for cell in active if cell.seconds_left is not None]
    return sum(forecasts) / len(forecasts) if forecasts else None
