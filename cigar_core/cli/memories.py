"""`cigar memory`: looking after the memories of `solve` and of `optimise`."""

import json
import math
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cigar_core.cli.shared import Json, print_table, tell
from cigar_core.errors import NotFoundError, SettingsError
from cigar_core.output.files import check_writable, write_atomic
from cigar_core.output.wording import number, numbered

if TYPE_CHECKING:
    from cigar_core.library.own_memory import OwnMemory
    from cigar_core.library.plan_memory import PlanMemory

commands = typer.Typer()
memories = typer.Typer(help="List, export, import and delete the memories of solve and optimise.")
commands.add_typer(memories, name="memory", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The memory's name.")]
Kind = Annotated[
    Literal["solve", "optimise"] | None,
    typer.Option(help="Whose memory, if both have one of this name."),
]
Output = Annotated[Path, typer.Argument(help="The file to write.")]


@memories.command("list")
def list_memories(as_json: Json = False) -> None:
    """List the memories."""
    from cigar_core.library.own_memory import OwnMemory
    from cigar_core.library.plan_memory import memory_records
    from cigar_core.store import operator_workspace

    workspace, kind = operator_workspace(), {} if as_json else {"kind": "solve"}
    rows = [{"name": r.title, **r.summary, **kind} for r in memory_records(workspace)]
    for record in OwnMemory.records(workspace):
        problems = len(_own_memory(record.title).numbers(record))
        rows.append({"name": record.title, "problems": problems, "kind": "optimise"})
    empty = "There are no memories yet. Solving a file starts one, and so does optimise(memory=…)."
    _print_rows(rows, as_json, empty)


@memories.command()
def show(name: Name, kind: Kind = None, as_json: Json = False) -> None:
    """List a memory's problems, newest first."""
    if _is_own(name, kind):
        rows = _own_rows(_own_memory(name), as_json)
    else:
        memory = _plan_memory(name)
        memory.require()
        _warn(memory.warning())
        rows = [entry._asdict() | {"saved": _moment(entry.saved)} for entry in memory.entries()]
    _print_rows(rows, as_json, "This memory is empty.")


@memories.command()
def evaluations(
    name: Name,
    search: Annotated[str, typer.Argument(help="A problem's number, or a search's id.")],
    path: Output,
) -> None:
    """Write every evaluation of one search by optimise as CSV."""
    from cigar_core.library.own_memory import evaluations_csv

    _check_output(path, ".csv")
    memory = _own_memory(name)
    record = memory.require()
    found = {s.about.id: s[:2] for s in memory.unfinished_searches(record, {})}
    for problem in memory.problems(record):
        if search == str(problem.number) or (search == problem.about.id and search not in found):
            if not (history := memory.history(record, problem.number)):
                raise NotFoundError(f"The evaluations of problem {problem.number} were not kept.")
            found[search] = problem.about, history
    if search not in found:
        raise NotFoundError(f"The memory {name!r} holds no search {search!r}.")
    write_atomic(path, evaluations_csv(*found[search]))


@memories.command()
def remove(name: Name, problem: Annotated[str, typer.Argument(help="Its id or title.")]) -> None:
    """Remove one problem from a memory of plans."""
    if _kinds(name) == ["optimise"]:
        raise SettingsError(f"{name!r} is a memory of optimise, which is deleted only as a whole.")
    _plan_memory(name).remove(problem)


@memories.command()
def delete(name: Name, kind: Kind = None) -> None:
    """Delete a whole memory for good."""
    if not kind and len(_kinds(name)) > 1:
        raise SettingsError(
            f"Two memories are called {name!r}. Add --kind solve or --kind optimise."
        )
    (_own_memory if _is_own(name, kind) else _plan_memory)(name).delete()


@memories.command()
def export(name: Name, path: Output, kind: Kind = None) -> None:
    """Write a memory to a file: .json for plans, .npz for optimise."""
    from cigar_core.library.own_memory_file import SUFFIX

    if _is_own(name, kind):
        _check_output(path, SUFFIX)
        memory = _own_memory(name)
        _warn(memory.warning(memory.require()))
        write_atomic(path, memory.export_data())
    else:
        _check_output(path, ".json")
        write_atomic(path, _plan_memory(name).export_data())


@memories.command("import")
def import_memory(
    name: Name,
    path: Annotated[Path, typer.Argument(help="An exported memory.", exists=True, dir_okay=False)],
) -> None:
    """Add an exported memory's problems to a new or existing memory of the same kind."""
    from cigar_core.exports.archive import MAX_UNPACKED_BYTES
    from cigar_core.library.memory_file import MAX_BYTES

    with path.open("rb") as file:
        if file.peek().startswith(b"PK"):
            added = _own_memory(name).import_data(file.read(MAX_UNPACKED_BYTES + 1))
        else:
            added = _plan_memory(name).import_data(file.read(MAX_BYTES + 1))
    typer.echo(f"New problems: {added:,}.")


def _own_rows(memory: "OwnMemory", as_json: bool) -> list[dict[str, Any]]:
    """The unfinished searches, which have no number, and then the problems."""
    from cigar_core.library.own_progress import progress

    record = memory.require()
    _warn(memory.warning(record))
    solved = progress(memory.solved(record))
    searches: list[tuple[Any, ...]] = [
        (None, about, "unfinished" if resumable else "abandoned", len(calls.values))
        for about, calls, resumable in memory.unfinished_searches(record, solved.stored)
    ]
    for problem, about in reversed(solved.abouts.items()):
        searches.append((problem, about, about.ended, solved.problems["evaluations"][problem]))
    answers, rows = solved.answers.to_dict("index") if as_json else {}, []
    for problem, about, ended, count in searches:
        began = None if about.began is None else _moment(about.began)
        row = {"problem": problem, "id": about.id, "began": began, "ended": ended}
        row |= {"evaluations": int(count), "value": _finite(about.value) if problem else None}
        if as_json:
            best = {n: v for n, v in answers.get(problem, {}).items() if _finite(v) is not None}
            row |= {"helped_by": about.helped_by, "parameters": best}
        else:
            row |= {"value": number(about.value, 6) if problem else None}
            row |= {"helped_by": numbered("problem", about.helped_by) if about.helped_by else None}
        rows.append(row)
    return rows


def _finite(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _kinds(name: str) -> list[str]:
    """Those that have a memory of this name."""
    from cigar_core.library.plan_memory import memory_records
    from cigar_core.store import operator_workspace

    plans = {record.title.casefold() for record in memory_records(operator_workspace())}
    found = {"solve": name.strip().casefold() in plans, "optimise": _own_memory(name).record()}
    return [kind for kind, exists in found.items() if exists]


def _is_own(name: str, kind: Kind) -> bool:
    kinds = [kind] if kind else _kinds(name)
    if len(kinds) > 1:
        tell(f"This is the memory of plans. For optimise's {name!r}, add --kind optimise.")
    return kinds == ["optimise"]


def _plan_memory(name: str) -> "PlanMemory":
    from cigar_core.api.solve import plan_memory

    return plan_memory(name)


def _own_memory(name: str) -> "OwnMemory":
    from cigar_core.library.own_memory import OwnMemory
    from cigar_core.store import operator_workspace

    return OwnMemory(operator_workspace(), name)


def _check_output(path: Path, suffix: str) -> None:
    check_writable(path)
    if path.is_file() and path.suffix.lower() != suffix:
        raise SettingsError(f"This would overwrite {path}. Name a new file, or a {suffix} one.")


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).isoformat(" ", "seconds")


def _warn(warning: str) -> None:
    if warning:
        tell(warning)


def _print_rows(rows: list[dict[str, Any]], as_json: bool, if_empty: str) -> None:
    if as_json:
        typer.echo(json.dumps(rows, indent=2))
    elif rows:
        cells = [["" if cell is None else cell for cell in row.values()] for row in rows]
        print_table(list(rows[0]), cells)
    else:
        typer.echo(if_empty)
