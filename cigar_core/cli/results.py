"""Commands that read a stored experiment."""

from pathlib import Path
from typing import Annotated

import typer

from cigar_core.cli.shared import Id, print_frame
from cigar_core.output.wording import printable

commands = typer.Typer()


@commands.command()
def show(record_id: Id) -> None:
    """Print an experiment's verdict and statistics."""
    from cigar_core.api.experiments import open_experiment
    from cigar_core.exports.readable import STATISTICS_NOTE, readable_statistics

    results = open_experiment(record_id)
    typer.echo(f"{printable(results.experiment.title)}\n{printable(str(results.verdict))}")
    if len(table := readable_statistics(results.experiment)):
        print_frame(table)
        typer.echo(STATISTICS_NOTE)


@commands.command()
def export(
    record_id: Id,
    kind: Annotated[
        str,
        typer.Argument(help="csv, html, toml, archive, statistics, cases, injections, ioh or svg."),
    ],
    path: Annotated[Path, typer.Argument(help="The file to write; for svg, a folder.")],
) -> None:
    """Write an experiment's data, report, settings or charts."""
    from cigar_core.api.experiments import open_experiment

    open_experiment(record_id).export(kind, path)


@commands.command()
def replay(
    record_id: Id,
    method: Annotated[str | None, typer.Option(show_default="the last")] = None,
    repeat: Annotated[int, typer.Option(help="From 0.")] = 0,
    problem: Annotated[int | None, typer.Option(help="From 0.", show_default="the last")] = None,
) -> None:
    """Follow one run generation by generation, counting injected members and their descendants."""
    from cigar_core.api.experiments import open_experiment

    results = open_experiment(record_id)
    table = results.replay(method or results.experiment.methods[-1], repeat, problem)
    if not table.pop("matches_record").all():
        typer.echo("This replay differs from the stored run: the engine has changed.", err=True)
    print_frame(table.round(4).astype(str))
