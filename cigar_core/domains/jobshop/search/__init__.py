"""The job-shop solver: tabu search on every individual of a population that is kept diverse."""
