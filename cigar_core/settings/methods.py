"""The methods that an experiment can compare, with their labels, help and colours."""

from typing import NamedTuple

from cigar_core.version import ENGINE_VERSION


class MethodInfo(NamedTuple):
    label: str
    help: str
    colour: str
    remembers: bool = True
    control: str | None = None
    """If its search is not the plain GA: the method that is the same search without memory."""
    revision: int = 0
    """Raise this when a change alters the results of this method alone."""


METHODS = {
    "ga": MethodInfo(
        "Plain GA", "Starts every problem from scratch and remembers nothing.", "#E69F00", False
    ),
    "cigar": MethodInfo(
        "CIGAR",
        "The paper's method: every few generations it injects stored solutions that resemble "
        "its current best.",
        "#2B8CD6",
    ),
    "adaptive": MethodInfo(
        "Adaptive CIGAR",
        "Remembers a problem's shape as well as its answers: which changes pay, and how the "
        "valley is bent. It always runs beside its control.",
        "#009E73",
        control="no-memory",
        revision=1,
    ),
    "no-memory": MethodInfo(
        "Adaptive without memory",
        "A control: the search of Adaptive CIGAR, starting every problem with nothing remembered.",
        "#7A5230",
        False,
    ),
    "cigar-problem": MethodInfo(
        "CIGAR by problem",
        "Seeds the first population with solutions of the most similar earlier problems.",
        "#CC79A7",
    ),
    "hypothesis": MethodInfo(
        "Hypotheses",
        "No memory between problems: it studies its own run and injects guesses from the most "
        "promising region.",
        "#8E6BD8",
        False,
    ),
    "random-cases": MethodInfo(
        "Random cases", "A control: injects stored solutions picked blindly.", "#7FCDEE"
    ),
    "final-only": MethodInfo(
        "Final answers only", "A control: CIGAR that keeps only each run's last best.", "#D55E00"
    ),
    "immigrants": MethodInfo(
        "Random immigrants",
        "A control: injects fresh random solutions, not memories.",
        "#8C8C8C",
        False,
    ),
    "previous-best": MethodInfo(
        "Previous best", "A control: starts with the answer to the last problem.", "#A6A028"
    ),
}


def engine_version(methods: tuple[str, ...]) -> int:
    """An unfinished experiment can be resumed only while this stays the same."""
    return ENGINE_VERSION + sum(METHODS[method].revision for method in methods if method in METHODS)
