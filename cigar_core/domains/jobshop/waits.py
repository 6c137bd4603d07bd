"""Where each job's time goes between its release and its end."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.machine_time import (
    changeover_spans,
    machines_with_downtime,
    open_until,
    usable_until,
)
from cigar_core.numerics.problem import Floats, Ints

if TYPE_CHECKING:
    from cigar_core.domains.jobshop.schedule import Schedule

PARTS = ("work", "queue", "changeovers", "closed", "downtime", "fixed start", "other")


class Waits:
    """Each moment of a job from the plan's start on, put down to exactly one of `PARTS`.

    Before a fixed step, the job waits for its fixed start. Before any other, what counts is the
    state of that step's machine: closed, down, changing over, or else the queue, in which it works
    on an operation that goes first or is kept free for one. Time too short to finish in before a
    downtime counts as downtime. `other` is a wait that nothing forces.
    """

    def __init__(self, plan: "Schedule") -> None:
        self._plan, shop = plan, plan.problem
        self.released: Floats = np.minimum(shop.job_release, np.maximum(plan.finish, 0))
        """By job."""
        ready = np.where(shop.positions() > 0, np.roll(plan.end, 1), shop.job_release[shop.job])
        self._times = np.maximum(np.column_stack([ready, plan.start, plan.end]), 0)
        self._usable = usable_until(plan, plan.machine, self._times)

    @cached_property
    def by_operation(self) -> pd.DataFrame:
        plan, times = self._plan, self._times
        waited, taken = np.diff(times).T
        waited_open, work = np.diff(open_until(plan, plan.machine, times)).T
        waited_usable = self._usable[:, 1] - self._usable[:, 0]
        changeover, kept_free, too_short, _, busy = (self._spent(1) - self._spent(0)).T
        waits = {
            "queue": busy + kept_free,
            "changeovers": changeover,
            "closed": waited - waited_open,
            "downtime": waited_open - waited_usable + too_short,
        }
        parts = pd.DataFrame(waits).mul(~plan.problem.is_fixed, axis=0)
        parts["fixed start"] = waited * plan.problem.is_fixed
        parts["other"] = waited - parts.sum(axis=1)
        parts["closed"] += taken - work
        parts["work"] = work
        rounding = 2 * plan.calendar.rounding + 1e-11 * times.max()
        return parts.where(parts > rounding, 0.0)[list(PARTS)]

    @cached_property
    def by_job(self) -> pd.DataFrame:
        """A job's parts add up to the time from `released` to its end."""
        return self.by_operation.groupby(self._plan.problem.job).sum()

    def longest_queue(self, job: int) -> tuple[int, float, Ints]:
        """The machine for which a job queued longest, how long, and the jobs that went first.

        Those that kept the machine longest come first.
        """
        plan, owner = self._plan, self._plan.problem.job
        steps = np.arange(*np.searchsorted(owner, [job, job + 1]))
        queued = np.bincount(plan.machine[steps], self._queue[steps])
        machine, kept = int(queued.argmax()), np.zeros(len(plan.problem.job_names))
        for step in steps[(plan.machine[steps] == machine) & (self._queue[steps] > 0)]:
            ahead = slice(self._places[step, 0], self._places[step, 1] + 1)
            edges = self._edges[ahead].clip(*self._usable[step, :2])
            held = edges[:, 2] - edges[:, 1] + edges[:, 5] - edges[:, 4]
            np.add.at(kept, owner[plan.queued[ahead]], held * (self._machine[ahead] == machine))
        jobs = np.flatnonzero(kept > plan.calendar.rounding)
        return machine, float(queued[machine]), jobs[np.argsort(-kept[jobs], kind="stable")]

    @cached_property
    def _queue(self) -> Floats:
        return self.by_operation["queue"].to_numpy()

    @cached_property
    def _machine(self) -> Ints:
        return self._plan.machine[self._plan.queued]

    @cached_property
    def _edges(self) -> Floats:
        """For each queued operation, on its machine's usable clock, the edges of five spans.

        They are its changeover, the wait for its job, time too short for it before a downtime,
        time that nothing explains, and its work.
        """
        plan, queued = self._plan, self._plan.queued
        start = plan.start[queued]
        arrives = np.where(plan.problem.is_fixed[queued], start, self._times[queued, 0])
        mended = np.full(len(queued), -np.inf)
        for down in machines_with_downtime(plan):
            ends, chosen = plan.calendar.downtime(down)[:, 1], self._machine == down
            passed = np.searchsorted(ends, start[chosen] + 2 * plan.calendar.rounding, "right")
            mended[chosen] = np.append(-np.inf, ends)[passed]
        inner = np.minimum(np.column_stack([arrives, mended]), start[:, None])
        edges = np.column_stack([changeover_spans(plan), inner, start, plan.end[queued]])
        return usable_until(plan, self._machine, np.maximum.accumulate(edges, axis=1))

    @cached_property
    def _places(self) -> Ints:
        """The place in `plan.queued` of what ends next on an operation's machine, once the
        operation is ready and once it starts."""
        plan = self._plan
        # Complex numbers sort by their real part first.
        ends = self._machine + 1j * plan.end[plan.queued]
        moments = plan.machine[:, None] + 1j * self._times[:, :2]
        return np.asarray(np.searchsorted(ends, moments, "right"))

    def _spent(self, moment: int) -> Floats:
        """The five spans, summed along `plan.queued` until each operation is ready, or starts."""
        place, edges = self._places[:, moment], np.vstack([self._edges, np.zeros(6)])
        spans = np.diff(edges)
        begun = np.diff(np.minimum(edges[place], self._usable[:, moment, None]))
        same_machine = np.append(self._machine, -1)[place] == self._plan.machine
        return np.asarray((spans.cumsum(axis=0) - spans)[place] + begun * same_machine[:, None])


def finish_alone(plan: "Schedule") -> Floats:
    """When each job could end at the earliest, if it had the plant to itself."""
    shop, calendar = plan.problem, plan.calendar
    operation, machines, durations = shop.modes
    position, down = shop.positions()[operation], machines_with_downtime(plan)
    order, ready = np.argsort(position, kind="stable"), shop.job_release.astype(np.float64)
    for modes in np.split(order, np.flatnonzero(np.diff(position[order])) + 1):
        one, machine, duration = operation[modes], machines[modes], durations[modes]
        start = np.where(shop.is_fixed[one], plan.start[one], np.maximum(ready[shop.job[one]], 0))
        end = calendar.ends(machine, start, duration)
        for stopped in np.intersect1d(machine, down).tolist():
            stops = np.vstack([calendar.downtime(stopped), [np.inf, np.inf]])
            at = np.flatnonzero((machine == stopped) & (duration > 0))
            while len(at):
                following = np.searchsorted(stops[:-1, 1], start[at] + calendar.rounding, "right")
                meets = stops[following, 0] < end[at] - calendar.rounding
                at = at[meets]
                start[at] = stops[following[meets], 1]
                end[at] = calendar.ends(machine[at], start[at], duration[at])
        ready[shop.job[one]] = np.inf
        np.minimum.at(ready, shop.job[one], end)
    return ready
