"""What changed from one tour to the next."""

from itertools import pairwise

import numpy as np

from cigar_core.domains.tsp.route import Route
from cigar_core.output.wording import counted
from cigar_core.planning.changes import Changes, in_full, new_and_gone


def route_changes(earlier: Route, plan: Route) -> Changes:
    then, now = _places(earlier), _places(plan)
    moved = [(n, "other place", then[n], now[n]) for n in now if then.get(n, now[n]) != now[n]]
    other = f"{counted(len(moved), 'stop')} moved" if moved else _changed_distances(earlier, plan)
    told, rows = new_and_gone(earlier.problem.names, plan.problem.names, "stop", other)
    kept = set(earlier.names) & set(plan.names)
    before, after = _neighbours(earlier, kept), _neighbours(plan, kept)
    rerouted = [
        (name, "other neighbours", " and ".join(before[name]), " and ".join(after[name]))
        for name in after
        if before[name] != after[name]
    ]
    return Changes(
        f"{told} Of the {counted(len(kept), 'stop')} in both tours, "
        f"{len(kept) - len(rerouted):,} kept the same neighbours.",
        rows + moved + rerouted,
    )


def _changed_distances(earlier: Route, plan: Route) -> str:
    then, now = earlier.problem, plan.problem
    if then.matrix is None or now.matrix is None:
        return ""
    _, old, new = np.intersect1d(then.names, now.names, return_indices=True)
    differs = then.matrix[np.ix_(old, old)] != now.matrix[np.ix_(new, new)]
    pairs = int(np.triu(differs | differs.T, 1).sum())
    return f"{counted(pairs, 'distance')} changed" if pairs else ""


def _places(route: Route) -> dict[str, str]:
    stops = route.problem
    if stops.matrix is not None or stops.points is None:
        return {}
    places = (f"{in_full(x)}, {in_full(y)}" for x, y in stops.points.tolist())
    return dict(zip(stops.names, places, strict=True))


def _neighbours(route: Route, among: set[str]) -> dict[str, list[str]]:
    names = [name for name in route.names if name in among]
    neighbours: dict[str, list[str]] = {name: [] for name in names}
    for one, other in pairwise(names + names[:1]):
        neighbours[one].append(other)
        neighbours[other].append(one)
    return {name: sorted(pair) for name, pair in neighbours.items()}
