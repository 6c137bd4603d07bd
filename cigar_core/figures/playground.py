"""What the playground shows: the board, the latest race, and memory with its part in that race."""

from typing import Any

import numpy as np

from cigar_core.experiment.playground import METHODS, SIMILAR, UNRELATED, Playground, playable
from cigar_core.figures.race import Lane, race, winner
from cigar_core.numerics.problem import Floats
from cigar_core.output.wording import listed
from cigar_core.settings.methods import METHODS as DESCRIPTIONS

RESULTS = {1: "won", 0: "lost", None: "drew"}
MOSTLY = 0.5
"""Memory is credited with a win only if this much of the answer's family tree is remembered."""
NOTABLE = 0.25
"""A round is marked if its share of that tree is this much of the largest, and over `TRACE`."""
TRACE = 0.01
WITH_LITTLE_MEMORY = {
    "won": ", so this win is mostly luck",
    "lost": ", and some of its tries went to remembered answers",
    "drew": "",
}


def playground_view(playground: Playground) -> dict[str, Any]:
    domain, rounds, latest = playground.domain, playground.rounds, playground.rounds[-1]
    sources = playground.case_base().sources
    runs = zip(METHODS, (latest.plain, latest.cigar), strict=True)
    lanes = [Lane(DESCRIPTIONS[method], run, sources) for method, run in runs]
    shown = race(domain, latest.problem, lanes, domain.objective, domain.maximise, "round")
    results = [RESULTS[winner((one.plain, one.cigar), domain.maximise)] for one in rounds]
    injections = latest.cigar.injections
    origins = sources(injections["case"])
    shares = np.bincount(origins, injections["share"], len(rounds)).astype(np.float64)
    marked = shares >= max(NOTABLE * shares.max(), TRACE)
    related = playground.moves[-1:] != (UNRELATED,)
    helped = related and results[-1] == "won" and shares.sum() >= MOSTLY
    memory: list[dict[str, Any]] = [
        {"picture": one.picture and one.picture.plain(), "result": result}
        for one, result in zip(rounds, results, strict=True)
    ]
    for source in np.flatnonzero(marked):
        first = injections["evaluations"][(origins == source) & (injections["share"] > 0)].min()
        memory[source] |= {"part": "helped" if helped else "used", "from": int(first)}
    board = playground.editor.board(playground.problem)
    handles = [(label, round(x), round(y)) for label, x, y in board.handles]
    return {
        "hint": playground.editor.hint,
        "board": vars(board) | {"sketch": board.sketch.plain(), "handles": handles},
        "race": shown | {"title": f"Round {len(rounds)}"},
        "memory": memory,
        "colour": lanes[-1].method.colour,
        "comment": _comment(results[-1], helped, shares, np.flatnonzero(marked).tolist()),
    }


def warm_up() -> None:
    """Compile every kernel that a race needs, so that the server has only to load it."""
    for name in playable():
        playground_view(Playground.of(name, 0).played([SIMILAR]))


def _comment(result: str, helped: bool, shares: Floats, marked: list[int]) -> str:
    if len(shares) == 1:
        return "With nothing to remember, both did exactly the same. Now change the problem."
    share = f"{shares.sum():.0%} of CIGAR’s answer descends from memory"
    if shares.sum() < MOSTLY:
        return f"{'Only ' if shares.sum() >= TRACE else ''}{share}{WITH_LITTLE_MEMORY[result]}."
    rounds = f"round{'s' * (len(marked) > 1)} {listed([str(place + 1) for place in marked], 4)}"
    if helped:
        return f"Memory helped: {share}, above all from {rounds}."
    if result == "won":
        return f"{share}, but the problem is unrelated, so that was luck."
    return f"{share}, above all from {rounds}, but that did not win the race."
