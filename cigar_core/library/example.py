"""The finished experiment that the home page shows."""

from collections.abc import Callable

from cigar_core.domains import make_settings
from cigar_core.experiment.result import Experiment
from cigar_core.library.experiments import create_experiment, save_experiment
from cigar_core.settings.search import Settings
from cigar_core.store import Record, Store, Workspace

EXAMPLES = "examples"
EXAMPLE = {
    "domain": "tsp",
    "cities": 30,
    "change": 7.0,
    "problems": 30,
    "population": 40,
    "generations": 50,
}
"""Few enough cities to follow from the back of a room. Memory gains as much as in the preset."""


def prepare_example(store: Store, run: Callable[[Settings], Experiment] | None = None) -> None:
    """Queue the example unless it is stored.

    Where there is no worker, pass `run`; an earlier version's example will then do.
    """
    examples, settings = Workspace(store, EXAMPLES), make_settings(EXAMPLE)
    for record in filter(_is_current, examples.records("experiment")):
        if record.status == "finished" or (record.active and not run):
            return
        examples.delete(record.id)
    if not run:
        create_experiment(examples, settings)
    elif not any(record.status == "finished" for record in examples.records("experiment")):
        save_experiment(examples, run(settings))


def find_example(store: Store) -> Record:
    """The example's record, which may still be queued or running."""
    records = Workspace(store, EXAMPLES).records("experiment")  # a restore may have added others
    return max(records, key=lambda one: (_is_current(one), one.status == "finished", one.active))


def _is_current(record: Record) -> bool:
    """An earlier version's example stays stored, since people may have links to it."""
    return bool(EXAMPLE.items() <= record.request.get("settings", {}).items())
