"""Running an experiment in memory, without the store or the worker."""

from functools import partial

from cigar_core.domains import AnyDomain, load_domain
from cigar_core.experiment.result import Experiment, UnitKey, unit_keys
from cigar_core.experiment.unit import Arrays, Unit
from cigar_core.experiment.walk import Walk
from cigar_core.jobs.executors import process_pool
from cigar_core.jobs.experiments import default_title
from cigar_core.settings import Settings


def run_directly(
    settings: Settings, workers: int = 1, earlier: Experiment | None = None
) -> Experiment:
    domain, keys = load_domain(settings.domain), unit_keys(settings)
    inherited = (earlier.unit(*key) if earlier else None for key in keys)
    run = partial(_run_unit, domain, settings)
    if workers == 1:
        units = dict(zip(keys, map(run, keys, inherited), strict=True))
    else:
        with process_pool(workers) as pool:
            units = dict(zip(keys, pool.map(run, keys, inherited), strict=True))
    return Experiment(
        settings=settings,
        objective=domain.objective,
        maximise=domain.maximise,
        scores={key: scores for key, (scores, _) in units.items()},
        details={key: details for key, (_, details) in units.items()}.get,
        first=earlier.last + 1 if earlier else 0,
        title=default_title(settings),
    )


def _run_unit(
    domain: AnyDomain, settings: Settings, key: UnitKey, inherited: Unit | None
) -> tuple[Arrays, Arrays]:
    unit = Walk(domain, settings, *key, inherited).advance().unit
    return unit.scores(), unit.details()
