"""A Gaussian process that predicts the loss at untried points from the tried ones."""

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.special import ndtr

from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genomes

LOG_LENGTHS = (-9.0, 3.0)
LENGTH_DOUBT, NOISE_DOUBT = 1.0, 3.0
"""The standard deviations of the priors on the logarithms."""


class Surrogate:
    """`logs` are the logarithms of each column's length scale, and then of the noise's share."""

    def __init__(self, points: Floats, losses: Floats, is_choice: Genomes, logs: Floats) -> None:
        self._points, self._is_choice, self.logs = points, is_choice, logs
        # Far from all points it then predicts the worst loss, so that few calls are spent there.
        self._targets = losses - losses.max()

    def fit(self, prior: Floats, quietest: float) -> None:
        """Move `logs` to where the losses are most likely, starting near `prior`."""
        squares = (self._points[:, None] - self._points) ** 2
        squares[:, :, self._is_choice] = squares[:, :, self._is_choice] > 0
        doubts = np.append(np.full(len(prior) - 1, LENGTH_DOUBT), NOISE_DOUBT)
        identity = np.eye(count := len(self._targets))

        def surprise(logs: Floats) -> tuple[float, Floats]:
            weights, noise = np.exp(-2 * logs[:-1]), np.exp(logs[-1])
            distance = np.sqrt(5 * squares @ weights)
            decay = np.exp(-distance)
            factor = _factor((1 + distance + distance**2 / 3) * decay + noise * identity)
            inverse = cho_solve((factor, True), identity, check_finite=False)
            solved = inverse @ self._targets
            variance = self._targets @ solved / count + 1e-12
            change = (inverse - np.outer(solved, solved) / variance) / 2
            slopes = np.tensordot(change * (1 + distance) * decay, squares) * weights * 5 / 3
            gaps = (logs - prior) / doubts
            value = count * np.log(variance) / 2 + np.log(factor.diagonal()).sum() + gaps @ gaps / 2
            return value, np.append(slopes, noise * change.trace()) + gaps / doubts

        bounds = [LOG_LENGTHS] * (len(prior) - 1) + [(quietest, 1)]
        self.logs = minimize(surprise, self.logs, jac=True, bounds=bounds, options={"maxfun": 8}).x

    def prepare(self, rivals: Floats) -> Floats:
        """Needed once `logs` are final. Returns the predictions for the points to be beaten."""
        count, self._noise = len(self._targets), float(np.exp(self.logs[-1]))
        alike = self._alike(self._points, self._points)
        self._factor = _factor(alike + self._noise * np.eye(count))
        self._whitened = solve_triangular(self._factor, self._targets, lower=True)
        self._spread = float(np.sqrt(self._whitened @ self._whitened / count)) + 1e-9
        predicted = self.predict(rivals)[0]
        self._bar = predicted.min()
        return predicted

    def _alike(self, these: Floats, those: Floats) -> Floats:
        return correlation(these, those, self._is_choice, self.logs)

    def predict(self, points: Genomes) -> tuple[Floats, Floats]:
        """The means, and a column for each point whose squares add up to the variance explained."""
        alike = self._alike(self._points, points)
        explained = solve_triangular(self._factor, alike, lower=True, check_finite=False)
        return self._whitened @ explained, explained

    def promise(self, means: Floats, explained: Floats) -> Floats:
        """The expected improvement on the best prediction for a tried point."""
        doubt = self._spread * np.sqrt((1 - (explained**2).sum(axis=0)).clip(1e-12))
        lead = (self._bar - means) / doubt
        expected: Floats = doubt * (lead * ndtr(lead) + np.exp(-(lead**2) / 2) / np.sqrt(2 * np.pi))
        return expected

    def most_promising(self, points: Genomes, count: int) -> list[int]:
        """Rows of `points`, one by one, each as if those before it had scored as predicted."""
        (means, explained), chosen = self.predict(points), list[int]()
        for _ in range(min(count, len(points))):
            promise = self.promise(means, explained)
            promise[chosen] = -1
            chosen.append(row := int(promise.argmax()))
            shared = self._alike(points[[row]], points)[0] - explained[:, row] @ explained
            explained = np.vstack([explained, shared / np.sqrt(abs(shared[row]) + self._noise)])
        return chosen


def correlation(these: Floats, those: Floats, is_choice: Genomes, logs: Floats) -> Floats:
    """Matérn's, with a smoothness of 5/2."""
    distance = _distances(these, those, is_choice, np.exp(-logs[:-1]))
    return (1 + distance + distance**2 / 3) * np.exp(-distance)


def _factor(covariance: Floats) -> Floats:
    return np.asarray(cholesky(covariance, lower=True, check_finite=False), np.float64)


@kernel
def _distances(these: Genomes, those: Genomes, is_choice: Genomes, scales: Floats) -> Floats:
    distances = np.empty((len(these), len(those)))
    for this in range(len(these)):
        for that in range(len(those)):
            square = 0.0
            for gene in range(len(scales)):
                gap = these[this, gene] - those[that, gene]
                square += ((1.0 if is_choice[gene] and gap else gap) * scales[gene]) ** 2
            distances[this, that] = np.sqrt(5 * square)
    return distances
