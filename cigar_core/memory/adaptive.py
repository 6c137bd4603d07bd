"""Adaptive CIGAR."""

from cigar_core.engine import Search
from cigar_core.memory.method import Method
from cigar_core.problem import Genomes, Ints


class Adaptive(Method):
    def founders(self, search: Search) -> tuple[Genomes, Ints] | None:
        cases = self.case_base.finals[::-1][: self.settings.working_set]
        return (self.case_base.genomes[cases], cases) if len(cases) else None
