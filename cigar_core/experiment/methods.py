"""What carries out each method."""

from pkgutil import resolve_name

from cigar_core.engine import Rules
from cigar_core.memory.cases import CaseBase
from cigar_core.memory.method import Method
from cigar_core.settings import SearchSettings

IMPLEMENTATIONS = {
    "ga": "cigar_core.memory.method:Method",
    "cigar": "cigar_core.memory.injection:Cigar",
    "adaptive": "cigar_core.memory.adaptive:Adaptive",
    "cigar-problem": "cigar_core.memory.seeding:ProblemSimilarity",
    "random-cases": "cigar_core.memory.injection:RandomCases",
    "final-only": "cigar_core.memory.injection:FinalOnly",
    "immigrants": "cigar_core.memory.injection:Immigrants",
    "previous-best": "cigar_core.memory.seeding:PreviousBest",
}


def make_method(name: str, settings: SearchSettings, case_base: CaseBase) -> Method:
    method: Method = resolve_name(IMPLEMENTATIONS[name])(settings, case_base)
    return method


def make_rules(settings: SearchSettings) -> Rules:
    return Rules(settings.population, settings.budget, settings.crossover, settings.mutation)
