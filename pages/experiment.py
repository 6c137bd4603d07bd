import streamlit as st

from cigar_core.domains import load_domain
from cigar_core.figures.curves import quality_chart
from pages.common.charts import show_figure, show_verdict
from pages.common.form import Form, pick_domain, run_button
from pages.common.session import cached_for, example, experiment_of, verdict_of
from pages.views.sharing import show_gallery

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
    record = example()
    st.subheader("An example: designing 50 similar logic circuits in a row", anchor=False)
    show_verdict(verdict_of(record))
    chart = cached_for([record], "example", lambda: quality_chart(experiment_of(record)))
    show_figure(chart.figure.update_layout(height=330), "example")
    st.caption(chart.caption)
    st.page_link(
        "pages/results.py",
        label="Explore this example",
        icon=":material/arrow_forward:",
        query_params={"id": record.id},
    )

show_gallery()
