"""Small memories of `optimise`, for the tests of whatever shows or moves them."""

from contextlib import suppress

from cigar_core import Choice, FitnessError, Integer, Real, optimise

SPACE = {"heat": Real(0, 100), "trays": Integer(1, 6), "=mode": Choice(["=1+1", "<b>fan</b>"])}


def bake(memory, day, space=SPACE, fail_after=None, evaluations=20, **more):
    """The day's solution; None if the function was made to fail."""
    calls = []

    def error(p):
        calls.append(p)
        if fail_after and len(calls) > fail_after:
            raise RuntimeError
        return (p["heat"] - 60 - day) ** 2 + abs(p.get("trays", 3) - 3) + (p["=mode"] != "=1+1")

    with suppress(*[FitnessError] * bool(fail_after)):
        return optimise(
            error, space, maximise=False, memory=memory, evaluations=evaluations, **more
        )
    return None
