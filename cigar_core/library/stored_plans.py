"""The parts of a plan memory's record: three for each problem, and an index of them."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from cigar_core.domains.kinds import kind_of
from cigar_core.errors import DamageError
from cigar_core.library.memory_file import SavedPlan
from cigar_core.library.solve_parts import pack_problem, unpack_problem
from cigar_core.numerics.problem import Table
from cigar_core.planning.likeness import SKETCH, sketch
from cigar_core.planning.plan import Plan
from cigar_core.store import Record, Workspace, pack, unpack

PARTS = ("sketch", "problem", "plan")
"""The parts of a problem. On removal they are emptied, so that a restore does not bring it back."""
INDEXES = ("index", "index-copy")
"""The index is written twice, since the titles are nowhere else."""
UNTITLED = "(title lost)"


class Entry(NamedTuple):
    """A problem in the index of a memory."""

    id: str
    """A digest of the problem, so that the same problem is stored once."""
    title: str
    kind: str
    size: str
    objective: float
    saved: float


class StoredPlans:
    """One memory's plans. A damaged index or sketch is worked out again from the other parts."""

    def __init__(self, workspace: Workspace, record: Record) -> None:
        self._workspace, self.record = workspace, record

    def entries(self) -> list[Entry]:
        """The index, newest first."""
        try:
            return _entries(self._part("index"))
        except DamageError:
            return self._rebuilt_index()

    def plan(self, problem_id: str) -> Plan:
        problem = unpack_problem(self._part(f"problem/{problem_id}"))
        decisions = unpack(self._part(f"plan/{problem_id}"))["decisions"]
        plan = kind_of(problem).plan(problem, decisions)
        plan.check(plan.objective)
        return plan

    def is_sound(self, problem_id: str) -> bool:
        with suppress(DamageError):
            return all(self._part(f"{part}/{problem_id}") for part in ("problem", "plan"))
        return False

    def sketches(self, entries: Iterable[Entry]) -> dict[Entry, Table]:
        stored, found = self._workspace.sound_parts(self.record.id, "sketch/"), {}
        for entry in entries:
            with suppress(DamageError):
                data = stored.get(f"sketch/{entry.id}") or self._sketch_anew(entry.id)
                found[entry] = np.frombuffer(data, SKETCH)
        return found

    def write(self, entries: Iterable[Entry], parts: Mapping[str, bytes]) -> None:
        rows = sorted(entries, key=lambda entry: entry.saved, reverse=True)
        parts = {**parts, **dict.fromkeys(INDEXES, json.dumps(rows).encode())}
        self._workspace.update(self.record.id, parts, summary={"problems": len(rows)})

    def mend(self, old: Mapping[str, bytes]) -> bool:
        """Restore damaged or missing parts from a backup's. Returns whether anything changed."""
        sound = self._workspace.sound_parts(self.record.id)
        damaged = self._workspace.damaged_parts(self.record.id)
        before = {entry.id: entry for entry in self.entries()}
        entries = dict(before)
        parts: dict[str, bytes] = {}
        for then in _entries(old.get("index") or old.get("index-copy")):
            if _is_removed(then.id, sound):
                continue
            now = before.get(then.id, then)
            if not self.is_sound(then.id) and all(old.get(n) for n in part_names(then.id)[1:]):
                parts |= {name: old[name] for name in part_names(then.id) if name in old}
                entries[then.id] = under_newer_title(then, now)
            elif now.title == UNTITLED:
                entries[then.id] = under_newer_title(now if now.kind else then, then)
        for name in damaged - parts.keys() - set(INDEXES):
            part, _, problem_id = name.partition("/")
            with suppress(DamageError):
                if problem_id not in entries:
                    parts[name] = b""
                elif part == "sketch":
                    parts[name] = self._sketch_anew(problem_id)
        counted = self.record.summary.get("problems", 0) == len(entries)
        if not parts and entries == before and counted and damaged.isdisjoint(INDEXES):
            return False
        self.write(entries.values(), parts)
        return True

    def _part(self, name: str) -> bytes:
        return self._workspace.part(self.record.id, name) or b""

    def _sketch_anew(self, problem_id: str) -> bytes:
        return sketch(unpack_problem(self._part(f"problem/{problem_id}"))).tobytes()

    def _rebuilt_index(self) -> list[Entry]:
        sound = self._workspace.sound_parts(self.record.id)
        entries = {entry.id: entry for entry in _entries(sound.get("index-copy"))}
        for name in reversed(self._workspace.part_names(self.record.id)):
            part, _, problem_id = name.partition("/")
            if part == "plan" and problem_id not in entries:
                entries[problem_id] = Entry(problem_id, UNTITLED, "", "", 0, 0)
                with suppress(DamageError):
                    entries[problem_id] = _entry(SavedPlan(UNTITLED, 0, self.plan(problem_id)))
        return [entry for entry in entries.values() if not _is_removed(entry.id, sound)]


def part_names(problem_id: str) -> list[str]:
    return [f"{part}/{problem_id}" for part in PARTS]


def packed(saved: SavedPlan) -> tuple[Entry, dict[str, bytes]]:
    entry, problem = _entry(saved), saved.plan.problem
    decisions = pack({"decisions": saved.plan.decisions})
    data = sketch(problem).tobytes(), pack_problem(problem), decisions
    return entry, dict(zip(part_names(entry.id), data, strict=True))


def under_newer_title(entry: Entry, other: Entry) -> Entry:
    """`entry`, with the title and time of whichever of the two was saved later."""
    newer = other if other.saved > entry.saved else entry
    return entry._replace(title=newer.title, saved=newer.saved)


def _entry(saved: SavedPlan) -> Entry:
    problem = saved.plan.problem
    about = problem.kind, problem.size, saved.plan.objective, saved.saved
    return Entry(problem.digest(), saved.title, *about)


def _entries(index: bytes | None) -> list[Entry]:
    return [Entry(*row) for row in json.loads(index or b"[]")]


def _is_removed(problem_id: str, sound: Mapping[str, bytes]) -> bool:
    return any(sound.get(name) == b"" for name in part_names(problem_id))
