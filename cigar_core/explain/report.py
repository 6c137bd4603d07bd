"""An explanation as findings, tables and JSON. Scores are in the problem's own units."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.engine import NO_CASE
from cigar_core.engine.ledger import NOBODY
from cigar_core.errors import SettingsError
from cigar_core.explain.explanation import Case, Explanation
from cigar_core.explain.findings import caveats, findings
from cigar_core.explain.gene_findings import Finding, block_fixed_at
from cigar_core.explain.genes import agrees
from cigar_core.explain.history import NEVER
from cigar_core.explain.probes import NO_BLOCK
from cigar_core.explain.subtrees import disjoint_subtrees
from cigar_core.settings.controls import unknown

RANKINGS = {"fitness": "Score", "order": "Order", "weight": "Weight", "longevity": "Longevity"}
CASE_COLUMNS = ("number", "weight", "fitness", "best", "order", "longevity", "schema", "elected")


@dataclass(frozen=True)
class Report:
    explanation: Explanation

    @property
    def findings(self) -> list[Finding]:
        """Those about the solution come first, then those about its genes and its search."""
        solution = self.explanation.solution
        return [*(solution.findings if solution else ()), *findings(self.explanation)]

    @property
    def caveats(self) -> list[str]:
        return caveats(self.explanation)

    @property
    def promising(self) -> Case:
        return self.case(self.explanation.promising)

    def case(self, number: int = 0) -> Case:
        return self.explanation.case(number)

    def ranked(
        self, by: str = "fitness", count: int = 10, *, bottom: bool = False, min_weight: int = 1
    ) -> pd.DataFrame:
        """The top or bottom cases by fitness, order, weight or longevity, with their schemas.

        Ties go to the fitter case; at the bottom, to the less fit. A case with the same schema and
        fitness as its parent would only repeat it, and is left out.
        """
        if by not in RANKINGS:
            raise SettingsError(unknown("ranking", by, RANKINGS))
        cases, orders = self.explanation.tree.cases, self.explanation.tree.orders
        derived = {"order": orders, "longevity": cases["high"] - cases["low"]}
        key, direction = derived[by] if by in derived else cases[by], 1 if bottom else -1
        ranked = np.lexsort((-cases["weight"], direction * cases["fitness"], direction * key))
        parents = cases["parent"]
        repeats = (orders == orders[parents]) & (cases["fitness"] == cases["fitness"][parents])
        listed = (cases["weight"] >= min_weight) & (~repeats | (cases["depth"] == 0))
        return self._cases(ranked[listed[ranked]][: max(count, 0)])

    def subtrees(self, count: int | None = None) -> pd.DataFrame:
        """The disjoint subtrees, fittest first."""
        tree, limit = self.explanation.tree, self.explanation.weight_limit
        return self._cases(disjoint_subtrees(tree, limit)[:count])

    def individuals(self) -> pd.DataFrame:
        tree = self.explanation.tree
        table = pd.DataFrame(tree.individuals).assign(
            fitness=self.explanation.subject.sign * tree.individuals["fitness"],
            case=np.flatnonzero(tree.cases["weight"] == 1),
            genome=list(tree.genomes),
        )
        return _blank(table, NOBODY, "mother", "father").sort_values("id", ignore_index=True)

    def parts(self) -> pd.DataFrame:
        """The parts of the answer that the findings speak of. Empty if its domain names none."""
        solution = self.explanation.solution
        return solution.table() if solution else pd.DataFrame()

    def genes(self) -> pd.DataFrame:
        """One row for each gene; for bit strings, the most important first."""
        history, probes = self.explanation.history, self.explanation.probes
        genes = {"gene": np.arange(len(history.answer)), "fixed_at": history.fixed_at}
        table = _blank(pd.DataFrame(genes), NEVER, "fixed_at")
        table["agreement"] = history.agreement[-1]
        if not probes:
            return table
        table = table.assign(
            value=history.answer, loss=probes.loss, elsewhere=probes.elsewhere, block=probes.block
        )
        ranking = np.lexsort((-probes.elsewhere, -np.abs(probes.loss)))
        return _blank(table, NO_BLOCK, "block").iloc[ranking].reset_index(drop=True)

    def blocks(self) -> pd.DataFrame:
        history, probes, rows = self.explanation.history, self.explanation.probes, []
        for number, genes in enumerate(probes.blocks if probes else ()):
            values = "".join(map(str, history.answer[genes]))
            rows.append((number, genes.tolist(), values, block_fixed_at(history, genes)))
        table = pd.DataFrame(rows, columns=["block", "genes", "values", "fixed_at"])
        return _blank(table, NEVER, "fixed_at")

    def ancestry(self) -> pd.DataFrame:
        """The answer's line of descent through each fitter parent, oldest first."""
        history, subject = self.explanation.history, self.explanation.subject
        line, injected = history.ancestors, history.injections["evaluations"] - 1
        founder = line["mother"] == NOBODY
        late = np.isin(line["id"], injected) | (line["generation"] > 0)
        origin = np.select(
            [founder & late, founder, line["mother"] == line["father"]],
            ["injected", "first population", "mutation"],
            "crossover",
        )
        agreeing = agrees(subject.problem.encoding, history.ancestor_genomes, history.answer)
        table = pd.DataFrame(line[["id", "generation", "mother", "father"]]).assign(
            fitness=subject.sign * line["fitness"], origin=origin, agreement=agreeing.mean(axis=1)
        )
        return _blank(table, NOBODY, "mother", "father").iloc[::-1].reset_index(drop=True)

    def injections(self) -> pd.DataFrame:
        """One row for each injected individual, with the population's mean in its generation."""
        history, subject = self.explanation.history, self.explanation.subject
        injected, snapshots = history.injections, history.snapshots
        mean = np.interp(injected["generation"], snapshots["generation"], snapshots["mean"])
        table = pd.DataFrame(injected[["generation", "value", "survived", "share"]])
        table.insert(2, "population_mean", subject.sign * mean)
        table["source_problem"] = subject.case_base.sources(injected["case"])
        return _blank(table, NO_CASE, "source_problem").rename(columns={"value": "fitness"})

    def report(self, by: str = "fitness") -> dict[str, Any]:
        """The findings and all tables except the whole tree, as plain data for JSON."""
        explanation = self.explanation
        leaves = len(explanation.tree.individuals)
        return {
            "title": explanation.subject.full_title,
            "run": dict(explanation.subject.run),
            "evaluations": explanation.history.total("evaluations"),
            "individuals": leaves,
            "cases": len(explanation.tree.cases),
            "sampled": leaves < explanation.history.total("evaluations"),
            "faithful": explanation.faithful,
            "best": explanation.best,
            "answer": explanation.history.answer.tolist(),
            "root": asdict(self.case(0)),
            "promising": asdict(self.promising),
            "caveats": self.caveats,
            "findings": [asdict(finding) for finding in self.findings],
            "parts": _records(self.parts()),
            "top": _records(self.ranked(by)),
            "bottom": _records(self.ranked(by, bottom=True)),
            "subtrees": _records(self.subtrees()),
            "genes": _records(self.genes()),
            "blocks": _records(self.blocks()),
            "ancestry": _records(self.ancestry()),
            "injections": _records(self.injections()),
        }

    def _cases(self, numbers: Iterable[int]) -> pd.DataFrame:
        columns = CASE_COLUMNS if self.explanation.binary else CASE_COLUMNS[:-2]
        rows = [vars(self.explanation.case(number)) for number in numbers]
        return pd.DataFrame(rows, columns=columns).rename(columns={"number": "case"})


def _blank(table: pd.DataFrame, marker: int, *columns: str) -> pd.DataFrame:
    return table.assign(
        **{name: table[name].astype("Int64").mask(table[name] == marker) for name in columns}
    )


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    known = table.notna() & (table != np.inf) & (table != -np.inf)
    return table.astype(object).where(known, None).to_dict("records")
