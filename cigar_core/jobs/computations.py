"""Recomputable work on stored results, such as a replay. Only the latest are kept."""

from pkgutil import resolve_name
from typing import Any

import numpy as np

from cigar_core.errors import DamageError
from cigar_core.experiment.methods import Stop
from cigar_core.experiment.replay import frames, replay
from cigar_core.jobs.job import SingleTaskJob
from cigar_core.library.experiments import load_experiment
from cigar_core.memory.arrays import Arrays
from cigar_core.store import Record, Workspace, pack, unpack

COMPUTATIONS = {
    "replay": "cigar_core.jobs.computations:replay_frames",
    "export": "cigar_core.jobs.computations:export_file",
    "explain": "cigar_core.jobs.explanations:compute_explanation",
    "schema-search": "cigar_core.jobs.explanations:compute_schema_search",
}
"""Functions of a workspace, a `Stop` and JSON keyword arguments, which return arrays."""
KEPT = 20
KEPT_BYTES = 50_000_000


def request_computation(workspace: Workspace, name: str, **arguments: Any) -> Record:
    """The record of this computation, queued for the worker if it is new."""
    request = {"name": name, "arguments": arguments}
    earlier = workspace.records("computation")
    for record in earlier:
        if record.request == request:
            return record
    room = KEPT_BYTES
    for age, record in enumerate(earlier):
        room -= record.size
        if record.kind == "computation" and not record.active and (age >= KEPT or room < 0):
            workspace.delete(record.id)
    return workspace.create("computation", request=request, status="queued")


def computed(workspace: Workspace, record_id: str) -> Arrays:
    try:
        return unpack(workspace.part(record_id, "result") or b"")
    except DamageError:
        workspace.delete(record_id)  # so that the next request computes it again
        raise


def replay_frames(workspace: Workspace, stop: Stop, experiment: str, **run: Any) -> Arrays:
    return frames(replay(load_experiment(workspace, experiment), stop=stop, **run))


def export_file(workspace: Workspace, stop: Stop, experiment: str, kind: str, as_of: str) -> Arrays:
    """An export's bytes. `as_of` makes the request a new one after the experiment changes."""
    from cigar_core.exports.catalogue import EXPORTS  # too heavy for the worker

    data = EXPORTS[kind].write(load_experiment(workspace, experiment))
    return {"content": np.frombuffer(data, np.uint8)}


class ComputationJob(SingleTaskJob):
    def run(self, stop: Stop) -> dict[str, bytes]:
        function = resolve_name(COMPUTATIONS[self.record.request["name"]])
        return {"result": pack(function(self.workspace, stop, **self.record.request["arguments"]))}
