"""`explain_run` and its result."""

from typing import Any

from cigar_core.api.experiments import Results, open_experiment, run_experiment
from cigar_core.domains import Drawing, domain_table
from cigar_core.errors import NotFoundError, SettingsError
from cigar_core.explain import schemas
from cigar_core.explain.inside import SchemaSearch, search_inside
from cigar_core.explain.presets import PRESETS
from cigar_core.explain.report import Report
from cigar_core.explain.settings import ExplainSettings
from cigar_core.figures import explain_genes, explain_tree
from cigar_core.jobs.explanations import preset_run, split_settings, stored_run
from cigar_core.numerics.problem import Problem
from cigar_core.output.chart import Chart
from cigar_core.settings.arguments import checked
from cigar_core.settings.controls import unknown, validate


@checked
class Explained(Report):
    """Why a run's answer works. Cases, genes and generations count from 0."""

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
        charts = {"solution": explanation.solution.chart()} if explanation.solution else {}
        charts |= {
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
    return Explained(preset_run(source, changes).explain(options))


def _stored(name: str) -> Results:
    try:
        return open_experiment(name)
    except NotFoundError:
        message = unknown("preset or stored experiment", name, PRESETS | domain_table())
        raise NotFoundError(message) from None
