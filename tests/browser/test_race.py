"""The race in Results, and the playground."""

import re

from playwright.sync_api import expect

from cigar_core.experiment.playground import Playground
from cigar_core.library.example import find_example
from cigar_core.library.experiments import load_experiment
from cigar_core.output.wording import number
from cigar_core.store import open_store
from tests.browser.actions import address, control, press, rerun, settle


def expect_results(page, problem, runs):
    """Each lane shows the run's score, and its trip through the problem's cities."""
    expect(page.locator(".race")).to_have_attribute("data-state", "finished")
    expect(page.locator(".lane .score")).to_have_text([number(run.best) for run in runs])
    for lane, run in zip(page.locator(".lane").all(), runs, strict=True):
        stops = " ".join(f"{x:.0f} {1000 - y:.0f}" for x, y in problem.points[run.best_genome])
        expect(lane.locator("path").first).to_have_attribute("d", f"M{stops}z")


def test_a_race_plays_to_the_stored_result_without_the_server(operator_at, server, served):
    experiment = load_experiment(served, find_example(open_store(server.home)).id)
    page = operator_at(f"results?id={experiment.id}&tab=race&problem=20")
    race, slider = page.locator(".race"), page.get_by_role("slider", name="Tries used")
    units = experiment.units(0).values()
    stored = experiment.unit("ga", 0).problems[19], [unit.runs[19] for unit in units]
    expect_results(page, *stored)

    settle(page)
    page.context.set_offline(True)
    slider.press("Home")
    expect(race).to_have_attribute("data-state", "paused")
    expect(page.locator(".lane .score").first).to_have_text(number(stored[1][0].cases["value"][0]))
    slider.fill("50")  # just after the first injection
    expect(page.get_by_text(re.compile("Remembered from problem"))).to_be_visible()
    twice = "button => [1, 2].map(() => (button.click(), button.textContent))"
    assert control(race, "Play").evaluate(twice) == ["Pause", "Play"]
    expect(race).to_have_attribute("data-state", "paused")
    control(race, "Play").click()
    expect_results(page, *stored)
    page.context.set_offline(False)

    press(page, "Next problem")
    expect(race).to_contain_text("Problem 21 of 30")
    expect(page.get_by_role("slider", name="Problem")).to_have_value("21")
    assert address(page)["problem"] == "21"


def test_the_playground_is_changed_by_hand_and_copied_by_a_link(visit, server):
    page = visit(f"{server.url}/playground?domain=tsp&seed=1", reduced_motion="reduce")
    tiles, cities = page.locator(".memory li"), page.get_by_role("button", name="City ")

    def expect_round(number, shown=page):
        expect(shown.locator(".memory li")).to_have_count(number)
        expect(shown.locator(".race")).to_contain_text(f"Round {number}")

    def expect_linked_race(shown):
        moves = address(shown)["moves"].split("_")
        problem, *runs, _ = Playground.of("tsp", 1).played(moves).rounds[-1]
        expect_results(shown, problem, runs)

    expect(page.get_by_text("both did exactly the same")).to_be_visible()
    assert page.locator(".race").get_attribute("data-state") == "finished", "reduced motion"
    settle(page)
    board = page.locator(".board svg").bounding_box()
    middle = board["x"] + board["width"] / 2, board["y"] + board["height"] / 2
    control(page, "City 30").hover()
    page.mouse.down()
    page.mouse.move(*middle)
    page.mouse.up()
    expect_round(2)
    assert re.fullmatch(r"drag-29-(49|50)\d-(49|50)\d", address(page)["moves"])
    page.mouse.click(*middle)
    expect(cities).to_have_count(29)
    page.mouse.click(*middle)
    expect(cities).to_have_count(30)
    for key in ("ArrowLeft", "ArrowLeft", "Enter"):
        control(page, "City 30").press(key)
    expect_round(5)
    expect(control(page, "City 30")).to_be_focused()
    press(page, "Change it for me")
    expect_round(6)
    expect_linked_race(page)
    expect(tiles.filter(has_text=re.compile("Helped|Used"))).not_to_have_count(0)

    press(page, "Share")
    guest = visit(page.get_by_label("copy of their own").input_value(), width=360, height=740)
    expect_round(6, guest)
    press(guest, "Something unrelated")
    expect_round(7, guest)
    expect(guest.locator(".lanes")).to_be_in_viewport()
    expect_linked_race(guest)
    expect_round(6)

    press(page, "Forget everything")
    expect_round(1)
    page.go_back()
    expect_round(6)
    press(page, "Start again")
    expect_round(1)
    assert "moves" not in address(page)
    with rerun(page):
        page.get_by_text("Logic circuits", exact=True).click()
    press(page, "Output for inputs 000011")
    expect_round(2)
    assert address(page)["moves"].startswith("click-3-")

    page.goto(f"{server.url}/playground")
    expect_round(1)
    opening = page.locator(".board svg").inner_html()
    for move in ("Something unrelated", "Change it for me"):
        press(page, move)
        expect_round(2)
        page.go_back()
        expect_round(1)
        assert page.locator(".board svg").inner_html() == opening

    page.goto(f"{server.url}/playground?domain=tsp&seed=1&moves={'similar_' * 40}forgot")
    expect(page.get_by_role("alert")).to_contain_text("This link could not be followed")
    press(page, "Change it for me")
    expect_round(2)
    expect(page.locator(".refusal")).to_be_empty()
