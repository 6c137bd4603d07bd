"""Calls of the function that `optimise` needs to come near the optimum, against warm-started peers.

Each stream has 12 related problems, and the last 6 are judged. A miss counts as the whole budget.
"""

import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial

import numpy as np

from benchmarks.own.calls import JUDGED, PROBLEMS, OverError, problems
from benchmarks.own.peers import peers_for, tpe
from benchmarks.own.runner import run
from benchmarks.own.stream import STREAMS
from benchmarks.report import show
from cigar_core import Reals, optimise

MOST_CREDIT = 4


def ours(name: str, seed: int, method: str) -> list[int]:
    stream, days = STREAMS[name], problems(name, seed)
    for index in range(0 if method == "adaptive" else PROBLEMS - JUDGED, PROBLEMS):
        days[index].stop_at_target = method != "adaptive"
        with suppress(OverError):
            optimise(
                days[index],
                stream.encoding,
                maximise=False,
                memory=f"{name} {seed}" if method == "adaptive" else None,
                method=method,
                evaluations=stream.budget,
                seed=PROBLEMS * seed + index,
            )
    return [day.needed for day in days[-JUDGED:]]


def theirs(name: str, seed: int, search) -> list[int]:
    days, rng = problems(name, seed), np.random.default_rng(seed)
    for index, day in enumerate(days):
        with suppress(OverError):
            search(day, days[:index], rng)
    return [day.needed for day in days[-JUDGED:]]


def measure(name: str, seeds: range, slow_peers: bool) -> tuple[str, float, float, float]:
    """The best peer and its calls; then those of `adaptive` and `no-memory`."""
    peers = peers_for(STREAMS[name].encoding) | ({"TPE": tpe} if slow_peers else {})
    calls = {
        peer: np.mean([theirs(name, seed, search) for seed in seeds])
        for peer, search in peers.items()
    }
    best = min(calls, key=calls.get)
    own = (np.mean([ours(name, seed, how) for seed in seeds]) for how in ("adaptive", "no-memory"))
    return best, calls[best], *own


def calls_to_target(options) -> None:
    names = [name for name in STREAMS if options.only in name]
    work = partial(measure, seeds=range(options.seed, options.seed + options.seeds))
    results = {}

    def rows():
        with ProcessPoolExecutor(options.workers) as pool:
            found = pool.map(partial(work, slow_peers=not options.without_tpe), names)
            for name, (peer, *calls) in zip(names, found, strict=True):
                results[name] = calls[0] / calls[1], calls[2] / calls[1]
                title = name + " (held out)" * STREAMS[name].held_out
                yield title, peer, *(f"{n:,.0f}" for n in calls), f"{results[name][0]:.2f}"

    header = ("stream", "best peer", "its calls", "`adaptive`", "`no-memory`", "times fewer")
    show("Calls to the target", header, rows())
    summary = []
    for title, held_out in ("all", (False, True)), ("held out", (True,)):
        if ratios := [results[name] for name in names if STREAMS[name].held_out in held_out]:
            means = np.exp(np.log(np.minimum(ratios, MOST_CREDIT)).mean(axis=0))
            summary.append((title, *(f"{x:.2f}" for x in (*means, min(ratios)[0]))))
    header = ("streams", "than the best peer", "than `no-memory`", "worst against a peer")
    show(f"Times fewer calls: geometric means, each at most {MOST_CREDIT}", header, summary)


def own_work(options) -> None:
    rng = np.random.default_rng(options.seed)
    axes = rng.normal(size=(20, 20))
    textures = {
        "smooth": lambda z: z @ z,
        "kinked": lambda z: np.abs(z).sum(),
        "noisy": lambda z: z @ z + rng.normal(0, 0.01),
    }

    def milliseconds(name: str, budget: int) -> str:
        start = time.perf_counter()
        for centre in rng.normal(0, 0.05, (6, 20)).cumsum(axis=0):
            function = partial(lambda x, c: textures[name]((x - c) @ axes), c=centre)
            settings = {"memory": f"{name} {budget}", "evaluations": budget}
            optimise(function, Reals(20, -2, 2), maximise=False, **settings)
        return f"{(time.perf_counter() - start) * 1000 / 6 / budget:.2f}"

    milliseconds("smooth", 60)
    rows = ((name, *(milliseconds(name, budget) for budget in (100, 2000))) for name in textures)
    show("Milliseconds a call at 20 reals", ("function", "100 calls", "2,000 calls"), rows)


def add_options(parser) -> None:
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--without-tpe", action="store_true", help="leave out the slowest peer")


if __name__ == "__main__":
    run(__doc__, calls_to_target, own_work, add_options=add_options)
