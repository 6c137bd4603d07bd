"""The command line and the Markdown tables that every benchmark has."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain


def command_line(description: str, parts: Collection[str] = ()) -> ArgumentParser:
    """A parser that takes any number of `parts`, if the benchmark has some."""

    def part(name: str) -> str:
        if name not in parts:
            raise ArgumentTypeError(f"choose among {', '.join(parts)}")
        return name

    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    if parts:
        parser.add_argument("parts", nargs="*", type=part, metavar="PART", help=", ".join(parts))
    return parser


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
