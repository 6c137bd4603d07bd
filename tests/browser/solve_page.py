"""What the tests of the Solve page do there, and the plans that they start from."""

from contextlib import nullcontext

from playwright.sync_api import expect

from cigar_core.jobs.solve_job import SolveJob
from cigar_core.library.solves import create_solve
from tests.browser.actions import rerun, settle
from tests.planning.weeks import problem


def solved(workspace, table, title, memory="default"):
    """A finished solve, made without the server."""
    record = create_solve(workspace, problem(table), title, 0.01, memory, "finished")
    SolveJob(workspace, record).next_task()(lambda: False)
    return record


def upload(page, content, name="week.csv"):
    upload_all(page, {name: content})


def upload_all(page, files):
    box = page.locator("input[type=file]")
    expect(box).to_be_attached()
    with rerun(page):
        box.set_input_files(
            [{"name": name, "mimeType": "text/plain", "buffer": files[name]} for name in files]
        )
    for name in files:
        expect(page.locator(f'[data-testid=stFileChipName][title="{name}"]')).to_be_attached()


def set_moment(scope, label, text, submits=True):
    """Type a day and time. In a form, nothing is sent until it is submitted."""
    named = f'[data-testid=stDateTimeInput]:has(p:text-is("{label}"))'
    year = scope.locator(named).get_by_role("spinbutton").first
    settle(year.page)
    year.click()
    with rerun(year.page) if submits else nullcontext():
        year.page.keyboard.type("".join(filter(str.isdigit, text)))
        scope.get_by_role("heading").first.click()  # closes the calendar


def box(page, label):
    return page.get_by_role("combobox", name=label)


def cell(page, column, row):
    """A table is a canvas, which describes each cell once it has drawn it."""
    return page.get_by_test_id(f"glide-cell-{column}-{row}").first


def click_row(page, row, x):
    """`x` is in pixels from the left or, if negative, from the right."""
    grid = page.get_by_test_id("stDataFrame").first
    settle(page)
    position = {"x": x % grid.bounding_box()["width"], "y": 52 + 35 * row}
    # A table ignores clicks until it has handled the pointer's arrival, which it does not show.
    grid.hover(position=position)
    # Without a timeout, Chromium now and then never calls back.
    page.wait_for_function("() => new Promise(done => requestIdleCallback(done, {timeout: 3000}))")
    grid.click(position=position)


def type_in_last_column(page, row, text):
    """Leaves the cell open, for Enter or a click elsewhere."""
    expect(cell(page, 1, row)).to_be_attached()
    click_row(page, row, -60)
    expect(page.locator("canvas td[aria-selected=true]")).to_be_attached()
    page.keyboard.press("Enter")
    page.locator("#portal textarea").fill(text)


def edit_last_column(page, row, text):
    type_in_last_column(page, row, text)
    with rerun(page):
        page.keyboard.press("Enter")
