"""OR-Tools on symmetric whole distances: guided local search, and CP-SAT with a hint."""

import numpy as np
from ortools.constraint_solver import pywrapcp, routing_enums_pb2
from ortools.sat.python import cp_model

from cigar_core.numerics.problem import Floats, Genome

NEAREST = 10


def guided_local_search(distances: Floats, seconds: float) -> float:
    """The distances are handed over as a matrix, so that no Python runs during the search."""
    manager = pywrapcp.RoutingIndexManager(len(distances), 1, 0)
    model = pywrapcp.RoutingModel(manager)
    model.SetArcCostEvaluatorOfAllVehicles(
        model.RegisterTransitMatrix(distances.astype(np.int64).tolist())
    )
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.PATH_CHEAPEST_ARC
    settings.local_search_metaheuristic = (
        routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    )
    settings.time_limit.FromMilliseconds(round(1000 * seconds))
    solution = model.SolveWithParameters(settings)
    return float(solution.ObjectiveValue()) if solution else np.inf


def cp_sat(distances: Floats, hint: Genome, seconds: float, workers: int, seed: int) -> float:
    """A circuit over the hint's legs and each stop's nearest, never worse than the hint.

    With all million legs of a thousand stops, the time would go into loading the model.
    """
    hinted = set(zip(hint.tolist(), np.roll(hint, -1).tolist(), strict=True))
    nearest = np.argsort(distances, axis=1)[:, : NEAREST + 1].tolist()
    legs = hinted | {(stop, other) for stop, row in enumerate(nearest) for other in row}
    legs = {leg for one, other in legs if one != other for leg in ((one, other), (other, one))}
    model = cp_model.CpModel()
    used = {leg: model.new_bool_var("") for leg in sorted(legs)}
    model.add_circuit([(*leg, variable) for leg, variable in used.items()])
    model.minimize(sum(int(distances[leg]) * variable for leg, variable in used.items()))
    for leg, variable in used.items():
        model.add_hint(variable, leg in hinted)
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = workers
    solver.parameters.random_seed = seed
    if solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return float(min(solver.objective_value, sum(distances[leg] for leg in hinted)))
    return float(sum(distances[leg] for leg in hinted))
