"""All that a workspace keeps: experiments and studies, their cases, and functions' memories."""

import streamlit as st

from pages.common.links import linked_tab
from pages.views.history import cases, own_memories, records


def show(first: str | None = None) -> None:
    st.title("History", anchor=False)
    tabs = {
        "Experiments and studies": records.show,
        "Case base": cases.show,
        "Your own functions": own_memories.show,
    }
    linked_tab(tabs, first)
