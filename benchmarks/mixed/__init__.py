"""Named parameters of mixed kinds, against Optuna."""
