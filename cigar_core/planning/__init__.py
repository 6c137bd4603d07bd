"""Planning a user's problem of any kind, starting from the plans of earlier ones."""
