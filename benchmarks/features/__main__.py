"""Every feature through the API, the command line and the page, at two sizes."""

import os
import tempfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import psutil

from benchmarks.features import experiments, own_functions, plans, results
from benchmarks.features.feature import Client, Feature
from benchmarks.meters import measure, measure_command
from benchmarks.report import command_line, show
from harness.processes import Server

PARTS = {
    "run": experiments.running,
    "claims": experiments.claiming,
    "extend": experiments.extending,
    "optimise": own_functions.optimising,
    "results": results.reading,
    "explain": results.explaining,
    "playground": results.playing,
    "solve": plans.solving,
    "plant": plans.planning_a_plant,
    "keep": plans.keeping,
}
WARM_UP = 0.3
"""The size of a first round, which loads and compiles and is not shown."""


def rows(
    server: Server, folder: Path, parts: Collection[str], scales: Iterable[float]
) -> Iterator[tuple[str, ...]]:
    served = psutil.Process(server.process.pid)
    with Client(server.operator_link) as client:

        def features(scale: float) -> Iterator[Feature]:
            for name in parts:
                yield from PARTS[name](client, folder, scale)

        for feature in features(WARM_UP):
            for work in filter(None, (feature.api, feature.page)):
                work()
        for scale in scales:
            for name, api, command, page in features(scale):
                by_api = measure(api, psutil.Process(), with_children=False) if api else ""
                by_page = measure(page, served) if page else ""
                assert not client.errors, client.errors
                by_command = measure_command(command) if command else ""
                yield name, f"×{scale:g}", by_api, by_command, by_page


def main() -> None:
    parser = command_line(__doc__, PARTS)
    parser.add_argument("--sizes", type=float, nargs="+", default=(1, 10), help="1 is the usual")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["CIGAR_HOME"] = str(folder / "home")
        with Server(folder / "home") as server:
            header = ("feature", "size", "API", "command line", "page")
            measured = rows(server, folder, options.parts or PARTS, options.sizes)
            show("Seconds and peak memory", header, measured)


if __name__ == "__main__":
    main()
