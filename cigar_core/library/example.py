"""The finished experiment that the home page shows."""

from collections.abc import Callable

from cigar_core.domains import make_settings
from cigar_core.experiment.result import Experiment
from cigar_core.library.experiments import create_experiment, save_experiment
from cigar_core.settings.search import Settings
from cigar_core.store import Record, Store, Workspace

EXAMPLES = "examples"


def prepare_example(store: Store, run: Callable[[Settings], Experiment] | None = None) -> None:
    """Queue the circuits preset unless it is stored. Where there is no worker, pass `run`."""
    examples, settings = Workspace(store, EXAMPLES), make_settings({"domain": "circuits"})
    for record in examples.records("experiment"):
        if record.status == "finished" or (record.active and not run):
            return
        examples.delete(record.id)
    if run:
        save_experiment(examples, run(settings))
    else:
        create_experiment(examples, settings)


def find_example(store: Store) -> Record:
    """The example's record, which may still be queued or running."""
    records = Workspace(store, EXAMPLES).records("experiment")  # a restore may have added others
    return max(records, key=lambda record: (record.status == "finished", record.active))
