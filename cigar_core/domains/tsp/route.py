"""The plan of a round trip."""

from typing import Any

import numpy as np
import pandas as pd

from cigar_core.domains.tsp.checker import check_route, leg_lengths
from cigar_core.domains.tsp.stops import Stops
from cigar_core.numerics.problem import Ints
from cigar_core.output.wording import amount, counted
from cigar_core.planning.plan import PlanOf


class Route(PlanOf[Stops]):
    rule = "nearest stop next"
    better = "shorter"

    @property
    def order(self) -> Ints:
        """Each stop once. The tour returns from the last to the first."""
        return self.decisions

    @property
    def measure(self) -> str:
        no_road = self.problem.no_road
        if no_road and (closed := leg_lengths(self.problem, self.order).count(no_road)):
            return (
                f"No trip was found without {counted(closed, 'leg')} where there is no road. "
                f"Length, counting {amount(no_road)} for each"
            )
        return "Straight-line length in km" if self.problem.on_globe else "Length"

    @property
    def objective(self) -> float:
        """The length of the round trip."""
        return float(sum(leg_lengths(self.problem, self.order)))

    @property
    def names(self) -> list[str]:
        return [self.problem.names[stop] for stop in self.order]

    def check(self, claimed: float) -> None:
        check_route(self.problem, self.order, claimed)

    def table(self) -> pd.DataFrame:
        """A row for each visit. `leg` is the distance to the next stop."""
        names, legs = self.names, leg_lengths(self.problem, self.order)
        return pd.DataFrame(
            {
                "visit": np.arange(1, len(names) + 1),
                "stop": names,
                "next stop": names[1:] + names[:1],
                "leg": legs,
                "total": np.cumsum(legs),
            }
        )

    def as_data(self, *, numbered: bool) -> dict[str, Any]:
        return {"tour": list(map(int, self.names)) if numbered else self.names}
