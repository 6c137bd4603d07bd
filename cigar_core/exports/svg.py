from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

import plotly.io as pio

from cigar_core.errors import CigarError
from cigar_core.figures.chart import Chart


def write_svgs(charts: Mapping[str, Chart], folder: Path) -> None:
    if not find_spec("kaleido"):
        raise CigarError(
            "SVG files need the `svg` extra and Chrome or Chromium. Without them, the camera "
            "button of any chart in the dashboard or the HTML report saves SVG."
        )
    folder.mkdir(parents=True, exist_ok=True)
    pio.defaults.mathjax = False  # otherwise it is fetched from the internet
    try:
        pio.write_images(
            [chart.figure for chart in charts.values()],
            [folder / f"{name}.svg" for name in charts],
            format="svg",
            width=900,
        )
    except RuntimeError as error:
        raise CigarError(f"The charts could not be drawn: {error}") from error
