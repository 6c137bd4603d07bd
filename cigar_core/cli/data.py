"""The commands `backup`, `restore`, `prune` and `import`."""

from pathlib import Path
from typing import Annotated

import typer

from cigar_core.errors import SettingsError, StoreError
from cigar_core.output.files import check_writable

commands = typer.Typer()


@commands.command()
def backup(path: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Copy everything that is stored, visitors' work included, into one file."""
    from cigar_core.library.backup import back_up
    from cigar_core.store import open_store
    from cigar_core.store.store import data_home

    check_writable(path)
    if not data_home().exists():
        raise StoreError(f"There is no data folder {data_home()} to back up. Check CIGAR_HOME.")
    typer.echo(f"Records backed up: {back_up(open_store(), path)}.")


@commands.command()
def restore(path: Annotated[Path, typer.Argument(help="A file from `cigar backup`.")]) -> None:
    """Bring back what is missing or damaged. Whatever is stored and sound stays as it is."""
    from cigar_core.library.backup import describe_damage
    from cigar_core.library.restore import restore
    from cigar_core.store import open_store

    restored, untouched = restore(open_store(), path)
    typer.echo(f"Records restored: {restored}. Already here: {untouched}.")
    if damage := describe_damage(open_store()):
        raise StoreError(f"This backup could not mend everything. {damage}")


@commands.command()
def prune(
    days: Annotated[int, typer.Argument(min=0, help="Keep visitors who were active since.")],
) -> None:
    """Delete the work of every visitor who has stored nothing for this many days."""
    from cigar_core.library.pruning import prune_visitors
    from cigar_core.store import open_store

    typer.echo(f"Records deleted: {prune_visitors(open_store(), days)}.")


@commands.command("import")
def import_file(
    path: Annotated[Path, typer.Argument(help="A file from `cigar export ID archive`.")],
) -> None:
    """Check and store an experiment from another server, and print its new id."""
    from cigar_core.library.experiments import import_experiment
    from cigar_core.library.own_memory_file import is_memory_file
    from cigar_core.store import operator_workspace

    if is_memory_file(path):
        raise SettingsError("This file is a memory. Use `cigar memory import NAME FILE`.")
    typer.echo(import_experiment(operator_workspace(), path.read_bytes()).id)
