"""A checked plan: its figures, pictures, tables and downloads."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from cigar_core.domains.kinds import kind_of
from cigar_core.library.solves import is_remembered, memory_of
from cigar_core.output.chart import Chart
from cigar_core.output.wording import with_unit
from cigar_core.planning.downloads import tidy
from cigar_core.planning.kind import View
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.plan import Plan
from cigar_core.store import Record
from pages.common.charts import show_figure
from pages.common.links import linked_choice, linked_tab
from pages.common.session import workspace
from pages.common.tables import offer_download
from pages.common.text import heading, notice
from pages.views.solve import what_if
from pages.views.solve.widgets import file_stem, show_not_modelled, show_rows

ENDINGS = {
    "limit": "Searched for {seconds:.1f} seconds.",
    "exhausted": "The search ended after {seconds:.1f} seconds, having tried all the plans it may.",
    "optimal": "The search ended as soon as this was certain.",
    "stopped": "Stopped after {seconds:.1f} seconds.",
    "searching": "The search was cut off after {seconds:.1f} seconds.",
}


def show_so_far(outcome: Outcome) -> None:
    notice(f"{outcome.quality} {outcome.origin}", "info", f"{outcome.headline} so far")
    _show_chart(next(iter(_charts(outcome.plan).values()))(), "plan-so-far")


def show_finished(
    record: Record, outcome: Outcome, start: Outcome | None, show_changes: Callable[[], None]
) -> None:
    """Show the final plan. `start` is the plan that the search went on from, if any."""
    account, plan = outcome.account, outcome.plan
    ending = ENDINGS[account.ending].format(seconds=account.seconds)
    origin = outcome.origin if account.recalled else ""
    if start:
        # The same plan, summed in another order, can differ in its last digit.
        improved = outcome.objective < start.objective * (1 - 1e-12)
        found = "improved on it" if improved else f"found none {plan.better}"
        origin = f"It went on from a plan of {with_unit(start.objective, plan.unit)}, and {found}."
    kept = f"Kept in the memory “{account.memory}”." if account.memory else ""
    if kept and not is_remembered(workspace(), record):
        kept = f"It has since been removed from the memory “{account.memory}”."
    read = record.request.get("read", {})
    headline = f"{outcome.headline} {'' if plan.unit else read.get('unit', '')}".strip()
    notice(" ".join(filter(None, (outcome.quality, ending, origin, kept))), "good", headline)
    show_not_modelled(read.get("not_modelled", ()))
    memory = memory_of(workspace(), record)
    if warning := account.warning or (memory and memory.warning()):
        notice(warning, "bad")
    _show_figures(record, plan)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        _offer_downloads(record, outcome)
        what_if.offer(record, plan)
    linked_tab(_tabs(plan) | {"What changed": show_changes})


def show_trial(record: Record, plan: Plan, earlier: Plan) -> None:
    """Show a what-if's plan beside the one that it would replace."""
    _show_figures(record, plan, earlier)
    linked_tab({"Before and after": partial(what_if.show_beside, earlier, plan)} | _tabs(plan))


def _tabs(plan: Plan) -> dict[str, Callable[[], None]]:
    kind = kind_of(plan.problem)
    first, later = (
        {label: partial(_show_view, make, plan) for label, make in views.items()}
        for views in (kind.first_views(plan), kind.views)
    )
    return {
        **first,
        "Plan": partial(_show_plan, plan),
        **later,
        "Table": partial(_show_table, plan),
    }


def _show_figures(record: Record, plan: Plan, earlier: Plan | None = None) -> None:
    kind = kind_of(plan.problem)
    before = kind.figures(earlier) if earlier else {}
    with st.container(horizontal=True, gap="medium"):
        for label, now in kind.figures(plan).items():
            change, was = None, before.get(label)
            differs = was and was.text != now.text
            if was and differs and was.value != now.value:
                change = "-+"[now.value > was.value] + now.in_words(abs(now.value - was.value))
            about = was and (f"was {was.text}" if differs else "as before")
            st.metric(
                label,
                now.text,
                change,
                "inverse",
                help=now.about,
                width="content",
                delta_description=about,
            )
        if (moved := record.summary.get("moved")) is not None:
            about = (
                "To another machine or place in the order, since the plan that it kept close to."
            )
            st.metric(
                f"{kind.movable.capitalize()} moved", f"{moved:,}", help=about, width="content"
            )


def _charts(plan: Plan) -> Mapping[str, Callable[[], Chart]]:
    kind = kind_of(plan.problem)
    return kind.periods(plan) or {"": partial(kind.chart, plan)}


def _show_plan(plan: Plan) -> None:
    charts = _charts(plan)
    chosen = next(iter(charts))
    if len(charts) > 1:
        with st.container(width=280):
            chosen = linked_choice("show", "Show", {label: label for label in charts}, chosen)
    _show_chart(charts[chosen](), "plan")


def _offer_downloads(record: Record, outcome: Outcome) -> None:
    with st.container(horizontal=True, width="content"):
        for suffix, file in kind_of(outcome.plan.problem).files.items():
            offer_download(
                file.label,
                partial(file.write, outcome.plan),
                f"plan-{file_stem(record.title)}{suffix}",
                type="primary" if suffix == ".xlsx" else "secondary",
            )


def _show_chart(chart: Chart, key: str) -> None:
    show_figure(chart.figure, key)
    st.caption(chart.caption)


def _show_view(make: Callable[[Plan], View], plan: Plan) -> None:
    view = make(plan)
    notice(view.sentence, "plain")
    for headline, explanation in view.findings:
        with st.container(gap=None):
            heading(headline, small=True)
            st.text(explanation)
    _show_chart(view.chart, "view")
    show_rows(tidy(view.table), view.shares)


def _show_table(plan: Plan) -> None:
    show_rows(tidy(plan.table()))
    st.caption("A checker, separate from the solver, has verified this plan against your table.")
