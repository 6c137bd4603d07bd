"""The one GA loop. It knows no domain and no particular kind of memory."""

from cigar_core.engine.injection import Newcomers, Schedule
from cigar_core.engine.loop import Source, evolve
from cigar_core.engine.population import Population, elitist, generational
from cigar_core.engine.run import NO_CASE, Run
from cigar_core.engine.search import Rules, Search

__all__ = [
    "NO_CASE",
    "Newcomers",
    "Population",
    "Rules",
    "Run",
    "Schedule",
    "Search",
    "Source",
    "elitist",
    "evolve",
    "generational",
]
