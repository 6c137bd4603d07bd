"""Streams of problems, paired runs and their statistics. Nothing here touches the store."""
