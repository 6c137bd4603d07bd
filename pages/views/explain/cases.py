"""The chosen case, which lives in the address, and the columns of tables of cases."""

import streamlit as st
from streamlit import column_config as column

from cigar_core.explain.explanation import Explanation
from pages.common.links import linked_number

SCHEMA_HELP = "What all its solutions have in common: 0 or 1 where they agree, * where they differ."
ELECTED_HELP = "What most of its solutions have in common, by the thresholds in the settings."
COLUMNS = {
    "case": column.NumberColumn("Case"),
    "weight": column.NumberColumn("Weight", help="How many solutions it holds."),
    "fitness": column.NumberColumn("Mean score", format="%.6g"),
    "best": column.NumberColumn("Best score", format="%.6g"),
    "order": column.NumberColumn("Order", help="The genes on which all its solutions agree."),
    "longevity": column.NumberColumn("Longevity", help="Generations from first to last birth."),
    "schema": column.TextColumn("Schema", help=SCHEMA_HELP),
    "elected": column.TextColumn("Elected schema", help=ELECTED_HELP),
}


def linked_case(explanation: Explanation, name: str, default: int) -> int:
    return linked_number(name, range(len(explanation.tree.cases)), default)


def go_to(**place: object) -> None:
    st.query_params.update({name: str(value) for name, value in place.items()})


def pick_case(explanation: Explanation) -> int:
    number = st.session_state["explain.case"] = linked_case(
        explanation, "case", explanation.promising
    )
    st.number_input(
        "Case",
        0,
        len(explanation.tree.cases) - 1,
        key="explain.case",
        on_change=lambda: go_to(case=st.session_state["explain.case"]),
        help="A case is a group of similar solutions. Case 0 holds them all.",
    )
    return number
