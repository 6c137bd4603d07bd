"""Named memories of solved problems, of all kinds together."""

import time
import warnings
from collections.abc import Sequence

from cigar_core.errors import DamageError, NotFoundError, SettingsError, StoreError
from cigar_core.library.memory_file import LONGEST_TITLE, SavedPlan, read_memory, write_memory
from cigar_core.library.stored_plans import (
    Entry,
    StoredPlans,
    packed,
    part_names,
    under_newer_title,
)
from cigar_core.output.wording import listed, printable
from cigar_core.planning.likeness import likeness, sketch, worth_recalling
from cigar_core.planning.plan import Plan
from cigar_core.planning.problem import UserProblem
from cigar_core.planning.solving import EarlierPlan
from cigar_core.settings.arguments import checked
from cigar_core.store import Record, Workspace

KIND = "plan-memory"
DEFAULT_MEMORY = "default"
LONGEST_NAME = 60
MOST_NAMED = 3
MENDING = "To mend this, restore a backup with `cigar restore`, or solve or remove what is damaged."


def memory_records(workspace: Workspace) -> list[Record]:
    """The record of each memory, with its name as the title and `problems` in the summary."""
    return workspace.sound_records(KIND)


@checked
class PlanMemory:
    """A named memory of plans, stored once it has a plan. Letter case in names does not matter."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace, self.name = workspace, name.strip()
        if not (0 < len(self.name) <= LONGEST_NAME and self.name.isprintable()):
            raise SettingsError(f"A memory's name must be 1 to {LONGEST_NAME} visible characters.")

    def entries(self) -> list[Entry]:
        """Its problems, newest first, those with a damaged plan included."""
        stored = self._stored()
        return stored.entries() if stored else []

    def warning(self) -> str:
        """A warning that names the damaged problems; empty if there are none."""
        if not (stored := self._stored()):
            return self.workspace.damage_warning(self.name)
        with self.workspace.transaction():
            titles = [repr(e.title) for e in stored.entries() if not stored.is_sound(e.id)]
        if not titles:
            return ""
        named = listed(titles, MOST_NAMED)
        return f"Damaged in the memory {self.name!r}, and so left out: {named}. {MENDING}"

    def require(self) -> Record:
        return self._required().record

    def plan(self, problem: str) -> Plan:
        """The stored plan of the problem with this id or title."""
        stored = self._required()
        try:
            return stored.plan(self._find(stored, problem).id)
        except DamageError as error:
            raise StoreError(f"The stored plan of {problem!r} is damaged. {MENDING}") from error

    def recall(self, problem: UserProblem) -> list[EarlierPlan]:
        """The plans of the most similar related problems, and of the latest related one."""
        if not (stored := self._stored()):
            return []
        today, same, kind = sketch(problem), problem.digest(), problem.kind
        sketches = stored.sketches(entry for entry in stored.entries() if entry.kind == kind)
        related = {
            entry: score
            for entry, earlier in sketches.items()
            if (score := 1.0 if entry.id == same else likeness(earlier, today))
        }
        with self.workspace.transaction():  # another solve may be changing them
            while True:
                chosen = worth_recalling({e: s + (e.id == same) for e, s in related.items()})
                if not (unusable := [e for e in chosen if not stored.is_sound(e.id)]):
                    return [
                        EarlierPlan(e.id, e.title, related[e], stored.plan(e.id)) for e in chosen
                    ]
                del related[unusable[0]]

    def latest(self, recalled: Sequence[EarlierPlan]) -> EarlierPlan | None:
        """The one of these that was remembered last."""
        by_id = {one.id: one for one in recalled}
        return next((by_id[entry.id] for entry in self.entries() if entry.id in by_id), None)

    def remember(self, plan: Plan, title: str, *, even_if_worse: bool = False) -> None:
        self._add([SavedPlan(title, time.time(), plan)], even_if_worse)

    def remove(self, problem: str) -> None:
        """Forget the problem with this id or title."""
        with self.workspace.transaction():
            stored = self._required()
            gone = self._find(stored, problem)
            kept = [entry for entry in stored.entries() if entry.id != gone.id]
            stored.write(kept, dict.fromkeys(part_names(gone.id), b""))

    def delete(self) -> None:
        self.workspace.delete(self.require().id)

    def export_data(self) -> bytes:
        """The memory as a JSON file. Damaged problems are left out, with a warning."""
        stored = self._required()
        if warning := self.warning():
            warnings.warn(warning, stacklevel=3)
        sound = (entry for entry in reversed(stored.entries()) if stored.is_sound(entry.id))
        return write_memory(SavedPlan(e.title, e.saved, stored.plan(e.id)) for e in sound)

    def import_data(self, data: bytes) -> int:
        """Add a file's problems, all or none, and say how many were new."""
        return self._add(read_memory(data))

    def _add(self, plans: list[SavedPlan], even_if_worse: bool = False) -> int:
        """Add plans. Of two sound ones for one problem the better stays, under the newer title."""
        new = [packed(saved._replace(title=tidy_title(saved.title))) for saved in plans]
        with self.workspace.transaction():
            stored = self._stored() or StoredPlans(
                self.workspace, self.workspace.create(KIND, title=self.name)
            )
            entries = {entry.id: entry for entry in reversed(stored.entries())}
            before = len(entries)
            parts: dict[str, bytes] = {}
            for entry, its_parts in new:
                known = entries.pop(entry.id, None)
                usable = its_parts.keys() <= parts.keys() or stored.is_sound(entry.id)
                if known and usable and known.objective <= entry.objective and not even_if_worse:
                    entries[entry.id] = under_newer_title(known, entry)
                else:
                    entries[entry.id] = under_newer_title(entry, known or entry)
                    parts |= its_parts
            stored.write(reversed(entries.values()), parts)
        return len(entries) - before

    def _stored(self) -> StoredPlans | None:
        for record in memory_records(self.workspace):
            if record.title.casefold() == self.name.casefold():
                return StoredPlans(self.workspace, record)
        return None

    def _required(self) -> StoredPlans:
        if stored := self._stored():
            return stored
        raise NotFoundError(f"There is no memory called {self.name!r}. {self.warning()}".strip())

    def _find(self, stored: StoredPlans, problem: str) -> Entry:
        entries = stored.entries()
        found = [e for e in entries if e.id == problem] or [
            e for e in entries if e.title == problem
        ]
        if len(found) > 1:
            ids = ", ".join(entry.id for entry in found)
            raise SettingsError(f"Several problems are called {problem!r}. Give an id: {ids}.")
        if not found:
            raise NotFoundError(f"The memory {self.name!r} holds no problem {problem!r}.")
        return found[0]


def tidy_title(title: str) -> str:
    return printable(title[:LONGEST_TITLE])
