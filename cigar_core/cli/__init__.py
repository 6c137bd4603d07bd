"""The `cigar` command. Each command imports what it needs only when it runs."""

import sys

import typer

from cigar_core.cli import data, experiments, explain, results, serve, solve, studies
from cigar_core.errors import CigarError

app = typer.Typer(
    help="Genetic algorithms that learn from experience.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (serve, experiments, results, studies, explain, solve, data):
    app.add_typer(module.commands)


def main() -> None:
    try:
        app(prog_name="cigar")
    except (CigarError, OSError) as error:
        sys.exit(f"Error: {error}")
