"""Round trips through named stops."""

from cigar_core.solve.tour.distances import distance_matrix
from cigar_core.solve.tour.planner import TourPlanner, tour_improver

__all__ = ["TourPlanner", "distance_matrix", "tour_improver"]
