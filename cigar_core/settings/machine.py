"""How much of the machine there is to use. In a container, its limits count."""

from contextlib import suppress
from functools import cache
from pathlib import Path

MEMORY_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)
"""Where a container finds its limit, under cgroup v2 and v1."""
SERVER_BYTES = 500_000_000
"""The server and the worker."""
CHILD_BYTES = 400_000_000
"""A child at its largest, while it compiles."""


@cache
def available_cores() -> int:
    from joblib import cpu_count

    return int(cpu_count())


def affordable_processes() -> int:
    """One for each core, as far as the memory allows."""
    for file in MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or "max"
            room = int(file.read_text()) - SERVER_BYTES
            return max(min(available_cores(), room // CHILD_BYTES), 1)
    return available_cores()
