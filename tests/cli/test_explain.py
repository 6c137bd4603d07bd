import json

import pytest
from typer.testing import CliRunner

from cigar_core import CigarError, explain_run
from cigar_core.cli import app
from harness.processes import cigar


def invoke(*arguments):
    return CliRunner().invoke(app, ["explain", *arguments], catch_exceptions=False).stdout


def test_the_command_prints_the_promised_json(home):
    report = json.loads(cigar("explain", "linear", "--set", "seed=2", "--json").stdout)
    assert (report["individuals"], report["cases"]) == (400, 799)
    individuals = explain_run("linear", seed=2).individuals()
    assert report["root"]["fitness"] == pytest.approx(individuals["fitness"].mean())
    assert report["root"]["additive"] == individuals["genome"].map(lambda g: g * 1.0).sum().tolist()


def test_the_command_shows_combines_and_searches(home):
    assert "Gene 0 matters most" in invoke("linear")
    explained = explain_run("linear")
    shown = invoke("linear", "--case", "797", "--case", "798", "--inside", "11********")
    assert f"Combined schema: {explained.combine(797, 798)}" in shown
    assert "the best scores 511" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["linaer"], "Did you mean linear"),
        (["linear", "--set", "fitnes_weight=2"], "Did you mean fitness_weight"),
        (["linear", "--set", "populaton=9"], "Did you mean population"),
        (["linear", "--set", "zero_up_to=0.8"], "must be below"),
        (["linear", "--set", "repeat=1"], "with --repeat"),
        (["linear", "--method", "cigar"], "one of ga, hypothesis"),
        (["linear", "--repeat", "1"], "single run"),
        (["linear", "--case", "799"], "from 0 to 798"),
        (["linear", "--by", "size"], "no ranking"),
        (["linear", "--inside", "01"], "10 places"),
        (["circuits", "--set", "problems=2", "--problem", "2"], "from 0 to 1"),
        (["functions", "--set", "problems=1", "--inside", "promising"], "Only strings of bits"),
    ],
)
def test_bad_input_is_named(arguments, message, home):
    with pytest.raises(CigarError, match=message):
        invoke(*arguments)
