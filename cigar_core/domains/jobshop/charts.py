"""Pictures of a user's schedule."""

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop import gantt
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.output import theme
from cigar_core.output.chart import Chart
from cigar_core.output.wording import amount, number, percent
from cigar_core.planning.kind import Summary, View
from cigar_core.tables.values import SIZES

MOST_MACHINES = 40
MOST_STEPS = 12


def schedule_chart(plan: Schedule) -> Chart:
    shop = plan.problem
    names = shop.job_names, shop.machine_names
    figure = gantt.gantt(shop.job, shop.machine, plan.start, shop.duration, *names)
    return Chart("Schedule", gantt.CAPTION, figure)


def machines_view(schedule: Schedule) -> View:
    load = schedule.machine_load().sort_values("busy", ascending=False, kind="stable")
    busiest = f"{percent(load['load'].max())} of the time ({amount(load['busy'].max())} of work)"
    sentence = f"The bottleneck is “{schedule.bottleneck}”. It is busy {busiest}."
    return View(sentence, _load_chart(load), load, shares=("load",))


def _load_chart(loads: pd.DataFrame) -> Chart:
    shown = loads.head(MOST_MACHINES)
    rows = np.arange(len(shown))
    height = 110 + gantt.ROW_PIXELS * len(shown)
    figure = theme.blank_figure("Busy share of the finishing time", height=height)
    figure.add_bar(
        x=shown["load"],
        y=rows,
        orientation="h",
        marker_color=np.where(rows == 0, theme.ALERT, theme.ACCENT),
        texttemplate="%{x:.0%}",
        hovertext=[theme.plain(name) for name in shown["machine"]],
        hoverinfo="text",
    )
    figure.update_xaxes(range=[0, 1], tickformat=".0%")
    labels = [gantt.short_label(name) for name in shown["machine"]]
    figure.update_yaxes(tickvals=rows, ticktext=labels, autorange="reversed", showgrid=False)
    caption = (
        "The top bar is the bottleneck, the machine with the most work. The nearer it is to 100%, "
        "the less a better order can gain: then only more capacity there helps."
    )
    if len(shown) < len(loads):
        caption += f" These are the {len(shown)} busiest of {len(loads):,} machines."
    return Chart("Machine load", caption, figure)


def shop_summary(shop: Shop, unit: str) -> Summary:
    total = float(shop.duration.sum())
    hours = total * SIZES.get(unit, 0) / 60
    work = f"{number(hours)} hours" if unit else amount(total)
    first = [row for row in shop.operations()[:MOST_STEPS] if row[0] == shop.job_names[0]]
    route = " → ".join(f"{machine} ({amount(time)})" for _, _, machine, time in first)
    more = " → …" * (int((shop.job == 0).sum()) > MOST_STEPS)
    times = f"Times are in {unit}." if unit else "Times are in the file's own unit."
    return Summary(f"The work adds up to {work}. {times} Job “{first[0][0]}” goes: {route}{more}.")
