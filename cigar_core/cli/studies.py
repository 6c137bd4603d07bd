"""The commands `sweep`, `claims`, `compare` and `estimate`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cigar_core.cli.shared import (
    Changes,
    Csv,
    Preset,
    SchedulerAddress,
    Workers,
    finish_with_progress,
    parse_changes,
    print_frame,
    print_table,
    write_csv,
)
from cigar_core.errors import SettingsError
from cigar_core.output.files import check_writable
from cigar_core.output.wording import printable

if TYPE_CHECKING:
    from cigar_core.studies.design import Design, Study

commands = typer.Typer()

Vary = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=A,B,…", help="A setting and its values; give one or two."),
]
Seeding = Annotated[
    bool,
    typer.Option("--seeding", help="The paper's two-problem experiment over size and distance."),
]


@commands.command()
def sweep(
    preset: Preset,
    vary: Vary = None,
    seeding: Seeding = False,
    changes: Changes = None,
    workers: Workers = None,
    scheduler: SchedulerAddress = None,
    csv: Csv = None,
) -> None:
    """Run an experiment for each value of one or two settings, and print the gains."""
    from cigar_core.api.sources import input_files
    from cigar_core.api.studies import read_design

    design = read_design(preset, _parse_axes(vary), seeding, parse_changes(changes))
    check_writable(csv, *input_files(preset, design.cells[0]))
    report_study(_run(design, workers, scheduler), csv)


@commands.command()
def claims(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[CLAIM]...", show_default="all")
    ] = None,
    list_only: Annotated[bool, typer.Option("--list", help="Name them, and run none.")] = False,
    changes: Changes = None,
    workers: Workers = None,
    scheduler: SchedulerAddress = None,
    csv: Csv = None,
) -> None:
    """Test the paper's claims, and print each verdict with its evidence."""
    from cigar_core.studies.claims import CLAIMS, claim_designs

    if list_only:
        rows = [(name, claim.section, claim.statement) for name, claim in CLAIMS.items()]
        print_table(("claim", "section", "statement"), rows)
        return
    designs = claim_designs(names or (), parse_changes(changes))
    check_writable(csv)
    _report_claims([_run(design, workers, scheduler) for design in designs], names or (), csv)


@commands.command()
def compare(
    ids: Annotated[
        list[str], typer.Argument(metavar="ID ID...", help="The first is the yardstick.")
    ],
    csv: Csv = None,
) -> None:
    """Set stored experiments side by side."""
    from cigar_core.api.studies import compare_experiments
    from cigar_core.exports.readable import COMPARISON_NOTE, readable_comparison

    check_writable(csv)
    comparison = compare_experiments(*ids)
    for letter, experiment in comparison.lettered.items():
        typer.echo(f"{letter}: {printable(experiment.title)}")
    print_frame(comparison.differences())
    print_frame(readable_comparison(comparison))
    typer.echo("\n".join([*comparison.cautions(), COMPARISON_NOTE]))
    write_csv(comparison.table(), csv, stored=False)


@commands.command("estimate")
def estimate_time(
    preset: Preset,
    vary: Vary = None,
    seeding: Seeding = False,
    changes: Changes = None,
    workers: Workers = None,
) -> None:
    """Say roughly how long `cigar run` or `cigar sweep` would take on this machine."""
    from cigar_core.api.studies import read_cells
    from cigar_core.jobs.estimate import estimate_stored, total_tries

    cells = read_cells(preset, _parse_axes(vary), seeding, parse_changes(changes))
    tries = total_tries(cells)
    typer.echo(f"About {estimate_stored(cells, workers):,.1f} seconds for {tries:,} tries.")


def report_study(study: "Study", csv: Path | None = None) -> None:
    """Print what a study found, and write its table to `csv`."""
    from cigar_core.exports.readable import SWEEP_NOTE, readable_sweep
    from cigar_core.studies.gains import sweep_table, sweep_verdict

    if study.design.kind == "claims":
        _report_claims([study], (), csv)
        return
    typer.echo(printable(str(sweep_verdict(study))))
    print_frame(readable_sweep(study))
    typer.echo(SWEEP_NOTE)
    write_csv(sweep_table(study), csv)


def _report_claims(studies: Iterable["Study"], names: Sequence[str], csv: Path | None) -> None:
    from cigar_core.exports.readable import readable_evidence
    from cigar_core.studies.judging import RULE, findings_on, findings_table

    findings = findings_on(studies, names)
    for finding in findings:
        typer.echo(f"{finding.claim}: {finding.ruling.upper()}. {finding.statement}")
        print_frame(readable_evidence(finding))
    typer.echo(RULE)
    write_csv(findings_table(findings), csv)


def _run(design: "Design", workers: int | None, scheduler: str | None) -> "Study":
    from cigar_core.jobs.estimate import estimate_stored
    from cigar_core.library.studies import cell_ids, create_study, load_study
    from cigar_core.store import operator_workspace

    forecast = "" if scheduler else f", about {estimate_stored(design.cells, workers):,.0f} s"
    record = create_study(operator_workspace(), design, "interrupted")
    typer.echo(f"Study {record.id}: {printable(design.title)}{forecast}", err=True)
    finish_with_progress(cell_ids(record), workers, scheduler)
    return load_study(operator_workspace(), record.id)


def _parse_axes(vary: Iterable[str] | None) -> dict[str, str]:
    axes: dict[str, str] = {}
    for axis in vary or ():
        key, equals, values = map(str.strip, axis.partition("="))
        if not equals or key in axes:
            raise SettingsError(
                f"--vary takes each setting once, such as change=5,20,40; got {axis[:60]!r}."
            )
        axes[key] = values
    return axes
