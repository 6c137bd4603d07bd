import streamlit as st

from cigar_core.domains import load_domain
from pages.common.form import Form, pick_domain, run_button
from pages.views.experiment.example import show_example
from pages.views.results.sharing import show_gallery

st.title("Can a search learn from experience?", anchor=False)
st.markdown(
    "A genetic algorithm (GA) solves a problem by breeding better and better answers; **CIGAR** "
    "is one that also remembers its good answers and tries them on the next, similar problem."
)
controls, shown = st.columns([2, 3], gap="large")

with controls, st.container(border=True):
    domain = pick_domain("domain")
    form = Form(domain, load_domain(domain).settings, {"domain": domain})
    form.level("basic")
    if st.checkbox(
        "Also try adaptive memory",
        key="adaptive",
        persist_state="session",
        help="A third contender, which tests its memories first and ignores those that mislead.",
    ):
        form.values["methods"] = ("ga", "cigar", "adaptive")
    button = st.container()
    form.advanced()
    with button:
        run_button("Run experiment", form.values)

with shown:
    show_example()

show_gallery()
