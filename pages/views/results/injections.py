"""The Injections tab: what became of each injected case, and a replay of the run."""

import pandas as pd
import streamlit as st
from streamlit import column_config as column

from cigar_core.experiment.fates import injection_table
from cigar_core.figures.runs import population_chart
from cigar_core.memory.arrays import Arrays
from cigar_core.store import Record
from pages.common.charts import show_chart, show_solution
from pages.common.links import linked_stop, linked_toggle
from pages.common.progress import await_computation
from pages.common.runs import Selection, select_run
from pages.common.tables import show_table
from pages.common.text import notice

COLUMNS = {
    "generation": column.NumberColumn("Generation"),
    "source_problem": column.NumberColumn("From problem"),
    "source_value": column.NumberColumn("Score there", format="%.6g"),
    "value": column.NumberColumn("Score here", format="%.6g"),
    "survived": column.NumberColumn("Generations survived"),
    "ancestor": column.CheckboxColumn("Ancestor of the answer"),
    "share": column.ProgressColumn("Share of its family tree", format="percent", max_value=1),
}


def show(record: Record) -> None:
    chosen = select_run(record)
    table = injection_table(chosen.unit, chosen.problem, chosen.problem + 1)
    st.subheader("What became of the injected solutions?", anchor=False)
    st.caption("To inject is to put a remembered solution among the candidates for a new problem.")
    if len(table):
        _show_fates(table)
    else:
        st.markdown("Nothing was injected into this run.")
    if missing := chosen.experiment.missing_code(chosen.method):
        notice(f"This run cannot be replayed: {missing}.", "plain")
    elif linked_toggle("replay", "Replay this run, generation by generation"):
        run = {"method": chosen.method, "repeat": chosen.repeat, "problem": chosen.problem}
        if frames := await_computation("replay", "Replaying…", experiment=record.id, **run):
            _show_replay(chosen, frames)


def _show_fates(table: pd.DataFrame) -> None:
    st.markdown(
        f"This run tried **{len(table):,}**. The final answer descends from "
        f"**{table['ancestor'].sum():,}** of them, making up **{table['share'].sum():.0%}** "
        "of its family tree."
    )
    sources = (table["source_problem"] + 1).where(table["source_problem"] >= 0)
    show_table(table.assign(source_problem=sources), COLUMNS, height=min(36 * len(table) + 38, 290))


def _show_replay(chosen: Selection, frames: Arrays) -> None:
    if not frames["faithful"]:
        notice("This replay differs from the stored run: the code has changed since.", "bad")
    generations = frames["generations"].tolist()
    frame = generations.index(linked_stop("generation", "Generation", generations))
    left, right = st.columns(2, gap="large")
    with left:
        show_chart(population_chart(chosen.experiment, frames, frame), "population")
    with right:
        st.subheader("Its best solution", anchor=False)
        genomes, best = frames["genomes"][frame], frames["values"][frame, 0]
        problem, largest = chosen.unit.problems[chosen.problem], frames["values"][:, 0].max()
        show_solution(chosen.experiment, problem, genomes[0], best, "replayed", genomes, largest)
