import pytest

from cigar_core import CigarError, SettingsError, check_claims
from cigar_core.exports.readable import readable_evidence
from cigar_core.studies.claims import CLAIMS, TRIALS, claim_designs, trial_design
from cigar_core.studies.design import Study
from cigar_core.studies.judging import findings_on, study_verdict
from tests.studies.made_up import made_up_study, stopped


def cigar_ahead(cell, method):
    return method == "cigar"


def rough_seeds_ahead(cell, method):
    return (cell.stage == "early") * cell.change * 2**cell.inputs * cell.inputs / 1000


MERIT_IF_TRUE = {
    "circuits-quality": cigar_ahead,
    "allocation-quality": cigar_ahead,
    "jobshop-quality": cigar_ahead,
    "intermediate": cigar_ahead,
    "distance": rough_seeds_ahead,
    "size": rough_seeds_ahead,
    "probabilistic": lambda cell, method: cell.strategy.startswith("probably"),
    "share": lambda cell, method: 5 <= cell.inject_percent <= 15,
    "harm": lambda cell, method: 10 * cigar_ahead(cell, method),
}
SOONER_IF_TRUE = {
    "circuits-time": cigar_ahead,
    "allocation-time": cigar_ahead,
    "jobshop-time": cigar_ahead,
    "flatten": lambda cell, method: cell.stage == "late",
}


def finding(claim, merit, repeats=10, **more):
    design = trial_design(CLAIMS[claim].trial, {"repeats": repeats, "problems": 2})
    return findings_on([made_up_study(design, merit, **more)], [claim])[0]


@pytest.mark.parametrize("claim", CLAIMS)
@pytest.mark.parametrize(("direction", "ruling"), [(1, "holds"), (-1, "does not hold")])
def test_every_claim_can_hold_and_can_fail(claim, direction, ruling):
    def merit(cell, method, repeat):
        return direction * MERIT_IF_TRUE.get(claim, lambda *_: 0)(cell, method)

    def tries(cell, method):
        return 500 - 100 * direction * SOONER_IF_TRUE.get(claim, lambda *_: 0)(cell, method)

    assert finding(claim, merit, tries=tries).ruling == ruling


@pytest.mark.parametrize("claim", [name for name in CLAIMS if name != "harm"])
def test_no_difference_is_unclear(claim):
    assert finding(claim, lambda cell, method, repeat: repeat).ruling == "unclear"


@pytest.mark.parametrize(("loss", "ruling"), [(4.9, "holds"), (5.1, "does not hold")])
def test_harm_is_slight_up_to_a_twentieth_of_the_plain_progress(loss, ruling):
    assert finding("harm", lambda cell, method, _: -loss * (method == "cigar")).ruling == ruling


@pytest.mark.parametrize(
    ("in_jobshop", "ruling", "tally"),
    [(0, "unclear", "2 confirmed, 1 undecided"), (-1, "does not hold", "1 contradicted")],
)
def test_one_domain_is_enough_to_spoil_a_general_claim(in_jobshop, ruling, tally):
    def merit(cell, method, repeat):
        return (method == "cigar") * (in_jobshop if cell.domain == "jobshop" else 1)

    found = finding("intermediate", merit)
    assert found.ruling == ruling
    assert tally in found.tally


def test_stalling_early_does_not_count_as_quick():
    found = finding(
        "circuits-time",
        lambda cell, method, repeat: method == "ga",
        tries=lambda cell, method: 100 if method == "cigar" else 500,
    )
    assert [gain.outcome for gain in found.tests.values()] == ["better", "worse"]
    assert found.ruling == "does not hold"


def test_few_repeats_decide_nothing():
    found = finding("circuits-quality", lambda cell, method, _: method == "cigar", repeats=5)
    assert found.ruling == "unclear"
    assert "short of repeats. It takes at least 6 repeats" in found.tally
    assert readable_evidence(found)["Result"].tolist() == ["short of repeats (5 of 6)"]
    study = made_up_study(trial_design("circuits", {"repeats": 2}), lambda *_: 0)
    assert study_verdict(study).headline == "Too few repeats to tell"


def test_an_unfinished_trial_is_not_judged():
    study = made_up_study(trial_design("circuits", {"repeats": 8}), lambda *_: 0)
    with pytest.raises(CigarError, match="finished 7 of its 8 repeats"):
        findings_on([Study(study.design, [stopped(study.experiments[0], 7)])], [])


@pytest.mark.parametrize("trial", TRIALS)
def test_trials_are_small_paired_and_at_equal_budgets(trial):
    cells = trial_design(trial).cells
    assert sum(cell.cost for cell in cells) < 150_000_000
    assert len({cell.seed for cell in cells}) == 1
    assert len({(c.domain, c.budget, c.repeats) for c in cells}) == len(TRIALS[trial].domains)


def test_claims_about_the_same_runs_share_them():
    assert [d.trial for d in claim_designs(["size", "harm", "flatten"], {})] == [
        "seeding",
        "unrelated",
    ]


def test_the_engine_learns_circuits():
    table = check_claims("circuits-quality", seed=5, repeats=12, problems=30)
    assert table[["claim", "verdict"]].to_numpy().tolist() == [["circuits-quality", "holds"]]


@pytest.mark.parametrize(
    ("claim", "changes", "message"),
    [
        ("shore", {}, "Did you mean share"),
        ("share", {"inject_percent": 3}, "inject_percent cannot be changed"),
        ("harm", {"methods": "ga"}, "methods cannot be changed"),
        ("harm", {"repeats": 0}, "Repeats"),
    ],
)
def test_refusals(claim, changes, message):
    with pytest.raises(SettingsError, match=message):
        check_claims(claim, **changes)
