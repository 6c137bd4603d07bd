"""The command `solve`."""

import json
import math
import signal
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer.core import TyperCommand

from cigar_core.cli.shared import Json, tell
from cigar_core.errors import CigarError, SettingsError
from cigar_core.output.files import check_writable, write_atomic
from cigar_core.output.wording import printable

if TYPE_CHECKING:
    from cigar_core.planning.outcome import Outcome

commands = typer.Typer()


def _option(metavar: str, about: str, *names: str, default: str | bool = False) -> Any:
    return typer.Option(*names, metavar=metavar, help=about, show_default=default)


class _HelpFromKinds(TyperCommand):
    """Loads the kinds of plan only when the help is shown, since that takes a while."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from cigar_core.domains.kinds import files_in_words

        self.epilog = "The file is {}. {}".format(*files_in_words())
        super().format_help(ctx, formatter)


@commands.command(cls=_HelpFromKinds)
def solve(
    file: Annotated[Path, typer.Argument(help="The problem, as described below.")],
    more: Annotated[
        list[Path] | None, typer.Argument(help="A plant's other tables, such as shifts.csv.")
    ] = None,
    objective: Annotated[
        str | None, _option("GOAL", "makespan or lateness.", default="lateness, given due times")
    ] = None,
    start: Annotated[
        str | None, _option("TIME", 'When the plan begins: "2027-01-11 06:00".')
    ] = None,
    steady: Annotated[
        bool, typer.Option("--steady", help="Keep close to the memory's latest plan of this plant.")
    ] = False,
    instance: Annotated[str | None, _option("NAME", "The sheet or instance to read.")] = None,
    column: Annotated[
        list[str] | None, _option("ROLE=HEADING", "Say which column is which: duration=Hours.")
    ] = None,
    answer: Annotated[
        list[str] | None, _option("KEY=CHOICE", "Answer a question about the file: time=piece.")
    ] = None,
    seconds: Annotated[float | None, _option("S", "The time to search.", default="10")] = None,
    evaluations: Annotated[
        int | None, _option("N", "Moves of local search, in place of a time. Repeatable.")
    ] = None,
    seed: Annotated[int, _option("N", "The random seed.", default=True)] = 0,
    threads: Annotated[int | None, _option("N", "Threads to use.", default="all cores")] = None,
    memory: Annotated[
        str | None, _option("NAME", "The memory to use and add to.", default="default")
    ] = None,
    no_memory: Annotated[bool, typer.Option("--no-memory", help="Use and store nothing.")] = False,
    csv: Annotated[Path | None, _option("PATH", "Write the plan as CSV.", "--csv")] = None,
    xlsx: Annotated[Path | None, _option("PATH", "Write the plan as xlsx.", "--xlsx")] = None,
    as_json: Json = False,
) -> None:
    """Plan the problem in a file. Ctrl+C ends the search and keeps the best plan."""
    from cigar_core.api.solve import solve_file
    from cigar_core.domains.kinds import kind_of
    from cigar_core.tables.table import QuestionError

    if no_memory and memory is not None:
        raise SettingsError("Give either --memory or --no-memory, not both.")
    if csv and xlsx and str(csv.resolve()).casefold() == str(xlsx.resolve()).casefold():
        raise SettingsError("--csv and --xlsx need a file each.")
    for path in (csv, xlsx):
        check_writable(path, file, *(more or ()))
    progress = _Progress()
    columns = _pairs(column, "--column takes ROLE=HEADING, such as job=Order")
    try:
        solved = solve_file(
            file,
            *(more or ()),
            objective=cast(Any, objective),
            start=start,
            steady=steady,
            seconds=seconds,
            evaluations=evaluations,
            seed=seed,
            threads=threads,
            memory=None if no_memory else "default" if memory is None else memory,
            instance=instance,
            columns={role: heading or None for role, heading in columns.items()},
            answers=_pairs(answer, "--answer takes KEY=CHOICE, such as time=piece"),
            on_message=tell,
            on_plan=progress.show,
            stop=progress.interrupted.is_set,
        )
    except QuestionError as question:
        raise CigarError(question.with_answers('--answer "{}={}"')) from None
    if solved.account.warning:
        tell(solved.account.warning)
    failures = []
    for path, suffix in ((csv, ".csv"), (xlsx, ".xlsx")):
        try:
            if path:
                write_atomic(path, kind_of(solved.plan.problem).file(solved.plan, suffix))
        except CigarError as error:
            failures.append(str(error))
    if as_json:
        typer.echo(json.dumps(solved.to_data()))
    else:
        _print_plan(solved, with_table=bool(failures) or not (csv or xlsx))
    if failures:
        raise CigarError(" ".join([*failures, "The plan has been printed instead."]))


class _Progress:
    """Prints each better plan. From the first plan on, Ctrl+C asks the search to end."""

    def __init__(self) -> None:
        self.interrupted = Event()
        self._shown = math.inf

    def show(self, outcome: "Outcome") -> None:
        if self._shown == math.inf:
            signal.signal(signal.SIGINT, lambda *_: self.interrupted.set())
        if outcome.objective < self._shown:
            self._shown = outcome.objective
            tell(f"{outcome.account.seconds:6.1f} s  {outcome.headline}")


def _print_plan(solved: "Outcome", *, with_table: bool) -> None:
    from cigar_core.planning.downloads import tidy

    if with_table:
        # Not `print_table`, which takes seconds for the thousands of rows that a plan can have.
        table = tidy(solved.table()).astype(str).map(printable)
        typer.echo(f"{table.to_string(index=False)}\n")
    for line in str(solved).split("\n"):
        typer.echo(printable(line))


def _pairs(pairs: list[str] | None, usage: str) -> dict[str, str]:
    found = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise SettingsError(f"{usage}; got {pair!r}.")
        found[key.strip().lower()] = value.strip()
    return found
