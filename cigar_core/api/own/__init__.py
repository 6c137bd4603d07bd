"""A function of your own, optimised with a memory that lasts between programs."""
