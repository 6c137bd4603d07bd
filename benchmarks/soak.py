"""Kill the worker, a pool child, the server or `cigar run` at random moments, and lose nothing."""

import tempfile
from pathlib import Path

from benchmarks.report import command_line
from harness.soak import soak


def main():
    parser = command_line(__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tally = soak(Path(folder), options.kills, options.seed)
    print("No finished unit lost, every result identical, no process left behind.")
    for name, count in tally.items():
        print(f"{count:6} {name}")


if __name__ == "__main__":
    main()
