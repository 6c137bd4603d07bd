"""Choosing the earlier plan that today's is compared with."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from cigar_core.errors import CigarError
from cigar_core.planning.likeness import likeness, sketch
from cigar_core.planning.plan import Plan
from cigar_core.planning.title_order import a_year_earlier, names_a_time, positions, words

MOST_LOADED = 12
"""The most plans that are loaded to see whether they are related. A large one takes a while."""


class StoredPlan(NamedTuple):
    """A plan in the store, which is loaded only when needed. `digest` is its problem's."""

    id: str
    digest: str
    title: str
    size: str
    time: float
    load: Callable[[], Plan]


def previous_plan(
    today: StoredPlan, others: Sequence[StoredPlan], related: Collection[str] = ()
) -> StoredPlan | None:
    """The related plan that comes just before by title, or else the one that was solved before.

    `related` holds digests that are known to be related to today's.
    """
    by_title, by_time = _earlier_plans(today, others)
    wanted = sketch(today.load().problem)
    unrelated = []
    for rank, other in enumerate(by_title + by_time):
        if rank < MOST_LOADED or other.digest in related:
            with suppress(CigarError):
                if likeness(sketch(other.load().problem), wanted) or other.digest in related:
                    return other
                unrelated.append(other)
    # Last week is last week, even if all of its orders have gone.
    weeks = by_title if names_a_time(today.title) else []
    return next((other for other in unrelated if other in weeks), None)


def _earlier_plans(
    today: StoredPlan, others: Sequence[StoredPlan]
) -> tuple[list[StoredPlan], list[StoredPlan]]:
    """The plans with an earlier title, and the rest of those solved before; each nearest first."""
    # A problem without a title is called after its size, whose numbers are no order.
    title, *titles = ("" if one.title == one.size else one.title for one in (today, *others))
    here, theirs = positions(title, titles)
    by_title, by_time = [], []
    for other, there in zip(others, theirs, strict=True):
        if there and other.time < today.time:
            there = a_year_earlier(there, here) or there
        if there and there < here:
            by_title.append(((there, words(other.title) == words(title), other.time), other))
        elif there in (None, here) and other.time < today.time:
            by_time.append(other)
    by_title.sort(key=lambda pair: pair[0], reverse=True)
    by_time.sort(key=lambda other: (other.digest == today.digest, -other.time))
    return [other for _, other in by_title], by_time
