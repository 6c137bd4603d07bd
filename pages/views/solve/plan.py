"""A checked plan: its figures, pictures, tables and downloads."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit import column_config as column

from cigar_core.domains.kinds import kind_of
from cigar_core.library.solves import is_remembered, memory_of
from cigar_core.output.chart import Chart
from cigar_core.output.wording import amount
from cigar_core.planning.downloads import tidy
from cigar_core.planning.kind import View
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.plan import Plan
from cigar_core.store import Record
from pages.common.charts import show_figure
from pages.common.links import linked_tab
from pages.common.session import workspace
from pages.common.tables import offer_download
from pages.common.text import notice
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
    _show_chart(kind_of(outcome.plan.problem).chart(outcome.plan), "plan-so-far")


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
        origin = f"It went on from a plan of {amount(start.objective)}, and {found}."
    kept = f"Kept in the memory “{account.memory}”." if account.memory else ""
    if kept and not is_remembered(workspace(), record):
        kept = f"It has since been removed from the memory “{account.memory}”."
    read = record.request.get("read", {})
    headline = f"{outcome.headline} {read.get('unit', '')}".strip()
    notice(" ".join(filter(None, (outcome.quality, ending, origin, kept))), "good", headline)
    show_not_modelled(read.get("not_modelled", ()))
    memory = memory_of(workspace(), record)
    if warning := account.warning or (memory and memory.warning()):
        notice(warning, "bad")
    _offer_downloads(record, outcome)
    kind = kind_of(plan.problem)
    views: dict[str, Callable[[], None]] = {"Plan": lambda: _show_chart(kind.chart(plan), "plan")}
    views |= {label: partial(_show_view, make, plan) for label, make in kind.views.items()}
    views["Table"] = partial(_show_table, plan)
    views["What changed"] = show_changes
    linked_tab(views)


def _offer_downloads(record: Record, outcome: Outcome) -> None:
    with st.container(horizontal=True):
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
    _show_chart(view.chart, "view")
    shares = {name.capitalize(): column.NumberColumn(format="percent") for name in view.shares}
    show_rows(tidy(view.table), column_config=shares)


def _show_table(plan: Plan) -> None:
    show_rows(tidy(plan.table()))
    st.caption("A checker, separate from the solver, has verified this plan against your table.")
