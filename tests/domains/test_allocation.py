from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from cigar_core.domains import make_settings
from cigar_core.domains.allocation import Allocation
from cigar_core.domains.allocation.problem import KINDS


def settings(**values):
    return make_settings({"domain": "allocation", **values})


def first_problem(size, seed=0):
    return Allocation().founder(settings(platforms=size), np.random.default_rng(seed), 0)


def encode(problem, pairs):
    bits = (np.array(pairs)[..., None] >> np.arange(problem.id_bits)[::-1]) & 1
    return bits.reshape(-1, problem.encoding.length).astype(np.uint8)


def diagonal(size):
    return np.arange(size).repeat(2).reshape(size, 2)


def papers_terms(problem, genome):
    """U, V and Y from the matrices of section VI, for m platforms, n objectives and q assets."""
    m = n = problem.size
    q = m * KINDS
    carrier, kind = np.divmod(np.arange(q), KINDS)
    loaded = np.eye(m)[:, carrier]  # Γ, m × q
    delta = loaded * problem.proficiency.ravel()
    w = problem.effectiveness.reshape(q, n)
    phi = problem.synergy[:, kind][:, :, kind] * (1 - np.eye(q))
    x, omega = np.zeros((m, n)), np.zeros((n, q))
    for i, ids in enumerate(genome.reshape(m, 2, -1)):
        targets = [int("".join(map(str, bits)), 2) % n for bits in ids]
        x[i, targets] = 1
        for j in np.flatnonzero(loaded[i]):
            worth = [problem.priority[k] * delta[i, j] * w[j, k] for k in targets]
            omega[targets[np.argmax(worth)], j] = 1
    p = np.zeros((m, n))
    for i, k in product(range(m), range(n)):
        p[i, k] = 1 - np.prod(1 - loaded[i] * delta[i] * omega[k] * w[:, k])
    s = 1 - np.prod(1 - x * p, axis=0)
    return (
        problem.priority @ s,
        np.einsum("jab,ja,jb->", phi, omega, omega),
        problem.value @ (problem.risk * x).sum(axis=1),
    )


@pytest.mark.parametrize("size", [2, 3, 8, 10, 17, 32])
def test_score_and_terms_match_the_papers_formulas(size):
    rng = np.random.default_rng(size)
    problem = replace(
        first_problem(size),
        risk=rng.random((size, size)),
        synergy=rng.normal(size=(size, KINDS, KINDS)),
        weights=np.array([2.0, 3.0, 0.5]),
    )
    crowded = encode(problem, np.zeros((size, 2), int))
    genomes = np.vstack([crowded, problem.encoding.random(15, rng)])
    for genome, score in zip(genomes, problem.evaluate(genomes), strict=True):
        u, v, y = papers_terms(problem, genome)
        assert problem.terms(genome) == pytest.approx((u, v, y))
        assert score == pytest.approx(2 * u + 3 * v - 0.5 * y)


def test_the_preset_has_the_papers_80_bits_and_40_assets():
    problem = Allocation().founder(settings(), np.random.default_rng(0), 0)
    assert (problem.encoding.length, problem.proficiency.size) == (80, 40)


@pytest.mark.parametrize(("size", "seed"), list(product([2, 3, 4], range(5))))
def test_the_diagonal_beats_every_other_allocation_of_a_small_first_problem(size, seed):
    problem = first_problem(size, seed)
    everything = np.indices([size] * 2 * size).reshape(2 * size, -1).T
    best = everything[problem.evaluate(encode(problem, everything)).argmax()]
    assert best.tolist() == diagonal(size).ravel().tolist()


@pytest.mark.parametrize(("size", "seed"), list(product([10, 32], range(3))))
def test_the_diagonal_beats_near_and_far_allocations_of_a_large_first_problem(size, seed):
    problem, rng = first_problem(size, seed), np.random.default_rng(seed)
    moved = rng.random((5000, size, 2)) < rng.random((5000, 1, 1)) ** 3
    rivals = np.where(moved, rng.integers(size, size=moved.shape), diagonal(size))
    rivals = rivals[(rivals != diagonal(size)).any(axis=(1, 2))]
    best = problem.evaluate(encode(problem, diagonal(size)))[0]
    assert problem.evaluate(encode(problem, rivals)).max() < best


@pytest.mark.parametrize(("weight", "sign"), [("alpha", 1), ("beta", 1), ("gamma", -1)])
def test_every_term_counts_with_the_generated_numbers(weight, sign):
    usual = first_problem(10)
    without = Allocation().founder(settings(**{weight: 0}), np.random.default_rng(0), 0)
    genomes = usual.encoding.random(200, np.random.default_rng(1))
    contribution = sign * (usual.evaluate(genomes) - without.evaluate(genomes))
    assert contribution.mean() > 0.1
    assert contribution.std() > 0.01


@pytest.mark.parametrize("size", [2, 10, 32])
def test_swaps_keep_one_safe_objective_in_every_row_and_column(size):
    rng, founder = np.random.default_rng(0), first_problem(size)
    problem = founder
    for _ in range(50):
        previous = problem
        problem = Allocation().relative(founder, previous, settings(platforms=size, change=1), rng)
        assert (problem.risk != previous.risk).sum() == 4
        assert set(problem.risk.ravel()) == {0, 1}
        assert all(((problem.risk == 0).sum(axis) == 1).all() for axis in (0, 1))
    assert np.array_equal(problem.effectiveness, founder.effectiveness)


def test_the_drawing_tells_safe_risky_and_unused_trips_apart():
    problem = first_problem(3)
    genome = encode(problem, [[0, 3], [1, 2], [0, 0]])[0]
    drawing = Allocation().draw(problem, genome)
    trips = {
        trace.name: trace.y.reshape(-1, 3)[:, :2].tolist()
        for trace in drawing.figure.data
        if trace.name
    }
    assert trips == {
        "Safe trip": [[0, 0], [1, 1]],
        "Risky trip": [[1, 2], [2, 0]],
        "Safe, unused": [[2, 2]],
    }
    u, v, y = papers_terms(problem, genome)
    assert drawing.facts == {
        "Score J": f"{u + v - y:.2f}",
        "Effectiveness U": f"{u:.2f}",
        "Synergy V": f"{v:.2f}",
        "Risk Y": f"{y:.2f}",
        "Risky trips": "2 of 4",
    }
