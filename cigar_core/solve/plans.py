"""Finished plans."""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cigar_core.problem import Floats, Ints
from cigar_core.solve.checker import check_route, check_schedule, leg_lengths
from cigar_core.solve.models import Shop, Stops, name_key
from cigar_core.wording import counted


@dataclass(frozen=True, eq=False)
class Schedule:
    shop: Shop
    start: Floats
    """Of each operation, in the shop's order."""

    @property
    def end(self) -> Floats:
        return self.start + self.shop.duration

    @property
    def objective(self) -> float:
        """The makespan."""
        return float(self.end.max())

    @property
    def bottleneck(self) -> str:
        """The machine with the most work."""
        return self.shop.machine_names[int(self._busy().argmax())]

    def check(self, claimed: float) -> None:
        """Raises `InvalidPlanError` unless the plan is feasible and has the claimed makespan."""
        check_schedule(self.shop, self.start, claimed)

    def table(self, *, steps_from_zero: bool = False) -> pd.DataFrame:
        """Columns job, step, machine, start and end; by job, then step."""
        shop = self.shop
        position = np.arange(len(shop.job)) - np.searchsorted(shop.job, shop.job)
        return pd.DataFrame(
            {
                "job": [shop.job_names[job] for job in shop.job],
                "step": position if steps_from_zero else list(shop.step_names),
                "machine": [shop.machine_names[machine] for machine in shop.machine],
                "start": self.start,
                "end": self.end,
            }
        )

    def machine_load(self) -> pd.DataFrame:
        """Columns machine, operations, busy, idle and load (the busy share of the makespan)."""
        names, busy = self.shop.machine_names, self._busy()
        return pd.DataFrame(
            {
                "machine": list(names),
                "operations": np.bincount(self.shop.machine, minlength=len(names)),
                "busy": busy,
                "idle": np.maximum(self.objective - busy, 0),
                "load": busy / (self.objective or 1),
            }
        )

    def _busy(self) -> Floats:
        shop = self.shop
        busy = np.bincount(shop.machine, shop.duration, len(shop.machine_names))
        return np.asarray(busy, dtype=np.float64)


@dataclass(frozen=True, eq=False)
class Route:
    stops: Stops
    order: Ints
    """Each stop once. The tour returns from the last to the first."""

    @property
    def objective(self) -> float:
        """The length of the round trip."""
        return float(sum(leg_lengths(self.stops, self.order)))

    @property
    def names(self) -> list[str]:
        return [self.stops.names[stop] for stop in self.order]

    def check(self, claimed: float) -> None:
        """Raises `InvalidPlanError` unless the tour is complete and has the claimed length."""
        check_route(self.stops, self.order, claimed)

    def table(self) -> pd.DataFrame:
        """Columns visit (from 1), stop, next stop, leg (the distance between them) and total."""
        names, legs = self.names, leg_lengths(self.stops, self.order)
        return pd.DataFrame(
            {
                "visit": np.arange(1, len(names) + 1),
                "stop": names,
                "next stop": names[1:] + names[:1],
                "leg": legs,
                "total": np.cumsum(legs),
            }
        )


Plan: TypeAlias = Schedule | Route
UserProblem: TypeAlias = Shop | Stops


def problem_of(plan: Plan) -> UserProblem:
    return plan.shop if isinstance(plan, Schedule) else plan.stops


def decisions_of(plan: Plan) -> Floats | Ints:
    """A schedule's start times, or a route's order."""
    return plan.start if isinstance(plan, Schedule) else plan.order


def checked_plan(problem: UserProblem, decisions: NDArray[Any], claimed: float) -> Plan:
    """The reverse of `problem_of` and `decisions_of`, if the checker agrees."""
    plan: Plan = (
        Schedule(problem, decisions.astype(np.float64))
        if isinstance(problem, Shop)
        else Route(problem, decisions)
    )
    plan.check(claimed)
    return plan


def spelled_as_in(problem: UserProblem, plan: Plan) -> Plan:
    """An earlier plan with today's spelling of each name, so that `SAW` is matched with `Saw`."""
    earlier = problem_of(plan)
    fields = ("job_names", "machine_names") if isinstance(earlier, Shop) else ("names",)
    names: dict[str, Any] = {}
    for field in fields:
        then, now = getattr(earlier, field), getattr(problem, field)
        kept = set(then) & set(now)
        new = {name_key(name): name for name in now if name not in kept}
        names[field] = tuple(n if n in kept else new.pop(name_key(n), n) for n in then)
    if isinstance(plan, Schedule):
        return Schedule(replace(plan.shop, **names), plan.start)
    return Route(replace(plan.stops, **names), plan.order)


def kind_of(problem: UserProblem) -> str:
    return "jobshop" if isinstance(problem, Shop) else "tsp"


def described(problem: UserProblem) -> str:
    if isinstance(problem, Stops):
        return counted(len(problem.names), "stop")
    jobs, machines = len(problem.job_names), len(problem.machine_names)
    return f"{counted(jobs, 'job')} on {counted(machines, 'machine')}"
