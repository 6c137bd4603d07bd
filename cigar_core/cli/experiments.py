"""Commands that start, list and remove work."""

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from cigar_core.cli.shared import (
    Changes,
    Csv,
    Id,
    Json,
    Preset,
    SchedulerAddress,
    Workers,
    finish_with_progress,
    parse_changes,
    print_table,
    write_csv,
)
from cigar_core.cli.studies import report_study
from cigar_core.output.files import check_writable
from cigar_core.output.wording import printable

commands = typer.Typer()


@commands.command()
def run(
    preset: Preset,
    changes: Changes = None,
    workers: Workers = None,
    scheduler: SchedulerAddress = None,
    csv: Csv = None,
) -> None:
    """Run an experiment, store it and print its verdict."""
    from cigar_core.api.sources import input_files, read_settings
    from cigar_core.library.experiments import create_experiment
    from cigar_core.store import operator_workspace

    settings = read_settings(preset, parse_changes(changes))
    check_writable(csv, *input_files(preset, settings))
    record = create_experiment(operator_workspace(), settings, status="interrupted")
    _finish(record.id, workers, scheduler, csv)


@commands.command()
def resume(
    record_id: Id, workers: Workers = None, scheduler: SchedulerAddress = None, csv: Csv = None
) -> None:
    """Finish a stopped or interrupted experiment or sweep, with the results of an unbroken run."""
    from cigar_core.library.experiments import load_own_code
    from cigar_core.library.studies import cell_ids, load_study
    from cigar_core.store import operator_workspace

    workspace = operator_workspace()
    record = workspace.own(record_id, "experiment", "study")
    check_writable(csv)
    cells = cell_ids(record) if record.kind == "study" else [record.id]
    load_own_code(workspace, workspace.own(cells[0]))
    if record.kind == "study":
        finish_with_progress(cells, workers, scheduler)
        report_study(load_study(workspace, record.id), csv)
    else:
        _finish(record.id, workers, scheduler, csv)


@commands.command("list")
def list_work(as_json: Json = False) -> None:
    """List stored experiments and sweeps, newest first."""
    from cigar_core.library.states import current_state
    from cigar_core.store import operator_workspace

    workspace = operator_workspace()
    stored = [record for record in workspace.records("experiment", "study") if not record.parent]
    rows = [
        {
            "id": record.id,
            "status": record.status,
            "created": datetime.fromtimestamp(record.created).isoformat(" ", "seconds"),
            "title": record.title,
            "verdict": record.summary.get("headline", record.message),
        }
        for record in (current_state(workspace, record) for record in stored)
    ]
    if as_json:
        typer.echo(json.dumps(rows, indent=2))
    elif rows:
        print_table(list(rows[0]), [list(row.values()) for row in rows])
    else:
        typer.echo("Nothing is stored yet. Try: cigar run circuits")


@commands.command()
def delete(record_id: Id) -> None:
    """Delete a stored experiment for good."""
    from cigar_core.store import operator_workspace

    operator_workspace().delete(record_id)


@commands.command()
def settings(preset: Annotated[str, typer.Argument(help="As for `cigar run`.")]) -> None:
    """List a preset's settings, with their values, ranges and meanings."""
    from cigar_core.api.sources import read_settings
    from cigar_core.settings.controls import controls

    values = read_settings(preset, {})
    rows = []
    for name, control in controls(type(values)).items():
        value = getattr(values, name)
        shown = ",".join(value) if isinstance(value, tuple) else "" if value is None else value
        rows.append((name, shown, control.allowed, control.help.replace("**", "")))
    print_table(("key", "value", "allowed", "meaning"), rows)


def _finish(record_id: str, workers: int | None, scheduler: str | None, csv: Path | None) -> None:
    from cigar_core.experiment.verdict import verdict
    from cigar_core.library.experiments import load_experiment
    from cigar_core.store import operator_workspace

    typer.echo(f"Experiment {record_id}", err=True)
    finish_with_progress([record_id], workers, scheduler)
    experiment = load_experiment(operator_workspace(), record_id)
    try:
        if csv:
            write_csv(experiment.table(), csv)
    finally:
        typer.echo(printable(str(verdict(experiment))))
