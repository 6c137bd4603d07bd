"""The Gantt chart of a user's schedule, with all the rules of its shop."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains.jobshop import gantt
from cigar_core.domains.jobshop.calendar import Calendar
from cigar_core.domains.jobshop.critical import critical_path
from cigar_core.domains.jobshop.moved import match_operations, moved_operations
from cigar_core.domains.jobshop.periods import Window, windows
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.spans import Spans, changeovers, closed_hours, downtime, worked
from cigar_core.domains.jobshop.time_words import TimeWords
from cigar_core.numerics.problem import Floats, Ints
from cigar_core.output import theme
from cigar_core.output.chart import Chart
from cigar_core.output.traces import add_line

WHOLE = "The whole plan"
CLEAR = "rgba(0,0,0,0)"
TICKS = [
    {"dtickrange": [None, 59_999], "value": "%H:%M:%S\n%a %-d %b"},
    {"dtickrange": [60_000, 86_399_999], "value": "%H:%M\n%a %-d %b"},
    {"dtickrange": [86_400_000, None], "value": "%a %-d %b\n%Y"},
]
NEW, MOVED, STAYED = 2, 1, -1
"""Among `gantt.BAR_COLOURS`."""


def schedule_chart(plan: Schedule, window: Window | None = None) -> Chart:
    shop, drawing = plan.problem, _Drawing(plan, window or _whole(plan))
    drawing.add_all(shop.job % len(gantt.JOB_COLOURS))
    rules = shop.due, shop.shifts, shop.changeovers, shop.downtime, shop.fixed_start
    if all(rule is None for rule in rules):
        drawing.add_critical_path()
        return Chart("Schedule", gantt.CAPTION, drawing.figure)
    sentences = (
        "Each row is a machine and each bar a step, coloured by its order and named where there is "
        "room.",
        drawing.paused and "A dotted line joins work that pauses while its machine is closed.",
        shop.due is not None and "A due mark is on the row of its order’s last step.",
        "Point at a bar or a mark for its times, or drag to zoom in.",
    )
    return Chart("Schedule", " ".join(one for one in sentences if one), drawing.figure)


def periods(plan: Schedule) -> dict[str, Callable[[], Chart]]:
    """The whole plan and its periods. A crowded plan opens at its first period."""
    parts = {name: partial(schedule_chart, plan, one) for name, one in windows(plan).items()}
    whole = {WHOLE: partial(schedule_chart, plan)} if parts else {}
    return {**parts, **whole} if len(plan.start) > gantt.MOST_BARS else {**whole, **parts}


def before_and_after(earlier: Schedule, plan: Schedule) -> tuple[Chart, Chart]:
    """Two plans with one start, on one scale, in which only new and moved work has a colour."""
    matches = match_operations(earlier.problem, plan.problem)
    moved = moved_operations(earlier, plan, matches)
    then = np.full(len(earlier.start), STAYED)
    then[matches[moved]] = MOVED
    now = np.select([matches < 0, moved], [NEW, MOVED], STAYED)
    window = 0.0, max(_whole(earlier)[1], _whole(plan)[1])
    before, after = _Drawing(earlier, window), _Drawing(plan, window)
    for drawing, colour in (before, then), (after, now):
        drawing.add_all(colour)
        drawing.add_moves(colour)
    moves = "The steps with a dot are those that move." if moved.any() else "No step moves."
    stayed = "Grey steps keep their machine and their place in its queue, though times may shift."
    return (
        Chart("Before", moves, before.figure),
        Chart("After", stayed, after.figure),
    )


def _whole(plan: Schedule) -> Window:
    return (0.0, plan.makespan) if plan.makespan > 0 else (float(plan.start.min()), 1.0)


class _Dates(gantt.TimeAxis):
    """The wall clock. Times are sent as text, since browsers shift numbers by their time zone."""

    def __init__(self, calendar: Calendar) -> None:
        self._calendar, self.length = calendar, calendar.minutes * 60_000

    def places(self, times: Floats) -> Any:
        texts = np.datetime_as_string(self._calendar.clock(np.nan_to_num(times))).astype(object)
        texts[np.isnan(times)] = None
        return texts


class _Drawing:
    """A chart of the part of a plan that lies in a window of time."""

    def __init__(self, plan: Schedule, window: Window) -> None:
        self._plan, self._window, self._words = plan, window, TimeWords(plan.problem)
        self._jobs = [theme.plain(name) for name in plan.problem.job_names]
        self._work, self._pauses = worked(plan, window)
        self._crowded, self.paused = len(self._work.row) > gantt.MOST_BARS, len(self._pauses.row)
        dated = bool(plan.calendar.start)
        self._axis = _Dates(plan.calendar) if dated else gantt.TimeAxis()
        title = "" if dated else f"Time ({plan.unit})" if plan.unit else "Time"
        self.figure = gantt.machine_rows(plan.problem.machine_names, title)
        margin = (window[1] - window[0]) / 150
        self.figure.update_xaxes(range=self._axis.places(np.add(window, [-margin, margin])))
        self.figure.update_layout(legend_traceorder="normal", showlegend=True)
        if dated:
            self.figure.update_xaxes(type="date", tickformatstops=TICKS, tickangle=0)

    def add_all(self, colour: Ints) -> None:
        """`colour` is by operation."""
        plan, window = self._plan, self._window
        closed, heights = closed_hours(plan, window)
        self._add_areas("Closed", closed, heights, theme.faded(theme.NEUTRAL, 0.22))
        self._add_work(colour)
        self._add_areas("Changeover", changeovers(plan, window), 0.36, theme.NEUTRAL)
        stops = downtime(plan, window)
        crossed = {"shape": "x", "size": 7, "fgcolor": theme.NEUTRAL, "bgcolor": CLEAR}
        self._add_areas("Downtime", stops, 0.9, CLEAR, theme.NEUTRAL, fillpattern=crossed)
        self._add_fixed()
        if plan.problem.due is not None:
            self._add_lateness()

    def add_critical_path(self) -> None:
        plan, (since, until) = self._plan, self._window
        path = critical_path(plan.problem.job, plan.machine, plan.start, plan.duration)
        path = path[(plan.end[path] >= since) & (plan.start[path] <= until)]
        bars = plan.machine[path], plan.start[path], plan.end[path]
        gantt.add_chain(self.figure, *bars, self._axis, self._crowded)

    def add_moves(self, colour: Ints) -> None:
        for name, which, symbol in ("Moves", MOVED, "circle"), ("New", NEW, "star"):
            row, start, end, _ = self._work.only(colour[self._work.of] == which)
            marker = {"symbol": symbol, "size": 9, "color": gantt.JOB_COLOURS[which]}
            marker["line"] = {"color": gantt.INK, "width": 1}
            self._add_marks(name, (start + end) / 2, row + gantt.THICKNESS / 2, marker)

    def _add_work(self, colour: Ints) -> None:
        shop, (row, start, end, of) = self._plan.problem, self._work
        marks = np.where(self._plan.late_by > 0, "! ", "").tolist()
        labels = [marks[job] + gantt.short_label(name) for job, name in enumerate(shop.job_names)]
        named = [labels[job] for job in shop.job[of].tolist()]
        bars = gantt.Bars(row, start, end, colour[of], named, self._notes(of))
        gantt.add_bars(self.figure, bars, self._axis)
        self._add_lines("Paused", self._pauses, theme.NEUTRAL, 2, line_dash="dot")

    def _notes(self, operations: Ints) -> list[str]:
        plan, shop, words = self._plan, self._plan.problem, self._words
        machines, late_by = list(map(theme.plain, shop.machine_names)), plan.late_by
        late = {job: f"<br>Late by {words.span(late_by[job])}" for job in np.flatnonzero(late_by)}
        times = (words.moments(times[operations]) for times in (plan.start, plan.end))
        return [
            f"{self._jobs[job]}, step {theme.plain(shop.step_names[one])}<br>{machines[machine]}"
            f"<br>{begins} to {ends}{late.get(job, '')}"
            for one, job, machine, begins, ends in zip(
                operations, shop.job[operations], plan.machine[operations], *times, strict=True
            )
        ]

    def _add_fixed(self) -> None:
        fixed = self._work.only(self._plan.problem.is_fixed[self._work.of])
        marker = {"symbol": "square", "size": 7, "color": gantt.INK, "line": gantt.HALO}
        self._add_marks("Fixed", fixed.start, fixed.row, marker)

    def _add_lateness(self) -> None:
        plan, shop, (since, until) = self._plan, self._plan.problem, self._window
        due, late = shop.job_due, plan.late_by > 0
        hatched = {"shape": "/", "size": 6, "solidity": 0.2, "bgcolor": CLEAR}
        hatched["fgcolor"] = "rgba(90, 30, 0, 0.55)"
        bars = self._work.only(late[shop.job[self._work.of]])
        self._add_areas(
            "Late order", bars, gantt.THICKNESS, CLEAR, theme.ALERT, fillpattern=hatched
        )
        row = plan.machine[shop.is_last_step] - gantt.THICKNESS / 2
        if not self._crowded:
            overdue = Spans(row - 0.1, due, plan.finish, np.arange(len(due)))
            self._add_lines("", overdue.only(late).within(self._window), theme.ALERT, 1)
        for name, chosen, symbol, colour in (
            ("Due, and met", ~late, "triangle-down-open", theme.NEUTRAL),
            ("Due, and missed", late, "triangle-down", theme.ALERT),
        ):
            jobs = np.flatnonzero(chosen & (due >= since) & (due <= until))
            pairs = zip(jobs, self._words.moments(due[jobs]), strict=True)
            notes = [f"{self._jobs[job]}<br>Due: {moment}" for job, moment in pairs]
            marker = {"symbol": symbol, "size": 4 if self._crowded else 9, "color": colour}
            self._add_marks(name, due[jobs], row[jobs] - 0.05, marker, notes)

    def _add_areas(
        self, name: str, spans: Spans, height: Any, colour: str, edge: str = CLEAR, **more: Any
    ) -> None:
        if len(spans.row):
            x, y = gantt.outlines(spans.row, spans.start, spans.end, height)
            width = 0 if self._crowded else 1
            more |= {"name": name, "fill": "toself", "fillcolor": colour}
            add_line(self.figure, self._axis.places(x), y, edge, width, **more)

    def _add_lines(self, name: str, spans: Spans, colour: str, width: float, **more: Any) -> None:
        if len(spans.row):
            x = np.column_stack([spans.start, spans.end, np.full(len(spans.row), np.nan)]).ravel()
            y = spans.row.repeat(3)
            add_line(self.figure, self._axis.places(x), y, colour, width, name=name, **more)

    def _add_marks(
        self, name: str, times: Floats, row: NDArray[Any], marker: Any, notes: Any = None
    ) -> None:
        if len(times):
            hover = {"hovertext": notes, "hoverinfo": "text" if notes else "skip"}
            x = self._axis.places(times)
            self.figure.add_scatter(x=x, y=row, mode="markers", marker=marker, name=name, **hover)
