"""A plan beside an earlier one, and the earlier plans that its search tried."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from streamlit import column_config as column

from cigar_core.domains.kinds import kind_of
from cigar_core.library.solve_history import kept_close_to
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.previous import StoredPlan, previous_plan
from cigar_core.store import Record
from pages.common.links import linked_choice
from pages.common.session import workspace
from pages.common.text import notice
from pages.views.solve.widgets import moment, show_rows

RECALLED = {
    "title": column.TextColumn("Earlier problem"),
    "likeness": column.NumberColumn("Alike", format="percent"),
    "repaired": column.NumberColumn("Its plan, fitted to this one", format="localized"),
    "share": column.NumberColumn(
        "Its part in the result",
        format="percent",
        help="Its share of the result’s ancestry: each new plan is bred from two parents. What "
        "a plan borrows from any others is not counted.",
    ),
}


def show(record: Record, outcome: Outcome, today: StoredPlan, others: Sequence[StoredPlan]) -> None:
    account, kept = outcome.account, kept_close_to(workspace(), record)
    if kept and all(other.id != kept.id for other in others):
        others = [kept, *others]
    if account.kept_close_to and not kept:
        st.caption("The plan that this one was kept close to has since been removed or replaced.")
    related = {one.id for one in account.recalled}
    then = _pick(others, kept or previous_plan(today, others, related))
    # Earlier versions stored their comparison with the plan.
    kind = kind_of(outcome.plan.problem)
    changes = kind.changes_since(then.load(), outcome.plan, then.title) if then else account.changes
    if changes:
        notice(f"Since “{changes.since or account.recalled[0].title}”: {changes.summary}", "plain")
        if changes.rows:
            show_rows(changes.table())
    else:
        st.markdown(
            "No related plan comes before this one. Solve next week’s file with the same memory, "
            "and its differences from this week’s are listed here."
        )
    if account.recalled:
        st.subheader("Earlier plans that were tried", anchor=False)
        tried = pd.DataFrame(map(vars, account.recalled))[list(RECALLED)]
        st.dataframe(tried, hide_index=True, width="content", column_config=RECALLED)


def _pick(plans: Sequence[StoredPlan], default: StoredPlan | None) -> StoredPlan | None:
    if not plans:
        return None
    labels = {} if default else {"": "Choose a plan"}
    taken = set()
    for plan in plans:
        label = f"{plan.title} · {plan.size} · {moment(plan.time)}"
        labels[plan.id] = f"{label} ({plan.id[:6]})" if label in taken else label
        taken.add(label)
    about = (
        "At first the plan that this one was kept close to; else the week before, going by the "
        "names of the files, or the one solved before."
    )
    with st.container(width=640):
        chosen = linked_choice(
            "since", "Compare with", labels, default.id if default else "", about
        )
    return next((plan for plan in plans if plan.id == chosen), None)
