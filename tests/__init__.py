"""A regular package, since one of the tests' dependencies installs its own `tests`."""
