"""Studies in the store. A study is never queued itself: its cells are ordinary experiments."""

from textwrap import shorten
from typing import Any

from cigar_core.library.experiments import (
    create_experiment,
    load_experiment,
    save_experiment,
)
from cigar_core.store import Record, Status, Workspace
from cigar_core.store.record import new_id
from cigar_core.store.workspace import MAX_TITLE
from cigar_core.studies.design import Design, Study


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
