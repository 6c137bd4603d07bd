"""The job-shop solver: tabu search on every individual of a population that is kept diverse."""

from cigar_core.solve.shop.planner import ShopPlanner
from cigar_core.solve.shop.tabu import tabu_improve

__all__ = ["ShopPlanner", "tabu_improve"]
