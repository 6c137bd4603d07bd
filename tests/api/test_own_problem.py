import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cigar_core
from cigar_core import Bits, FitnessError, Permutation, Reals, Sequence, SettingsError, optimise

pytestmark = pytest.mark.usefixtures("home")
WANTED = np.array([3, 1, 0, 2, 4])


@pytest.mark.parametrize("vectorised", [False, True])
@pytest.mark.parametrize("maximise", [False, True])
@pytest.mark.parametrize(
    ("encoding", "target"),
    [
        (Bits(5), WANTED % 2),
        (Permutation(5), WANTED),
        (Sequence(5, 5), WANTED),
        (Reals(5, -1, 5), WANTED),
    ],
)
def test_any_encoding_in_either_direction(encoding, target, maximise, vectorised):
    def fitness(genome):
        return (-1 if maximise else 1) * (np.abs(genome - target).sum(axis=-1) + 7)

    found = optimise(fitness, encoding, maximise=maximise, vectorised=vectorised)
    assert found.genome == pytest.approx(target, abs=0.1)
    assert found.value == fitness(found.genome)


def test_equal_fitness_everywhere():
    found = optimise(lambda genome: -3, Bits(8), maximise=True, memory="flat")
    assert (found.value, found.evaluations_to_best) == (-3, 1)
    assert optimise(lambda genome: -3, Bits(8), maximise=True, memory="flat").remembered == 1


@pytest.mark.parametrize("maximise", [False, True])
def test_nan_ranks_worst_and_is_counted(maximise):
    given = []

    def fitness(genome):
        given.append(np.nan if genome[0] else genome.sum())
        return given[-1]

    found = optimise(fitness, Bits(10), maximise=maximise)
    assert found.value == (9 if maximise else 0)
    assert found.unusable == np.isnan(given).sum() > 0
    with pytest.raises(FitnessError, match="NaN"):
        optimise(lambda genome: np.nan, Bits(10), maximise=maximise)


@pytest.mark.parametrize("vectorised", [False, True])
def test_an_exception_names_the_genome_and_loses_nothing(vectorised):
    def fragile(genome):
        if (genome.sum(axis=-1) == 4).any():
            raise ZeroDivisionError("too many")
        return genome.sum(axis=-1)

    optimise(sum, Bits(4), maximise=True, memory="kept")
    with pytest.raises(FitnessError, match=r"too many.* genome \[1, 1, 1, 1\]"):
        optimise(fragile, Bits(4), maximise=True, memory="kept", vectorised=vectorised)
    assert cigar_core.list_case_bases() == {"kept": 1}


def test_a_function_cannot_spoil_the_population_or_return_the_wrong_shape():
    def spoiling(genome):
        total = genome.sum() * 200
        genome[:] = 9
        return total

    assert optimise(spoiling, Bits(6), maximise=True).genome.tolist() == [1] * 6
    with pytest.raises(FitnessError, match="one number for each"):
        optimise(np.sum, Bits(6), maximise=True, vectorised=True)


def test_a_named_memory_lasts_between_programs_and_helps():
    call = "optimise(sum, Bits(90), maximise=True, memory='m', generations=300)"
    program = f"from cigar_core import Bits, optimise; {call}"
    subprocess.run([sys.executable, "-c", program], check=True)
    cold, warm = (
        optimise(sum, Bits(90), maximise=True, memory=m, generations=3) for m in (None, "m")
    )
    assert warm.value == 90 > cold.value


def test_a_memory_refuses_genomes_of_another_kind():
    optimise(sum, Bits(4), maximise=True, memory="small")
    with pytest.raises(SettingsError, match=r"holds Bits\(length=4\), maximised"):
        optimise(sum, Permutation(4), maximise=True, memory="small")
    with pytest.raises(SettingsError, match=r"not Bits\(length=4\), minimised"):
        optimise(sum, Bits(4), maximise=False, memory="small")


def test_a_sequence_can_find_a_symbol_that_it_started_without():
    found = optimise(
        lambda genes: abs(genes[0] - 177),
        Sequence(1, 300),
        maximise=False,
        population=4,
        generations=2000,
    )
    assert found.value == 0


def test_a_tour_takes_any_square_table_and_no_other():
    assert cigar_core.Tour([[0, 1], [1, 0]]).length == 2
    with pytest.raises(SettingsError, match="square"):
        cigar_core.Tour(np.zeros((5, 2)))


def test_a_memory_kept_at_hand_acts_like_one_read_afresh():
    def solve(weights, memory):
        sizes = {"population": 10, "generations": 6, "working_set": 3}
        found = optimise(weights.dot, Bits(40), maximise=True, memory=memory, **sizes)
        return found.value, found.evaluations_to_best

    rng = np.random.default_rng(0)
    for weights in rng.normal(size=40) + rng.normal(0, 0.5, (15, 40)):
        with ThreadPoolExecutor(1) as new_thread:
            assert solve(weights, "kept") == new_thread.submit(solve, weights, "afresh").result()


def test_a_result_outlives_a_store_that_cannot_be_written():
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    optimise(sum, Bits(8), maximise=True, memory="kept")

    def filling_the_disk(genome):
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
        return sum(genome)

    try:
        with pytest.warns(UserWarning, match="not remembered|no longer saved") as warned:
            found = optimise(filling_the_disk, Bits(8), maximise=True, memory="kept")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (found.value, found.remembered) == (8, 1)
    assert [warning.filename for warning in warned] == [__file__] * 2
    assert cigar_core.list_case_bases() == {"kept": 1}


def test_a_search_goes_ahead_without_a_store_that_cannot_be_opened(home):
    home.write_text("not a folder")
    with pytest.warns(UserWarning, match="not remembered. The data folder"):
        assert optimise(sum, Bits(8), maximise=True, memory="kept").value == 8


def test_the_function_runs_under_its_callers_numpy_settings():
    seen = set()

    def loss(genome):
        seen.add(np.geterr()["over"])
        return genome @ genome

    with np.errstate(over="raise"):
        optimise(loss, Reals(3, -1, 1), maximise=False, evaluations=100)
    assert seen == {"raise"}


def test_a_gradient_of_many_genes_is_taken_in_batches():
    sizes = []

    def loss(genomes):
        sizes.append(len(genomes))
        return ((genomes - 0.3) ** 2).sum(axis=1)

    found = optimise(loss, Reals(600, -1, 1), maximise=False, vectorised=True, evaluations=4000)
    assert max(sizes) <= 256
    assert found.value < 1e-3
