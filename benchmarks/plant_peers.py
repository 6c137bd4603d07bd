"""CP-SAT on a plant with whole times: a model of every rule, and PyJobShop's for flexible shops."""

from collections import defaultdict
from itertools import combinations_with_replacement, pairwise, permutations

import numpy as np
import pyjobshop
from ortools.sat.python import cp_model

from cigar_core.domains.jobshop.calendar import Calendar
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import Shop


def pyjobshop_makespan(shop: Shop, seconds: float, workers: int) -> float:
    model = pyjobshop.Model()
    machines = [model.add_machine() for _ in shop.machine_names]
    jobs = [model.add_job() for _ in shop.job_names]
    tasks = [model.add_task(jobs[job]) for job in shop.job]
    for operation, machine, duration in zip(*shop.modes, strict=True):
        model.add_mode(tasks[operation], machines[machine], int(duration))
    for before in np.flatnonzero(~shop.is_last_step):
        model.add_end_before_start(tasks[before], tasks[before + 1])
    return model.solve(time_limit=seconds, display=False, num_workers=workers).objective


class PlantModel:
    """Optional intervals for the modes, and a circuit for the changeovers on each machine."""

    def __init__(self, shop: Shop, horizon: int) -> None:
        self.shop, self.horizon, self.calendar = shop, horizon, Calendar(shop)
        self.model = model = cp_model.CpModel()
        self.starts, self.ends = (
            [model.new_int_var(-horizon, horizon, "") for _ in shop.job] for _ in range(2)
        )
        self.chosen = [model.new_bool_var("") for _ in shop.modes.operation]
        for operation, start in enumerate(self.starts):
            modes = np.flatnonzero(shop.modes.operation == operation)
            model.add_exactly_one(self.chosen[mode] for mode in modes)
            if shop.is_fixed[operation]:
                model.add(start == int(shop.fixed_start[operation]))
            else:
                model.add(start >= int(shop.job_release[shop.job[operation]]))
            if not shop.is_last_step[operation]:
                model.add(self.ends[operation] <= self.starts[operation + 1])
        queues = defaultdict(dict)
        for mode, (operation, machine, duration) in enumerate(zip(*shop.modes, strict=True)):
            interval = self._interval(operation, machine, int(duration), self.chosen[mode])
            if duration:
                queues[machine][mode] = interval
        self.arcs = {}
        for machine, intervals in queues.items():
            stops = self.calendar.downtime(machine).astype(int).tolist()
            down = [model.new_fixed_size_interval_var(a, b - a, "") for a, b in stops]
            model.add_no_overlap([*intervals.values(), *down])
            self._changeovers(machine, list(intervals))
        self.finishes = [self.ends[operation] for operation in np.flatnonzero(shop.is_last_step)]
        self.late = [model.new_int_var(0, 2 * horizon, "") for _ in self.finishes]
        for late, finish, due in zip(self.late, self.finishes, shop.job_due, strict=True):
            model.add(late >= finish - int(due))
        self.lateness = sum(int(w) * t for w, t in zip(shop.job_weight, self.late, strict=True))
        model.minimize(self.lateness)

    def break_ties(self) -> None:
        makespan = self.model.new_int_var(0, self.horizon, "")
        self.model.add_max_equality(makespan, self.finishes)
        self.model.minimize(self.horizon * self.lateness + makespan)

    def hint(self, plan: Schedule) -> None:
        modes = self.shop.mode_on(plan.machine)
        used = np.isin(np.arange(len(self.chosen)), modes)
        arcs = set()
        for machine in np.unique(plan.machine):
            queue = modes[plan.queued[plan.machine[plan.queued] == machine]].tolist()
            arcs |= set(pairwise([-1 - machine, *queue, -1 - machine]))
        idle = {(-1 - one, -1 - one) for one in range(len(self.shop.machine_names))}
        arcs |= {arc for arc in idle if -1 - arc[0] not in plan.machine}
        variables = [*self.starts, *self.ends, *self.chosen, *self.late, *self.arcs.values()]
        values = [*plan.start, *plan.end, *used, *plan.late_by, *(arc in arcs for arc in self.arcs)]
        for variable, value in zip(variables, values, strict=True):
            self.model.add_hint(variable, int(value))

    def solve(self, seconds: float, workers: int) -> tuple[Schedule | None, bool]:
        """The checked plan, if one was found, and whether that answer is proven."""
        solver = cp_model.CpSolver()
        solver.parameters.max_time_in_seconds, solver.parameters.num_workers = seconds, workers
        status = solver.solve(self.model)
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return None, status == cp_model.INFEASIBLE
        machines = self.shop.modes.machine[[solver.boolean_value(one) for one in self.chosen]]
        plan = Schedule(self.shop, np.append(list(map(solver.value, self.starts)), machines) * 1.0)
        plan.check(plan.objective)
        return plan, status == cp_model.OPTIMAL

    def _interval(self, operation, machine, duration, chosen):
        model, start, end = self.model, self.starts[operation], self.ends[operation]
        if self.shop.shifts is None or not duration:
            return model.new_optional_interval_var(start, duration, end, chosen, "")
        hours = self.calendar.open_hours(machine).astype(int)
        hours = hours[np.abs(hours).max(axis=1) < self.horizon].tolist()
        length, spans = model.new_int_var(duration, 2 * self.horizon, ""), []
        for first, last in combinations_with_replacement(range(len(hours)), 2):
            if sum(b - a for a, b in hours[first + 1 : last]) >= duration:
                continue
            paused = sum(b[0] - a[1] for a, b in pairwise(hours[first : last + 1]))
            spans.append(span := model.new_bool_var(""))
            model.add(length == duration + paused).only_enforce_if(span)
            (opens, closes), (reopens, ends) = hours[first], hours[last]
            model.add_linear_constraint(start, opens, closes - 1).only_enforce_if(span)
            model.add_linear_constraint(end, reopens + 1, ends).only_enforce_if(span)
        if self.shop.is_fixed[operation]:  # it may be fixed to start while its machine is closed
            given = np.array([machine]), self.shop.fixed_start[[operation]], np.array([duration])
            model.add(end == int(self.calendar.ends(*given)[0]))
        else:
            model.add(sum(spans) == chosen)
        return model.new_optional_interval_var(start, length, end, chosen, "")

    def _changeovers(self, machine, modes) -> None:
        model, operation, depot = self.model, self.shop.modes.operation, -1 - machine
        arcs = {pair: model.new_bool_var("") for pair in permutations([depot, *modes], 2)}
        for (one, other), follows in arcs.items():
            if depot not in (one, other):
                before, after = operation[one], operation[other]
                gap = int(self.shop.changeover(machine, before, after))
                model.add(self.ends[before] + gap <= self.starts[after]).only_enforce_if(follows)
        arcs[depot, depot] = model.new_bool_var("")
        self.arcs |= arcs
        arcs = arcs | {(mode, mode): ~self.chosen[mode] for mode in modes}
        node = {mode: number for number, mode in enumerate([depot, *modes])}
        model.add_circuit([(node[one], node[other], arc) for (one, other), arc in arcs.items()])
