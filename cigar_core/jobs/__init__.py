"""Background work: the kinds of job, the scheduler, and the processes that run tasks."""
