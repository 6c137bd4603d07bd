"""A method of your own: scipy's Nelder-Mead, which starts from the last problem's answer."""

from scipy.optimize import Bounds, minimize

from cigar_core import CustomSearch, Reals


class NelderMead(CustomSearch):
    title = "Nelder-Mead"
    works_on = Reals
    remembers = True

    def minimise(self, loss, encoding):
        bounds = Bounds(encoding.low, encoding.high)
        for answer in self.answers[-1:]:
            minimize(loss, answer, method="Nelder-Mead", bounds=bounds)
        while True:  # until `loss` ends it, with the budget spent
            [start] = encoding.random(1, self.rng)
            minimize(loss, start, method="Nelder-Mead", bounds=bounds)
