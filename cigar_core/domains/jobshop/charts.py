"""What the page says of a schedule beside its Gantt chart: key figures, late orders and loads."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from cigar_core.domains.jobshop import gantt
from cigar_core.domains.jobshop.late_orders import LateOrders
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.time_words import TimeWords
from cigar_core.domains.jobshop.waits import PARTS
from cigar_core.output import theme
from cigar_core.output.chart import Chart
from cigar_core.output.wording import percent
from cigar_core.planning.kind import Figure, View

MOST_ROWS = 40
MOST_EXPLAINED = 5
PART_STYLES = {
    "work": ("Work", theme.ACCENT, ""),
    "queue": ("Behind other orders", theme.PALETTE[1], "/"),
    "changeovers": ("Changeovers", theme.PALETTE[3], "|"),
    "closed": ("Closed hours", theme.faded(theme.NEUTRAL, 0.4), ""),
    "downtime": ("Downtime", theme.ALERT, "x"),
    "fixed start": ("Until a fixed start", theme.GOOD, "."),
    "other": ("Other waiting", theme.PALETTE[6], "-"),
}


def key_figures(plan: Schedule) -> dict[str, Figure]:
    shop, words, figures = plan.problem, TimeWords(plan.problem), {}
    if shop.due is not None:
        late, due = int((plan.late_by > 0).sum()), int(np.isfinite(shop.job_due).sum())
        figures["Late orders"] = Figure(f"{late:,} of {due:,}", late)
        about, total = "Each order’s time past due, times its weight, added up.", plan.lateness
        figures["Weighted lateness"] = Figure(words.span(total), total, words.span, about)
    figures["The last job ends"] = Figure(words.moment(plan.makespan), plan.makespan, words.span)
    if shop.changeovers is not None:
        about = "The open time that goes to changeovers, on all machines together."
        total = float(plan.machine_load()["changeovers"].sum())
        figures["Changeovers"] = Figure(words.span(total), total, words.span, about)
    return figures


def late_views(plan: Schedule) -> dict[str, Callable[[Schedule], View]]:
    return {"Late orders": late_view} if plan.late_by.any() else {}


def late_view(plan: Schedule) -> View:
    shop, late, words = plan.problem, LateOrders(plan), TimeWords(plan.problem)
    jobs, figures = late.jobs, late.figures
    figures = figures.loc[:, figures.any() | figures.columns.isin(["allowed", "work"])]
    reasons = [late.reason(job) for job in jobs]
    known = {
        "order": [shop.job_names[job] for job in jobs],
        "due": words.moments(shop.job_due[jobs]),
        "ends": words.moments(plan.finish[jobs]),
        **({} if shop.weight is None else {"weight": shop.weight[jobs]}),
    }
    table = pd.DataFrame(known, jobs).join(_with_units(figures, plan.unit)).assign(why=reasons)
    findings = list(zip(map(late.headline, jobs[:MOST_EXPLAINED]), reasons, strict=False))
    sentence = late.summary
    if len(jobs) > MOST_EXPLAINED:
        sentence += f" These {MOST_EXPLAINED} count most, and the table below explains them all."
    return View(sentence, _late_chart(plan, figures), table, findings=findings)


def _late_chart(plan: Schedule, figures: pd.DataFrame) -> Chart:
    shown, span = figures.head(MOST_ROWS), TimeWords(plan.problem).span
    names = [plan.problem.job_names[job] for job in shown.index]
    unit, scale = plan.unit, 1
    if unit == "minutes" and (shown["allowed"] + shown["late by"]).max() > 300:
        unit, scale = "hours", 60
    figure = _stacked_rows(names, f"{unit or 'time'} from when the order could start".capitalize())
    for part in filter(shown.__contains__, PARTS):
        notes = [f"{PART_STYLES[part][0]}: {span(time)}" for time in shown[part]]
        _add_part(figure, part, shown[part] / scale, notes)
    figure.add_scatter(
        x=shown["allowed"] / scale,
        y=np.arange(len(shown)),
        mode="markers",
        marker={"symbol": "diamond", "size": 11, "color": gantt.INK, "line": gantt.HALO},
        name="Due",
        hovertext=[f"Late by {span(time)}" for time in shown["late by"]],
        hoverinfo="text",
    )
    caption = (
        "Each bar is all of one order’s time, from when it could start until it ends, added up by "
        "what the time went to. The part beyond the diamond is how late it is."
    )
    if len(shown) < len(figures):
        caption += f" These are the first {len(shown)} of {len(figures):,} late orders."
    return Chart("Late orders", caption, figure)


def machines_view(plan: Schedule) -> View:
    load = plan.machine_load().sort_values("load", ascending=False, kind="stable")
    top, span = load.iloc[0], TimeWords(plan.problem).span
    spent = f"{span(top['busy'])} of work"
    if top.get("changeovers"):
        spent += f" and {span(top['changeovers'])} of changeovers"
    time = "its open time" if "open" in load else "the time"
    busy = f"It is busy {percent(top['load'])} of {time} ({spent})."
    times = load.columns.difference(["machine", "operations", "load"])
    table = _with_units(load, plan.unit, times)
    sentence = f"The bottleneck is “{top['machine']}”. {busy}"
    return View(sentence, _load_chart(plan, load), table, shares=("load",))


def _load_chart(plan: Schedule, loads: pd.DataFrame) -> Chart:
    shown, span = loads.head(MOST_ROWS), TimeWords(plan.problem).span
    of = "the machine’s open time" if "open" in loads else "the finishing time"
    figure = _stacked_rows(list(shown["machine"]), f"Busy share of {of}")
    whole = shown.get("open", pd.Series(plan.makespan, shown.index)).clip(lower=1e-300)
    for part, column in {"work": "busy", "changeovers": "changeovers"}.items():
        if column in shown:
            pairs = zip(shown["machine"], shown[column], strict=True)
            notes = [f"{theme.plain(name)}: {span(time)} of {part}" for name, time in pairs]
            _add_part(figure, part, shown[column] / whole, notes)
    figure.data[-1].update(
        text=[f"{share:.0%}" for share in shown["load"]], textposition="outside", cliponaxis=False
    )
    figure.update_xaxes(range=[0, 1.1], tickformat=".0%")
    caption = (
        "The top bar is the bottleneck, the machine with the highest load. The nearer it is to "
        "100%, the less a better order can gain: then only more capacity there helps."
    )
    if "open" in loads:
        caption += " Open time is that of its shifts until the plan ends, less any downtime."
    if len(shown) < len(loads):
        caption += f" These are the {len(shown)} busiest of {len(loads):,} machines."
    return Chart("Machine load", caption, figure)


def _stacked_rows(names: list[str], x_title: str) -> go.Figure:
    figure = gantt.machine_rows(names, x_title)
    return figure.update_layout(barmode="stack", legend_traceorder="normal")


def _add_part(figure: go.Figure, part: str, lengths: "pd.Series[float]", notes: list[str]) -> None:
    name, colour, shape = PART_STYLES[part]
    figure.add_bar(
        x=lengths,
        y=np.arange(len(lengths)),
        orientation="h",
        name=name,
        marker={"color": colour, "pattern": {"shape": shape, "fillmode": "overlay", "size": 6}},
        hovertext=notes,
        hoverinfo="text",
    )


def _with_units(table: pd.DataFrame, unit: str, times: pd.Index | None = None) -> pd.DataFrame:
    """With the unit in the headings of `times`, or else in all."""
    named = table.columns if times is None else times
    return table.rename(columns={name: f"{name} ({unit})" for name in named if unit})
