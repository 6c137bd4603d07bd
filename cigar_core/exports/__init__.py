"""Files for other programs. `catalogue` lists those of an experiment."""
