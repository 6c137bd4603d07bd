import pytest

from cigar_core.domains import BUILT_IN, load_domain, make_settings
from cigar_core.errors import SettingsError
from cigar_core.settings.controls import controls, validate

LIMITED = [
    (domain, control.name)
    for domain in BUILT_IN
    for control in controls(load_domain(domain).settings).values()
    if control.limits
]


@pytest.mark.parametrize(("domain", "name"), LIMITED)
def test_each_limit_holds_from_both_sides_and_is_named(domain, name):
    model = load_domain(domain).settings
    low, high = controls(model)[name].limits
    small = {"domain": domain, "problems": 1, "repeats": 1, "population": 4, "generations": 1}
    for inside in (low, high):
        assert getattr(validate(model, small | {name: str(inside)}), name) == inside
    for outside in (low - 1, high + 1, "many", "nan"):
        with pytest.raises(SettingsError, match=rf"\({name}\) must be .* {low:,} to {high:,}"):
            validate(model, small | {name: outside})


@pytest.mark.parametrize("domain", BUILT_IN)
def test_every_setting_has_help(domain):
    for control in controls(load_domain(domain).settings).values():
        assert control.help.endswith(".")
        assert control.title != control.name


@pytest.mark.parametrize(
    ("domain", "preset"),
    [
        ("circuits", (30, 30, 0.95, 0.05, 3, 5)),
        ("allocation", (80, 80, 1.0, 0.05, 8, 9)),
        ("jobshop", (100, 100, 1.0, 0.5, 10, 10)),
    ],
)
def test_presets_have_the_papers_settings(domain, preset):
    settings = make_settings({"domain": domain})
    names = [
        "population",
        "generations",
        "crossover",
        "mutation",
        "injection_size",
        "injection_interval",
    ]
    assert tuple(getattr(settings, name) for name in names) == preset
    assert (settings.problems, settings.repeats) == (50, 10)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"populaton": 5}, "Did you mean population"),
        ({"domain": "circuit"}, "Did you mean circuits"),
        ({"domain": "os:system"}, "no kind of problem called"),
        ({"stream": "odd"}, "one of similar, unrelated, mixed"),
        ({"methods": "ga,magic"}, "any of ga, cigar"),
        ({"methods": ""}, "got nothing"),
        ({"evaluations": 29}, "at least the population, 30"),
        ({"problems": 5000, "evaluations": 10**6}, "at most 200,000,000"),
        ({"truth_table": "0110"}, "64 digits for 6 inputs"),
        ({"inputs": 3, "truth_table": "0110 100x"}, "only 0 and 1"),
    ],
)
def test_a_refusal_says_what_to_change(values, message):
    with pytest.raises(SettingsError, match=message):
        make_settings({"domain": "circuits"} | values)


def test_methods_may_be_typed_loosely():
    assert make_settings({"domain": "tsp", "methods": "GA, cigar,ga"}).methods == ("ga", "cigar")
