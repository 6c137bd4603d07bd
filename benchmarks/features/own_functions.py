"""`optimise` and its memories. The functions cost nothing, so the time is CIGAR's own."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import cigar_core
from benchmarks.features.feature import SEED, Client, Feature
from cigar_core import Choice, Integer, Optimiser, Real, optimise

SPACE = {
    "rate": Real(1e-4, 1, log=True),
    "decay": Real(0, 1),
    "layers": Integer(1, 8),
    "kind": Choice(["a", "b", "c"]),
}


def loss(p: Mapping[str, Any]) -> float:
    smooth = (math.log10(p["rate"]) + 2) ** 2 + (p["decay"] - 0.3) ** 2
    return float(smooth + abs(p["layers"] - 5) + (p["kind"] != "b"))


def optimising(client: Client, _: Path, scale: float) -> Iterator[Feature]:
    budget = {"maximise": False, "evaluations": int(100 * scale), "seed": SEED}
    memory = f"own {scale}"

    def solve_each() -> None:
        rng = np.random.default_rng(SEED)
        usual = rng.normal(size=100)
        for weights in usual + rng.normal(0, 0.2, (int(50 * scale), len(usual))):
            function, bits = partial(np.inner, weights), cigar_core.Bits(len(usual))
            optimise(function, bits, maximise=True, vectorised=True, memory=memory)

    def constrained() -> None:
        limits = [lambda p: p["decay"] * p["layers"] - 1]
        optimise(loss, SPACE, constraints=limits, memory=f"limited {scale}", **budget)

    def ask_and_tell() -> None:
        with Optimiser(SPACE, memory=f"told {scale}", **budget) as search:
            while not search.done:
                for trial in search.ask(4):
                    search.tell(trial, loss(trial.parameters))

    yield Feature("Optimise 50 functions of bits", solve_each, None, None)
    yield Feature(
        "List their memory",
        cigar_core.list_case_bases,
        ["memory", "show", memory],
        partial(client.open, "history", "plotly_chart", tab="your-own-functions", memory=memory),
    )
    yield Feature("Named parameters with a constraint, 100 calls", constrained, None, None)
    yield Feature("Ask and tell, 100 calls", ask_and_tell, None, None)

    losses = iter([loss] * int(90 * scale))
    search = partial(optimise, memory=f"resumed {scale}", **budget)
    with suppress(cigar_core.CigarError):  # which the call after the last of `losses` raises
        search(lambda point: next(losses, None)(point), SPACE)
    yield Feature("Resume after 90 calls", partial(search, loss, SPACE, resume=True), None, None)
