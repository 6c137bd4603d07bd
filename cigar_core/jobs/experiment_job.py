"""The job of an experiment. It runs in slices, to show progress and take turns with others."""

from collections import deque
from functools import partial
from typing import Any

from cigar_core.domains import load_domain
from cigar_core.errors import CigarError
from cigar_core.experiment.result import UnitKey, unit_keys
from cigar_core.experiment.runner import UnitRunner
from cigar_core.jobs.job import Job, Progress, Task
from cigar_core.jobs.slices import Slice, run_slice
from cigar_core.library.experiments import inherited_unit, load_experiment, part_name, summarise
from cigar_core.settings.methods import engine_version
from cigar_core.store import Record, Workspace


class ExperimentJob(Job):
    brief_tasks = True

    def __init__(self, workspace: Workspace, record: Record) -> None:
        super().__init__(workspace, record)
        self._stored = load_experiment(workspace, record.id)
        self._settings = self._stored.settings
        if record.request["engine"] != engine_version(self._settings.methods):
            raise CigarError("Another version of CIGAR began this experiment. Run it afresh.")
        self._domain = load_domain(self._settings.domain)
        keys, stored = unit_keys(self._settings), set(workspace.part_names(record.id))
        self._waiting = deque(key for key in keys if part_name("details", key) not in stored)
        self._paused: deque[tuple[UnitKey, UnitRunner]] = deque()
        self._remaining = dict.fromkeys(self._waiting, self._settings.problems)
        self._total = len(keys) * self._settings.problems

    def next_task(self) -> Task | None:
        # The methods of one repeat advance together, since curves show only what all have solved.
        if self._waiting and (not self._paused or self._waiting[0][1] == self._paused[0][0][1]):
            key = self._waiting.popleft()
            inherited = inherited_unit(self.workspace, self._stored, key)
            return partial(
                run_slice, key, UnitRunner(self._domain, self._settings, *key, inherited)
            )
        return partial(run_slice, *self._paused.popleft()) if self._paused else None

    def accept(self, result: Slice) -> Progress:
        if result.paused:
            self._paused.append((result.key, result.paused))
        self._remaining[result.key] = result.paused.remaining if result.paused else 0
        parts = {part_name(kind, result.key): data for kind, data in result.parts.items()}
        return Progress(1 - sum(self._remaining.values()) / self._total, parts)

    def summary(self) -> dict[str, Any]:
        return summarise(load_experiment(self.workspace, self.record.id))
