"""The class of each method, and one run of a method on one problem."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from cigar_core.domains import DomainProblem
from cigar_core.engine import Rules, Run, Search
from cigar_core.errors import CigarError
from cigar_core.experiment.stream import Purpose, random_stream
from cigar_core.memory.cases import CaseBase
from cigar_core.memory.custom import WithoutMemory
from cigar_core.memory.method import Method
from cigar_core.numerics.problem import Improve
from cigar_core.settings.own_methods import own_class, own_method_table
from cigar_core.settings.search import SearchSettings

Stop = Callable[[], bool]
MethodClass = Callable[[SearchSettings, CaseBase], Method]

IMPLEMENTATIONS = {
    "ga": "cigar_core.memory.method:Method",
    "cigar": "cigar_core.memory.injection:Cigar",
    "adaptive": "cigar_core.memory.adaptive.method:Adaptive",
    "no-memory": "cigar_core.memory.adaptive.method:NoMemory",
    "cigar-problem": "cigar_core.memory.seeding:ProblemSimilarity",
    "hypothesis": "cigar_core.explain.hypothesis:Hypothesis",
    "random-cases": "cigar_core.memory.injection:RandomCases",
    "final-only": "cigar_core.memory.injection:FinalOnly",
    "immigrants": "cigar_core.memory.injection:Immigrants",
    "previous-best": "cigar_core.memory.seeding:PreviousBest",
}


def method_class(name: str) -> MethodClass:
    """It can be sent to a process that does not know an own method's name."""
    built_in = IMPLEMENTATIONS.get(name)
    kind: type[Method] = resolve_name(built_in) if built_in else own_class(name)
    return kind if built_in or name in own_method_table() else partial(WithoutMemory, kind)


def make_method(name: str, settings: SearchSettings, case_base: CaseBase) -> Method:
    return method_class(name)(settings, case_base)


def make_rules(settings: SearchSettings, improve: Improve | None = None) -> Rules:
    sizes = settings.population, settings.budget
    return Rules(*sizes, settings.crossover, settings.mutation, improve=improve)


def search_with(
    method: Method,
    problem: DomainProblem,
    place: tuple[int, int],
    *,
    improve: Improve | None = None,
    keep_history: bool = False,
    stop: Stop | None = None,
) -> tuple[Run, Search]:
    """One run, whose luck depends only on the seed and its `place`: its repeat and problem."""
    settings, stored = method.settings, method.case_base.genomes
    method.begin(problem.signature, random_stream(settings.seed, Purpose.RETRIEVAL, *place))
    search = Search(
        problem,
        make_rules(settings, improve),
        random_stream(settings.seed, Purpose.SEARCH, *place),
        keep_history=keep_history,
        keep_recent=method.recent_genomes,
        stop=stop,
    )
    if len(stored) and stored.shape[1] != search.encoding.length:
        raise CigarError(
            f"Problems that share a memory need genomes of one length: the earlier ones had "
            f"{stored.shape[1]} genes and this one has {search.encoding.length}."
        )
    return method.solve(search), search
