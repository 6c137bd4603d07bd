"""Charts as SVG files, drawn by kaleido."""

from collections.abc import Mapping
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from cigar_core.errors import CigarError
from cigar_core.output.chart import Chart
from cigar_core.output.files import make_folder, open_atomic


def write_svgs(charts: Mapping[str, Chart], folder: Path) -> None:
    """Write a file for each chart. None replaces an earlier one until all are on the disk."""
    if not find_spec("kaleido"):
        raise CigarError(
            "SVG files need the `svg` extra and Chrome or Chromium. Without them, the camera "
            "button of any chart in the dashboard or the HTML report saves SVG."
        )
    make_folder(folder)
    # Windows allows no colon in a file's name, and an own method's name may have one.
    charts = {name.replace(":", "."): chart for name, chart in charts.items()}
    with ExitStack() as files:
        for name, picture in _draw(charts).items():
            file = files.enter_context(open_atomic(folder / f"{name}.svg"))
            file.write(picture)
            file.flush()


def _draw(charts: Mapping[str, Chart]) -> dict[str, bytes]:
    # Not through plotly, which drops both `mathjax=False` and the errors of single charts.
    import kaleido

    with TemporaryDirectory() as scratch:
        paths = {name: Path(scratch, f"{name}.svg") for name in charts}
        options = {"format": "svg", "width": 900}
        orders = [
            {"fig": chart.figure.to_dict(), "path": paths[name], "opts": options}
            for name, chart in charts.items()
        ]
        try:
            # MathJax would be fetched from the internet.
            kaleido.write_fig_from_object_sync(
                orders, kopts={"mathjax": False}, cancel_on_error=True
            )
            return {name: path.read_bytes() for name, path in paths.items()}
        except Exception as error:
            raise CigarError(f"The charts could not be drawn: {error}") from error
