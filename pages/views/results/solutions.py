"""The Solutions tab: two methods' answers to one problem, side by side."""

import streamlit as st

from cigar_core.figures.runs import convergence_chart
from cigar_core.store import Record
from pages.common.charts import show_chart, show_solution
from pages.common.runs import select_run


def show(record: Record) -> None:
    chosen = select_run(record)
    experiment, problem = chosen.experiment, chosen.problem
    pair = (experiment.baseline, chosen.method)
    runs = {method: chosen.units[method].runs[problem] for method in pair if method in chosen.units}
    largest = max(run.best for run in runs.values())
    for column, (method, run) in zip(st.columns(2, gap="large"), runs.items(), strict=False):
        with column:
            st.subheader(f"{experiment.label(method)}’s answer", anchor=False)
            posed = chosen.unit.problems[problem]
            show_solution(
                experiment, posed, run.best_genome, run.best, f"solution-{method}", up_to=largest
            )
            st.page_link(
                "pages/explain.py",
                label="Why does this answer work?",
                icon=":material/account_tree:",
                query_params={
                    "id": record.id,
                    "method": method,
                    "repeat": str(chosen.repeat + 1),
                    "problem": str(problem + 1),
                },
            )
    show_chart(convergence_chart(experiment, runs), "convergence")
