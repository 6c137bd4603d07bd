"""The finished experiment that a first visit shows."""

from cigar_core.domains import make_settings
from cigar_core.jobs.direct import run_directly
from cigar_core.jobs.experiments import save_experiment
from cigar_core.store import Record, Store, Workspace

EXAMPLES = "examples"


def ensure_example(store: Store) -> Record:
    """Computed by the engine, from the circuits preset, the first time that it is asked for."""
    examples = Workspace(store, EXAMPLES)
    for record in examples.records("experiment"):
        if record.status == "finished":
            return record
    return save_experiment(examples, run_directly(make_settings({"domain": "circuits"})))
