"""Job shops in the text formats of the OR-Library and of Taillard."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from cigar_core.domains.jobshop.shop import Shop
from cigar_core.output.wording import counted
from cigar_core.tables.layouts import TextFile
from cigar_core.tables.limits import MAX_NUMBER, MAX_ROWS
from cigar_core.tables.table import InputError, Reading, check_limit, choose, quoted

_NUMBERS = re.compile(r"(?:[-+]?[0-9.]++(?:[eE][-+]?[0-9]++)?(?:\s++|$))++")
_WHOLE = re.compile(r"[0-9]{1,15}")
_NAME = re.compile(r"[#\s]*instance\s+(\S+)", re.IGNORECASE)
_MAX_INSTANCES = 1_000


class _Line(NamedTuple):
    number: int
    text: str

    @property
    def numeric(self) -> bool:
        return bool(_NUMBERS.fullmatch(self.text))

    @property
    def words(self) -> list[str]:
        return self.text.split()

    def says(self, word: str) -> bool:
        return self.text.rstrip(": ").lower() == word

    def error(self, cause: str) -> InputError:
        return InputError(f"Line {self.number}: {cause}.")

    def whole(self, word: str, what: str) -> int:
        if not _WHOLE.fullmatch(word):
            raise self.error(f"{what} is {quoted(word)}, not a whole number from 0 up")
        return int(word)

    def duration(self, word: str) -> float:
        try:
            value = float(word)
        except ValueError:
            raise self.error(f"the duration {quoted(word)} is not a number") from None
        if not 0 <= value <= MAX_NUMBER:
            raise self.error(f"the duration {quoted(word)} is negative or too large")
        return value


_Job: TypeAlias = tuple[_Line, _Line]
"""The machines and the durations of a job, each with the number of its line in the file."""


class _Instance(NamedTuple):
    name: str
    size: _Line
    taillard: bool
    body: list[_Line]


def _is_jobshop_text(file: TextFile) -> bool:
    lines = list(islice((line for line in _lines(file.text, 500) if line.text[0] != "#"), 200))
    for position, line in enumerate(lines):
        if line.numeric:
            if _opens_taillard(lines, position):
                return True
            under_headings = any(
                "\t" in above.text or (len(above.words) == 2 and file.is_header(above.words))
                for above in lines[:position]
            )
            return len(line.words) == 2 and not under_headings
    return False


def read_jobshop_text(file: TextFile) -> Reading[Shop] | None:
    if not _is_jobshop_text(file):
        return None
    instances = _instances(list(_lines(file.text)))
    instance = instances[choose([each.name for each in instances], file.instance, "instance")]
    size = instance.size
    if len(size.words) < 2:
        raise size.error("expected the number of jobs and the number of machines")
    jobs, machines = (size.whole(word, "the size") for word in size.words[:2])
    if not jobs or not machines:
        raise size.error("a job shop needs at least one job and one machine")
    check_limit(jobs, MAX_ROWS, "job")
    check_limit(machines, MAX_ROWS, "machine")
    if instance.taillard:
        check_limit(jobs * machines, MAX_ROWS, "operation")
        rows, layout = _taillard_jobs(instance, jobs, machines), "a Taillard file"
    else:
        rows, layout = _paired_jobs(instance, jobs), "an OR-Library file"
    if len(instances) > 1:
        layout = f"instance {quoted(instance.name)} of {layout}"
    return Reading(_shop(rows, machines, from_one=instance.taillard), layout)


def _lines(text: str, most: int = -1) -> Iterator[_Line]:
    for number, line in enumerate(text.split("\n", most), 1):
        if content := line.partition("#")[0].strip() or line.strip():
            yield _Line(number, content)


def _opens_taillard(lines: list[_Line], position: int) -> bool:
    return position + 1 < len(lines) and lines[position + 1].says("times")


def _instances(lines: list[_Line]) -> list[_Instance]:
    """The instances. Each starts at a size line: the first, after a name, or before `Times`."""
    instances: list[_Instance] = []
    name = None
    for position, line in enumerate(lines):
        if named := _NAME.fullmatch(line.text):
            name = named[1]
        elif line.numeric:
            taillard = _opens_taillard(lines, position)
            if name or taillard or not instances:
                instances.append(_Instance(name or str(len(instances) + 1), line, taillard, []))
                check_limit(len(instances), _MAX_INSTANCES, "instance")
                name = None
            else:
                instances[-1].body.append(line)
        elif instances and not name and (line.text[0].isdigit() or line.says("machines")):
            instances[-1].body.append(line)
    return instances


def _check_jobs(size: _Line, declared: int, lines: list[_Line], of: str) -> None:
    if len(lines) != declared:
        raise size.error(
            f"the size is {counted(declared, 'job')}, "
            f"but the file has {counted(len(lines), 'line')} of {of}"
        )


def _paired_jobs(instance: _Instance, jobs: int) -> list[_Job]:
    _check_jobs(instance.size, jobs, instance.body, "machine and time pairs")
    rows = []
    operations = 0
    for line in instance.body:
        words = line.words
        if words[-2:] == ["-1", "-1"] and len(words) > 2:
            del words[-2:]
        operations += len(words) // 2
        if operations > MAX_ROWS:
            raise line.error(f"there are more operations than the limit of {MAX_ROWS:,}")
        if len(words) % 2:
            raise line.error(f"{counted(len(words), 'number')} do not make machine and time pairs")
        rows.append(
            (line._replace(text=" ".join(words[::2])), line._replace(text=" ".join(words[1::2])))
        )
    return rows


def _taillard_jobs(instance: _Instance, jobs: int, machines: int) -> list[_Job]:
    body = instance.body
    divide = next((at for at, line in enumerate(body) if line.says("machines")), None)
    if divide is None:
        raise instance.size.error('"Times" is not followed by a "Machines" section')
    times, routes = body[:divide], body[divide + 1 :]
    _check_jobs(instance.size, jobs, times, "times")
    _check_jobs(instance.size, jobs, routes, "machines")
    for line in times + routes:
        if (count := len(line.words)) != machines:
            raise line.error(f"expected {counted(machines, 'number')}, found {count}")
    return list(zip(routes, times, strict=True))


def _shop(rows: list[_Job], machines: int, *, from_one: bool) -> Shop:
    routes = [[line.whole(word, "a machine") for word in line.words] for line, _ in rows]
    used = np.concatenate(routes)
    first = int(used.min() > 0 and (from_one or used.max() >= machines))
    for (line, _), route in zip(rows, routes, strict=True):
        if max(route) >= first + machines:
            raise line.error(
                f"there is no machine {max(route)}: "
                f"the machines are numbered {first} to {first + machines - 1}"
            )
    return Shop(
        job_names=tuple(map(str, range(len(rows)))),
        machine_names=tuple(map(str, range(first, first + machines))),
        job=np.repeat(np.arange(len(rows)), [len(route) for route in routes]),
        machine=used - first,
        duration=np.array([line.duration(word) for _, line in rows for word in line.words]),
        step_names=tuple(str(step) for route in routes for step in range(len(route))),
    )
