"""The job of a solve. Only the child that runs it imports the solvers."""

from contextlib import suppress
from typing import Any

from cigar_core.errors import CigarError
from cigar_core.jobs.job import Progress, SingleTaskJob, Stop


class SolveJob(SingleTaskJob):
    needs_room = True

    def run(self, stop: Stop) -> None:
        from cigar_core.jobs.solve_task import run_solve

        run_solve(self.workspace, self.record.id, stop)

    def accept(self, result: object) -> Progress:
        if following := self.record.request.get("then"):
            with suppress(CigarError):
                self.workspace.resume(following)
        return Progress(1.0)

    def summary(self) -> dict[str, Any]:
        return self.workspace.own(self.record.id).summary
