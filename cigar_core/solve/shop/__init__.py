"""The job-shop solver: tabu search on every individual of a population that is kept diverse."""

from cigar_core.solve.shop.planner import ShopPlanner

__all__ = ["ShopPlanner"]
