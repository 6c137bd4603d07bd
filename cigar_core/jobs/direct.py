"""Running experiments in memory, without the store or the worker."""

import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from cigar_core.domains import load_domain
from cigar_core.errors import SettingsError
from cigar_core.experiment.methods import method_class
from cigar_core.experiment.result import Experiment, UnitKey, unit_keys
from cigar_core.jobs.processes import process_pool
from cigar_core.jobs.slices import run_unit
from cigar_core.library.experiments import default_title
from cigar_core.memory.arrays import Arrays
from cigar_core.settings.own_methods import own_methods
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
            _check_sendable(cells[0])
            pool = process_pool(workers)
            stack.callback(pool.shutdown, cancel_futures=True)
            spread = pool.map
        results = []
        for settings in cells:
            keys = unit_keys(settings)
            inherited = (earlier.unit(*key) if earlier else None for key in keys)
            run = partial(run_unit, load_domain(settings.domain), settings)
            methods, repeats = zip(*((method_class(m), repeat) for m, repeat in keys), strict=True)
            results.append(zip(keys, spread(run, methods, repeats, inherited), strict=True))
        first = earlier.last + 1 if earlier else 0
        return [_experiment(*pair, first) for pair in zip(cells, map(dict, results), strict=True)]


def check_workers(workers: int) -> None:
    if workers < 1:
        raise SettingsError(f"workers must be at least 1; got {workers}.")


def _check_sendable(settings: Settings) -> None:
    """Workers import the user's classes, which they cannot do from a function or a notebook."""
    try:
        sent = pickle.dumps([load_domain(settings.domain), *map(method_class, settings.methods)])
        if b"__main__" in sent and not hasattr(sys.modules["__main__"], "__file__"):
            raise pickle.PicklingError("a class is defined in no file")
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise SettingsError(
            f"Your problems or methods cannot be sent to other processes ({error}). Define them "
            "at the top level of a .py file, or use workers=1."
        ) from None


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
        own_methods=own_methods(settings.methods),
        title=default_title(settings),
    )
