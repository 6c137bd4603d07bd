"""The `cigar` command. Each command imports what it needs only when it runs."""

import gc
import io
import os
import sys

import typer

from cigar_core.cli import data, experiments, explain, memories, results, serve, solve, studies
from cigar_core.errors import CigarError

app = typer.Typer(
    help="Genetic algorithms that learn from experience.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (serve, experiments, results, studies, explain, solve, memories, data):
    app.add_typer(module.commands)


def main() -> None:
    # Else a fifth of a short command goes to scanning libraries for garbage, also on exit.
    gc.set_threshold(300_000)
    for stream in (sys.stdout, sys.stderr):
        # Windows redirects in a code page that lacks most letters. A chosen encoding is kept.
        if isinstance(stream, io.TextIOWrapper):
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")
    try:
        app(prog_name="cigar")
    except (CigarError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()
