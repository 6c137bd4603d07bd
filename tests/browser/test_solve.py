from contextlib import suppress
from pathlib import Path

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from tests.solve.weeks import shop_table


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label)
    # The list closes if the page scrolls or redraws while it is open.
    for _ in range(10):
        box.scroll_into_view_if_needed()
        page.wait_for_timeout(500)
        box.click()
        with suppress(BrowserTimeout):
            page.get_by_role("option", name=option, exact=True).click(timeout=3000)
            break
        page.keyboard.press("Escape")
    expect(box).to_have_value(option)


def upload(page, server, content):
    page.goto(f"{server.url}/solve")
    file = {"name": "week.csv", "mimeType": "text/csv", "buffer": content.encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_a_planner_maps_and_mends_a_table_then_downloads_the_plan(page, server):
    upload(page, server, "job,machine,how long\n007,**Saw**,-3\n=1+1,**Saw**,4\n")
    expect(page.get_by_role("alert")).to_contain_text("recognised as the duration")
    choose(page, "Duration", "how long")
    expect(page.get_by_role("alert")).to_contain_text("Row 2")

    grid = page.get_by_test_id("stDataFrame")
    # The grid is a canvas, which ignores clicks until it has been drawn.
    for _ in range(10):
        grid.scroll_into_view_if_needed()
        page.wait_for_timeout(1000)
        grid.dblclick(position={"x": grid.bounding_box()["width"] - 60, "y": 52}, delay=100)
        with suppress(BrowserTimeout):
            page.locator("#portal textarea").fill("3", timeout=2000)
            break
    page.keyboard.press("Enter")
    expect(page.get_by_text("A job shop of 2 jobs")).to_be_visible()
    page.get_by_role("tab", name="Memories").click()
    expect(page.get_by_text("Import a memory")).to_be_visible()
    page.get_by_role("tab", name="New plan").click()
    expect(page.get_by_text("“week.csv” is still open")).to_be_visible()
    page.get_by_role("button", name="Solve").click()
    expect(page.get_by_text("Finishing time: 7", exact=True)).to_be_visible()

    page.reload()
    page.get_by_role("tab", name="Machines").click()
    expect(page.get_by_text("The bottleneck is “**Saw**”")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").first.click()
    rows = Path(download.value.path()).read_text().splitlines()
    assert [row.split(",")[0] for row in rows] == ["job", "007", "'=1+1"]


def test_a_stopped_plan_is_kept_and_helps_the_next_week(page, server):
    first = shop_table(0, 15, 15)
    for week in (first, first[first["job"] > 0]):
        upload(page, server, week.to_csv(index=False))
        choose(page, "Time limit", "10 minutes")
        page.get_by_role("button", name="Solve").click()
        expect(page.get_by_text("Critical path", exact=True)).to_be_visible()
        page.reload()
        page.get_by_role("button", name="Stop and keep this plan").click()
        expect(page.get_by_text("Stopped after")).to_be_visible()
    page.get_by_role("tab", name="What changed").click()
    expect(page.get_by_text("Since “week.csv”: 1 job gone.")).to_be_visible()


def test_searching_on_names_its_start_and_a_memory_is_exported_under_its_name(page, server):
    page.goto(f"{server.url}/solve")
    page.get_by_role("button", name="Try the metal workshop").click()
    expect(page.get_by_role("button", name="Search on from this plan")).to_be_visible()
    choose(page, "Time limit", "1 second")
    page.get_by_role("button", name="Search on from this plan").click()
    expect(page.get_by_text("It went on from a plan of")).to_be_visible()

    page.goto(f"{server.url}/solve?tab=memories")
    expect(page.get_by_role("combobox", name="Memory")).to_have_value("Example: Metal workshop")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export this memory").click()
    assert download.value.suggested_filename == "Example-Metal-workshop.json"


def test_a_new_memory_needs_no_enter_and_the_mapping_serves_next_week(page, server):
    upload(page, server, "job,machine,how long\nA,Saw,3\nB,Saw,4\n")
    choose(page, "Duration", "how long")
    choose(page, "Memory", "A new memory…")
    page.get_by_role("textbox", name="Its name").fill("Plant B")
    page.get_by_role("button", name="Solve").click()
    expect(page.get_by_text("Kept in the memory “Plant B”")).to_be_visible()

    page.get_by_role("link", name="Solve another file").click()
    file = {"name": "next.csv", "mimeType": "text/csv", "buffer": b"job,machine,how long\nA,Saw,5"}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("A job shop of 1 job")).to_be_visible()

    upload(page, server, "job,machine,duration\nA,Saw,3\n")
    expect(page.get_by_role("combobox", name="Memory")).to_have_value("Plant B")
