"""Looking at what an experiment found, and the playground."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cigar_core
from benchmarks.features.feature import SEED, Client, Feature
from cigar_core.experiment.playground import MAX_ROUNDS, SIMILAR


def reading(client: Client, folder: Path, scale: float) -> Iterator[Feature]:
    stored, other = (
        cigar_core.run_experiment("circuits", problems=int(50 * scale), seed=SEED, **more).save()
        for more in ({}, {"inject_percent": 20})
    )
    results = partial(cigar_core.open_experiment, stored)
    report = folder / "report.html"
    view = partial(client.open, "results", id=stored)

    def export(kind: str) -> list[str]:
        return ["export", stored, kind, str(folder / kind)]

    yield Feature("Verdict", lambda: results().verdict, ["show", stored], view)
    yield Feature(
        "Charts",
        lambda: results().charts(),
        None,
        lambda: [view(tab=tab) for tab in ("solutions", "similarity")],
    )
    yield Feature("Offline report", lambda: results().export("html", report), export("html"), None)
    yield Feature("Race", None, None, partial(view, "bidi_component", tab="race"))
    yield Feature(
        "Statistics",
        lambda: results().statistics(),
        export("statistics"),
        partial(view, tab="details"),
    )
    yield Feature(
        "Cases",
        lambda: results().cases(),
        export("cases"),
        partial(client.open, "case-base", id=stored),
    )
    yield Feature(
        "Injections",
        lambda: results().injections(),
        export("injections"),
        partial(view, tab="injections"),
    )
    yield Feature(
        "Compare two",
        lambda: cigar_core.compare_experiments(stored, other).table(),
        ["compare", stored, other],
        partial(client.open, "research", tab="compare", ids=f"{stored},{other}"),
    )


def explaining(client: Client, _: Path, scale: float) -> Iterator[Feature]:
    sizes = {"problems": 2, "repeats": 1, "evaluations": int(930 * scale), "seed": SEED}
    stored = cigar_core.run_experiment("circuits", **sizes).save()

    def replay() -> None:
        client.open("results", id=stored, tab="injections")
        client.switch_on("Replay this run, generation by generation", until="Its best solution")

    yield Feature(
        "Replay a run",
        lambda: cigar_core.open_experiment(stored).replay("cigar"),
        ["replay", stored],
        replay,
    )
    yield Feature(
        "Explain a run",
        lambda: cigar_core.explain_run(stored).findings,
        ["explain", stored],
        partial(client.open, "explain", "The search tried", id=stored),
    )


def playing(client: Client, _: Path, scale: float) -> Iterator[Feature]:
    rounds = min(max(int(3 * scale), 2), MAX_ROUNDS)

    def play() -> None:
        client.open("playground", domain="tsp", seed=SEED)
        for _ in range(rounds - 1):
            client.trigger("move", SIMILAR)
        assert len(json.loads(client.component.bytes)["memory"]) == rounds

    yield Feature("Three rounds in the playground", None, None, play)
