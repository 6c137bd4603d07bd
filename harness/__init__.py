"""What the tests and the benchmarks both need. Neither imports the other."""
