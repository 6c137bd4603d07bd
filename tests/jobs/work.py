"""Settings of known length, and a scheduler that the test itself steps."""

from cigar_core.domains import make_settings
from cigar_core.library.experiments import create_experiment
from harness.processes import eventually

SMALL = {"domain": "circuits", "problems": 4, "repeats": 3}
MANY_SLICES = {"domain": "jobshop", "problems": 25, "repeats": 3}
ENDLESS = {"domain": "circuits", "problems": 2000, "repeats": 100}
ONE_LONG_RUN = {
    "domain": "jobshop",
    "jobs": 100,
    "machines": 30,
    "population": 2000,
    "generations": 5000,
    "problems": 1,
    "repeats": 1,
    "methods": "ga",
}
"""Minutes in a single run."""


def queue(workspace, values, **fields):
    return create_experiment(workspace, make_settings(values), **fields).id


def step_until(scheduler, condition):
    def stepped():
        scheduler.step()
        return condition()

    eventually(stepped, 90)
