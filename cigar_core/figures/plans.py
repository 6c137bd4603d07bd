"""Pictures of a user's plan."""

import numpy as np

from cigar_core import theme
from cigar_core.domains.jobshop import gantt
from cigar_core.domains.tsp import map as tours
from cigar_core.figures.chart import Chart
from cigar_core.solve.embedding import map_points
from cigar_core.solve.plans import Plan, Route, Schedule

MOST_MACHINES = 40


def plan_chart(plan: Plan) -> Chart:
    if isinstance(plan, Route):
        return _route_chart(plan)
    shop = plan.shop
    names = shop.job_names, shop.machine_names
    figure = gantt.gantt(shop.job, shop.machine, plan.start, shop.duration, *names)
    return Chart("Schedule", gantt.CAPTION, figure)


def load_chart(schedule: Schedule) -> Chart:
    loads = schedule.machine_load()
    shown = loads.sort_values("busy", ascending=False, kind="stable").head(MOST_MACHINES)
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


def _route_chart(route: Route) -> Chart:
    stops, caption = route.stops, tours.CAPTION
    figure = tours.tour_map(map_points(stops), route.order, stops.names, height=560)
    if stops.points is None:
        caption = (
            "The file has no coordinates, so the stops are placed to match its distances as well "
            f"as a flat drawing can. {tours.DIRECTIONS}"
        )
    if stops.points is None or stops.metric in ("globe", "GEO"):
        figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return Chart("Round trip", caption, figure)
