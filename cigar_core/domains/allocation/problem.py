"""Platforms, each carrying one asset of every kind, allocated to one or two objectives each.

A genome names two objectives for each platform, highest bit first, modulo their number. Naming
one twice counts once. Each asset serves whichever of the two it is worth more to.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cigar_core.encodings import Bits
from cigar_core.encodings.bits import BitOperators, bits_of_length
from cigar_core.numerics.compiled import inner_kernel, jitable_methods, kernel
from cigar_core.numerics.problem import CompiledProblem, Floats, Genome, Genomes, Ints

KINDS = 4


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
    targets: Ints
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
def _choices(success: Floats, priority: Floats, cost: Floats, id_bits: int) -> tuple[Floats, Ints]:
    """For each platform and pair of ids: the chance of failing at either objective and the risk;
    the two objectives and, one byte for each kind, the assets that serve them."""
    size, ids = len(priority), 1 << id_bits
    numbers = np.ones((size, ids * ids, 3))
    targets = np.zeros((size, ids * ids, 4), np.int64)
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
def _dispatch(genomes: Genomes, numbers: Floats, targets: Ints) -> tuple[Floats, Ints, Floats]:
    """By objective and individual, the chance of failure and the assets there; and each one's Y."""
    size, count = len(numbers), len(genomes)
    pair_bits = genomes.shape[1] // size
    failure, assets = np.ones((size, count)), np.zeros((size, count), np.int32)
    risk, bits = np.zeros(count), genomes.ravel()
    # The number that begins at every bit, since that vectorises and only the right ones do not.
    codes = np.zeros(len(bits), np.uint16)
    for bit in range(0, pair_bits, 2):
        following = bits[bit:]
        for at in range(len(following) - 1):
            codes[at] = codes[at] << 2 | following[at] << 1 | following[at + 1]
    for platform in range(size):
        for individual in range(count):
            code = codes[np.uint64((individual * size + platform) * pair_bits)]
            risk[individual] += numbers[platform, code, 2]
            for slot in range(2):
                target = np.uint64(targets[platform, code, slot])
                failure[target, individual] *= numbers[platform, code, slot]
                assets[target, individual] += targets[platform, code, 2 + slot]
    return failure, assets, risk


@kernel
def _objective(
    genomes: Genomes,
    weights: Floats,
    numbers: Floats,
    targets: Ints,
    priority: Floats,
    synergy: Floats,
) -> Floats:
    failure, assets, risk = _dispatch(genomes, numbers, targets)
    count = len(risk)
    effectiveness, together, here = np.zeros(count), np.zeros(count), np.zeros(count)
    for goal in range(len(priority)):
        for kind in range(KINDS):
            # Numbers rather than an array, or the loop over individuals would not vectorise.
            row, alone = synergy[goal, kind], synergy[goal, kind, kind]
            gains = row[0], row[1], row[2], row[3]
            for individual in range(count):
                present, partners = assets[goal, individual], -alone  # no partner of itself
                for other in range(KINDS):
                    partners += gains[other] * _assets_of(other, present)
                here[individual] += partners * _assets_of(kind, present)
        for individual in range(count):
            effectiveness[individual] += priority[goal] * (1 - failure[goal, individual])
            together[individual] += here[individual]
            here[individual] = 0
    for individual in range(count):
        gain = weights[0] * effectiveness[individual] + weights[1] * together[individual]
        here[individual] = gain - weights[2] * risk[individual]
    return here


@inner_kernel
def _assets_of(kind: int, present: np.int32) -> np.int32:
    return np.int32(np.int32(present >> (8 * kind)) & np.int32(255))
