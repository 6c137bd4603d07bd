"""Running experiments in memory, without the store or the worker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from cigar_core.domains import load_domain
from cigar_core.errors import SettingsError
from cigar_core.experiment.result import Experiment, UnitKey, unit_keys
from cigar_core.jobs.processes import process_pool
from cigar_core.jobs.slices import run_unit
from cigar_core.library.experiments import default_title
from cigar_core.memory.arrays import Arrays
from cigar_core.settings.search import Settings


def run_directly(
    settings: Settings, workers: int = 1, earlier: Experiment | None = None
) -> Experiment:
    return run_together([settings], workers, earlier)[0]


def run_together(
    cells: Sequence[Settings], workers: int, earlier: Experiment | None = None
) -> list[Experiment]:
    """Run several experiments on one pool of processes."""
    check_workers(workers)
    with ExitStack() as stack:
        spread: Callable[..., Iterator[Any]] = map
        if workers > 1:
            pool = process_pool(workers)
            stack.callback(pool.shutdown, cancel_futures=True)
            spread = pool.map
        results = []
        for settings in cells:
            keys = unit_keys(settings)
            inherited = (earlier.unit(*key) if earlier else None for key in keys)
            run = partial(run_unit, load_domain(settings.domain), settings)
            results.append(zip(keys, spread(run, keys, inherited), strict=True))
        first = earlier.last + 1 if earlier else 0
        return [_experiment(*pair, first) for pair in zip(cells, map(dict, results), strict=True)]


def check_workers(workers: int) -> None:
    if workers < 1:
        raise SettingsError(f"workers must be at least 1; got {workers}.")


def _experiment(
    settings: Settings, units: dict[UnitKey, tuple[Arrays, Arrays]], first: int
) -> Experiment:
    domain = load_domain(settings.domain)
    return Experiment(
        settings=settings,
        objective=domain.objective,
        maximise=domain.maximise,
        scores={key: scores for key, (scores, _) in units.items()},
        details={key: details for key, (_, details) in units.items()}.get,
        first=first,
        title=default_title(settings),
    )
