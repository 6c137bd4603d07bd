"""Plans as files to hand out."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from cigar_core.output.spreadsheets import to_csv
from cigar_core.planning.plan import Plan
from cigar_core.planning.workbook import to_xlsx


class Download(NamedTuple):
    """A download: the label of its button, and what makes its content from a plan."""

    label: str
    write: Callable[[Any], bytes]


def plan_csv(plan: Plan) -> bytes:
    return to_csv(tidy(plan.table()))


def plan_xlsx(plan: Plan, sheet: str = "Plan") -> bytes:
    return to_xlsx({sheet: tidy(plan.table())})


COMMON_FILES = {".xlsx": Download("Excel", plan_xlsx), ".csv": Download("CSV", plan_csv)}


def tidy(table: pd.DataFrame) -> pd.DataFrame:
    """Round in place: 0.30000000000000004 to 0.3, and 12.0 to 12 in a column of whole numbers."""
    for heading in table.select_dtypes("float"):
        values = table[heading].map(lambda value: float(f"{value:.14g}"))
        table[heading] = values.astype("int64") if (values % 1 == 0).all() else values
    return table
