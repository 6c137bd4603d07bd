"""The tour solver: edge assembly crossover with Or-opt and Lin-Kernighan moves."""
