"""The method `adaptive` against `cigar`, the plain GA and its own search without memory."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.report import command_line, show
from cigar_core.domains import load_domain, make_settings
from cigar_core.experiment.runner import UnitRunner
from cigar_core.experiment.statistics import mean_interval
from cigar_core.experiment.unit import Unit
from cigar_core.numerics.problem import Floats

DOMAINS = ("circuits", "jobshop", "tsp", "functions", "allocation")
JUDGED = 25
SHORT, LONG = 100, 1000
Row = tuple[object, ...]


class Task(NamedTuple):
    domain: str
    stream: str = "similar"
    budget: float = 1
    problems: int = 50

    def runner(self, method: str, seed: int, repeat: int) -> UnitRunner:
        values = {"domain": self.domain, "stream": self.stream, "problems": self.problems}
        values |= {"seed": seed, "evaluations": int(make_settings(values).budget * self.budget)}
        return UnitRunner(load_domain(self.domain), make_settings(values), method, repeat)


class Interval(NamedTuple):
    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: Floats) -> "Interval":
        mean, margin = map(float, mean_interval(samples))
        return cls(mean, mean - margin, mean + margin)

    def __str__(self) -> str:
        return f"{self.mean:+.2f} ({self.low:+.2f} to {self.high:+.2f})"


def help_from_own_family(unit: Unit) -> tuple[float, float]:
    """The shares of results' family trees that come from their own family's cases, and from any."""
    own = total = 0.0
    for run, family in zip(unit.runs[-JUDGED:], unit.families[-JUDGED:], strict=True):
        families = np.array(unit.families)[unit.case_base.sources(run.injections["case"])]
        own += run.injections["share"][families == family].sum()
        total += run.injections["share"].sum()
    return own, total


def measure(task: Task, method: str, seed: int, repeat: int) -> dict[str, float]:
    unit = task.runner(method, seed, repeat).advance().unit
    best = np.array([run.best for run in unit.runs])
    own, total = help_from_own_family(unit)
    return {
        "best": best[-JUDGED:].mean(),
        "best_early": best[:SHORT][-JUDGED:].mean(),
        "own_help": own,
        "help": total,
    }


class Bench:
    def __init__(self, seed: int, repeats: int, pool: ProcessPoolExecutor) -> None:
        self.seed, self.repeats, self.pool = seed, repeats, pool
        self._done: dict[tuple[Task, str], list[dict[str, float]]] = {}

    def values(self, task: Task, method: str, name: str = "best") -> Floats:
        """One value for each repeat."""
        if (task, method) not in self._done:
            repeats = range(self.repeats)
            work = partial(measure, task, method, self.seed)
            self._done[task, method] = list(self.pool.map(work, repeats))
        return np.array([repeat[name] for repeat in self._done[task, method]])

    def mean(self, task: Task, method: str, name: str = "best") -> str:
        return f"{self.values(task, method, name).mean():.2f}"

    def gain(self, task: Task, over: str, method: str = "adaptive") -> Interval:
        return advantage(task, self.values(task, method), self.values(task, over))

    def own_family(self, task: Task, method: str) -> float:
        own, total = (self.values(task, method, name).sum() for name in ("own_help", "help"))
        return float(own / total)


def advantage(task: Task, these: Floats, those: Floats) -> Interval:
    return Interval.of(these - those if load_domain(task.domain).maximise else those - these)


def quality(bench: Bench) -> None:
    def row(domain: str, share: float, rival: str) -> Row:
        full, cut = Task(domain), Task(domain, budget=share)
        gain = advantage(full, bench.values(cut, "adaptive"), bench.values(full, rival))
        means = f"`{rival}` {bench.mean(full, rival)}", bench.mean(cut, "adaptive")
        return domain, share, *means, gain, bench.gain(cut, "no-memory")

    cases = [*((domain, 0.25, "cigar") for domain in DOMAINS[:-1]), ("allocation", 0.5, "ga")]
    header = ("domain", "budget", "full budget", "`adaptive`", "gain", "over `no-memory`")
    show("With a part of the budget", header, (row(*case) for case in cases))


def unrelated(bench: Bench) -> None:
    def row(task: Task) -> Row:
        gains = [bench.gain(task, rival) for rival in ("ga", "no-memory")]
        return task.domain, bench.mean(task, "adaptive"), *gains

    header = ("domain", "`adaptive`", "over `ga`", "over `no-memory`")
    show("Unrelated problems", header, (row(Task(domain, "unrelated")) for domain in DOMAINS))


def families(bench: Bench) -> None:
    def row(task: Task) -> Row:
        gains = [bench.gain(task, rival) for rival in ("cigar", "no-memory")]
        return task.domain, *gains, f"{bench.own_family(task, 'adaptive'):.0%}"

    header = ("domain", "over `cigar`", "over `no-memory`", "help from own family")
    show("Three families", header, (row(Task(domain, "mixed")) for domain in DOMAINS))


def long(bench: Bench) -> None:
    def late_against_early(domain: str) -> Row:
        task = Task(domain, budget=0.5, problems=LONG)
        early, late = (bench.values(task, "adaptive", name) for name in ("best_early", "best"))
        gain = advantage(task, late, early)
        return domain, f"{early.mean():.2f}", f"{late.mean():.2f}", gain

    header = ("domain", "problems 76–100", "problems 976–1,000", "gain")
    show("Long streams", header, map(late_against_early, DOMAINS))


def timing(bench: Bench) -> None:
    def seconds(domain: str, method: str, problems: int) -> float:
        runner = Task(domain, problems=problems).runner(method, bench.seed, 0)
        start = time.process_time()
        runner.advance()
        return time.process_time() - start

    def compare(name: str, turns: int, *runners: tuple[str, int]) -> Row:
        """The least CPU time of one (method, problems) over that of another, taking turns."""
        ratios = []
        for domain in DOMAINS:
            times = [[seconds(domain, *runner) for runner in runners] for _ in range(turns)]
            ratios.append(np.divide(*np.min(times, axis=0)))
        return name, *(f"{ratio:.2f}" for ratio in ratios)

    rows = [
        compare("`adaptive` to `cigar`, per evaluation", 5, ("adaptive", 50), ("cigar", 50)),
        compare("1,000 problems to 100", 2, ("adaptive", LONG), ("adaptive", SHORT)),
    ]
    show("Time", ["ratio", *DOMAINS], rows)


def main() -> None:
    parts = {part.__name__: part for part in (quality, unrelated, families, long, timing)}
    parser = command_line(__doc__, parts)
    parser.add_argument("--seed", type=int, default=2031)
    parser.add_argument("--repeats", type=int, default=30)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    if options.repeats < 2 or options.workers < 1:
        parser.error("it needs at least 2 repeats and 1 worker")
    with ProcessPoolExecutor(options.workers) as pool:
        bench = Bench(options.seed, options.repeats, pool)
        for name in options.parts or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
