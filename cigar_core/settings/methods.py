"""The methods that an experiment can compare, with their labels, help and colours."""

from typing import NamedTuple


class MethodInfo(NamedTuple):
    label: str
    help: str
    colour: str
    remembers: bool = True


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
        "Tries its stored solutions on the new problem first, and builds on those that prove good.",
        "#009E73",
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
