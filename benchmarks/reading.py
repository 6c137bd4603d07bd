"""Reading 20,000 operations, against the time that the libraries take to load the same cells."""

import csv
import io
import resource
import time
import timeit
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from python_calamine import CalamineWorkbook

from benchmarks.report import command_line, show
from cigar_core.domains.kinds import read_problem
from cigar_core.tables.table import InputError

JOBS, STEPS, REPEATS = 1000, 20, 20


def operations(jobs: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    machines = np.argsort(rng.random((jobs, STEPS))).ravel()
    columns = {
        "Job": [f"Order {job}" for job in np.arange(jobs).repeat(STEPS)],
        "Step": np.tile(10 * np.arange(1, STEPS + 1), jobs),
        "Machine": [f"Machine {machine}" for machine in machines],
        "Duration": rng.integers(1, 100, jobs * STEPS),
    }
    return pd.DataFrame(columns)


def saved(table: pd.DataFrame, suffix: str) -> bytes:
    if suffix != "xlsx":
        quoting = csv.QUOTE_MINIMAL if suffix == "CSV" else csv.QUOTE_NONNUMERIC
        return table.to_csv(index=False, quoting=quoting).encode()
    table.to_excel(file := io.BytesIO(), index=False)
    return file.getvalue()


def load(data: bytes) -> object:
    if data.startswith(b"PK"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return book.get_sheet_by_index(0, load_merged_cells=True).to_python()
    return list(csv.reader(io.StringIO(str(from_bytes(data).best()))))


def cpu() -> float:
    """Seconds of CPU time, with those of the processes that have loaded workbooks."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def rows() -> Iterator[tuple[str, ...]]:
    whole = operations(JOBS)
    varied = whole.assign(Duration=np.random.default_rng(0).integers(1, 10**4, len(whole)) / 100)
    for name, table in ("whole, 1 to 99", whole), ("two decimals, to 100", varied):
        for suffix in "CSV", "CSV, quoted", "xlsx":
            works = [partial(work, saved(table, suffix)) for work in (load, read_problem)]
            times = [[timeit.timeit(w, timer=cpu, number=1) for w in works] for _ in range(REPEATS)]
            theirs, ours = 1000 * np.min(times, axis=0)
            yield suffix, name, f"{theirs:.0f} ms", f"{ours:.0f} ms", f"{ours / theirs:.1f}×"


def refusals() -> Iterator[tuple[str, str]]:
    def refuse(data: bytes) -> None:
        with suppress(InputError):
            read_problem(data)
            raise AssertionError("The file was read.")

    files = {
        "CSV, 800,000 rows": saved(operations(40 * JOBS), "CSV"),
        "xlsx, 60,000 rows": saved(operations(3 * JOBS), "xlsx"),
        "26 MB": bytes(26 * 2**20),
    }
    for name, data in files.items():
        yield (
            name,
            f"{min(timeit.repeat(partial(refuse, data), timer=cpu, number=1, repeat=3)):.2f} s",
        )


if __name__ == "__main__":
    command_line(__doc__).parse_args()
    show("Reading", ("file", "durations", "library", "CIGAR", "ratio"), rows())
    show("Refusing", ("file", "time"), refusals())
