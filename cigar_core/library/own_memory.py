"""Looking into a memory of `optimise`, exporting it, importing into it and deleting it."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from cigar_core.errors import DamageError, NotFoundError, SettingsError
from cigar_core.exports.archive import MAX_UNPACKED_BYTES
from cigar_core.library.case_bases import NamedCaseBase
from cigar_core.library.own_memory_file import Contents, read_own_memory, write_own_memory
from cigar_core.library.own_problems import (
    History,
    OwnProblem,
    SearchInfo,
    ancestor_runs,
    evaluations_by_id,
)
from cigar_core.output.spreadsheets import to_csv
from cigar_core.output.wording import counted
from cigar_core.store import Record


class Unfinished(NamedTuple):
    """A search with evaluations that no stored problem holds."""

    about: SearchInfo
    history: History
    resumable: bool
    """Whether it can be resumed, or is still running."""


class OwnMemory(NamedCaseBase):
    """A memory of `optimise`, as the command line and the dashboard handle it."""

    def require(self) -> Record:
        if record := self.record():
            return record
        damage = self._workspace.damage_warning(self.name)
        raise NotFoundError(f"There is no memory called {self.name!r}. {damage}".strip())

    def solved(self, record: Record) -> list[OwnProblem]:
        """The sound problems, with `helped_by` worked out for those of the first release."""
        problems = self.problems(record)
        starts = list(accumulate((len(problem.run.cases) for problem in problems), initial=0))
        for place, (number, about, run, _) in enumerate(problems):
            # After a damaged problem, it is not known whose case a number means.
            if "helped_by" not in about.model_fields_set and number == place + 1:
                helped_by = tuple(source + 1 for source in ancestor_runs(run, starts))
                about = about.model_copy(update={"helped_by": helped_by})
                problems[place] = problems[place]._replace(about=about)
        return problems

    def warning(self, record: Record) -> str:
        """A warning that counts the damaged parts; empty if there are none."""
        damaged = len(self._workspace.damaged_parts(record.id))
        return self._damage_warning(counted(damaged, "part")) if damaged else ""

    def unfinished_searches(self, record: Record, stored: Mapping[str, int]) -> list[Unfinished]:
        """The unfinished searches, newest first. `stored` is as from `evaluations_by_id`."""
        found = [Unfinished(*search, True) for search in self.unfinished(record)]
        found += [Unfinished(*search, False) for search in self.abandoned(record)]
        longest: dict[str, Unfinished] = {}
        for search in sorted(found, key=lambda search: -len(search.history.values)):
            if len(search.history.values) > stored.get(search.about.id, 0):
                longest.setdefault(search.about.id, search)
        return sorted(longest.values(), key=lambda search: -(search.about.began or 0))

    def export_data(self) -> bytes:
        """The memory as a file, without what is damaged."""
        record = self.require()
        problems = self.solved(record)
        numbers = {problem.number: place for place, problem in enumerate(problems, 1)}
        contents = Contents(
            [], [s[:2] for s in self.unfinished_searches(record, evaluations_by_id(problems))]
        )
        for problem in problems:
            history = None
            with suppress(DamageError):
                history = self.history(record, problem.number)
            contents.problems.append((_renumbered(problem, numbers), history))
        return write_own_memory(contents)

    def import_data(self, data: bytes) -> int:
        """Add a file's searches, all or none, and say how many of its problems were new.

        A problem that is here already is replaced only if it has been resumed since.
        """
        if not (self.record() or (self.name.strip() and self.name.isprintable())):
            raise SettingsError("A memory's name must be one or more visible characters.")
        most = MAX_UNPACKED_BYTES if self._workspace.is_operator else MAX_UNPACKED_BYTES // 10
        contents = read_own_memory(data, most)
        with self._workspace.transaction():
            record = self.record()
            here = self.problems(record) if record else []
            if here and contents.problems:
                incoming = contents.problems[0][0].about.space
                self._check_space(here[0].about.space, incoming, "Nothing was imported. ")
            number_of = {problem.about.id: problem.number for problem in here}
            last = max(self.numbers(record), default=0) if record else 0
            new = [p.about.id for p, _ in contents.problems if p.about.id not in number_of]
            number_of |= {search: number for number, search in enumerate(new, last + 1)}
            numbers = {p.number: number_of[p.about.id] for p, _ in contents.problems}
            stored = evaluations_by_id(here)
            unfinished = self.unfinished_searches(record, stored) if record else []
            known = stored | {search.about.id: len(search.history.values) for search in unfinished}
            self.put(
                [
                    (_renumbered(problem, numbers), history)
                    for problem, history in contents.problems
                    if problem.run.evaluations > stored.get(problem.about.id, 0)
                ],
                [
                    (a, calls)
                    for a, calls in contents.abandoned
                    if len(calls.values) > known.get(a.id, 0)
                ],
            )
        return len(new)

    def delete(self) -> None:
        self._workspace.delete(self.require().id)


def evaluations_csv(about: SearchInfo, history: History) -> bytes:
    return to_csv(history.table(about.space).reset_index())


def _renumbered(problem: OwnProblem, numbers: Mapping[int, int]) -> OwnProblem:
    helpers = tuple(numbers[helper] for helper in problem.about.helped_by if helper in numbers)
    about = problem.about.model_copy(update={"helped_by": helpers})
    return problem._replace(number=numbers[problem.number], about=about)
