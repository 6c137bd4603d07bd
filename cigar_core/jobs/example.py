"""The finished experiment that a first visit shows."""

from cigar_core.domains import make_settings
from cigar_core.jobs.direct import run_directly
from cigar_core.library.experiments import create_experiment, save_experiment
from cigar_core.store import Record, Store, Workspace

EXAMPLES = "examples"


def prepare_example(store: Store, *, in_worker: bool) -> None:
    """Have the circuits preset run, unless it has been. An unfinished example is begun afresh."""
    examples, settings = Workspace(store, EXAMPLES), make_settings({"domain": "circuits"})
    for record in examples.records("experiment"):
        if record.status == "finished" or (record.active and in_worker):
            return
        examples.delete(record.id)
    if in_worker:
        create_experiment(examples, settings)
    else:
        save_experiment(examples, run_directly(settings))


def find_example(store: Store) -> Record:
    """The server has prepared it on starting, but the worker may still be running it."""
    records = Workspace(store, EXAMPLES).records("experiment")  # a restore may have added others
    return max(records, key=lambda record: (record.status == "finished", record.active))
