"""A Gaussian process that predicts the loss at untried points from the tried ones."""

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.special import ndtr

from cigar_core.encodings import Parameters
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genomes

LOG_LENGTHS, LOG_NOISE = (-9.0, 3.0), (-16.0, 1.0)
LENGTH_DOUBT, NOISE_DOUBT = 1.0, 3.0
"""The standard deviations of the priors on the logarithms."""
PESSIMISM = 0.9
"""Far from all tried points, the loss is taken to be this quantile of theirs."""


class Surrogate:
    """`logs` are the logarithms of each gene's length scale, and then of the noise's share."""

    def __init__(self, space: Parameters, points: Genomes, losses: Floats, logs: Floats) -> None:
        self._space, self._points, self.logs = space, points, logs
        self._targets = _evened(losses)

    def fit(self, prior: Floats) -> None:
        """Move `logs` to where the losses are most likely, starting near `prior`."""
        squares = self._space.gaps(self._points[:, None], self._points) ** 2
        doubts = np.append(np.full(self._space.length, LENGTH_DOUBT), NOISE_DOUBT)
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

        bounds = [LOG_LENGTHS] * self._space.length + [LOG_NOISE]
        self.logs = minimize(surprise, self.logs, jac=True, bounds=bounds, options={"maxfun": 15}).x

    def prepare(self) -> None:
        """Needed once `logs` are final."""
        count, self._noise = len(self._targets), float(np.exp(self.logs[-1]))
        alike = self.correlation(self._points, self._points)
        self._factor = _factor(alike + self._noise * np.eye(count))
        self._whitened = solve_triangular(self._factor, self._targets, lower=True)
        self._spread = float(np.sqrt(self._whitened @ self._whitened / count)) + 1e-9
        self.fitted = self.predict(self._points)[0]

    def correlation(self, these: Genomes, those: Genomes) -> Floats:
        """Matérn's, with a smoothness of 5/2."""
        distance = _distances(these, those, self._space.is_choice, np.exp(-self.logs[:-1]))
        return (1 + distance + distance**2 / 3) * np.exp(-distance)

    def predict(self, points: Genomes) -> tuple[Floats, Floats]:
        """The means, and a column for each point whose squares add up to the variance explained."""
        alike = self.correlation(self._points, points)
        explained = solve_triangular(self._factor, alike, lower=True, check_finite=False)
        return self._whitened @ explained, explained

    def promise(self, means: Floats, explained: Floats) -> Floats:
        """The expected improvement on the best prediction for a tried point."""
        doubt = self._spread * np.sqrt((1 - (explained**2).sum(axis=0)).clip(1e-12))
        lead = (self.fitted.min() - means) / doubt
        expected: Floats = doubt * (lead * ndtr(lead) + np.exp(-(lead**2) / 2) / np.sqrt(2 * np.pi))
        return expected

    def most_promising(self, points: Genomes, count: int) -> Genomes:
        """One by one, each as if those before it had scored as predicted."""
        (means, explained), chosen = self.predict(points), list[int]()
        for _ in range(min(count, len(points))):
            promise = self.promise(means, explained)
            promise[chosen] = -1
            chosen.append(row := int(promise.argmax()))
            shared = self.correlation(points[[row]], points)[0] - explained[:, row] @ explained
            explained = np.vstack([explained, shared / np.sqrt(abs(shared[row]) + self._noise)])
        return points[chosen]


def _evened(losses: Floats) -> Floats:
    """On a scale where a few terrible losses do not hide the differences among good ones."""
    usable = np.isfinite(losses)
    gaps = losses.clip(-1e150, 1e150) - losses.clip(-1e150, 1e150).min()
    unit = np.median(gaps[usable & (gaps > 0)]) if (usable & (gaps > 0)).any() else 1.0
    evened = np.log1p((gaps / unit).clip(None, 1e6))
    evened[~usable] = max(evened.max(where=usable, initial=0), 1)
    return np.asarray(evened - np.quantile(evened, PESSIMISM))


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
