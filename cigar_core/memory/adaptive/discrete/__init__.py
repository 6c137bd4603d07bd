"""The search of `adaptive` on strings of symbols and on orders."""
