"""Recorded problems: a sensor's curve is fitted to each day's readings, twelve days in a row."""

from dataclasses import dataclass

import numpy as np

from cigar_core import Reals, run_experiment

LOADS = np.linspace(0, 1, 30)


@dataclass
class Calibration:
    readings: np.ndarray
    encoding = Reals(4, low=-5, high=5)
    maximise = False
    objective = "Error of the fit"

    def evaluate(self, genomes):
        curves = genomes @ np.vander(LOADS, 4).T
        return np.sqrt(np.mean((curves - self.readings) ** 2, axis=1))


# These readings are made up. Load yours here, oldest first.
DAYS = [Calibration(np.sin(3 * LOADS + day / 50)) for day in range(12)]

if __name__ == "__main__":
    results = run_experiment(DAYS, population=20, evaluations=200, workers=2)
    print(results.verdict)
    print("Stored as", results.save())
