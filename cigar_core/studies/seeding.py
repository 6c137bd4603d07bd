"""The paper's two-problem experiment: solve one problem, then seed a changed one from its run."""

from typing import Any

from cigar_core.domains import load_domain, make_settings
from cigar_core.errors import SettingsError
from cigar_core.settings.search import Settings
from cigar_core.studies.design import Axes, Design, describe_axes, grid, suggested_values, sweepable

DISTANCE = "change"
REPEATS = 40
TWO_PROBLEMS = {
    "problems": 2,
    "start_at_base": True,
    "stream": "similar",
    "methods": ("ga", "cigar-problem"),
    "baseline": None,
}


def seeding_axes(base: Settings) -> dict[str, list[Any]]:
    """The default sizes, distances and stages. The size is the first whole-number setting."""
    known = sweepable(type(base))
    sizes = [name for name, c in known.items() if c.level == "problem" and c.kind is int]
    if not sizes or DISTANCE not in known:
        raise SettingsError(
            f"The seeding experiment needs a domain with a size and a setting called {DISTANCE}."
        )
    size = getattr(base, sizes[0])
    smallest, _ = known[sizes[0]].limits or (1, size)
    distances = suggested_values(base, DISTANCE)
    return {
        sizes[0]: sorted({max(round(size * 2 / 3), smallest), size}),
        DISTANCE: sorted({distances[0], getattr(base, DISTANCE), distances[-1]}),
        "stage": ["early", "middle", "late"],
    }


def seeding_design(base: Settings, axes: Axes) -> Design:
    """The design of the seeding experiment. `axes` replaces any of the default axes."""
    usual = seeding_axes(base)
    if others := [name for name in axes if name not in usual]:
        raise SettingsError(
            f"The seeding experiment varies {', '.join(usual)}; got {others[0][:60]!r}."
        )
    cells = grid(make_settings(dict(base) | TWO_PROBLEMS), {**usual, **axes})
    title = f"{load_domain(base.domain).title}, seeding: {describe_axes(cells, usual)}"
    return Design("seeding", title, (*usual,), cells)
