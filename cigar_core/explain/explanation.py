"""The analysis of one run, and its stored form. Cases, genes and generations count from 0."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains.parts import PartEvidence
from cigar_core.engine import Run, Search
from cigar_core.errors import SettingsError
from cigar_core.explain import schemas
from cigar_core.explain.genes import agrees, is_binary
from cigar_core.explain.history import History, record
from cigar_core.explain.probes import CONTEXTS, Probes, probe
from cigar_core.explain.settings import ExplainSettings
from cigar_core.explain.solution import explain_solution
from cigar_core.explain.solution_findings import SolutionReport
from cigar_core.explain.subject import Subject
from cigar_core.explain.subtrees import default_limit, most_promising
from cigar_core.explain.tree import NO_NODE, Tree, build_tree
from cigar_core.numerics.problem import Floats

EXPLANATION_VERSION = 2
"""Raise this when `Explanation.arrays` changes: stored ones are then made again."""


@dataclass(frozen=True)
class Case:
    """A node of the tree, as in the thesis's `show-case`. Fitness is in the problem's units."""

    number: int
    depth: int
    weight: int
    fitness: float
    best: float
    schema: str | None
    """None unless genomes are bit strings, as are `additive` and `elected`."""
    order: int
    additive: list[int] | None
    elected: str | None
    longevity: int
    generations: tuple[int, float, int]
    """The lowest, mean and highest generation of birth."""
    parent: int | None
    children: list[int]
    individual: int | None
    """For a leaf: how many evaluations came before it."""
    individual_parents: list[int]


@dataclass(frozen=True, eq=False)
class Explanation:
    """The analysis of a run: its history, its cluster tree and the effects of its genes."""

    subject: Subject
    settings: ExplainSettings
    history: History
    tree: Tree
    probes: Probes | None
    """None unless genomes are bit strings."""
    solution: SolutionReport | None
    """None unless the domain can name the parts of an answer."""
    faithful: bool = True
    """False if the run was replayed, and came out differently from its record."""

    @property
    def binary(self) -> bool:
        return self.probes is not None

    @property
    def best(self) -> float:
        return self.value(self.history.ancestors["fitness"][0])

    @property
    def weight_limit(self) -> int:
        return self.settings.weight_limit or default_limit(self.tree)

    @property
    def promising(self) -> int:
        return most_promising(self.tree, self.weight_limit)

    @property
    def answer_case(self) -> int:
        leaves = np.flatnonzero(self.tree.cases["weight"] == 1)
        return int(leaves[self.tree.individuals["id"] == self.history.ancestors["id"][0]][0])

    def value(self, fitness: float) -> float:
        return float(self.subject.sign * fitness) + 0.0

    def agreement(self, case: int) -> Floats:
        """For each gene, the share of the case's leaves that agree with the answer."""
        genomes, encoding = self.tree.genomes[self.tree.leaves(case)], self.subject.problem.encoding
        return np.asarray(agrees(encoding, genomes, self.history.answer).mean(axis=0))

    def case(self, number: int) -> Case:
        if not 0 <= number < len(self.tree.cases):
            raise SettingsError(f"case must be from 0 to {len(self.tree.cases) - 1}; got {number}.")
        row, additive, schema, elected = self.tree.cases[number], None, None, None
        weight, leaf = int(row["weight"]), self.tree.individuals[row["start"]]
        if self.binary:
            ones, settings = self.tree.additive(number), self.settings
            additive, schema = ones.tolist(), schemas.unanimous(ones, weight)
            elected = schemas.elect(ones, weight, settings.zero_up_to, settings.one_from)
        return Case(
            number=int(number),
            depth=int(row["depth"]),
            weight=weight,
            fitness=self.value(row["fitness"]),
            best=self.value(row["best"]),
            schema=schema,
            order=int(self.tree.orders[number]),
            additive=additive,
            elected=elected,
            longevity=int(row["high"] - row["low"]),
            generations=(int(row["low"]), float(row["generation"]), int(row["high"])),
            parent=None if row["parent"] == NO_NODE else int(row["parent"]),
            children=[int(row["left"]), int(row["right"])] if weight > 1 else [],
            individual=int(leaf["id"]) if weight == 1 else None,
            individual_parents=[
                int(leaf[role]) for role in ("mother", "father") if weight == 1 and leaf[role] >= 0
            ],
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        parts: dict[str, Any] = {"history": self.history, "tree": self.tree, "probes": self.probes}
        parts["evidence"] = self.solution and self.solution.evidence
        return {"faithful": np.array(self.faithful)} | {
            f"{name}.{field.name}": getattr(part, field.name)
            for name, part in parts.items()
            if part
            for field in fields(part)
        }

    @classmethod
    def restore(
        cls, subject: Subject, settings: ExplainSettings, arrays: Mapping[str, NDArray[Any]]
    ) -> "Explanation":
        def part(name: str, kind: type) -> Any:
            return kind(*(arrays[f"{name}.{f.name}"] for f in fields(kind)))

        probes = part("probes", Probes) if is_binary(subject.problem.encoding) else None
        history, tree = part("history", History), part("tree", Tree)
        solution = None
        if parts := subject.parts_of(history.answer):
            solution = SolutionReport(parts, part("evidence", PartEvidence))
        return cls(subject, settings, history, tree, probes, solution, bool(arrays["faithful"]))


def explain(
    subject: Subject,
    settings: ExplainSettings,
    search: Search,
    run: Run,
    stop: Callable[[], bool] | None = None,
    faithful: bool = True,
) -> Explanation:
    """Analyse a finished search that kept its history. Its genomes are released, to make room."""
    problem, rng = subject.problem, np.random.default_rng(subject.seed)
    history, individuals, genomes = record(search, run, rng)
    solution = None
    if parts := subject.parts_of(history.answer):
        solution = explain_solution(parts, search, subject.case_base, subject.seed, stop)
    search.scored_genomes.clear()
    tree = build_tree(problem.encoding, individuals, genomes, settings.fitness_weight)
    probes = None
    if is_binary(problem.encoding):
        # The earliest individuals differ most from the answer, and so reveal what it conceals.
        early = genomes[: CONTEXTS * 3 // 4]
        later = genomes[rng.integers(len(genomes), size=CONTEXTS // 4)]
        worst = individuals["fitness"].min()
        probes = probe(problem, history.answer, np.vstack([early, later]), worst)
    return Explanation(subject, settings, history, tree, probes, solution, faithful)
