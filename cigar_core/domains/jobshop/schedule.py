"""The plan of a job shop."""

from typing import Any

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.checker import check_schedule
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.problem import Floats
from cigar_core.planning.plan import PlanOf


class Schedule(PlanOf[Shop]):
    rule = "most work left goes first"
    measure = "Finishing time"
    better = "shorter"

    @property
    def start(self) -> Floats:
        """The start of each operation, in the shop's order."""
        return np.asarray(self.decisions, np.float64)

    @property
    def end(self) -> Floats:
        return self.start + self.problem.duration

    @property
    def objective(self) -> float:
        """The makespan."""
        return float(self.end.max())

    @property
    def bottleneck(self) -> str:
        """The machine with the most work."""
        return self.problem.machine_names[int(self.machine_load()["busy"].argmax())]

    def check(self, claimed: float) -> None:
        check_schedule(self.problem, self.start, claimed)

    def table(self) -> pd.DataFrame:
        rows = [operation[:3] for operation in self.problem.operations()]
        table = pd.DataFrame(rows, columns=["job", "step", "machine"])
        return table.assign(start=self.start, end=self.end)

    def as_data(self, *, numbered: bool) -> dict[str, Any]:
        operations = self.table().assign(step=self.problem.positions())
        if numbered:
            operations = operations.astype({"job": int, "machine": int})
        bottleneck = int(self.bottleneck) if numbered else self.bottleneck
        return {"bottleneck": bottleneck, "operations": operations.to_dict("records")}

    def remarks(self) -> list[str]:
        load = self.machine_load()["load"].max()
        return [f"The bottleneck is machine “{self.bottleneck}”, {load:.0%} busy."]

    def machine_load(self) -> pd.DataFrame:
        """A row for each machine. `load` is its busy share of the makespan."""
        shop, names = self.problem, self.problem.machine_names
        busy = np.bincount(shop.machine, shop.duration, len(names))
        return pd.DataFrame(
            {
                "machine": list(names),
                "operations": np.bincount(shop.machine, minlength=len(names)),
                "busy": busy,
                "idle": np.maximum(self.objective - busy, 0),
                "load": busy / (self.objective or 1),
            }
        )
