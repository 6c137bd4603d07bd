"""`adaptive` on named parameters among which are integers or choices."""
