"""`optimise` on functions that score the same genome differently."""

import numpy as np
import pytest

from cigar_core import Bits, Integer, Optimiser, Permutation, Real, Reals, optimise

pytestmark = pytest.mark.usefixtures("home")


def bowl(genome):
    return ((genome - 0.3) ** 2).sum(axis=-1)


class Noisy:
    def __init__(self, seed, noise=lambda rng, shape: rng.normal(size=shape)):
        self.rng, self.noise, self.calls = np.random.default_rng([7, seed]), noise, 0

    def __call__(self, genomes):
        self.calls += np.size(bowl(genomes))
        return bowl(genomes) + self.noise(self.rng, genomes.shape[:-1])


@pytest.mark.parametrize(
    ("encoding", "options"),
    [
        (Bits(20), {"evaluations": 600, "maximise": True}),
        (Reals(5, -1, 1), {"evaluations": 600, "maximise": False, "vectorised": True}),
        (Reals(5, -1, 1), {"evaluations": 50, "maximise": False}),
        (Reals(5, -1, 1), {"evaluations": 333, "maximise": True, "mutation": 1}),
        (Permutation(9), {"evaluations": 200, "maximise": True, "memory": "noisy"}),
        (Bits(20), {"evaluations": 4, "population": 4, "maximise": True}),
    ],
)
def test_the_value_has_no_bias_and_stays_within_the_budget(encoding, options):
    errors = []
    for seed in range(40):
        fitness = Noisy(seed)
        found = optimise(fitness, encoding, seed=seed, **options)
        assert fitness.calls == found.evaluations == options["evaluations"]
        assert found.unusable == 0
        errors.append(found.value - bowl(found.genome))
    assert abs(np.mean(errors)) < 3 * np.std(errors) / np.sqrt(len(errors))


def test_the_standard_error_is_that_of_the_draws_and_the_answer_is_good():
    found = [optimise(Noisy(seed), Bits(20), maximise=True, seed=seed) for seed in range(20)]
    assert min(one.draws for one in found) >= 100
    for one in found:
        assert one.standard_error == pytest.approx(one.draws**-0.5, rel=0.25)
        assert one.value == pytest.approx(bowl(one.genome), abs=4 * one.standard_error)
    assert np.mean([one.genome.sum() for one in found]) > 16


def test_wins_and_losses_are_noise_too():
    rng = np.random.default_rng(0)
    found = optimise(lambda genome: rng.random() < 0.3, Bits(12), maximise=True)
    assert found.value == pytest.approx(0.3, abs=0.15)


@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_rounding_is_not_noise(precision):
    rng, seen = np.random.default_rng(0), set()
    weights = rng.uniform(1, 9, 30).astype(precision)

    def shuffled_sum(genome):
        total = sum(rng.permutation(weights * genome.astype(precision)))
        seen.add((genome.tobytes(), total))
        return total

    rounded_otherwise = 0
    for seed in range(12):
        seen.clear()
        found = optimise(shuffled_sum, Bits(30), maximise=True, evaluations=60, seed=seed)
        rounded_otherwise += len(seen) > len(dict(seen))
        assert (found.draws, found.value) == (0, max(total for _, total in seen))
    assert rounded_otherwise


def test_a_noisy_search_that_is_closed_early_gets_a_warning():
    fitness, search = Noisy(0), Optimiser(Bits(6), maximise=True, evaluations=500, method="ga")
    for _ in range(200):
        [trial] = search.ask()
        search.tell(trial, fitness(trial.parameters))
    with pytest.warns(UserWarning, match="noisy"):
        search.close()


def test_noise_is_noticed_on_named_parameters_and_a_lucky_draw_is_no_target():
    rng, space = np.random.default_rng(0), {"x": Real(-1, 1), "n": Integer(0, 3)}
    found = optimise(
        lambda p: p["x"] ** 2 + p["n"] + rng.normal(0, 0.3),
        space,
        maximise=False,
        evaluations=60,
        target=-0.4,
    )
    assert (found.evaluations, found.draws) == (60, 6)
    assert found.value == pytest.approx(found.parameters["x"] ** 2, abs=0.4)


def test_noise_is_noticed_in_a_space_of_a_few_points():
    rng = np.random.default_rng(0)
    found = optimise(
        lambda p: p["n"] + rng.normal(), {"n": Integer(0, 3)}, maximise=True, evaluations=400
    )
    assert (found.parameters, found.value) == ({"n": 3}, pytest.approx(3, abs=0.3))


def test_no_lucky_draw_ends_a_search_at_its_target():
    for seed in range(20):
        options = {"maximise": False, "evaluations": 30, "target": 0.5, "seed": seed}
        found = optimise(Noisy(seed), Reals(2, -1, 1), **options)
        assert (found.ended, found.draws > 0) == ("evaluations", True)
