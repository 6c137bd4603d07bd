"""The Playground page: change a problem by hand, and watch both searches race on it."""

import streamlit as st

from cigar_core.experiment.playground import playable
from pages.common.race import show_race
from pages.common.session import example, workspace
from pages.common.text import notice
from pages.views.playground.game import linked_domain, show_game, start

READ_ONLY = "It starts no new races, so the problem cannot be changed. Here are stored ones."
WIDE = '<style>div[data-testid="stMainBlockContainer"] { max-width: 110rem; }</style>'

if workspace().read_only:
    st.title("Playground", anchor=False)
    notice(READ_ONLY, "plain", "This server is read-only")
    show_race(example(), "stored")
    st.stop()

st.html(WIDE)
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    st.title("Playground", anchor=False, width="content")
    st.session_state["playground.domain"] = linked_domain()
    st.pills(
        "Kind of problem",
        list(playable()),
        format_func=lambda name: playable()[name].title,
        key="playground.domain",
        on_change=lambda: start(st.session_state["playground.domain"] or linked_domain()),
        label_visibility="collapsed",
    )
show_game()
