"""The race: runs on one problem side by side, as the data that the player in `player/` shows."""

import json
import math
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from cigar_core.domains import AnyDomain, DomainProblem
from cigar_core.engine import NO_CASE, Run
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.unit import Unit
from cigar_core.numerics.problem import Floats, Genomes, Ints
from cigar_core.output.sketch import METHOD_COLOUR, WIDTH, Layer, Sketch, path
from cigar_core.output.wording import counted, number
from cigar_core.settings.methods import MethodInfo

MAX_STEPS = 120
MAX_ARRIVALS = 60
MIN_PICTURES, MAX_PICTURES, MAX_PICTURED_GENES = 4, 60, 9000
"""For each run. The longer the genome, the fewer of its improvements are drawn."""
MAX_BARS, BARS_HEIGHT = 200, 500

Race = dict[str, Any]


class Lane(NamedTuple):
    """One method's side of a race."""

    method: MethodInfo
    run: Run
    sources: Callable[[Ints], Ints]
    """The earlier problem that each case came from."""


def player_file(name: str) -> str:
    return (files("cigar_core.figures") / "player" / name).read_text("utf-8")


def as_json(data: object) -> str:
    """JSON that is also safe inside a script element."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def stored_race(
    experiment: Experiment, units: dict[str, Unit], method: str, repeat: int, problem: int
) -> Race:
    """The baseline against `method`, whose unit must be among the `units` of that repeat."""
    methods = [name for name in dict.fromkeys((experiment.baseline, method)) if name in units]
    lanes = [
        Lane(experiment.about[name], units[name].runs[problem], units[name].case_base.sources)
        for name in methods
    ]
    posed, tally = units[method].problems[problem], ""
    if len(lanes) == 2 and repeat in experiment.whole_repeats:
        gains = _gains(experiment, method)[repeat]
        wins, losses = int((gains > 0).sum()), int((gains < 0).sum())
        tally = (
            f"Of the {counted(len(gains), 'problem')} in repeat {repeat + 1}, "
            f"{experiment.label(method)} won {wins:,} and lost {losses:,}."
        )
    shown = race(experiment.domain, posed, lanes, experiment.objective, experiment.maximise)
    return shown | {"title": f"Problem {problem + 1:,} of {experiment.last + 1:,}", "tally": tally}


def typical_problem(experiment: Experiment, method: str) -> int:
    """The later problem of the first repeat whose gain is nearest the median of all repeats."""
    gains = _gains(experiment, method)[:, experiment.late]
    if not np.isfinite(gains[0]).any():
        return experiment.last
    distances = np.abs(gains[0] - np.median(gains[np.isfinite(gains)]))
    return experiment.last + 1 - len(distances) + int(np.nanargmin(distances))


def race(
    domain: AnyDomain | None,
    problem: DomainProblem,
    lanes: Sequence[Lane],
    objective: str,
    maximise: bool,
    noun: str = "problem",
) -> Race:
    """`noun` is what an earlier problem is called."""
    runs = [lane.run for lane in lanes]
    most = np.clip(MAX_PICTURED_GENES // runs[0].genomes.shape[1], MIN_PICTURES, MAX_PICTURES)
    digits, described = _digits([run.best for run in runs]), []
    pictured: list[Genomes] = []
    for lane in lanes:
        steps = _spread(len(lane.run.cases), MAX_STEPS)
        drawn = steps[_spread(len(steps), int(most))]
        frames = sum(map(len, pictured)) + np.searchsorted(drawn, steps, side="right") - 1
        pictured.append(lane.run.genomes[drawn])
        values = lane.run.cases["value"][steps].tolist()
        described.append(
            {
                "label": lane.method.label,
                "colour": lane.method.colour,
                "tries": lane.run.cases["evaluations"][steps].tolist(),
                "values": [value if math.isfinite(value) else None for value in values],
                "texts": [number(value, digits) for value in values],
                "frames": frames.tolist(),
                "arrivals": _arrivals(lane, noun),
                "remembers": lane.method.remembers,
            }
        )
    genomes = np.concatenate(pictured)
    sketch = (domain and domain.sketch(problem, genomes)) or _gene_bars(genomes)
    first = winner(runs, maximise)
    return {
        "goal": domain.summary if domain else "",
        "objective": objective,
        "maximise": maximise,
        "tries": max(run.evaluations for run in runs),
        "sketch": sketch.plain(),
        "lanes": described,
        "winner": first,
        "outcome": _outcome(described, first),
    }


def winner(runs: Sequence[Run], maximise: bool) -> int | None:
    """Which of two runs ended better, if either did."""
    first, last = runs[0].best, runs[-1].best
    return None if first == last else int((last > first) == maximise)


def _gains(experiment: Experiment, method: str) -> Floats:
    """By how much `method` beat the baseline, by repeat and problem; NaN where unknown."""
    with np.errstate(invalid="ignore"):
        return experiment.sign * (experiment.grid(method) - experiment.grid(experiment.baseline))


def _spread(count: int, most: int) -> Ints:
    """At most `most` of so many places, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def _digits(results: list[float]) -> int:
    """Enough to tell different results apart."""
    different = set(results)
    apart = (n for n in range(3, 17) if len({number(r, n) for r in different}) == len(different))
    return next(apart, 17)


def _arrivals(lane: Lane, noun: str) -> list[dict[str, Any]]:
    """Each generation in which remembered solutions came in, and whether one took the lead."""
    arrived = lane.run.injections[lane.run.injections["case"] != NO_CASE]
    leads = np.isin(arrived["evaluations"], lane.run.cases["evaluations"])
    order = np.lexsort((~leads, arrived["generation"]))
    rows = order[np.unique(arrived["generation"][order], return_index=True)[1]]
    leading, others = rows[leads[rows]], rows[~leads[rows]]
    kept = [part[_spread(len(part), MAX_ARRIVALS)] for part in (leading, others)]
    rows = np.sort(np.concatenate(kept))
    sources = lane.sources(arrived["case"][rows]).tolist()
    return [
        {"tries": tries, "leader": f"{noun} {source + 1:,}" if led else None}
        for tries, led, source in zip(
            arrived["evaluations"][rows].tolist(), leads[rows].tolist(), sources, strict=True
        )
    ]


def _outcome(lanes: list[dict[str, Any]], first: int | None) -> str:
    results = [lane["texts"][-1] for lane in lanes]
    if len(lanes) == 1:
        return f"{lanes[0]['label']} ends at {results[0]}."
    if first is not None:
        return f"{lanes[first]['label']} wins, with {results[first]} against {results[1 - first]}."
    early, late = sorted(lanes, key=lambda lane: lane["tries"][-1])
    sooner = early["tries"][-1] < late["tries"][-1]
    return f"A draw at {results[0]}." + (f" {early['label']} got there first." if sooner else "")


def _gene_bars(genomes: Genomes) -> Sketch:
    """For a kind of problem that has no sketch of its own."""
    genes = genomes[:, :MAX_BARS].astype(np.float64)
    low = min(genes.min(), 0)
    heights = 8 + (BARS_HEIGHT - 8) * (genes - low) / (genes.max() - low or 1)
    step = WIDTH / genes.shape[1]
    x = (np.arange(genes.shape[1]) + 0.5) * step
    frames = [path(f"M%d {BARS_HEIGHT}v-%d", x, height) for height in heights]
    which = "gene" if genomes.shape[1] <= MAX_BARS else f"of the first {MAX_BARS} genes"
    caption = f"The best solution so far, with a bar for each {which}: the taller, the larger."
    return Sketch(BARS_HEIGHT, [Layer("bars", frames, METHOD_COLOUR, 0.8 * step)], caption)
