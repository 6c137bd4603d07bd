"""The command that starts the dashboard."""

import errno
import gc
import os
import socket
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from cigar_core.cli.shared import SchedulerAddress
from cigar_core.errors import CigarError

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Serve the gallery and links; start no work.")
    ] = False,
    scheduler: SchedulerAddress = None,
    browser: Annotated[bool, typer.Option(help="Open the operator's link.")] = True,
) -> None:
    """Start the dashboard."""
    from cigar_core.jobs.cluster import Cluster
    from cigar_core.jobs.launcher import begin_work
    from cigar_core.settings.hosting import hosting_from_environment
    from cigar_core.store import open_store

    gc.set_threshold(50_000)  # a server must not hold as much garbage as a command may
    chosen = {"READ_ONLY": read_only, "SCHEDULER": scheduler, "NO_BROWSER": not browser}
    os.environ.update({f"CIGAR_{name}": str(value) for name, value in chosen.items() if value})
    # Trouble found here is one line; found by the server, it would be a traceback.
    store, hosting = open_store(), hosting_from_environment()
    if hosting.scheduler:
        with closing(Cluster(hosting.scheduler)) as cluster:
            cluster.connect()
    _require_free(host, port)
    if not hosting.read_only:  # a first start can then compile while the server loads
        begin_work(store)
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parents[1]
    installed = package / "_dashboard"
    script = (installed if installed.exists() else package.parent) / "app.py"
    streamlit(["run", str(script), f"--server.address={host}", f"--server.port={port}"])


def _require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:  # the server reports any other
            raise CigarError(
                f"Port {port} is in use. If CIGAR is running already, open the link that it "
                "printed. Otherwise choose another port with --port."
            ) from None
