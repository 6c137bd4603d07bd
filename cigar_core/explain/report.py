"""The thesis's report, as tables. Scores are in the problem's own units."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.engine import NO_CASE
from cigar_core.engine.ledger import NOBODY
from cigar_core.errors import SettingsError
from cigar_core.explain.explanation import Explanation
from cigar_core.explain.findings import caveats, findings
from cigar_core.explain.gene_findings import block_fixed_at
from cigar_core.explain.genes import agrees
from cigar_core.explain.history import NEVER
from cigar_core.explain.probes import NO_BLOCK
from cigar_core.explain.subtrees import disjoint_subtrees
from cigar_core.settings.controls import unknown

RANKINGS = {"fitness": "Score", "order": "Order", "weight": "Weight", "longevity": "Longevity"}
CASE_COLUMNS = ("number", "weight", "fitness", "best", "order", "longevity", "schema", "elected")


def case_table(explanation: Explanation, numbers: Iterable[int]) -> pd.DataFrame:
    columns = CASE_COLUMNS if explanation.binary else CASE_COLUMNS[:-2]
    rows = [[getattr(case, name) for name in columns] for case in map(explanation.case, numbers)]
    return pd.DataFrame(rows, columns=["case", *columns[1:]])


def ranked_cases(
    explanation: Explanation,
    by: str = "fitness",
    count: int = 10,
    *,
    bottom: bool = False,
    min_weight: int = 1,
) -> pd.DataFrame:
    """Ties go to the fitter case; at the bottom, to the less fit.

    A case with the same schema and fitness as its parent would only repeat it, and is left out.
    """
    if by not in RANKINGS:
        raise SettingsError(unknown("ranking", by, RANKINGS))
    cases, direction = explanation.tree.cases, 1 if bottom else -1
    derived = {"order": explanation.tree.orders, "longevity": cases["high"] - cases["low"]}
    key = derived[by] if by in derived else cases[by]
    ranked = np.lexsort((-cases["weight"], direction * cases["fitness"], direction * key))
    orders, parents = explanation.tree.orders, cases["parent"]
    repeats = (orders == orders[parents]) & (cases["fitness"] == cases["fitness"][parents])
    listed = (cases["weight"] >= min_weight) & (~repeats | (cases["depth"] == 0))
    return case_table(explanation, ranked[listed[ranked]][: max(count, 0)])


def subtree_table(explanation: Explanation, count: int | None = None) -> pd.DataFrame:
    subtrees = disjoint_subtrees(explanation.tree, explanation.weight_limit)
    return case_table(explanation, subtrees[:count])


def individual_table(explanation: Explanation) -> pd.DataFrame:
    tree = explanation.tree
    table = pd.DataFrame(tree.individuals).assign(
        fitness=explanation.subject.sign * tree.individuals["fitness"],
        case=np.flatnonzero(tree.cases["weight"] == 1),
        genome=list(tree.genomes),
    )
    return _blank(table, NOBODY, "mother", "father").sort_values("id", ignore_index=True)


def gene_table(explanation: Explanation) -> pd.DataFrame:
    """For bit strings, from the gene that matters most."""
    history, probes = explanation.history, explanation.probes
    genes = {"gene": np.arange(len(history.answer)), "fixed_at": history.fixed_at}
    table = _blank(pd.DataFrame(genes | {"agreement": history.agreement[-1]}), NEVER, "fixed_at")
    if not probes:
        return table
    table = table.assign(
        value=history.answer, loss=probes.loss, elsewhere=probes.elsewhere, block=probes.block
    )
    return _blank(table, NO_BLOCK, "block").iloc[probes.ranking].reset_index(drop=True)


def block_table(explanation: Explanation) -> pd.DataFrame:
    history, probes = explanation.history, explanation.probes
    rows = [
        (number, genes.tolist(), "".join(map(str, history.answer[genes])),
         block_fixed_at(history, genes))
        for number, genes in enumerate(probes.blocks if probes else ())
    ]  # fmt: skip
    table = pd.DataFrame(rows, columns=["block", "genes", "values", "fixed_at"])
    return _blank(table, NEVER, "fixed_at")


def ancestry_table(explanation: Explanation) -> pd.DataFrame:
    """The answer's line through each fitter parent, oldest first."""
    history, encoding = explanation.history, explanation.subject.problem.encoding
    line = history.forebears
    injected = np.isin(line["id"], history.injections["evaluations"] - 1) | (line["generation"] > 0)
    founder = line["mother"] == NOBODY
    origin = np.select(
        [founder & injected, founder, line["mother"] == line["father"]],
        ["injected", "first population", "mutation"],
        "crossover",
    )
    table = pd.DataFrame(line[["id", "generation", "mother", "father"]]).assign(
        fitness=explanation.subject.sign * line["fitness"],
        origin=origin,
        agreement=agrees(encoding, history.forebear_genomes, history.answer).mean(axis=1),
    )
    return _blank(table, NOBODY, "mother", "father").iloc[::-1].reset_index(drop=True)


def fate_table(explanation: Explanation) -> pd.DataFrame:
    """Each injected individual, beside the mean of the population of its generation."""
    fates, moments = explanation.history.injections, explanation.history.moments
    mean = np.interp(fates["generation"], moments["generation"], moments["mean"])
    table = pd.DataFrame(fates[["generation", "value", "survived", "share"]])
    table.insert(2, "population_mean", explanation.subject.sign * mean)
    table["source_problem"] = explanation.subject.case_base.sources(fates["case"])
    return _blank(table, NO_CASE, "source_problem").rename(columns={"value": "fitness"})


def full_report(explanation: Explanation, by: str = "fitness") -> dict[str, Any]:
    """Everything but the whole tree, as plain data that JSON can hold."""
    tables = {
        "top": ranked_cases(explanation, by),
        "bottom": ranked_cases(explanation, by, bottom=True),
        "subtrees": subtree_table(explanation),
        "genes": gene_table(explanation),
        "blocks": block_table(explanation),
        "ancestry": ancestry_table(explanation),
        "injections": fate_table(explanation),
    }
    leaves, evaluations = (
        len(explanation.tree.individuals),
        explanation.history.total("evaluations"),
    )
    return {
        "title": explanation.subject.full_title,
        "run": dict(explanation.subject.run),
        "evaluations": int(evaluations),
        "individuals": leaves,
        "cases": len(explanation.tree.cases),
        "sampled": leaves < evaluations,
        "faithful": explanation.faithful,
        "best": explanation.best,
        "answer": explanation.history.answer.tolist(),
        "root": asdict(explanation.case(0)),
        "promising": asdict(explanation.case(explanation.promising)),
        "caveats": caveats(explanation),
        "findings": [asdict(finding) for finding in findings(explanation)],
    } | {name: _records(table) for name, table in tables.items()}


def _blank(table: pd.DataFrame, marker: int, *columns: str) -> pd.DataFrame:
    return table.assign(
        **{name: table[name].astype("Int64").mask(table[name] == marker) for name in columns}
    )


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    known = table.notna() & (table != np.inf) & (table != -np.inf)
    return table.astype(object).where(known, None).to_dict("records")
