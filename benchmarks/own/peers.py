"""What a user would write in ten lines: score the last six answers, and search from the best."""

from functools import partial

import numpy as np
import optuna
from cmaes import CMA, get_warm_start_mgd
from numpy.random import Generator
from scipy.optimize import minimize

from benchmarks.own.calls import Counted, neighbours
from cigar_core import Bits, Reals
from cigar_core.numerics.problem import Encoding, Genome

TPE_CALLS = 200
"""TPE's own time grows with its trials, so it is stopped here."""


def best_answer(function: Counted, earlier: list[Counted], rng: Generator) -> tuple[Genome, float]:
    encoding = function.stream.encoding
    answers = [day.answer for day in earlier[-6:]] or encoding.random(6, rng) + np.int64(0)
    return min(((answer, function(answer)) for answer in answers), key=lambda tried: tried[1])


def scipy_search(function: Counted, earlier: list[Counted], rng: Generator, method: str) -> None:
    start = best_answer(function, earlier, rng)[0]
    minimize(function, start, method=method, bounds=_bounds(function.stream.encoding))


def cma(function: Counted, earlier: list[Counted], rng: Generator, step: float) -> None:
    encoding = function.stream.encoding
    sigma = (step if earlier else 0.2) * (encoding.high - encoding.low)
    _run_cma(function, rng, best_answer(function, earlier, rng)[0], sigma)


def warm_cma(function: Counted, earlier: list[Counted], rng: Generator) -> None:
    """The library's own warm start, from all the calls of the problem before."""
    if not earlier:
        return cma(function, earlier, rng, 0.2)
    return _run_cma(function, rng, *get_warm_start_mgd(earlier[-1].history))


def hill_climber(function: Counted, earlier: list[Counted], rng: Generator) -> None:
    current, value = best_answer(function, earlier, rng)
    while True:
        moved = neighbours(function.stream, current[None], rng)[0]
        if (score := function(moved)) <= value:
            current, value = moved, score


def bit_climber(function: Counted, earlier: list[Counted], rng: Generator) -> None:
    """Flips each bit in turn, in a random order, and keeps what does not hurt."""
    current, value = best_answer(function, earlier, rng)
    while True:
        for flip in rng.permutation(np.eye(len(current), dtype=np.int64)):
            if (score := function(current ^ flip)) <= value:
                current, value = current ^ flip, score


def tpe(function: Counted, earlier: list[Counted], rng: Generator) -> None:
    """Optuna's TPE with the earlier answers enqueued. An order is the ranking of real keys."""
    encoding = function.stream.encoding
    names, real = list(map(str, range(encoding.length))), isinstance(encoding, Reals)
    low, high = (encoding.low, encoding.high) if real else (0, encoding.length)

    def objective(trial: optuna.Trial) -> float:
        if isinstance(encoding, Bits):
            return function(np.array([trial.suggest_categorical(name, (0, 1)) for name in names]))
        point = np.array([trial.suggest_float(name, low, high) for name in names])
        return function(point if real else point.argsort())

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=int(rng.integers(2**31))))
    for day in earlier[-6:]:
        genes = day.answer if isinstance(encoding, Bits | Reals) else day.answer.argsort()
        study.enqueue_trial(dict(zip(names, genes.tolist(), strict=True)))
    study.optimize(objective, TPE_CALLS)


def peers_for(encoding: Encoding) -> dict[str, object]:
    if not isinstance(encoding, Reals):
        return {"hill climber": hill_climber} | (
            {"bit climber": bit_climber} if isinstance(encoding, Bits) else {}
        )
    methods = ("L-BFGS-B", "Nelder-Mead", "COBYQA")
    return {
        **{f"CMA-ES, step {step}": partial(cma, step=step) for step in (0.01, 0.05)},
        "CMA-ES, own warm start": warm_cma,
        **{method: partial(scipy_search, method=method) for method in methods},
    }


def _run_cma(function: Counted, rng: Generator, mean: Genome, sigma: float, cov=None) -> None:
    bounds = _bounds(function.stream.encoding)
    mean = np.clip(mean, *bounds.T)
    search = CMA(mean, sigma, bounds, seed=int(rng.integers(2**31)), cov=cov)
    while not search.should_stop():
        points = [search.ask() for _ in range(search.population_size)]
        search.tell([(point, function(point)) for point in points])


def _bounds(encoding: Reals) -> np.ndarray:
    return np.tile([encoding.low, encoding.high], (encoding.length, 1)).astype(float)
