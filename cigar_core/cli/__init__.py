"""The `cigar` command. Each command imports what it needs only when it runs."""

import gc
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
    # Else a fifth of a short command goes to scanning libraries for garbage, also on exit.
    gc.set_threshold(50_000)
    try:
        app(prog_name="cigar")
    except (CigarError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()
