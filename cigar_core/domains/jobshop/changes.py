"""What changed from one schedule to the next."""

from collections.abc import Iterator

import numpy as np

from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.search.repair import match_operations
from cigar_core.numerics.problem import Ints
from cigar_core.output.wording import amount, counted
from cigar_core.planning.changes import Changes, Row, in_full, new_and_gone


def schedule_changes(earlier: Schedule, plan: Schedule) -> Changes:
    matches = match_operations(earlier.problem, plan.problem)
    steps = list(_changed_steps(earlier, plan, matches))
    other = f"{counted(len(steps), 'change')} to steps" if steps else ""
    told, rows = new_and_gone(earlier.problem.job_names, plan.problem.job_names, "job", other)
    then, now = _finishes(earlier), _finishes(plan)
    kept = [job for job in now if job in then]
    moved = [
        (job, f"finishes {'later' if now[job] > then[job] else 'earlier'}", before, after)
        for job in kept
        if (before := amount(then[job])) != (after := amount(now[job]))
    ]
    later = sum(row[1] == "finishes later" for row in moved)
    return Changes(
        f"{told} Of the {counted(len(kept), 'job')} in both plans, {len(moved) - later:,} "
        f"will finish earlier and {later:,} later.",
        rows + steps + moved,
    )


def _changed_steps(earlier: Schedule, plan: Schedule, matches: Ints) -> Iterator[Row]:
    then, now = earlier.problem.operations(), plan.problem.operations()
    kept_jobs = set(earlier.problem.job_names) & set(plan.problem.job_names)
    for (job, step, machine, duration), match in zip(now, matches.tolist(), strict=True):
        what = f"{job}, step {step}"
        if match >= 0:
            *_, old_machine, old_duration = then[match]
            if machine != old_machine:
                yield what, "other machine", old_machine, machine
            if duration != old_duration:
                yield what, "other duration", in_full(old_duration), in_full(duration)
        elif job in kept_jobs:
            yield what, "new step", "", machine
    for gone in np.setdiff1d(np.arange(len(then)), matches):
        job, step, machine, _ = then[gone]
        if job in kept_jobs:
            yield f"{job}, step {step}", "step gone", machine, ""


def _finishes(schedule: Schedule) -> dict[str, float]:
    jobs = (schedule.problem.job_names[job] for job in schedule.problem.job)
    return dict(zip(jobs, schedule.end.tolist(), strict=True))
