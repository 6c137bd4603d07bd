"""Whether an earlier problem is related to this one, judged from a small sketch of each.

Shared names prove nothing: any two files may number their rows from 1. So the things that share a
name must also resemble each other more than they resemble the others.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import TypeVar

import numpy as np

from cigar_core.numerics.problem import Floats, Table
from cigar_core.planning.problem import UserProblem

SKETCH_SIZE = 512
LEAST_OVERLAP = 0.1
MOST_RECALLED = 4
Key = TypeVar("Key")
TRAITS = ("amount", "position", "x", "y", "derived")
SKETCH = np.dtype([("key", "<u8"), ("group", "<u8"), *((trait, "<f8") for trait in TRAITS)])
"""An item, by the hash of its name. It is ranked beside the others of its group.

Traits that it does not have are NaN. A derived trait follows from the other items too.
"""


def sketch(problem: UserProblem) -> Table:
    """A sample of the items: those with the lowest keys, so that problems sample the same names."""
    items = problem.sketch_items()
    return items[np.argsort(items["key"])[:SKETCH_SIZE]]


def likeness(earlier: Table, today: Table) -> float:
    """How alike two sketches are: 0 if unrelated, up to 1 if they show no difference."""
    reach = min((s["key"][-1] for s in (earlier, today) if len(s) == SKETCH_SIZE), default=None)
    if reach is not None:
        earlier, today = earlier[earlier["key"] <= reach], today[today["key"] <= reach]
    _, old, new = np.intersect1d(earlier["key"], today["key"], True, True)
    if len(new) < max(LEAST_OVERLAP * len(today), 1):
        return 0.0
    grouped = np.argsort(today["group"][new], kind="stable")
    then, now = earlier[old[grouped]], today[new[grouped]]
    shared = [trait for trait in TRAITS if not np.isnan(then[trait][0] + now[trait][0])]
    agreements = {
        trait: agreement
        for trait in shared
        if (agreement := _agreement(then[trait], now[trait], now["group"])) is not None
    }
    overlap = len(new) / max(len(earlier), len(today))
    # One axis agrees between any two files that are sorted along it.
    axes = [agreements[axis] for axis in ("x", "y") if axis in agreements]
    evidence = min(axes) if axes else max(agreements.values(), default=0)
    if evidence >= min(0.2 + 1.5 / np.sqrt(len(new)), 0.9):
        return overlap * float(np.mean(np.maximum(axes or list(agreements.values()), 0)))
    # Ranks say little of a few items, or of many that tie. Those may simply be unchanged.
    own = [trait for trait in shared if trait != "derived"] or shared
    unchanged = float(np.all([then[trait] == now[trait] for trait in own], axis=0).mean())
    return overlap * unchanged if unchanged > 0.5 else 0.0


def worth_recalling(related: Mapping[Key, float]) -> list[Key]:
    """The keys of the most alike problems and of the latest, from likenesses newest first."""
    best = sorted(related, key=lambda key: -related[key])
    return list(dict.fromkeys([*best[:MOST_RECALLED], *list(related)[:1]]))


def _agreement(then: Floats, now: Floats, group: Table) -> float | None:
    """Rank agreement of matched items: 1 if full, near 0 if like that of others in their group."""
    then, now = (np.searchsorted(np.sort(values), values) / 1.0 for values in (then, now))
    crossed = np.abs(then[1:] - now[:-1]) + np.abs(then[:-1] - now[1:])
    by_chance = crossed[group[1:] == group[:-1]] / 2
    return float(1 - np.abs(then - now).mean() / by_chance.mean()) if by_chance.any() else None


def named_items(names: Sequence[tuple[str, ...]]) -> Table:
    """Rows of `SKETCH` without traits. Items of the same name are told apart by counting."""
    seen: Counter[tuple[str, ...]] = Counter()
    keys = []
    for name in names:
        seen[name] += 1
        keys.append(hashed(*name, seen[name]))
    items = np.zeros(len(keys), SKETCH)
    items["key"] = keys
    for trait in TRAITS:
        items[trait] = np.nan
    return items


def hashed(*names: object) -> int:
    return int.from_bytes(blake2b(ascii(names).encode(), digest_size=8).digest())
