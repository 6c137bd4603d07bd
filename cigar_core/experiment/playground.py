"""The playground: a problem that a visitor changes by hand, with a race after every change.

All of it follows from the domain, a seed and the list of moves, which is what a link holds.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cigar_core.domains import AnyDomain, DomainProblem, domain_table, load_domain, make_settings
from cigar_core.domains.editing import Edit, Editor
from cigar_core.engine import Run
from cigar_core.errors import LimitError, SettingsError
from cigar_core.experiment.methods import make_method, search_with
from cigar_core.experiment.stream import Purpose, random_stream
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Genomes
from cigar_core.output.sketch import Sketch
from cigar_core.settings.search import Settings

METHODS = ("ga", "cigar")
MAX_ROUNDS = 30
"""In memory. With `MAX_MOVES`, this bounds the work that a link can ask for."""
MAX_MOVES = 150
SIMILAR, UNRELATED, FORGET = "similar", "unrelated", "forget"
"""The moves besides edits, which are written as in `drag-3-120-455`."""
EDIT = re.compile(r"(drag|click|ground)-(\d{1,4})-(\d{1,4})-(\d{1,4})", re.ASCII)


class Round(NamedTuple):
    problem: DomainProblem
    plain: Run
    cigar: Run
    picture: Sketch | None
    """CIGAR's answer, small."""


@cache
def playable() -> dict[str, AnyDomain]:
    """The domains that have an editor, by name. One that cannot be loaded is left out."""
    found = {}
    for name in list(domain_table()):
        try:
            domain = load_domain(name)
        except SettingsError:
            continue
        if domain.editor():
            found[name] = domain
    return found


@dataclass(frozen=True, eq=False)
class Playground:
    """It never changes: a move gives a new one."""

    domain: AnyDomain
    editor: Editor[Any]
    settings: Settings
    problem: DomainProblem
    moves: tuple[str, ...] = ()
    rounds: tuple[Round, ...] = ()
    """Since memory was last emptied."""
    remembered: tuple[Genomes, ...] = ()
    """The cases of each round, made to fit the present problem."""

    @classmethod
    def of(cls, name: str, seed: int) -> "Playground":
        """Before its first race."""
        domain = playable().get(name)
        if not (domain and (editor := domain.editor())):
            raise SettingsError("The playground has no such kind of problem.")
        settings = make_settings({**editor.settings, "domain": name, "seed": seed})
        problem = domain.founder(settings, random_stream(seed, Purpose.PROBLEMS, 0), 0)
        return cls(domain, editor, settings, problem)

    def played(self, moves: Sequence[str], most_tries: float = np.inf) -> "Playground":
        """After `moves`, counted from the start. Only rounds that stay in memory are raced."""
        kept = max((at + 1 for at, move in enumerate(moves) if move == FORGET), default=0)
        self._check_limits(len(moves), len(moves) - kept + 1, most_tries)
        carries_on = tuple(moves[: len(self.moves)]) == self.moves
        state = self if carries_on else self.of(self.settings.domain, self.settings.seed)
        for move in moves[len(state.moves) :]:
            state = state._raced() if len(state.moves) >= kept else state
            state = state._after(move)
        return state._raced()

    def case_base(self) -> CaseBase:
        case_base = CaseBase()
        for earlier, genomes in zip(self.rounds, self.remembered, strict=True):
            case_base.add(earlier.problem.signature, replace(earlier.cigar, genomes=genomes))
        return case_base

    def _check_limits(self, moves: int, rounds: int, most_tries: float) -> None:
        if moves > MAX_MOVES:
            raise LimitError(f"A playground takes {MAX_MOVES} changes. Start again to go on.")
        if rounds > MAX_ROUNDS:
            raise LimitError(f"Memory is full, at {MAX_ROUNDS} rounds. Forget everything to go on.")
        if rounds * len(METHODS) * self.settings.budget > most_tries:
            raise LimitError("This is more work than a visitor may ask of this server.")

    def _after(self, move: str) -> "Playground":
        state = replace(self, moves=(*self.moves, move))
        if move == FORGET:
            return replace(state, rounds=(), remembered=())
        if move in (SIMILAR, UNRELATED):
            rng = random_stream(self.settings.seed, Purpose.PROBLEMS, 0, len(state.moves))
            settings = self.settings.model_copy(update=self.editor.settings_for(self.problem))
            if move == UNRELATED:
                return replace(state, problem=self.domain.stranger(settings, rng))
            problem = self.domain.relative(self.problem, self.problem, settings, rng)
            return replace(state, problem=problem)
        edit = self._read_edit(move)
        problem = self.editor.apply(self.problem, edit)
        remembered = (self.editor.carry(cases, self.problem, edit) for cases in self.remembered)
        return replace(state, problem=problem, remembered=tuple(remembered))

    def _read_edit(self, move: str) -> Edit:
        if match := EDIT.fullmatch(move):
            action: Any = match[1]
            edit = Edit(action, *map(int, match.groups()[1:]))
            if self.editor.board(self.problem).allows(edit):
                return edit
        raise SettingsError(f"Change {len(self.moves) + 1} does not fit this problem.")

    def _raced(self) -> "Playground":
        """With a race on the present problem, in which both have the same budget and luck."""
        since_forgetting = [*reversed(self.moves), FORGET].index(FORGET)
        if len(self.rounds) > since_forgetting:
            return self
        problem, case_base, place = self.problem, self.case_base(), (0, len(self.moves))
        improve = self.domain.local_search(problem, self.settings)
        methods = (make_method(name, self.settings, case_base) for name in METHODS)
        plain, cigar = (search_with(one, problem, place, improve=improve)[0] for one in methods)
        sketch = self.domain.sketch(problem, cigar.genomes[-1:])
        latest = Round(problem, plain, cigar, sketch and sketch.thumbnail())
        return replace(
            self, rounds=(*self.rounds, latest), remembered=(*self.remembered, cigar.genomes)
        )
