"""The array types and protocols that all searches share, and the ways of compiling them."""
