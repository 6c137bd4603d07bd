"""Trying a change on a plan, seeing the new plan beside the old, and keeping or dropping it."""

import streamlit as st

from cigar_core.domains.kinds import kind_of
from cigar_core.library.solves import ON_TRIAL, delete_solve
from cigar_core.library.what_ifs import create_what_if, keep_what_if
from cigar_core.planning.forms import WhatIf
from cigar_core.planning.plan import Plan
from cigar_core.store import Record
from pages.common.charts import show_chart
from pages.common.session import workspace
from pages.common.text import friendly_errors, notice
from pages.views.solve.fields import ask
from pages.views.solve.widgets import PAGE, open_solve, show_rows


def offer(record: Record, plan: Plan) -> None:
    what_ifs, closed = kind_of(plan.problem).what_ifs(plan), workspace().read_only
    buttons = st.container(horizontal=True, width="content")
    for what_if in what_ifs:
        if buttons.button(what_if.label, icon=":material/alt_route:", disabled=closed):
            st.dialog(what_if.label)(_ask)(record, what_if)


@friendly_errors()
def _ask(record: Record, what_if: WhatIf) -> None:
    with st.form("what-if", border=False, enter_to_submit=False):
        values = {one.name: ask(one, f"what-if.{record.id}.{one.name}") for one in what_if.fields}
        st.caption("You see the new plan beside this one, and then keep it or drop it.")
        asked = st.form_submit_button("See the new plan", type="primary")
    if asked:
        open_solve(create_what_if(workspace(), record, *what_if.apply(**values)))


def offer_decision(record: Record, has_plan: bool) -> None:
    told = f"{record.request['what_if']} The plan that you had stays in force until you keep this."
    notice(told, "info", "What if…")
    closed = workspace().read_only
    with st.container(horizontal=True):
        keep = st.button(
            "Keep this plan",
            type="primary",
            icon=":material/check:",
            disabled=closed or not has_plan,
        )
        drop = st.button("Drop it", icon=":material/undo:", disabled=closed)
    with friendly_errors():
        if keep:
            keep_what_if(workspace(), record.id)
            open_solve(record)
        if drop:
            delete_solve(workspace(), record)
            st.switch_page(PAGE, query_params={"id": record.request[ON_TRIAL]})


def show_beside(earlier: Plan, plan: Plan) -> None:
    kind = kind_of(plan.problem)
    draw = kind.before_and_after or (lambda *plans: tuple(map(kind.chart, plans)))
    for column, key, chart in zip(st.columns(2), ("old", "new"), draw(earlier, plan), strict=True):
        with column:
            show_chart(chart, key)
    changes = kind.changes_since(earlier, plan)
    notice(changes.summary, "plain")
    if changes.rows:
        show_rows(changes.table())
