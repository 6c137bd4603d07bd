"""Users' methods and recorded problems on the real pages, installed and not."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import expect

from cigar_core.library.experiments import stored_settings
from harness.processes import Server, cigar
from tests.browser.actions import (
    address,
    choose,
    control,
    fill,
    heading,
    press,
    rerun,
    workspace_of,
)

EXAMPLES = Path(__file__).parents[2] / "examples"
ENTRY_POINTS = """[cigar.methods]
simplex = nelder_mead:NelderMead
broken = no_such_module:Class
[cigar.domains]
days = calibrations:DAYS
"""


def test_an_installed_method_and_list_run_against_a_chosen_baseline(visit, tmp_path):
    code = shutil.copytree(EXAMPLES, tmp_path / "code")
    (info := code / "lab-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: lab\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    path = os.pathsep.join(filter(None, [str(code), os.environ.get("PYTHONPATH")]))
    with Server(tmp_path / "home", environment={"PYTHONPATH": path}) as server:
        page = visit(f"{server.url}/research")
        with rerun(page):
            page.get_by_text("Calibration", exact=True).click()
        choose(page, "Baseline", "broken")
        expect(page.get_by_role("alert")).to_contain_text("broken could not be loaded")
        choose(page, "Baseline", "Nelder-Mead")
        page.get_by_text("All other settings").click()
        fill(page, "Generations", 2)
        press(page, "Run experiment")
        expect(page.get_by_role("alert")).to_contain_text("is better): Nelder-Mead averaged")
        expect(page.get_by_text("The difference from Nelder-Mead")).to_be_visible()
        settings = stored_settings(workspace_of(page, server).own(address(page)["id"]))
        assert (settings.baseline, settings.problems) == ("simplex", 12)
        assert settings.methods[-2:] == ("simplex", "simplex-no-memory")
        page.goto(f"{server.url}/explain?id={address(page)['id']}&method=simplex")
        expect(page.get_by_text("Nelder-Mead, repeat 1 of 10")).to_be_visible()
        expect(page.get_by_text("The search tried")).to_be_visible()


def test_results_of_code_that_is_not_installed_open_without_it(operator_at, server, monkeypatch):
    monkeypatch.setenv("CIGAR_HOME", str(server.home))
    method = "nelder_mead:NelderMead"

    def stored(settings):
        small = ("--set", f"methods=ga,{method}", "--set", "repeats=2", "--workers", 1)
        return cigar("run", EXAMPLES / settings, *small, check=True).stderr.split()[1]

    for settings, reason in (
        ("nelder_mead.toml", "its method, Nelder-Mead, is not installed here"),
        ("calibrations.toml", "its recorded problems are Python code"),
    ):
        run = f"id={stored(settings)}&method={method}"
        page = operator_at(f"results?{run}&tab=solutions")
        expect(heading(page, "Nelder-Mead’s answer")).to_be_visible()
        expect(control(page, "Tweak and rerun")).to_have_count(0)
        press(page, "Race", "tab")
        expect(page.get_by_role("img", name="Nelder-Mead’s best solution so far")).to_be_visible()
        press(page, "Injections", "tab")
        expect(page.get_by_text(f"cannot be replayed: {reason}")).to_be_visible()
        press(page, "Details", "tab")
        expect(page.get_by_test_id("stDataFrame").first).to_contain_text(
            "Nelder-Mead without memory"
        )
        page = operator_at(f"case-base?{run}")
        expect(heading(page, "Which problem helped which?")).to_be_visible()
        page = operator_at(f"explain?{run}")
        expect(page.get_by_text(f"cannot be explained: {reason}")).to_be_visible()
