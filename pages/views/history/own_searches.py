"""The searches in a memory of `optimise`: all together, and one at a time."""

from functools import partial

import streamlit as st

from cigar_core.figures import own_problems as figures
from cigar_core.library.own_memory import OwnMemory, Unfinished, evaluations_csv
from cigar_core.library.own_problems import History, SearchInfo
from cigar_core.library.own_progress import Progress, progress
from cigar_core.output.wording import counted, number, numbered
from cigar_core.store import Record
from pages.common.charts import show_chart
from pages.common.links import linked_choice
from pages.common.session import cached_for
from pages.common.tables import offer_download
from pages.common.text import notice
from pages.views.solve.widgets import file_stem, moment

STRIPS = 5
CLOSENESS = {"0.1": "Roughly", "0.01": "Closely", "0.0001": "Very closely"}
ENDINGS = {
    "evaluations": "",
    "target": " It reached its target.",
    "exhausted": " It found no further point to try.",
    "stopped": " It was stopped early.",
}


def show_searches(memory: OwnMemory, record: Record) -> None:
    solved, warning = cached_for(
        [record], "progress", lambda: (progress(memory.solved(record)), memory.warning(record))
    )
    unfinished = memory.unfinished_searches(record, solved.stored)
    if warning:
        notice(warning, "bad")
    if unfinished:
        notice(f"{len(unfinished):,} of its searches did not finish: see “One search” below.")
    if solved.abouts:
        _show_overview(solved)
    searches = {s.about.id: s for s in unfinished}
    labels = {str(n): f"Problem {n}{_date(about)}" for n, about in reversed(solved.abouts.items())}
    labels = {key: _state(s) + _date(s.about) for key, s in searches.items()} | labels
    if not labels:
        st.markdown("Nothing has been evaluated for this memory yet.")
        return
    st.divider()
    with st.container(width=420):
        chosen = linked_choice("search", "One search", labels, next(iter(labels)))
    if chosen in searches:
        _show_unfinished(searches[chosen], f"{file_stem(memory.name)}-unfinished")
    else:
        _show_problem(memory, record, solved, int(chosen))


def _show_overview(solved: Progress) -> None:
    problems, answers = solved.problems, solved.answers
    maximise = solved.abouts[problems.index[0]].space.maximise
    with st.container(horizontal=True, gap="large"):
        st.metric("Problems", f"{len(problems):,}", width="content")
        st.metric("Evaluations", f"{problems['evaluations'].sum():,}", width="content")
        st.metric("Parameters", f"{len(answers.columns):,}", width="content")
    if len(problems) == 1:
        st.caption("From the second problem on, charts here compare the problems.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        place = st.container()
        share = float(linked_choice("close", "How near to its best", CLOSENESS, "0.01"))
        with place:
            show_chart(figures.effort_chart(*solved.effort(share), share), "effort")
    with right:
        show_chart(figures.values_chart(problems, maximise), "values")
    left, right = st.columns(2, gap="large")
    with left:
        place, names = st.container(), list(answers.columns)
        groups = {str(n): names[n : n + STRIPS] for n in range(0, len(names), STRIPS)}
        labels = {"all": "All at a glance"} | {n: ", ".join(group) for n, group in groups.items()}
        shown = linked_choice("parameters", "Parameters", labels, "all") if len(groups) > 1 else "0"
        with place:
            draw = figures.parameters_chart if shown in groups else figures.parameters_map
            show_chart(draw(answers[groups.get(shown, names)]), "parameters")
    with right:
        show_chart(figures.helpers_chart(problems), "helpers")


def _show_problem(memory: OwnMemory, record: Record, solved: Progress, problem: int) -> None:
    about, evaluations = solved.abouts[problem], int(solved.problems["evaluations"][problem])
    helpers = f" It builds on {numbered('problem', about.helped_by)}." * bool(about.helped_by)
    st.markdown(
        f"Best value **{number(about.value, 6)}**, after {counted(evaluations, 'evaluation')}."
        f"{ENDINGS[about.ended]}{helpers}"
    )
    left, right = st.columns([2, 1], gap="large")
    with right:
        st.subheader("Its best parameters", anchor=False)
        best = solved.answers.loc[problem].dropna()
        settings = [one if isinstance(one, str) else f"{one:.10g}" for one in best]
        st.dataframe({"Parameter": best.index, "Setting": settings}, hide_index=True)
    with left:
        if history := memory.history(record, problem):
            _show_evaluations(about, history, f"{file_stem(memory.name)}-{problem}")
        else:
            trace = solved.traces[problem]
            show_chart(figures.trace_chart(trace, evaluations, about.space.maximise), "search")


def _show_unfinished(search: Unfinished, stem: str) -> None:
    state = (
        "It is still running, or it failed or was killed. To carry it on, call `optimise` with "
        "`resume=True` before any new search with this memory."
        if search.resumable
        else "It failed or was killed, and can no longer be resumed. Later searches do not use it."
    )
    st.markdown(
        f"This search has made {counted(len(search.history.values), 'evaluation')}. {state}"
    )
    _show_evaluations(search.about, search.history, stem)


def _show_evaluations(about: SearchInfo, history: History, stem: str) -> None:
    show_chart(figures.history_chart(history.values, about.space.maximise), "search")
    offer_download("Evaluations as CSV", partial(evaluations_csv, about, history), f"{stem}.csv")


def _state(search: Unfinished) -> str:
    return "Unfinished" if search.resumable else "Abandoned"


def _date(about: SearchInfo) -> str:
    return "" if about.began is None else f" ({moment(about.began)})"
