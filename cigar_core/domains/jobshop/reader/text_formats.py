"""Shops in the text formats of the OR-Library, of Taillard, and of flexible job shops."""

import re
from dataclasses import replace

import numpy as np

from cigar_core.domains.jobshop.reader.settings import clock_of, read_goal, read_timeline
from cigar_core.domains.jobshop.reader.words import ASK
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.tables.limits import MAX_NUMBER, MAX_PAIRS, MAX_ROWS
from cigar_core.tables.table import Reading, Table, check_limit, choose, quoted, require
from cigar_core.tables.values import plain_number

_NUMBERS = re.compile(r"(?:[-+]?[0-9.]++(?:[eE][-+]?[0-9]++)?(?:\s++|$))++")
_NAME = re.compile(r"[#\s]*instance\s+(\S+)", re.IGNORECASE)
_SECTIONS = ("times", "processing times", "machines")
Line = tuple[str, list[str]]  # where it is in the file, and its words


def read_jobshop_text(text: str, reading: Reading) -> Shop | None:
    if shop := _read(text, reading):
        table = _no_table(reading)
        clock = clock_of(read_timeline(table), table)
        shop = replace(shop, chosen_goal=read_goal(table, shop), **clock)
    return shop


def _no_table(reading: Reading) -> Table:
    """An empty table, through which to ask questions."""
    return Table((), np.empty((0, 0), object), np.empty(0, int), reading)


def _read(text: str, reading: Reading) -> Shop | None:
    first = _instances(text.split("\n", 500)[:500])[:1]
    if not first or not (
        len(first[0][1][1]) == 2 or len(first[0][2]) > 1 or _begins_flexible(*first[0][1:], reading)
    ):
        return None
    instances = _instances(text.split("\n"))
    chosen = choose([name for name, _, _ in instances], reading.instance, "instance")
    name, (at, size), parts = instances[chosen]
    jobs, machines = (_whole(at, word, "the size") for word in [*size, ""][:2])
    require(jobs and machines, f"{at}: a job shop needs at least one job and one machine.")
    check_limit(max(jobs, machines) if len(parts) == 1 else jobs * machines, MAX_ROWS, "operation")
    flexible = len(parts) == 1 and _is_flexible(size, parts[""], machines, reading)
    layout = "a Taillard file" if len(parts) > 1 else "an OR-Library file"
    layout = "a flexible job-shop file" if flexible else layout
    reading.layout = f"instance {quoted(name)} of {layout}" if instances[1:] else layout
    if flexible:
        require(
            len(parts[""]) == jobs, f"{at}: the size calls for {jobs} lines, not {len(parts[''])}."
        )
        return _flexible_shop(parts[""], machines, _is_fjs(reading))
    if flow := parts.get("processing times"):
        require("machines" not in parts, "This is an open shop, with no routes: not supported.")
        _check_size(at, flow, machines, jobs)
        reading.notes.append("Jobs may overtake each other here, unlike in Taillard's bounds.")
        times = [(at, list(job)) for job in zip(*(words for _, words in flow), strict=True)]
        routes = [(at, [str(machine + 1) for machine in range(machines)])] * jobs
    elif len(parts) > 1:
        times, routes = parts.get("times", []), parts.get("machines", [])
        for lines in times, routes:
            _check_size(at, lines, jobs, machines)
    else:
        lines = [(n, w[:-2] if w[2:] and w[-2:] == ["-1", "-1"] else w) for n, w in parts[""]]
        _check_size(at, lines, jobs, None)
        check_limit(sum(len(words) // 2 for _, words in lines), MAX_ROWS, "operation")
        routes, times = ([(where, words[odd::2]) for where, words in lines] for odd in (0, 1))
    return _shop(routes, times, machines, from_one=len(parts) > 1)


def _instances(lines: list[str]) -> list[tuple[str, Line, dict[str, list[Line]]]]:
    """The name, size and sections of each. One starts at the first numbers, a name or `Times`."""
    found: list[tuple[str, Line, dict[str, list[Line]]]] = []
    name = ""
    body: list[Line] = []
    for number, whole in enumerate(lines, 1):
        text = whole.partition("#")[0].strip()
        if named := _NAME.fullmatch(text or whole.strip()):
            name = named[1]
        elif _NUMBERS.fullmatch(text) and (name or not found):
            found.append((name or "1", (f"Line {number}", text.split()), {"": (body := [])}))
            name = ""
        elif found and (section := text.rstrip(": ").lower()) in _SECTIONS:
            if section != "machines" and body and len(found[-1][2]) > 1:
                found.append((str(len(found) + 1), body.pop(), {"": []}))
            body = found[-1][2].setdefault(section, [])
        elif found and not name and (text[:1].isdigit() or _NUMBERS.fullmatch(text)):
            body.append((f"Line {number}", text.split()))
    return found


def _is_fjs(reading: Reading) -> bool:
    return reading.file_name.lower().endswith(".fjs")


def _begins_flexible(size: Line, parts: dict[str, list[Line]], reading: Reading) -> bool:
    """Whether three numbers are a size line, and not the first row of a table."""
    lines = parts[""]
    return len(size[1]) == 3 and (_is_fjs(reading) or bool(lines and _choices(lines[0][1])))


def _is_flexible(size: list[str], lines: list[Line], machines: int, reading: Reading) -> bool:
    if len(size) == 3 or _is_fjs(reading):
        return True
    fitting = sum(bool(_choices(words)) for _, words in lines)
    routes = (
        [[plain_number(word) or 0 for word in words[::2]] for _, words in lines] if fitting else []
    )
    paired = sum(
        len(w) % 2 == 0 and max(r) <= machines for (_, w), r in zip(lines, routes, strict=False)
    )
    if not fitting == paired == len(lines) > 0:
        return fitting > paired
    if all(len(set(route)) == len(route) == machines for route in routes):
        return False  # each job visits each machine once, which is no accident
    return _no_table(reading).ask(ASK["format"], []) == "flexible"


def _choices(words: list[str]) -> list[list[str]]:
    """The machine and time pairs of each operation, if the line is a flexible job; else none."""
    operations, at = [], 1
    while at < len(words) and re.fullmatch("0*[1-9][0-9]{0,5}", words[at]):
        operations.append(words[at + 1 : (at := at + 1 + 2 * int(words[at]))])
    return operations if at == len(words) and words[0] == str(len(operations)) else []


def _flexible_shop(lines: list[Line], machines: int, from_one: bool) -> Shop:
    jobs = [(at, _choices(words)) for at, words in lines]
    for at, operations in jobs:
        require(operations, f"{at}: its numbers of operations and machines do not fit its length.")
    pairs = [(at, words) for at, operations in jobs for words in operations]
    check_limit(len(pairs), MAX_ROWS, "operation")
    check_limit(sum(len(words) // 2 for _, words in pairs), MAX_PAIRS, "machine and time pair")
    routes, times = ([(at, words[odd::2]) for at, words in pairs] for odd in (0, 1))
    modes = _shop(routes, times, machines, from_one)  # with each operation in the place of a job
    keys = np.sort(modes.job * machines + modes.machine)
    for twice in keys[1:][np.diff(keys) == 0][:1]:
        require(False, f"{pairs[twice // machines][0]}: an operation lists a machine twice.")
    first, lengths = np.diff(modes.job, prepend=-1) > 0, [len(one) for _, one in jobs]
    others = np.column_stack([modes.job, modes.machine, modes.duration])[~first]
    return replace(
        modes,
        job_names=tuple(map(str, range(len(jobs)))),
        job=np.repeat(np.arange(len(jobs)), lengths),
        machine=modes.machine[first],
        duration=modes.duration[first],
        step_names=tuple(str(step) for length in lengths for step in range(length)),
        alternatives=others if len(others) else None,
    )


def _check_size(at: str, lines: list[Line], height: int, width: int | None) -> None:
    require(len(lines) == height, f"{at}: the size calls for {height} lines, not {len(lines)}.")
    for where, words in lines:
        fits, wanted = len(words) == width if width else len(words) % 2 == 0, width or "pairs of"
        require(fits, f"{where}: expected {wanted} numbers, found {len(words)}.")


def _whole(at: str, word: str, what: str) -> int:
    require(re.fullmatch("[0-9]{1,15}", word), f"{at}: {what} {quoted(word)} is no whole number.")
    return int(word)


def _shop(routes: list[Line], times: list[Line], machines: int, from_one: bool) -> Shop:
    visits = [(at, word) for at, words in routes for word in words]
    used = np.array([_whole(at, word, "the machine") for at, word in visits])
    first = int(used.min() > 0 and (from_one or used.max() >= machines))
    cause = f"there is no machine {used.max()}, only {first} to {first + machines - 1}"
    require(used.max() < first + machines, f"{visits[used.argmax()][0]}: {cause}.")
    durations = []
    for at, word in ((at, word) for at, words in times for word in words):
        durations.append(value := plain_number(word))
        cause = f"the duration {quoted(word)} is negative, too large or not a number"
        require(value is not None and 0 <= value <= MAX_NUMBER, f"{at}: {cause}.")
    lengths = [len(words) for _, words in routes]
    job = np.repeat(np.arange(len(routes)), lengths)
    steps = tuple(str(step) for length in lengths for step in range(length))
    names = tuple(map(str, range(len(routes)))), tuple(map(str, range(first, first + machines)))
    return Shop(*names, job, used - first, np.array(durations), steps)
