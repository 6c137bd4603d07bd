"""Shops in the text formats of the OR-Library and of Taillard."""

import re

import numpy as np

from cigar_core.domains.jobshop.shop import Shop
from cigar_core.tables.limits import MAX_NUMBER, MAX_ROWS
from cigar_core.tables.table import Reading, check_limit, choose, quoted, require
from cigar_core.tables.values import plain_number

_NUMBERS = re.compile(r"(?:[-+]?[0-9.]++(?:[eE][-+]?[0-9]++)?(?:\s++|$))++")
_NAME = re.compile(r"[#\s]*instance\s+(\S+)", re.IGNORECASE)
_SECTIONS = ("times", "processing times", "machines")
Line = tuple[str, list[str]]  # where it is in the file, and its words


def read_jobshop_text(text: str, reading: Reading) -> Shop | None:
    first = _instances(text.split("\n", 500)[:500])[:1]
    if not first or (len(first[0][1][1]) != 2 and len(first[0][2]) == 1):
        return None
    instances = _instances(text.split("\n"))
    chosen = choose([name for name, _, _ in instances], reading.instance, "instance")
    name, (at, size), parts = instances[chosen]
    jobs, machines = (_whole(at, word, "the size") for word in [*size, ""][:2])
    require(jobs and machines, f"{at}: a job shop needs at least one job and one machine.")
    check_limit(max(jobs, machines) if len(parts) == 1 else jobs * machines, MAX_ROWS, "operation")
    layout = "a Taillard file" if len(parts) > 1 else "an OR-Library file"
    reading.layout = f"instance {quoted(name)} of {layout}" if instances[1:] else layout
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
