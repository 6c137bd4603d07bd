from numpy.random import Generator

from cigar_core.engine import Run, Search, Source, evolve
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Floats
from cigar_core.settings.own_methods import Described
from cigar_core.settings.search import SearchSettings


class Method(Source, Described):
    """A way of using a case base. This one ignores it: the plain GA.

    One object serves a whole stream. Whatever it learns must follow from the case base alone,
    so that a stored run can be replayed, and a stored memory continued, by a new object.
    """

    recent_genomes = 0
    """How many of the latest genomes the method reads from `Search.scored_genomes`."""
    signature: Floats
    rng: Generator

    def __init__(self, settings: SearchSettings, case_base: CaseBase) -> None:
        self.settings = settings
        self.case_base = case_base
        self.size = settings.injection_size
        self.interval = settings.injection_interval

    def begin(self, signature: Floats, rng: Generator) -> None:
        """Called before each problem, with a random stream that the GA does not share."""
        self.signature = signature
        self.rng = rng

    def solve(self, search: Search) -> Run:
        return evolve(search, self)
