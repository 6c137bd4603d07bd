"""The command that explains one run."""

import json
from dataclasses import asdict
from textwrap import fill
from typing import Annotated, Any

import typer

from cigar_core.cli.shared import Json, parse_changes, print_table
from cigar_core.errors import SettingsError
from cigar_core.output.wording import number, printable

commands = typer.Typer()

Source = Annotated[
    str,
    typer.Argument(
        metavar="PRESET|ID",
        help="linear, parity5, planted, sphere, rosenbrock, step, quartic, foxholes, deceptive3 "
        "or trap4; a preset of `cigar run`; or a stored experiment's id.",
    ),
]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="fitness_weight, zero_up_to, one_from or weight_limit; for a preset also seed, "
        "population, generations, mutation, survival and more.",
    ),
]


@commands.command()
def explain(
    source: Source,
    changes: Changes = None,
    method: Annotated[str | None, typer.Option(help="For a preset, ga or hypothesis.")] = None,
    repeat: Annotated[int | None, typer.Option(help="From 0.", show_default="0")] = None,
    problem: Annotated[int | None, typer.Option(help="From 0.", show_default="the last")] = None,
    by: Annotated[
        str, typer.Option(help="Rank cases by fitness, order, weight or longevity.")
    ] = "fitness",
    case: Annotated[
        list[int] | None, typer.Option(help="Show this case. Several are also combined.")
    ] = None,
    inside: Annotated[
        str | None,
        typer.Option(metavar="SCHEMA", help="Search again inside a schema, or in `promising`."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Say why a run's answer works, and which parts of it matter."""
    from cigar_core.api.explain import explain_run

    options = {"method": method, "repeat": repeat, "problem": problem}
    settings: dict[str, Any] = parse_changes(changes)
    if misplaced := sorted(settings.keys() & {"repeat", "problem"}):
        raise SettingsError(f"Choose the {misplaced[0]} with --{misplaced[0]}, not with --set.")
    settings |= {name: value for name, value in options.items() if value is not None}
    explained = explain_run(source, **settings)
    report, cases = explained.report(by), case or []
    if cases:
        report["shown"] = [asdict(explained.case(chosen)) for chosen in cases]
    if len(cases) > 1 and explained.explanation.binary:
        report["combined"] = explained.combine(*cases)
    if inside is not None:
        schema = explained.promising.number if inside == "promising" else inside
        report["inside"] = explained.search_inside(schema).summary()
    if as_json:
        typer.echo(json.dumps(report, indent=2))
        return
    if not cases:
        _print_report(report, by)
    for shown in report.get("shown", [report["root"]]):
        _print_case(shown)
    if "combined" in report:
        typer.echo(f"Combined schema: {report['combined']}")
    if "inside" in report:
        typer.echo(f"Search inside {report['inside']['schema']}\n{report['inside']['verdict']}")


def _print_report(report: dict[str, Any], by: str) -> None:
    typer.echo(
        f"{printable(report['title'])}: {report['individuals']:,} individuals, "
        f"{report['cases']:,} cases. The answer scores {number(report['best'])}.\n"
    )
    # A changed replay bears on every finding. The other caveats are about the genes and the tree.
    first = 0 if report["faithful"] else 1
    for caveat in report["caveats"][:first]:
        typer.echo(fill(caveat, 100) + "\n")
    for finding in report["findings"]:
        evidence = fill(finding["evidence"], 100, initial_indent="  ", subsequent_indent="  ")
        typer.echo(f"{finding['headline']}\n{evidence}\n")
    for caveat in report["caveats"][first:]:
        typer.echo(fill(caveat, 100) + "\n")
    for title, rows in {
        f"Top cases by {by}": report["top"][:5],
        f"Bottom cases by {by}": report["bottom"][:5],
        "The fittest disjoint subtrees": report["subtrees"][:10],
        "The answer's latest ancestors": report["ancestry"][-10:],
    }.items():
        typer.echo(title)
        columns = [name for name in rows[0] if name != "elected"]
        print_table(columns, ([_cell(row[name]) for name in columns] for row in rows))


def _print_case(case: dict[str, Any]) -> None:
    typer.echo(f"Case {case['number']}")
    for name, value in case.items():
        if name != "number" and value not in (None, []):
            typer.echo(f"  {name.replace('_', ' '):<19}{_cell(value)}")
    typer.echo()


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_cell, value))
    return f"{value:.6g}" if isinstance(value, float) else "" if value is None else str(value)
