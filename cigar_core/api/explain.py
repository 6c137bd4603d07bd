from dataclasses import dataclass
from typing import Any

import pandas as pd

from cigar_core.api.experiments import Results, open_experiment, run_experiment
from cigar_core.domains import Drawing, domain_table
from cigar_core.errors import NotFoundError, SettingsError
from cigar_core.explain import report, schemas
from cigar_core.explain.explanation import Case, Explanation
from cigar_core.explain.findings import caveats, findings
from cigar_core.explain.gene_findings import Finding
from cigar_core.explain.inside import SchemaSearch, search_inside
from cigar_core.explain.presets import PRESETS
from cigar_core.explain.settings import ExplainSettings
from cigar_core.figures import explain_genes, explain_tree
from cigar_core.jobs.explanations import own_run, preset_run, split_settings, stored_run
from cigar_core.numerics.problem import Problem
from cigar_core.output.chart import Chart
from cigar_core.settings.arguments import checked
from cigar_core.settings.controls import unknown, validate


@checked
@dataclass(frozen=True)
class Explained:
    """Why a run's answer works. Cases, genes and generations count from 0."""

    explanation: Explanation

    @property
    def findings(self) -> list[Finding]:
        return findings(self.explanation)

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
        """The top or bottom cases by fitness, order, weight or longevity, with their schemas."""
        return report.ranked_cases(
            self.explanation, by, count, bottom=bottom, min_weight=min_weight
        )

    def subtrees(self) -> pd.DataFrame:
        return report.subtree_table(self.explanation)

    def individuals(self) -> pd.DataFrame:
        return report.individual_table(self.explanation)

    def genes(self) -> pd.DataFrame:
        return report.gene_table(self.explanation)

    def blocks(self) -> pd.DataFrame:
        return report.block_table(self.explanation)

    def ancestry(self) -> pd.DataFrame:
        return report.ancestry_table(self.explanation)

    def injections(self) -> pd.DataFrame:
        return report.fate_table(self.explanation)

    def report(self, by: str = "fitness") -> dict[str, Any]:
        return report.full_report(self.explanation, by)

    def combine(self, *parts: int | str) -> str:
        """The schema that covers these, each a schema or the number of a case."""
        return schemas.combine(map(self._schema, parts))

    def search_inside(self, schema: int | str) -> SchemaSearch:
        return search_inside(self.explanation.subject, self._schema(schema))

    def draw(self, schema: int | str) -> Drawing:
        if not (probes := self.explanation.probes):
            raise SettingsError("Only strings of bits have schemas to draw.")
        schema = schemas.checked(self._schema(schema), len(probes.loss))
        return explain_genes.schema_drawing(self.explanation, probes, schema)

    def charts(self, top: int = 0) -> dict[str, Chart]:
        """The tree and the timeline begin at the case `top`."""
        explanation, top = self.explanation, self.case(top).number
        charts = {
            "tree": explain_tree.tree_chart(explanation, top),
            "timeline": explain_tree.timeline_chart(explanation, top),
            "agreement": explain_genes.agreement_chart(explanation),
        }
        if probes := explanation.probes:
            charts["effects"] = explain_genes.effect_chart(explanation, probes)
            charts["early"] = explain_genes.early_chart(explanation, probes)
        return charts

    def _schema(self, part: int | str) -> str:
        schema = part if isinstance(part, str) else self.case(part).schema
        if schema is None:
            raise SettingsError("Only strings of bits have schemas.")
        return schema


@checked
def explain_run(
    source: str | Results | Problem,
    /,
    *,
    method: str | None = None,
    repeat: int | None = None,
    problem: int | None = None,
    **settings: Any,
) -> Explained:
    """Explain a preset, a problem of your own, or one run of an experiment.

    An experiment is given by its `Results`, its id or the name of a domain. Unless told otherwise,
    its run is that of the last method, in the first repeat, on the last problem.
    """
    changes, options = split_settings(settings)
    if isinstance(source, str):
        source = source.lower()
        if source in domain_table():
            source, changes = run_experiment(source, **{"repeats": 1, **changes}), {}
        elif source not in PRESETS:
            source = _stored(source)
    if isinstance(source, Results):
        validate(ExplainSettings, changes)
        experiment, last = source.experiment, source.experiment.last
        place = method or experiment.methods[-1], repeat or 0, last if problem is None else problem
        return Explained(stored_run(experiment, *place).explain(options))
    if repeat is not None or problem is not None:
        raise SettingsError("This is a single run, without repeats or problems. Change its seed.")
    changes |= {"method": method} if method else {}
    run = preset_run(source, changes) if isinstance(source, str) else own_run(source, changes)
    return Explained(run.explain(options))


def _stored(name: str) -> Results:
    try:
        return open_experiment(name)
    except NotFoundError:
        message = unknown("preset or stored experiment", name, PRESETS | domain_table())
        raise NotFoundError(message) from None
