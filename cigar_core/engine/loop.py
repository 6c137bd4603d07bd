from collections.abc import Callable

from cigar_core.engine.population import select
from cigar_core.engine.run import Run
from cigar_core.engine.search import Search
from cigar_core.problem import Genomes, Ints


class Source:
    """Where individuals from outside a run come from. This one has none: the plain GA."""

    def founders(self, search: Search) -> tuple[Genomes, Ints] | None:
        """Genomes, with their case numbers, that take places in the first population."""
        return None

    def inject(self, search: Search) -> None:
        """Called before every generation, to `audition` and `admit` newcomers."""


def evolve(search: Search, source: Source, stop: Callable[[], bool] | None = None) -> Run:
    """Run until the budget is spent or `stop`, asked once a generation, says so."""
    encoding, rules, rng = search.problem.encoding, search.rules, search.rng
    search.populate(source.founders(search))
    while search.remaining and not (stop and stop()):
        source.inject(search)
        count = min(rules.population, search.remaining)
        if not count:
            break
        population = search.population
        parents = select(population.fitness, rules.crossover, rng.random(((count + 1) // 2, 3)))
        parents = parents[:count]
        children = encoding.cross(population.genomes, parents, rng)
        encoding.mutate(children, rules.mutation, rng)
        search.population = rules.survive(population, search.score_children(children, parents))
    return search.finish()
