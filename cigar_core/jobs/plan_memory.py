"""Named memories of solved problems, shops and tours alike."""

import json
import time
from typing import NamedTuple

import numpy as np

from cigar_core.errors import NotFoundError, SettingsError
from cigar_core.jobs.solve_parts import pack_problem, unpack_problem
from cigar_core.solve.likeness import SKETCH, digest, likeness, sketch, worth_recalling
from cigar_core.solve.memory_file import LONGEST_TITLE, Saved, read_memory, write_memory
from cigar_core.solve.plans import (
    Plan,
    UserProblem,
    checked_plan,
    decisions_of,
    described,
    kind_of,
    problem_of,
)
from cigar_core.solve.solving import Earlier
from cigar_core.store import Record, Workspace, pack, unpack
from cigar_core.wording import printable

KIND = "plan-memory"
LONGEST_NAME = 60
_PARTS = ("sketch", "problem", "plan")


class Entry(NamedTuple):
    id: str
    """A digest of the problem, so that the same problem is stored once."""
    title: str
    kind: str
    size: str
    objective: float
    saved: float


def memory_records(workspace: Workspace) -> list[Record]:
    """Each has the memory's name as its title, and `problems` in its summary."""
    return [record for record in workspace.records(KIND) if record.kind == KIND]


class PlanMemory:
    """It comes into being with its first plan. Letter case in its name does not matter."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace, self.name = workspace, name.strip()
        if not (0 < len(self.name) <= LONGEST_NAME and self.name.isprintable()):
            raise SettingsError(f"A memory's name must be 1 to {LONGEST_NAME} visible characters.")

    def entries(self) -> list[Entry]:
        """Newest first."""
        record = self._record()
        return self._index(record) if record else []

    def require(self) -> Record:
        if record := self._record():
            return record
        raise NotFoundError(f"There is no memory called {self.name!r}.")

    def plan(self, problem: str) -> Plan:
        """The stored plan of the problem with this id or title."""
        record = self.require()
        return self._plan(record, self._find(record, problem))

    def recall(self, problem: UserProblem) -> list[Earlier]:
        """The most alike of the related problems, and always the latest of them."""
        if not (record := self._record()):
            return []
        today, same, kind = sketch(problem), digest(problem), kind_of(problem)
        entries = [entry for entry in self._index(record) if entry.kind == kind]
        sketches = self._workspace.parts(record.id, "sketch/")
        related = {}
        for entry in entries:
            if data := sketches.get(f"sketch/{entry.id}"):
                score = 1.0 if entry.id == same else likeness(np.frombuffer(data, SKETCH), today)
                if score:
                    related[entry] = score
        chosen = worth_recalling({e: score + (e.id == same) for e, score in related.items()})
        with self._workspace.transaction():  # another solve may have changed them since
            fresh = {entry.id: entry for entry in self._index(record)}
            return [
                Earlier(entry.id, entry.title, related[entry], self._plan(record, fresh[entry.id]))
                for entry in chosen
                if entry.id in fresh
            ]

    def remember(self, plan: Plan, title: str) -> None:
        self._add([Saved(title, time.time(), plan)])

    def remove(self, problem: str) -> None:
        """Forget the problem with this id or title."""
        with self._workspace.transaction():
            record = self.require()
            gone = self._find(record, problem)
            kept = [entry for entry in self._index(record) if entry.id != gone.id]
            self._write(record, kept, {f"{part}/{gone.id}": b"" for part in _PARTS})

    def delete(self) -> None:
        self._workspace.delete(self.require().id)

    def export_data(self) -> bytes:
        record = self.require()
        entries = reversed(self._index(record))
        return write_memory(Saved(e.title, e.saved, self._plan(record, e)) for e in entries)

    def import_data(self, data: bytes) -> int:
        """Add a file's problems, all or none, and say how many were new."""
        return self._add(read_memory(data))

    def _add(self, plans: list[Saved]) -> int:
        """Of two plans for one problem the better stays, under the newer title."""
        packed = [_packed(*saved) for saved in plans]
        with self._workspace.transaction():
            record = self._record() or self._workspace.create(KIND, title=self.name)
            entries = {entry.id: entry for entry in reversed(self._index(record))}
            before = len(entries)
            parts: dict[str, bytes] = {}
            for entry, its_parts in packed:
                known = entries.pop(entry.id, None)
                if known and known.objective <= entry.objective:
                    newer = entry if entry.saved > known.saved else known
                    entries[entry.id] = known._replace(title=newer.title, saved=newer.saved)
                else:
                    entries[entry.id] = entry
                    parts |= its_parts
            self._write(record, sorted(entries.values(), key=lambda e: e.saved)[::-1], parts)
        return len(entries) - before

    def _record(self) -> Record | None:
        records = memory_records(self._workspace)
        return next((r for r in records if r.title.casefold() == self.name.casefold()), None)

    def _index(self, record: Record) -> list[Entry]:
        return [Entry(*row) for row in json.loads(self._workspace.part(record.id, "index") or "[]")]

    def _write(self, record: Record, entries: list[Entry], parts: dict[str, bytes]) -> None:
        parts = parts | {"index": json.dumps(entries).encode()}
        self._workspace.update(record.id, parts, summary={"problems": len(entries)})

    def _find(self, record: Record, problem: str) -> Entry:
        entries = self._index(record)
        found = [e for e in entries if e.id == problem] or [
            e for e in entries if e.title == problem
        ]
        if len(found) > 1:
            ids = ", ".join(entry.id for entry in found)
            raise SettingsError(f"Several problems are called {problem!r}. Give an id: {ids}.")
        if not found:
            raise NotFoundError(f"The memory {self.name!r} holds no problem {problem!r}.")
        return found[0]

    def _plan(self, record: Record, entry: Entry) -> Plan:
        problem = unpack_problem(self._workspace.part(record.id, f"problem/{entry.id}"))
        arrays = unpack(self._workspace.part(record.id, f"plan/{entry.id}") or b"")
        return checked_plan(problem, arrays["decisions"], entry.objective)


def tidy_title(title: str) -> str:
    return printable(title[:LONGEST_TITLE])


def _packed(title: str, saved: float, plan: Plan) -> tuple[Entry, dict[str, bytes]]:
    problem = problem_of(plan)
    about = kind_of(problem), described(problem), plan.objective, saved
    entry = Entry(digest(problem), tidy_title(title), *about)
    data = sketch(problem).tobytes(), pack_problem(problem), pack({"decisions": decisions_of(plan)})
    return entry, {f"{part}/{entry.id}": one for part, one in zip(_PARTS, data, strict=True)}
