"""Options and output that several commands have in common."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cigar_core.errors import CigarError, SettingsError
from cigar_core.output.files import write_atomic
from cigar_core.output.wording import printable

if TYPE_CHECKING:
    import pandas as pd

Id = Annotated[str, typer.Argument(metavar="ID", help="As `cigar list` shows it.")]
Preset = Annotated[
    str,
    typer.Argument(
        metavar="PRESET|FILE.toml",
        help="circuits, allocation, jobshop, tsp or functions; or a file of settings.",
    ),
]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting; see `cigar settings`."),
]
Workers = Annotated[
    int | None, typer.Option(min=1, max=512, help="Processes to use.", show_default="all cores")
]
Csv = Annotated[Path | None, typer.Option(metavar="PATH", help="Write the results here.")]
SchedulerAddress = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send experiments to this Dask scheduler.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def parse_changes(changes: Iterable[str] | None) -> dict[str, str]:
    parsed = {}
    for change in changes or ():
        key, equals, value = change.partition("=")
        if not equals:
            raise SettingsError(f"--set takes KEY=VALUE, such as seed=1; got {change!r}.")
        parsed[key.strip()] = value.strip()
    return parsed


def write_csv(table: "pd.DataFrame", path: Path | None, *, stored: bool = True) -> None:
    from cigar_core.output.spreadsheets import to_csv

    try:
        if path:
            write_atomic(path, to_csv(table))
    except CigarError as error:
        hint = " The results are stored: `cigar resume ID --csv PATH` writes them." * stored
        raise CigarError(f"{error}{hint}") from error


def tell(message: str) -> None:
    typer.echo(printable(message), err=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(h, overflow="fold") for h in headings), box=box.SIMPLE, pad_edge=False)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 240
    console.print(table)


def print_frame(table: "pd.DataFrame") -> None:
    if len(table):
        print_table(list(table.columns), table.to_numpy().tolist())


def finish_with_progress(
    record_ids: Sequence[str], workers: int | None, address: str | None
) -> None:
    """Run stored jobs here, with a progress bar on standard error."""
    from rich.console import Console
    from rich.progress import Progress

    from cigar_core.jobs.foreground import run_in_foreground
    from cigar_core.store import operator_workspace

    with Progress(console=Console(stderr=True), refresh_per_second=5) as bar:
        task = bar.add_task("Running", total=1)
        run_in_foreground(
            operator_workspace(),
            record_ids,
            workers,
            lambda done: bar.update(task, completed=done),
            address,
        )
