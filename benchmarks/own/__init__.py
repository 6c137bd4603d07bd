"""Streams of problems that look like users' own work, and the peers to solve them with."""
