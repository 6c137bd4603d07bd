import pytest
from playwright.sync_api import expect

from cigar_core import run_experiment
from cigar_core.exports.tables import genome_text
from cigar_core.library.experiments import save_experiment
from tests.browser.actions import address, heading, press, rerun

ROW_PIXELS, TICK_BOX, SECOND_COLUMN = 35, 15, 150


def stored(served, **changes):
    experiment = run_experiment("circuits", repeats=1, population=8, **changes).experiment
    return save_experiment(served, experiment).id, experiment.unit("cigar", 0).case_base


def click_row(page, row, x):
    with rerun(page):
        page.get_by_test_id("stDataFrame").first.click(
            position={"x": x, "y": ROW_PIXELS * (row + 1.5)}
        )


def test_a_click_anywhere_on_a_row_draws_its_case_and_a_link_keeps_it(operator_at, visit, served):
    experiment, base = stored(served, problems=4, generations=10)
    page = operator_at(f"case-base?id={experiment}")
    expect(heading(page, f"Case {len(base)}, on its own problem (4)")).to_be_visible()
    for row, x in ((2, SECOND_COLUMN), (1, TICK_BOX), (3, SECOND_COLUMN)):
        click_row(page, row, x)
        expect(heading(page, f"Case {len(base) - row},")).to_be_visible()

    with rerun(page):
        press(page, "Final answers", "radio")
    click_row(page, 2, SECOND_COLUMN)
    case = base.finals[1] + 1
    expect(heading(page, f"Case {case}, on its own problem (2)")).to_be_visible()
    assert address(page)["case"] == str(case)

    other = visit(page.url)
    expect(heading(other, f"Case {case}, on its own problem (2)")).to_be_visible()
    other.get_by_text("Its genes").click()
    expect(other.get_by_text(genome_text(base.genomes[case - 1]))).to_be_visible()


def test_one_case_from_one_problem_whatever_the_link_asks_for(operator_at, served):
    experiment, _ = stored(served, problems=1, evaluations=8)
    page = operator_at(f"case-base?id={experiment}&case=2")
    expect(heading(page, "from 1 problem")).to_have_text("1 case from 1 problem")
    expect(heading(page, "Case 1, on its own problem (1)")).to_be_visible()


@pytest.mark.parametrize(
    ("domain", "title"),
    [("circuits", "Which blocks"), ("tsp", "Which neighbours"), ("functions", "How is the valley")],
)
def test_what_adaptive_learnt_is_drawn_for_the_chosen_case(operator_at, served, domain, title):
    results = run_experiment(domain, methods="ga,adaptive", repeats=1, problems=6)
    page = operator_at(f"case-base?id={save_experiment(served, results.experiment).id}&case=1")
    expect(heading(page, title)).to_contain_text("by problem 1")
    click_row(page, 0, SECOND_COLUMN)
    expect(heading(page, title)).to_contain_text("by problem 6")
    expect(page.locator(".st-key-shape .main-svg").first).to_be_visible()
