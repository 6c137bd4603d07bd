"""`optimise` on named parameters at half the calls of Optuna's TPE, and on several workers.

Each stream has 8 related problems, and the last 5 are judged. TPE starts each with the best trials
of the last five enqueued.
"""

import time
import warnings
from itertools import islice

import numpy as np
import optuna

from benchmarks.mixed.streams import STREAMS
from benchmarks.own.runner import run
from benchmarks.report import show
from cigar_core import Bits, Choice, Integer, Permutation, Real, Reals, optimise

PROBLEMS, JUDGED, ENQUEUED = 8, 5, 5
BUDGETS = 50, 200


def days(name: str, seed: int) -> list:
    return list(islice(STREAMS[name].days(np.random.default_rng([seed, 2])), PROBLEMS))


def ours(name: str, seed: int, calls: int, method: str = "adaptive") -> list[float]:
    memory = f"{name} {seed} {calls}" if method == "adaptive" else None
    losses = list(enumerate(days(name, seed)))[0 if memory else -JUDGED :]
    settings = {"maximise": False, "memory": memory, "evaluations": calls, "method": method}
    space = STREAMS[name].space
    found = [optimise(loss, space, seed=100 * seed + day, **settings) for day, loss in losses]
    return [one.value for one in found[-JUDGED:]]


def tpe(name: str, seed: int, calls: int) -> list[float]:
    def suggest(trial: optuna.Trial, key: str, one):
        if isinstance(one, Choice):
            return trial.suggest_categorical(key, one.options)
        draw = trial.suggest_int if isinstance(one, Integer) else trial.suggest_float
        return draw(key, one.low, one.high, log=one.log)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space, studies = STREAMS[name].space, []
    for day, loss in enumerate(days(name, seed)):
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=100 * seed + day))
        for earlier in studies[: -ENQUEUED - 1 : -1]:
            study.enqueue_trial(earlier.best_params, skip_if_exists=True)
        study.optimize(
            lambda trial, loss=loss: loss({key: suggest(trial, key, space[key]) for key in space}),
            calls,
        )
        studies.append(study)
    return [study.best_value for study in studies[-JUDGED:]]


def quality(options) -> None:
    seeds = range(options.seed, options.seed + options.seeds)

    def rows():
        for name in filter(lambda name: options.only in name, STREAMS):
            for calls in BUDGETS:
                theirs = np.array([tpe(name, seed, calls) for seed in seeds])
                warm, cold = (
                    np.array([ours(name, seed, calls // 2, method) for seed in seeds])
                    for method in ("adaptive", "no-memory")
                )
                title = name + " (held out)" * STREAMS[name].held_out
                means = (f"{one.mean():.4g}" for one in (theirs, warm, cold))
                yield title, calls, *means, f"{(warm < theirs).sum()} : {(warm > theirs).sum()}"

    header = "stream", "TPE's calls", "TPE", "`adaptive`", "`no-memory`", "won : lost"
    show("The mean best loss, ours at half the calls", header, rows())


def workers(options) -> None:
    def loss(point) -> float:
        time.sleep(0.05)
        genes = np.array(list(point.values()) if isinstance(point, dict) else point, float)
        return float(((genes - np.sqrt(np.arange(len(genes)))) ** 2).sum())

    def seconds(space, count: int, calls: int = 200) -> float:
        start = time.perf_counter()
        found = optimise(loss, space, maximise=False, evaluations=calls, workers=count)
        return (time.perf_counter() - start) / found.evaluations

    mixed = {"x": Real(-3, 3), "y": Real(-3, 3), "n": Integer(0, 9), "c": Choice([0, 1, 2])}
    spaces = {"named": mixed, "reals": Reals(5, -3, 3), "bits": Bits(30), "order": Permutation(12)}

    def rows():
        for name, space in spaces.items():
            seconds(space, 4, 40)
            yield name, f"{seconds(space, 1) / seconds(space, 4):.2f}×"

    show("4 workers against one, on a function that sleeps 50 ms", ("space", "speed"), rows())


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # scikit-learn's, about bad settings
    run(__doc__, quality, workers)
