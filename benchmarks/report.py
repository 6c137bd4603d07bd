"""Markdown output, the same for every benchmark."""

from collections.abc import Iterable, Sequence


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header)):
        _print_row(row)
    for row in rows:
        _print_row(row)


def show_targets(*targets: tuple[str, str, object]) -> None:
    """Each is what was asked, what was measured and whether that meets it."""
    rows = [(target, measured, outcome(met)) for target, measured, met in targets]
    show("Targets", ("target", "measured", "verdict"), rows)


def outcome(met: object) -> str:
    return "pass" if met else "miss"


def _print_row(row: Sequence[object]) -> None:
    print("|", " | ".join(map(str, row)), "|", flush=True)
