"""A checked plan, with how good it is and where it came from."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import pandas as pd

from cigar_core.output.wording import percent, with_unit
from cigar_core.planning.changes import Changes
from cigar_core.planning.plan import Plan

Ending: TypeAlias = Literal["searching", "limit", "exhausted", "optimal", "stopped"]


@dataclass(frozen=True)
class RecalledPlan:
    """An earlier problem whose plan was tried on this one."""

    id: str
    title: str
    likeness: float
    repaired: float
    """The objective of its plan once fitted to this problem, before any search."""
    share: float = 0.0
    """Its share of the result's ancestry."""


@dataclass(frozen=True)
class Account:
    """How a search went: its objective, baseline, bound, time, ending and use of memory."""

    objective: float
    by_rule: float
    lower_bound: float
    seconds: float = 0.0
    """The time searched, without reading, compiling and preparing."""
    ending: Ending = "searching"
    recalled: list[RecalledPlan] = field(default_factory=list)
    """The earlier plans that were tried, the most helpful first."""
    changes: Changes | None = None
    memory: str | None = None
    """Where the plan is remembered."""
    warning: str = ""
    kept_close_to: str | None = None
    """The id, among `recalled`, of the plan from which each change had a price."""


@dataclass(frozen=True)
class Outcome:
    """A checked plan with the account of its search."""

    plan: Plan
    account: Account

    @property
    def objective(self) -> float:
        return self.account.objective

    @property
    def gain(self) -> float:
        """The share of the simple rule's objective that the plan saves."""
        return max(1 - self.objective / self.account.by_rule, 0) if self.account.by_rule else 0.0

    @property
    def gap(self) -> float:
        """The largest share of the objective that any other plan could save."""
        if self.account.ending == "optimal" or not self.objective:
            return 0.0
        return max(1 - self.account.lower_bound / self.objective, 0)

    @property
    def helped_by(self) -> RecalledPlan | None:
        """The earlier problem whose plan is this one's chief ancestor, or gave a head start."""
        for earlier in self.account.recalled:
            if earlier.share or earlier.repaired < self.account.by_rule:
                return earlier
        return None

    @property
    def headline(self) -> str:
        return f"{self.plan.measure}: {self._amount(self.objective)}"

    @property
    def quality(self) -> str:
        rule = f"the simple rule “{self.plan.rule}” ({self._amount(self.account.by_rule)})"
        better = self.plan.better
        gain = f"{percent(self.gain)} {better} than by" if self.gain > 1e-12 else "The same as by"
        if self.objective > self.account.by_rule * (1 + 1e-9):
            gain = "For the sake of few changes, worse than by"
        if self.account.ending == "optimal":
            return f"{gain} {rule}. No plan can be {better}."
        if not self.account.lower_bound:
            return f"{gain} {rule}."
        bound, left = self._amount(self.account.lower_bound), percent(self.gap)
        left = left if left.startswith("under") else f"at most {left}"
        return f"{gain} {rule}. No plan can be below {bound}, so {left} is left to gain."

    @property
    def origin(self) -> str:
        """A sentence on how earlier plans contributed to this one."""
        if not self.account.recalled:
            return "No earlier problem was used."
        first = self.account.recalled[0]
        if self.account.kept_close_to:
            return f"Kept close to the plan of “{first.title}”: work moved only where that paid."
        fitted = f"fitted to this problem, it gave {self._amount(first.repaired)}"
        if not self.helped_by:
            return f"The plan of “{first.title}” was tried: {fitted}, no better than the rule."
        effect = "helped" if first.share else "gave a head start"
        return f"The plan of “{first.title}” {effect}: {fitted} before any search."

    def table(self) -> pd.DataFrame:
        return self.plan.table()

    def __str__(self) -> str:
        lines = [self.headline, self.quality, *self.plan.remarks(), self.origin]
        if self.account.changes:
            lines.append(f"Since “{self.account.changes.since}”: {self.account.changes.summary}")
        return "\n".join(lines)

    def _amount(self, value: float) -> str:
        return with_unit(value, self.plan.unit)
