"""Reading a shop from a user's files."""
