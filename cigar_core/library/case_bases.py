"""The memories of `optimise`, which are stored under a name and grow by one problem at a time."""

import threading
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from cigar_core.encodings.spaces import Space, carry
from cigar_core.engine import Run
from cigar_core.engine.run import NO_SHAPE
from cigar_core.errors import DamageError, SettingsError
from cigar_core.library.journal import Journal
from cigar_core.library.own_problems import (
    History,
    OwnProblem,
    SearchInfo,
    evaluations_by_id,
    pack_history,
    pack_problem,
    unpack_history,
    unpack_problem,
)
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Encoding, Floats, Genomes
from cigar_core.output.wording import counted
from cigar_core.store import Record, Workspace

_read_so_far = threading.local()
"""The loaded memories by record id, so that a program reads each problem once."""


@dataclass
class LoadedMemory:
    """A memory's sound problems, with their cases as genomes of one space."""

    space: Space
    problems: list[OwnProblem] = field(default_factory=list)
    case_base: CaseBase = field(default_factory=CaseBase)

    def add(self, problem: OwnProblem, encoding: Encoding) -> None:
        run, space = problem.run, problem.about.space
        if space != self.space:
            genomes = carry(run.genomes, space, encoding, np.random.default_rng(problem.number))
            run = replace(run, genomes=genomes, shape=NO_SHAPE)
        self.problems.append(problem)
        self.case_base.add(problem.signature, run)


class NamedCaseBase:
    """A stored memory. Problem k has the parts run/k-1 and history/k-1."""

    KIND = "case-base"

    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace, self.name = workspace, name

    @classmethod
    def records(cls, workspace: Workspace) -> list[Record]:
        """The record of each memory, newest first, with its name as the title."""
        return workspace.sound_records(cls.KIND)

    def record(self) -> Record | None:
        return next((r for r in self.records(self._workspace) if r.title == self.name), None)

    def numbers(self, record: Record) -> list[int]:
        """The numbers of its problems, damaged ones included."""
        names = self._workspace.part_names(record.id)
        return sorted(int(name[4:]) + 1 for name in names if name.startswith("run/"))

    def problems(self, record: Record, after: int = 0) -> list[OwnProblem]:
        """Its sound problems, oldest first, skipping the first `after`."""
        problems = []
        for number in self.numbers(record)[after:]:
            with suppress(DamageError):
                data = self._workspace.part(record.id, f"run/{number - 1}") or b""
                problems.append(unpack_problem(number, data, record.request))
        return problems

    def history(self, record: Record, number: int) -> History | None:
        """A problem's calls; None if the first release stored it."""
        data = self._workspace.part(record.id, f"history/{number - 1}")
        return unpack_history(data)[1] if data else None

    def abandoned(self, record: Record) -> list[tuple[SearchInfo, History]]:
        """The searches that failed or were killed, and that were not resumed."""
        parts = self._workspace.sound_parts(record.id, "abandoned/")
        return list(map(unpack_history, parts.values()))

    def unfinished(self, record: Record) -> list[tuple[SearchInfo, History]]:
        """The searches that are running or can be resumed, newest first."""
        found = []
        for journal in Journal.all_in(self._journals(record)):
            with suppress(DamageError, FileNotFoundError):
                found.append(journal.read())
        return found

    def load(self, encoding: Encoding, maximise: bool) -> LoadedMemory:
        """The stored problems, carried into this encoding. Damaged ones get a warning."""
        space = Space.of(encoding, maximise)
        if not (record := self.record()):
            if warning := self._workspace.damage_warning(self.name):
                warnings.warn(warning, stacklevel=2)
            return LoadedMemory(space)
        loaded: LoadedMemory = vars(_read_so_far).pop(record.id, LoadedMemory(space))
        if loaded.space != space:
            loaded = LoadedMemory(space)
        stored = len(self.numbers(record))
        for problem in self.problems(record, len(loaded.problems)):
            self._check_space(problem.about.space, space)
            loaded.add(problem, encoding)
        if (damaged := stored - len(loaded.problems)) > 0:
            lost = f"{counted(damaged, 'problem')} of {stored:,}"
            warnings.warn(self._damage_warning(lost), stacklevel=2)
        else:
            vars(_read_so_far)[record.id] = loaded
        return loaded

    def add(
        self,
        about: SearchInfo,
        run: Run,
        signature: Floats,
        history: History | None,
        number: int | None = None,
    ) -> int:
        """Store a problem after the others, or in the place of `number`. Returns its number."""
        with self._workspace.transaction():
            numbers = self.numbers(record := self._record_or_new())
            # Another search may have been the first to end since this one began.
            for last in self.problems(record, max(len(numbers) - 1, 0)):
                self._check_space(last.about.space, about.space)
            number = number or max(numbers, default=0) + 1
            self.put([(OwnProblem(number, about, run, signature), history)])
        return number

    def put(
        self,
        problems: Iterable[tuple[OwnProblem, History | None]],
        abandoned: Iterable[tuple[SearchInfo, History]] = (),
    ) -> None:
        """Store problems under their numbers, and abandoned searches: all or none."""
        with self._workspace.transaction():
            record = self._record_or_new()
            parts = {f"abandoned/{search[0].id}": pack_history(*search) for search in abandoned}
            for (number, about, run, signature), history in problems:
                parts[f"run/{number - 1}"] = pack_problem(about, run, signature)
                if history:
                    parts[f"history/{number - 1}"] = pack_history(about, history)
            if not parts.keys().isdisjoint(self._workspace.part_names(record.id)):
                vars(_read_so_far).pop(record.id, None)
            self._workspace.update(record.id, parts)

    def resume(self, space: Space) -> tuple[Journal, SearchInfo, History] | None:
        """The newest unfinished search, with its journal locked for this program."""
        record = self.record()
        for journal in Journal.all_in(self._journals(record)) if record else ():
            if not journal.take_over():
                raise SettingsError(
                    f"A search of the memory {self.name!r} is still running, in this program or "
                    "another. End it first (an Optimiser with close()), or leave out resume=True."
                )
            try:
                about, history = journal.read()
            except DamageError:
                journal.close()
                continue
            if about.space == space:
                return journal, about, history
            journal.close()
            if len(history.values):
                raise SettingsError(
                    f"The unfinished search of the memory {self.name!r} had other parameters or "
                    "another direction. Give the same ones, or leave out resume=True."
                )
        return None

    def begin(self, about: SearchInfo, like: Genomes, loaded: LoadedMemory) -> Journal:
        """A new search's journal. Unfinished searches are stored as abandoned."""
        record, stored = self._record_or_new(), evaluations_by_id(loaded.problems)
        for journal in filter(Journal.take_over, Journal.all_in(self._journals(record))):
            with suppress(DamageError):
                old, history = journal.read()
                if len(history.values) > stored.get(old.id, 0):
                    self.put([], [(old, history)])
            journal.remove()
        return Journal.begin(self._journals(record), about, like)

    def _check_space(self, held: Space, given: Space, preface: str = "") -> None:
        if not held.carries_into(given):
            raise SettingsError(
                f"{preface}The memory {self.name!r} holds {held}, not {given}. Choose another name."
            )

    def _damage_warning(self, lost: str) -> str:
        return (
            f"Damaged in the memory {self.name!r}, and so left out: {lost}. "
            "To mend this, restore a backup with `cigar restore`."
        )

    def _journals(self, record: Record) -> Path:
        return self._workspace.folder(record.id)

    def _record_or_new(self) -> Record:
        with self._workspace.transaction():
            return self.record() or self._workspace.create(self.KIND, title=self.name)
