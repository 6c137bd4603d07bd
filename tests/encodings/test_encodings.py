import math
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from cigar_core.encodings import Bits, Permutation, Reals, Sequence, Tour
from cigar_core.encodings.shared import MAX_LENGTH
from cigar_core.errors import SettingsError


def tour(length):
    points = np.random.default_rng(length).random((length, 2))
    return Tour(np.linalg.norm(points[:, None] - points, axis=2))


ENCODINGS = {
    "bits": Bits,
    "uniform bits": lambda length: Bits(length, uniform=True),
    "sequence": lambda length: Sequence(length, 7),
    "permutation": Permutation,
    "tour": tour,
    "reals": lambda length: Reals(length, -2, 3),
}
every_encoding = pytest.mark.parametrize("kind", ENCODINGS)
examples = settings(derandomize=True, deadline=None, database=None, max_examples=30)
LENGTHS, SEEDS = st.integers(1, 70), st.integers(0, 2**32)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def is_valid(encoding, genomes):
    if genomes.shape[1] != encoding.length or not genomes.flags.c_contiguous:
        return False
    match encoding:
        case Bits():
            return np.isin(genomes, [0, 1]).all()
        case Sequence():
            return np.isin(genomes, range(encoding.symbols)).all()
        case Reals():
            return ((encoding.low <= genomes) & (genomes <= encoding.high)).all()
    return (np.sort(genomes) == np.arange(encoding.length)).all()


def couples(count, children, rng):
    pairs = rng.integers(count, size=(children, 2))
    return np.hstack([pairs, pairs[:, ::-1]]).reshape(-1, 2)[:children]


def lcs(one, other):
    table = [[0] * (len(other) + 1) for _ in range(len(one) + 1)]
    for (i, a), (j, b) in product(enumerate(one), enumerate(other)):
        table[i + 1][j + 1] = table[i][j] + 1 if a == b else max(table[i][j + 1], table[i + 1][j])
    return table[-1][-1]


def smallest_spelling(trip):
    return min(way[at:] + way[:at] for way in (trip, trip[::-1]) for at in range(len(trip)))


def slow_similarity(encoding, one, other):
    length = encoding.length
    match encoding:
        case Bits():
            return sum(a == b for a, b in zip(one, other, strict=True)) / length
        case Reals():
            corners = [encoding.low] * length, [encoding.high] * length
            return 1 - math.dist(one, other) / math.dist(*corners)
        case Tour():
            return lcs(smallest_spelling(one), smallest_spelling(other)) / length
    return lcs(one, other) / length


def mutated(encoding, rate, rng, count=4000):
    before = encoding.random(count, rng)
    after = before.copy()
    encoding.mutate(after, rate, rng)
    return before, after


def by_chance(expected, trials):
    """`expected`, give or take four standard errors."""
    return pytest.approx(expected, abs=4 * math.sqrt(expected * (1 - expected) / trials))


@every_encoding
@examples
@given(LENGTHS, SEEDS, st.integers(1, 9), st.floats(0, 1))
def test_operators_give_valid_genomes_and_leave_parents_alone(kind, length, seed, count, rate):
    encoding, rng = ENCODINGS[kind](length), np.random.default_rng(seed)
    genomes = encoding.random(5, rng)
    before = genomes.copy()
    children = encoding.cross(genomes, couples(5, count, rng), rng)
    assert is_valid(encoding, genomes)
    assert is_valid(encoding, children)
    assert (len(children), children.dtype) == (count, genomes.dtype)
    encoding.mutate(children, rate, rng)
    assert is_valid(encoding, children)
    assert np.array_equal(genomes, before)


@every_encoding
@examples
@given(LENGTHS, SEEDS)
def test_a_parent_named_twice_is_copied(kind, length, seed):
    encoding, rng = ENCODINGS[kind](length), np.random.default_rng(seed)
    genomes, chosen = encoding.random(5, rng), rng.integers(5, size=7)
    children = encoding.cross(genomes, np.column_stack([chosen, chosen]), rng)
    assert np.array_equal(children, genomes[chosen])


@examples
@given(st.integers(1, 700), st.sampled_from([1, 2, 15, 30_000]), SEEDS)
def test_long_sequences_have_the_common_subsequences_that_rapidfuzz_finds(length, symbols, seed):
    encoding, rng = Sequence(length, symbols), np.random.default_rng(seed)
    these = encoding.random(3, rng)
    those = np.vstack([encoding.random(60, rng) // 2, np.roll(these, 70, axis=1)])
    expected = cdist(these.tolist(), those.tolist(), scorer=LCSseq.similarity) / length
    assert np.array_equal(encoding.similarity(these, those), expected)


@every_encoding
@examples
@given(LENGTHS, SEEDS)
def test_similarity_matches_its_slow_definition(kind, length, seed):
    encoding = ENCODINGS[kind](length)
    those = encoding.random(3, np.random.default_rng(seed))
    rows = those.tolist()
    expected = [[slow_similarity(encoding, one, other) for other in rows] for one in rows[:2]]
    assert encoding.similarity(those[:2], those) == pytest.approx(np.array(expected))


@every_encoding
def test_the_seed_decides_everything(kind):
    encoding = ENCODINGS[kind](30)

    def breed(seed):
        rng = np.random.default_rng(seed)
        children = encoding.cross(encoding.random(8, rng), couples(8, 8, rng), rng)
        encoding.mutate(children, 0.5, rng)
        return children.tolist()

    assert breed(1) == breed(1) != breed(2)


@every_encoding
def test_children_are_new_but_resemble_both_parents(kind, rng):
    encoding = ENCODINGS[kind](40)
    genomes = encoding.random(200, rng)
    children = encoding.cross(genomes, np.tile([[0, 1], [1, 0]], (100, 1)), rng)
    likeness = encoding.similarity(children, genomes)
    assert (likeness[:, :2].max(axis=1) < 1).mean() > 0.7
    assert likeness[:, :2].mean(axis=0).min() > likeness[:, 2:].mean() + 0.02


@every_encoding
def test_no_mutation_at_rate_zero(kind, rng):
    assert np.array_equal(*mutated(ENCODINGS[kind](20), 0.0, rng))


@pytest.mark.parametrize("kind", ["bits", "reals"])
@pytest.mark.parametrize("rate", [0.01, 0.05, 0.5, 1.0])
def test_each_bit_or_number_mutates_at_the_stated_rate(kind, rate, rng):
    changed = np.not_equal(*mutated(ENCODINGS[kind](20), rate, rng))
    assert changed.mean() == by_chance(rate, changed.size)
    assert changed.mean(axis=0).tolist() == [by_chance(rate, len(changed))] * 20


def test_a_sequence_also_gets_one_fresh_gene_at_the_stated_rate(rng):
    genomes = np.zeros((20_000, 20), np.int16)
    Sequence(20, 7).mutate(genomes, 0.3, rng)
    assert np.count_nonzero(genomes, axis=1).max() == 1
    assert genomes.any(axis=1).mean() == by_chance(0.3 * 6 / 7, len(genomes))


@pytest.mark.parametrize(("kind", "alleles_differ"), [("permutation", 1), ("sequence", 6 / 7)])
@pytest.mark.parametrize("rate", [0.05, 0.5, 1.0])
def test_each_genome_gets_one_swap_at_the_stated_rate(kind, alleles_differ, rate, rng):
    encoding = Sequence(20, 7, resets=False) if kind == "sequence" else ENCODINGS[kind](20)
    before, after = mutated(encoding, rate, rng)
    changes = (before != after).sum(axis=1)
    assert set(changes) == {0, 2}
    assert np.array_equal(np.sort(before), np.sort(after))
    assert (changes > 0).mean() == by_chance(rate * 19 / 20 * alleles_differ, len(changes))


@pytest.mark.parametrize("rate", [0.2, 1.0])
def test_a_tour_tries_a_swap_at_the_stated_rate_and_keeps_it_if_shorter(rate, rng):
    encoding = tour(20)
    before, after = mutated(encoding, rate, rng)
    was, now = (encoding.distances[t, np.roll(t, 1, axis=1)].sum(axis=1) for t in (before, after))
    changed = (before != after).any(axis=1)
    assert (now[changed] < was[changed]).all()
    # A swap undoes itself, so half of all swaps of random tours shorten them.
    assert changed.mean() == by_chance(rate * 19 / 20 / 2, len(changed))


@pytest.mark.parametrize(("kind", "two_point"), [("bits", 1), ("sequence", 1), ("uniform bits", 0)])
def test_siblings_share_out_their_parents_genes(kind, two_point, rng):
    encoding = ENCODINGS[kind](40)
    genomes = np.repeat([[0], [1]], 40, axis=1).astype(encoding.random(1, rng).dtype)
    children = encoding.cross(genomes, np.tile([[0, 1], [1, 0]], (200, 1)), rng)
    assert (children[::2] + children[1::2] == 1).all()
    cuts = np.count_nonzero(np.diff(children), axis=1)
    assert cuts.max() == 2 if two_point else cuts.mean() == pytest.approx(19.5, abs=1)


def test_greedy_crossover_takes_the_nearer_unvisited_successor(rng):
    encoding = tour(25)
    genomes, parents = encoding.random(30, rng), couples(30, 60, rng)
    for child, pair in zip(encoding.cross(genomes, parents, rng).tolist(), parents, strict=True):
        successors = [dict(pairwise([*parent, parent[0]])) for parent in genomes[pair].tolist()]
        for place, (here, chosen) in enumerate(pairwise(child)):
            if free := {following[here] for following in successors} - set(child[:place]):
                assert chosen == min(free, key=encoding.distances[here].__getitem__)


@examples
@given(st.integers(1, 70), SEEDS, st.integers(0, 70), st.sampled_from([1, -1]))
def test_a_tour_is_the_same_from_any_start_in_either_direction(length, seed, turn, direction):
    encoding = tour(length)
    tours = encoding.random(4, np.random.default_rng(seed))
    turned = np.roll(tours, turn, axis=1)[:, ::direction].copy()
    assert (encoding.similarity(tours, turned).diagonal() == 1).all()


def test_the_longest_genomes_do_not_overflow(rng):
    opposites = np.repeat([[0], [1]], MAX_LENGTH, axis=1).astype(np.uint8)
    assert Bits(MAX_LENGTH).similarity(opposites, opposites).tolist() == [[1, 0], [0, 1]]
    encoding = Permutation(MAX_LENGTH)
    children = encoding.cross(encoding.random(2, rng), np.array([[0, 1], [1, 0]]), rng)
    assert is_valid(encoding, children)
    assert encoding.similarity(children[:1], children[:1]) == 1


@pytest.mark.parametrize("kind", ["bits", "sequence", "permutation", "reals"])
@pytest.mark.parametrize("length", [0, MAX_LENGTH + 1, 2.5])
def test_a_bad_length_is_refused(kind, length):
    with pytest.raises(SettingsError, match="length must be a whole number from 1 to 30,000"):
        ENCODINGS[kind](length)


@pytest.mark.parametrize(("low", "high"), [(1, 1), (2, 1), (0, math.inf), (math.nan, 1)])
def test_a_bad_range_is_refused(low, high):
    with pytest.raises(SettingsError, match="low must be below high"):
        Reals(3, low, high)


def test_parents_that_are_one_round_trip_give_it_again_from_any_city():
    rng = np.random.default_rng(0)
    trip = rng.permutation(7).astype(np.int16)
    parents = np.array([trip, np.roll(trip, 3)])
    children = Tour(rng.random((7, 7))).cross(parents, np.tile([0, 1], (200, 1)), rng)
    assert set(map(tuple, children)) == {tuple(np.roll(trip, turn)) for turn in range(7)}
