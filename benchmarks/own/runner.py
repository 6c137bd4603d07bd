"""The command line of the benchmarks of `optimise`, which run in a data folder of their own."""

import os
import tempfile

from benchmarks.report import command_line


def run(description: str, *functions, add_options=lambda parser: None) -> None:
    """Call the functions that the command line names, by default all, with its options."""
    parts = {part.__name__: part for part in functions}
    parser = command_line(description, parts)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", default="", help="a part of the names of the streams to run")
    add_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["CIGAR_HOME"] = home
        for name in options.parts or parts:
            parts[name](options)
