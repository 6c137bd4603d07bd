"""Genes, problems and generations as they appear in sentences."""

from collections.abc import Iterable
from itertools import groupby

MOST_SPANS = 8


def numbered(noun: str, numbers: Iterable[int]) -> str:
    """Such as `genes 0–3, 7, 9`."""
    ordered, spans = sorted(set(numbers)), []
    for _, neighbours in groupby(enumerate(ordered), lambda entry: entry[1] - entry[0]):
        run = [str(number) for _, number in neighbours]
        spans += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    more = " and more" if len(spans) > MOST_SPANS else ""
    return f"{noun}{'' if len(ordered) == 1 else 's'} {', '.join(spans[:MOST_SPANS])}{more}"


def generation_span(first: int, last: int) -> str:
    return f"generation {first}" if first == last else f"generations {first} to {last}"
