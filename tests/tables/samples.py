"""The sample files, each standing for a kind, and what must come of them."""

import csv
from pathlib import Path
from typing import NamedTuple

INPUTS = Path(__file__).parent / "inputs"
REFUSALS = {
    "unknown-type.tsp": "XRAY1.*EUC_2D",
    "negative-duration.csv": "Row 3.*negative",
    "formulas-never-calculated.xlsx": "Row 2.*formula with no saved result",
    "swapped-position.csv": "Row 5 lies far.*swapped",
    "thousands-point.csv": "Row 3.*1.250",
    "no-road-zero.csv": "Row 2.*What does 0 mean",
}
ANSWERS = {
    "swapped-position.csv": ("Swap them", 104.62),
    "thousands-point.csv": ("The point marks thousands", 2240),
    "no-road-zero.csv": ("There is no road", 81),
}


class Sample(NamedTuple):
    path: Path
    refusal: str | None
    answer: str | None
    """The first choice, if the refusal is a question."""
    objective: float | None

    def __str__(self):
        return self.path.name


def _sample(folder, case):
    name, expected = case["file"], case["objective"].split()[0]
    answer, objective = ANSWERS.get(name, (None, None if name in REFUSALS else float(expected)))
    return Sample(folder / name, REFUSALS.get(name), answer, objective)


SAMPLES = [
    _sample(table.parent, case)
    for table in sorted(INPUTS.glob("**/expected.csv"))
    for case in csv.DictReader(table.read_text().splitlines())
]
