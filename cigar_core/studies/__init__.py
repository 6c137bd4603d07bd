"""Studies of several experiments: sweeps, the paper's claims, comparisons."""
