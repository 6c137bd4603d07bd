"""The one GA loop. It knows no domain and no particular kind of memory."""

from cigar_core.engine.fused import Donor, Offer
from cigar_core.engine.loop import Source, evolve
from cigar_core.engine.population import Population, elitist, generational
from cigar_core.engine.run import NO_CASE, Run
from cigar_core.engine.search import Rules, Search

__all__ = [
    "NO_CASE",
    "Donor",
    "Offer",
    "Population",
    "Rules",
    "Run",
    "Search",
    "Source",
    "elitist",
    "evolve",
    "generational",
]
