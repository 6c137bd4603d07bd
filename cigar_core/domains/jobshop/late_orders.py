"""The orders that a plan finishes late, and why, in a planner's words."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.time_words import TimeWords
from cigar_core.domains.jobshop.waits import Waits, finish_alone
from cigar_core.output.wording import amount, counted, listed

if TYPE_CHECKING:
    from cigar_core.domains.jobshop.schedule import Schedule

MOST_AHEAD = 3
WAITED = {
    "changeovers": "for changeovers",
    "closed": "through closed hours",
    "downtime": "because of downtime",
    "fixed start": "for a fixed start",
    "other": "with its machine free",
}


class LateOrders:
    """The late jobs of a plan. Those with the most weighted lateness come first."""

    def __init__(self, plan: "Schedule") -> None:
        self._plan, self._words, self._waits = plan, TimeWords(plan.problem), Waits(plan)
        self._late_by, self._due = plan.late_by, plan.problem.job_due
        late = np.flatnonzero(self._late_by)
        cost = (plan.problem.job_weight * self._late_by)[late]
        self.jobs = late[np.argsort(-cost, kind="stable")]

    @cached_property
    def figures(self) -> pd.DataFrame:
        """By job. The parts of `Waits`, less the time `allowed`, add up to `late by`.

        `unavoidable` is how late it would be with the plant to itself.
        """
        plan = self._plan
        unavoidable = np.minimum(finish_alone(plan) - self._due, self._late_by)
        rounding = 2 * plan.calendar.rounding + 1e-11 * np.abs(plan.finish)
        known = {
            "late by": self._late_by,
            "unavoidable": np.where(unavoidable > rounding, unavoidable, 0.0),
            # Work that was over before the plan's start has no parts, but may have been late.
            "allowed": self._due - self._waits.released - np.minimum(plan.finish, 0),
        }
        return pd.DataFrame(known).join(self._waits.by_job).loc[self.jobs]

    @property
    def summary(self) -> str:
        late, due = len(self.jobs), int(np.isfinite(self._due).sum())
        if not late:
            return "Every order is on time."
        text = f"{late:,} of {counted(due, 'order')} {'is' if late == 1 else 'are'} late."
        if hopeless := int((self.figures["unavoidable"] > 0).sum()):
            which = f"{hopeless:,} of them" if hopeless < late else "They" if late > 1 else "It"
            text += f" {which} could not be on time in any plan."
        return text

    def headline(self, job: int) -> str:
        plan, words, shop = self._plan, self._words, self._plan.problem
        due, ends = words.moments(np.array([self._due[job], plan.finish[job]]))
        at = "" if shop.start else "at "
        weight = "" if shop.job_weight[job] == 1 else f", weight {amount(shop.job_weight[job])}"
        late = words.span(self._late_by[job])
        return f"“{shop.job_names[job]}” is {late} late: due {at}{due}, ends {at}{ends}{weight}."

    def reason(self, job: int) -> str:
        span, parts = self._words.span, self._rows[job]
        waits = [(parts[part], why) for part, why in WAITED.items()]
        if parts["queue"]:
            waits += self._queues(job, parts["queue"])
        waits.sort(key=lambda wait: -wait[0])
        told = "; ".join(f"{span(time)} {why}" for time, why in waits if time)
        allowed, work = parts["allowed"], span(parts["work"])
        sentences = [
            f"It had {span(allowed)} for {work} of work."
            if allowed >= 0
            else f"It was due {span(-allowed)} before it could start, with {work} of work to do.",
            told and f"It waited {told}.",
        ]
        if unavoidable := parts["unavoidable"]:
            alone = f"with the plant to itself it would still be {span(unavoidable)} late"
            sentences.insert(0, f"Its due time could never be met: {alone}.")
        return " ".join(filter(None, sentences))

    @cached_property
    def _rows(self) -> dict[int, dict[str, float]]:
        rows = (dict(zip(self.figures, row, strict=True)) for row in self.figures.to_numpy())
        return dict(zip(self.jobs.tolist(), rows, strict=True))

    def _queues(self, job: int, total: float) -> list[tuple[float, str]]:
        shop = self._plan.problem
        machine, longest, ahead = self._waits.longest_queue(job)
        names = [f"“{shop.job_names[other]}”" for other in ahead[:MOST_AHEAD]]
        if more := len(ahead) - len(names):
            names.append(counted(more, "other"))
        behind = f" behind {listed(names)}" if names else ""
        elsewhere = total - longest if total - longest > 1e-9 * total else 0
        return [
            (longest, f"for “{shop.machine_names[machine]}”{behind}"),
            (elsewhere, "for other machines"),
        ]
