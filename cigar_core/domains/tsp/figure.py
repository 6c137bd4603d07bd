from cigar_core.domains.base import Drawing
from cigar_core.domains.tsp.map import CAPTION, tour_map
from cigar_core.domains.tsp.problem import Cities
from cigar_core.encodings.permutations import normalise_tours
from cigar_core.numerics.problem import Genome


def draw(cities: Cities, genome: Genome) -> Drawing:
    # Two drawings of one map then start at the same city.
    order = normalise_tours(genome[None])[0]
    facts = {"Tour length": f"{cities.evaluate(genome[None])[0]:,.0f}", "Cities": str(len(order))}
    return Drawing(tour_map(cities.points, order), CAPTION, facts)
