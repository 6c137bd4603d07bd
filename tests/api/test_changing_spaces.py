"""A memory of `optimise` whose parameters or genomes change from one problem to the next."""

import numpy as np
import pytest

from cigar_core import Bits, Choice, Integer, Permutation, Real, Reals, Sequence, Tour, optimise
from cigar_core.encodings import Parameters
from cigar_core.encodings.spaces import Space, carry
from tests.api.spaces import SPACE, Recorded, loss

pytestmark = pytest.mark.usefixtures("home")


@pytest.mark.parametrize(
    ("space", "start"),
    [
        (SPACE | {"decay": Real(0, 1)}, {"rate": 0.01, "layers": 5, "kind": "b"}),
        ({"kind": SPACE["kind"], "rate": SPACE["rate"]}, {"rate": 0.01, "kind": "b"}),
        (SPACE | {"rate": Real(0.001, 0.5), "layers": Integer(6, 99)}, {"rate": 0.01, "layers": 6}),
        (SPACE | {"kind": Choice(["b", "c", "a", "d"])}, {"layers": 5, "kind": "b"}),
        (SPACE | {"layers": Choice([9, 5, 2, 1]), "kind": Choice(["z"])}, {"layers": 5}),
    ],
    ids=["added", "dropped", "ranges", "option", "kinds"],
)
def test_the_next_search_starts_from_the_values_of_the_same_names(space, start):
    options = {"maximise": False, "memory": "daily"}
    optimise(loss, SPACE, target=1e-3, **options)
    recorded = Recorded(lambda p: loss({"layers": 5} | p))
    best = optimise(recorded, space, evaluations=12, **options)
    first = recorded.points[0] | {"rate": round(recorded.points[0]["rate"], 2)}
    assert start.items() <= first.items()
    assert (best.remembered, best.helped_by) == (1, [1])
    assert optimise(loss, SPACE, evaluations=12, **options).value <= 1e-3


def test_a_longer_genome_starts_from_the_shorter_answer():
    optimise(sum, Bits(60), maximise=True, memory="m", target=60)
    assert optimise(sum, Bits(63), maximise=True, memory="m", evaluations=10).value >= 60


def random_parameters(rng):
    def one(low):
        kinds = [
            Real(low, low + 10 * rng.random() + 0.1, log=bool(rng.integers(2))),
            Integer(low, low + rng.integers(9), log=bool(rng.integers(2))),
            Choice(list(rng.choice(["a", "2", "inf", "3.5", "nan"], rng.integers(1, 5)))),
        ]
        return kinds[rng.integers(3)]

    names = rng.choice(list("pqrs"), rng.integers(1, 5), replace=False).tolist()
    return Parameters({name: one(int(rng.integers(1, 9))) for name in names})


@pytest.mark.parametrize(
    "make",
    [
        lambda rng, n: Bits(n),
        lambda rng, n: Permutation(n),
        lambda rng, n: Tour(np.ones((n, n))),
        lambda rng, n: Sequence(n, rng.integers(1, 6)),
        lambda rng, n: Reals(n, -rng.random(n), rng.random()),
        lambda rng, n: random_parameters(rng),
    ],
)
def test_a_carried_genome_is_valid_and_the_same_space_changes_none(make):
    rng = np.random.default_rng(0)
    for _ in range(60):
        old, new = (make(rng, rng.integers(1, 9)) for _ in range(2))
        genomes = old.random(4, rng)
        space = Space.model_validate_json(Space.of(old, True).model_dump_json())
        carried = carry(genomes, space, new, rng)
        assert new.holds(carried)
        assert carried.shape == (4, new.length)
        assert carry(genomes, space, old, rng) == pytest.approx(genomes)
        if isinstance(new, Parameters):
            assert (new.snap(carried.copy()) == carried).all()


def test_helped_by_names_the_problem_of_the_same_family():
    def solve(centre):
        def bowl(p):
            return (p["x"] - centre) ** 2 + abs(p["n"] - 3)

        space = {"x": Real(-9, 9), "n": Integer(0, 6)}
        return optimise(bowl, space, maximise=False, memory="m", evaluations=30).helped_by

    assert [solve(centre) for centre in (-5, 5, -5.1, 5.1)] == [[], [1], [1], [2]]
