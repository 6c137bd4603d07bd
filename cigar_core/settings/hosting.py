"""How a server is hosted. It is read from the environment, and stored for the worker."""

import os
from typing import Annotated, Any

from cigar_core.settings.controls import Validated, controls, setting, validate

MEGABYTE = 1_000_000


def _limit(title: str, description: str) -> Any:
    return setting(title, description, "hidden", (0, 10**9))


class Hosting(Validated):
    """Each field is set by `CIGAR_` and its name in capitals. The operator has no limits."""

    read_only: Annotated[bool, setting("Read-only", "Start no work at all.", "hidden")] = False
    scheduler: Annotated[
        str | None, setting("Scheduler", "A Dask scheduler to send experiments to.", "hidden")
    ] = None
    visitor_work: Annotated[
        int, _limit("Work", "Millions of evaluations that one visitor may have waiting.")
    ] = 200
    visitor_seconds: Annotated[
        int, _limit("Seconds", "A visitor's longest time limit in Solve.")
    ] = 30
    visitor_queue: Annotated[int, _limit("Queue", "Jobs that one visitor may have waiting.")] = 4
    visitor_upload_mb: Annotated[int, _limit("Upload", "A visitor's largest file, in MB.")] = 10
    visitor_store_mb: Annotated[int, _limit("Storage", "What one visitor may store, in MB.")] = 300
    server_work: Annotated[
        int, _limit("Work in all", "Millions of evaluations that all visitors may have waiting.")
    ] = 3000
    server_queue: Annotated[
        int, _limit("Queue in all", "Jobs that all visitors together may have waiting.")
    ] = 100
    server_store_mb: Annotated[
        int, _limit("Storage in all", "What all visitors together may store, in MB.")
    ] = 10_000


def hosting_from_environment() -> Hosting:
    names = {name: f"CIGAR_{name.upper()}" for name in controls(Hosting)}
    return validate(Hosting, {n: os.environ[v] for n, v in names.items() if os.environ.get(v)})
