"""A small problem on named parameters, and a record of a function's calls."""

import math

from cigar_core import Choice, Integer, Real

SPACE = {"rate": Real(1e-4, 1, log=True), "layers": Integer(1, 8), "kind": Choice(["a", "b"])}


def loss(p):
    return (math.log10(p["rate"]) + 2) ** 2 + (p["layers"] - 5) ** 2 / 4 + (p["kind"] != "b")


class Recorded:
    """A function that notes its points, and raises `error` in the place of call number `at`."""

    def __init__(self, function, error=None, at=None):
        self.function, self.error, self.at, self.points = function, error, at, []

    def __call__(self, point):
        if len(self.points) == self.at:
            self.at = None
            raise self.error
        self.points.append(point)
        return self.function(point)

    @property
    def keys(self):
        return [tuple(p.values() if isinstance(p, dict) else p.tolist()) for p in self.points]
