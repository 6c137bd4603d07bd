"""Scores and genes as they appear in sentences."""

from collections.abc import Iterable
from itertools import groupby

MOST_SPANS = 8


def figure(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"


def gene_list(genes: Iterable[int]) -> str:
    """Such as `genes 0–3, 7, 9`."""
    ordered, spans = sorted(genes), []
    for _, neighbours in groupby(enumerate(ordered), lambda entry: entry[1] - entry[0]):
        run = [str(gene) for _, gene in neighbours]
        spans += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    more = " and more" if len(spans) > MOST_SPANS else ""
    return f"{'gene' if len(ordered) == 1 else 'genes'} {', '.join(spans[:MOST_SPANS])}{more}"
