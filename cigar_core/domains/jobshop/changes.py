"""What changed from one schedule to the next."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cigar_core.domains.jobshop.moved import match_operations, moved_operations
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.numerics.problem import Ints
from cigar_core.output.wording import amount, counted
from cigar_core.planning.changes import Changes, Row, in_full, new_and_gone


def schedule_changes(earlier: Schedule, plan: Schedule) -> Changes:
    matches = match_operations(earlier.problem, plan.problem)
    steps = list(_changed_steps(earlier, plan, matches))
    other = f"{counted(len(steps), 'change')} to steps" if steps else ""
    told, rows = new_and_gone(earlier.problem.job_names, plan.problem.job_names, "job", other)
    moved = list(_moved_steps(earlier, plan, matches))
    then, now = _finishes(earlier), _finishes(plan)
    on_the_clock = bool(earlier.problem.start and plan.problem.start)
    if on_the_clock:
        then, now = (_on_the_clock(one) for one in (earlier, plan))
    shown = _clock_text if on_the_clock else amount
    kept = [job for job in now if job in then]
    finishes = [
        (job, f"finishes {'later' if now[job] > then[job] else 'earlier'}", before, after)
        for job in kept
        if (before := shown(then[job])) != (after := shown(now[job]))
    ]
    later = sum(row[1] == "finishes later" for row in finishes)
    return Changes(
        f"{told} Of the {counted(int((matches >= 0).sum()), 'operation')} in both plans, "
        f"{len(moved):,} moved to another machine or place in its queue. Of the "
        f"{counted(len(kept), 'job')} in both, {len(finishes) - later:,} will finish earlier and "
        f"{later:,} later.",
        moved + rows + steps + finishes,
        moved=len(moved),
    )


def _moved_steps(earlier: Schedule, plan: Schedule, matches: Ints) -> Iterator[Row]:
    then, now = earlier.operations(), plan.operations()
    was, now_is = _queue_places(earlier), _queue_places(plan)
    for one in np.flatnonzero(moved_operations(earlier, plan, matches)).tolist():
        (job, step, machine, _), old = now[one], int(matches[one])
        if machine != then[old][2]:
            yield f"{job}, step {step}", "other machine", then[old][2], machine
        else:
            yield f"{job}, step {step}", f"other place on {machine}", was[old], now_is[one]


def _queue_places(plan: Schedule) -> dict[int, str]:
    rows, queued = plan.operations(), plan.queued.tolist()
    return {
        one: f"after {rows[before][0]}" if rows[before][2] == rows[one][2] else "first"
        for before, one in pairwise(queued)
    } | dict.fromkeys(queued[:1], "first")


def _changed_steps(earlier: Schedule, plan: Schedule, matches: Ints) -> Iterator[Row]:
    then, now = earlier.problem.operations(), plan.problem.operations()
    kept_jobs = set(earlier.problem.job_names) & set(plan.problem.job_names)
    for (job, step, machine, duration), match in zip(now, matches.tolist(), strict=True):
        what = f"{job}, step {step}"
        if match >= 0:
            if duration != (old_duration := then[match][3]):
                yield what, "other duration", in_full(old_duration), in_full(duration)
        elif job in kept_jobs:
            yield what, "new step", "", machine
    for gone in np.setdiff1d(np.arange(len(then)), matches):
        job, step, machine, _ = then[gone]
        if job in kept_jobs:
            yield f"{job}, step {step}", "step gone", machine, ""


def _finishes(plan: Schedule) -> dict[str, float]:
    return dict(zip(plan.problem.job_names, plan.finish.tolist(), strict=True))


def _on_the_clock(plan: Schedule) -> dict[str, float]:
    """When each job ends, in seconds since 1970, since two plans start at different times."""
    seconds = plan.calendar.clock(plan.finish).astype(np.int64).tolist()
    return dict(zip(plan.problem.job_names, seconds, strict=True))


def _clock_text(seconds: float) -> str:
    return str(np.datetime64(int(seconds) // 60, "m")).replace("T", " ")
