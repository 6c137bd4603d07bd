from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
) -> None:
    """Start the dashboard."""
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parents[1]
    installed = package / "_dashboard"
    script = (installed if installed.exists() else package.parent) / "app.py"
    streamlit(["run", str(script), f"--server.address={host}", f"--server.port={port}"])
