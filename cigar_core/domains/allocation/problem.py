"""Platforms, each carrying one asset of every kind, allocated to one or two objectives each.

A genome names two objectives for each platform, highest bit first, modulo their number. Naming
one twice counts once. Each asset serves whichever of the two it is worth more to.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.encodings import Bits
from cigar_core.encodings.bits import BitOperators, bits_of_length
from cigar_core.numerics.compiled import inlined_kernel, jitable_methods, kernel
from cigar_core.numerics.problem import CompiledProblem, Floats, Genome, Genomes, Ints

KINDS = 4
ByKind: TypeAlias = tuple[float, float, float, float]
Words: TypeAlias = NDArray[np.uint32]


class Terms(NamedTuple):
    effectiveness: float
    """U, before its weight."""
    synergy: float
    """V."""
    risk: float
    """Y."""


@jitable_methods
class Scorer(NamedTuple):
    weights: Floats
    numbers: Floats
    targets: Words
    priority: Floats
    synergy: Floats

    def evaluate(self, genomes: Genomes) -> Floats:
        return _objective(
            genomes, self.weights, self.numbers, self.targets, self.priority, self.synergy
        )


@dataclass(frozen=True, eq=False)
class Assignment(CompiledProblem):
    priority: Floats
    """ρ, by objective."""
    value: Floats
    """v, by platform."""
    proficiency: Floats
    """δ, by platform and kind of asset."""
    effectiveness: Floats
    """w, by platform, kind and objective."""
    synergy: Floats
    """Φ of two different assets, by objective and their two kinds."""
    risk: Floats
    """r, by platform and objective."""
    weights: Floats
    """α, β and γ."""
    maximise = True

    @property
    def size(self) -> int:
        return len(self.priority)

    @property
    def id_bits(self) -> int:
        return (self.size - 1).bit_length()

    @property
    def encoding(self) -> Bits:
        return bits_of_length(2 * self.size * self.id_bits)

    @property
    def signature(self) -> Floats:
        return self.risk.ravel()

    @property
    def operators(self) -> BitOperators:
        return BitOperators(self.encoding.length)

    def terms(self, genome: Genome) -> Terms:
        alone = (self.scorer._replace(weights=one).evaluate(genome[None])[0] for one in np.eye(3))
        effectiveness, synergy, minus_risk = map(float, alone)
        return Terms(effectiveness, synergy, abs(minus_risk))

    def decode(self, genome: Genome) -> Ints:
        """The two objectives of each platform."""
        ids = genome.reshape(self.size, 2, self.id_bits) @ (1 << np.arange(self.id_bits)[::-1])
        return np.asarray(ids % self.size, np.int64)

    @cached_property
    def scorer(self) -> Scorer:
        success = self.proficiency[:, :, None] * self.effectiveness
        choices = _choices(success, self.priority, self.value[:, None] * self.risk, self.id_bits)
        return Scorer(self.weights, *choices, self.priority, self.synergy)


@kernel
def _choices(success: Floats, priority: Floats, cost: Floats, id_bits: int) -> tuple[Floats, Words]:
    """For each platform and pair of ids: the chance of failing at either objective and the risk;
    the two objectives and, one byte for each kind, the assets that serve them."""
    size, ids = len(priority), 1 << id_bits
    numbers = np.ones((size, ids * ids, 3))
    targets = np.zeros((size, ids * ids, 4), np.uint32)
    for platform in range(size):
        for code in range(ids * ids):
            first, second = (code >> id_bits) % size, (code & (ids - 1)) % size
            targets[platform, code, 0], targets[platform, code, 1] = first, second
            numbers[platform, code, 2] = cost[platform, first]
            if second != first:
                numbers[platform, code, 2] += cost[platform, second]
            for kind in range(KINDS):
                at_first, at_second = (
                    success[platform, kind, first],
                    success[platform, kind, second],
                )
                slot = int(priority[second] * at_second > priority[first] * at_first)
                numbers[platform, code, slot] *= 1 - (at_second if slot else at_first)
                targets[platform, code, 2 + slot] += 1 << (8 * kind)
    return numbers, targets


@kernel
def _dispatch(genomes: Genomes, numbers: Floats, targets: Words) -> tuple[Floats, Words, Floats]:
    """By objective and individual, the chance of failure and the assets there; and each one's Y.

    Indices are flat and unsigned, and reads come before writes, which together halve the time.
    """
    size, count = len(numbers), len(genomes)
    pair_bits = genomes.shape[1] // size
    failure, assets = np.empty(size * count), np.zeros(size * count, np.uint32)
    risk, codes = np.zeros(count), _codes(genomes.ravel(), pair_bits)
    failure.fill(1)
    for platform in range(size):
        for individual in range(count):
            code = codes[np.uint64((individual * size + platform) * pair_bits)]
            chances, serving = numbers[platform, code], targets[platform, code]
            fails_first, fails_second, at_first, at_second = (
                chances[0],
                chances[1],
                serving[2],
                serving[3],
            )
            first = np.uint64(serving[0] * count + individual)
            second = np.uint64(serving[1] * count + individual)
            risk[individual] += chances[2]
            failure[first] *= fails_first
            assets[first] += at_first
            failure[second] *= fails_second
            assets[second] += at_second
    return failure, assets, risk


@kernel
def _codes(bits: Genomes, width: int) -> NDArray[np.uint16]:
    """The number that begins at every bit, since that vectorises and only the right ones do not."""
    codes = np.zeros(len(bits), np.uint16)
    for bit in range(0, width, 2):
        following = bits[bit:]
        for at in range(len(following) - 1):
            codes[at] = codes[at] << 2 | following[at] << 1 | following[at + 1]
    return codes


@kernel
def _objective(
    genomes: Genomes,
    weights: Floats,
    numbers: Floats,
    targets: Words,
    priority: Floats,
    synergy: Floats,
) -> Floats:
    failure, assets, risk = _dispatch(genomes, numbers, targets)
    count = len(risk)
    effectiveness, together = np.zeros(count), np.zeros(count)
    for goal in range(len(priority)):
        # Numbers rather than an array, or the loop over individuals would not vectorise.
        gains = (
            _row(synergy, goal, 0),
            _row(synergy, goal, 1),
            _row(synergy, goal, 2),
            _row(synergy, goal, 3),
        )
        importance = priority[goal]
        for individual in range(count):
            at = np.uint64(goal * count + individual)
            effectiveness[individual] += importance * (1 - failure[at])
            together[individual] += _synergy(gains, assets[at])
    for individual in range(count):
        gain = weights[0] * effectiveness[individual] + weights[1] * together[individual]
        risk[individual] = gain - weights[2] * risk[individual]
    return risk


@inlined_kernel
def _row(synergy: Floats, goal: int, kind: int) -> ByKind:
    return (
        synergy[goal, kind, 0],
        synergy[goal, kind, 1],
        synergy[goal, kind, 2],
        synergy[goal, kind, 3],
    )


@inlined_kernel
def _synergy(gains: tuple[ByKind, ...], present: np.uint32) -> float:
    """Of the assets at one objective, where `present` has a byte for the count of each kind."""
    counts = _byte(present, 0), _byte(present, 8), _byte(present, 16), _byte(present, 24)
    return (
        _with_partners(gains[0], gains[0][0], counts) * counts[0]
        + _with_partners(gains[1], gains[1][1], counts) * counts[1]
        + _with_partners(gains[2], gains[2][2], counts) * counts[2]
        + _with_partners(gains[3], gains[3][3], counts) * counts[3]
    )


@inlined_kernel
def _with_partners(gains: ByKind, own: float, counts: ByKind) -> float:
    """One asset's gain from all that are present, less `own`, since it is no partner of itself."""
    return (
        -own
        + gains[0] * counts[0]
        + gains[1] * counts[1]
        + gains[2] * counts[2]
        + gains[3] * counts[3]
    )


@inlined_kernel
def _byte(word: np.uint32, shift: int) -> float:
    return float(np.int32(word >> shift & 255))
