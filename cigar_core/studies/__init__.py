"""Questions that take several experiments: sweeps, the paper's claims, comparisons."""
