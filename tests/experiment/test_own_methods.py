"""Users' methods, and any method as the baseline."""

import io

import numpy as np
import pytest
from cmaes import CMA

import cigar_core
from cigar_core import CigarError, CustomSearch, Injecting, Method, Reals, SettingsError
from cigar_core.domains import make_settings
from cigar_core.exports.archive import read_archive
from cigar_core.exports.catalogue import EXPORTS
from cigar_core.exports.readable import readable_comparison, readable_sweep
from cigar_core.settings.own_methods import own_method_table

pytestmark = pytest.mark.usefixtures("home")
SMALL = {"problems": 4, "repeats": 2, "population": 10, "evaluations": 95}
CLEAR = {"function": "sphere", "problems": 12, "repeats": 10, "evaluations": 200}
"""Enough for memory to win clearly."""


@pytest.fixture(autouse=True)
def _forget_own_methods():
    yield
    own_method_table.cache_clear()


def run(*methods, domain="functions", **settings):
    return cigar_core.run_experiment(domain, methods=methods, **SMALL | settings)


def best(results, method):
    return results.table().query("method == @method")["best"].tolist()


class WarmCma(CustomSearch):
    title = "CMA-ES (warm)"
    works_on = Reals
    remembers = True

    def minimise(self, loss, encoding):
        [mean] = self.answers[-1:] if len(self.answers) else encoding.random(1, self.rng)
        loss(mean)
        strategy = CMA(mean.copy(), 0.3, seed=int(self.rng.integers(2**31)))
        while True:
            points = [strategy.ask() for _ in range(strategy.population_size)]
            strategy.tell(list(zip(points, loss(points), strict=True)))


class Guesses(CustomSearch):
    def minimise(self, loss, encoding):
        loss(encoding.random(7, self.rng))


class LastAnswer(Method):
    remembers = True

    def founders(self, search):
        return self.case_base.newcomers(self.case_base.finals[-1:]) if self.case_base else None


class Strangers(Injecting):
    def newcomers(self, search):
        return search.encoding.random(self.size, self.rng), np.full(self.size, -1)


def test_rewriting_a_built_in_method_gives_its_results_and_the_control_is_the_plain_ga():
    results = run("ga", "previous-best", "immigrants", LastAnswer, Strangers, domain="circuits")
    assert best(results, "LastAnswer") == best(results, "previous-best") != best(results, "ga")
    assert best(results, "LastAnswer-no-memory") == best(results, "ga")
    assert best(results, "Strangers") == best(results, "immigrants")


@pytest.mark.parametrize("domain", ["circuits", "allocation", "jobshop", "tsp", "functions"])
def test_a_custom_search_spends_the_budget_and_its_best_is_the_result(domain):
    seen = []

    class Watched(CustomSearch):
        def minimise(self, loss, encoding):
            seen.append(loss(encoding.random(1, self.rng)[0]))

    results = run(Watched, domain=domain, problems=1, repeats=1)
    [row] = results.table().itertuples()
    assert row.evaluations == len(seen) == 95
    assert row.best == -results.experiment.sign * min(seen)
    assert row.evaluations_to_best == np.argmin(seen) + 1


def test_a_wrapped_library_is_replayed_explained_and_the_same_on_several_workers():
    results = run("ga", WarmCma)
    assert results.experiment.methods == ("ga", "WarmCma", "WarmCma-no-memory")
    assert set(results.table()["evaluations"]) == {95}
    assert results.table().equals(run("ga", WarmCma, workers=2).table())
    injected = results.injections().query("repeat == 0")
    assert injected[["method", "problem", "source_problem"]].to_numpy().tolist() == [
        ["WarmCma", problem, problem - 1] for problem in (1, 2, 3)
    ]
    assert results.replay("WarmCma")["matches_record"].all()
    assert (
        "CMA-ES (warm), repeat 1"
        in cigar_core.explain_run(results, method="WarmCma").explanation.subject.run_label
    )


def test_results_open_export_and_import_without_the_code():
    results = run("ga", WarmCma, baseline=WarmCma)
    stored_id, verdict = results.save(), results.verdict
    own_method_table.cache_clear()
    stored = cigar_core.open_experiment(stored_id)
    assert stored.verdict == verdict
    assert "CMA-ES (warm) without memory averaged" in str(verdict)
    files = {kind: export.write(stored.experiment) for kind, export in EXPORTS.items()}
    assert b"Gain over CMA-ES (warm)" in files["html"]
    imported = cigar_core.Results(read_archive(files["archive"]))
    assert imported.verdict == verdict
    assert stored.replay("ga")["matches_record"].all()
    with pytest.raises(CigarError, match=r"its method, CMA-ES \(warm\), is not installed"):
        stored.replay("WarmCma")


@pytest.mark.parametrize(
    ("old", "new"),
    [('"label":"Guesses"', '"label":"![x](y)"'), ('"Guesses":{', '"Other":{'), ("Guesses", "../G")],
)
def test_an_archive_that_misdescribes_its_method_is_refused(old, new):
    archive = EXPORTS["archive"].write(run(Guesses).experiment)
    arrays = dict(np.load(io.BytesIO(archive)))
    manifest = arrays["manifest"].tobytes().decode()
    assert old in manifest
    arrays["manifest"] = np.frombuffer(manifest.replace(old, new, 1).encode(), "u1")
    np.savez(altered := io.BytesIO(), **arrays)
    with pytest.raises(CigarError, match="unaltered"):
        read_archive(altered.getvalue())


def test_sweeps_and_comparisons_name_an_own_method():
    sweep = cigar_core.run_sweep(
        "functions", {"change": [1, 5]}, methods=["cigar", WarmCma], baseline="cigar", **SMALL
    )
    table = readable_sweep(sweep.study)
    assert set(table["Method"]) == {"CMA-ES (warm)", "CMA-ES (warm) without memory"}
    assert "Result of CIGAR" in table
    assert "Gain over CIGAR" in sweep.charts()["sweep"].figure.layout.yaxis.title.text
    comparison = cigar_core.compare_experiments(run(Guesses), run("ga"))
    assert readable_comparison(comparison)["Against A's"].tolist() == ["", "Guesses"]


@pytest.mark.parametrize(
    ("domain", "genomes", "message"),
    [
        ("functions", None, "returned without scoring"),
        ("functions", np.zeros(3), r"10 genes.*shape \(3,\)"),
        ("functions", np.zeros((0, 10)), "10 genes"),
        ("functions", np.full(10, np.nan), "Reals does not allow"),
        ("circuits", np.full(150, 0.5), "Bits does not allow"),
        ("circuits", np.full(150, 2), "Bits does not allow"),
    ],
)
def test_a_faulty_search_is_told_what_is_wrong(domain, genomes, message):
    class Faulty(CustomSearch):
        def minimise(self, loss, encoding):
            if genomes is not None:
                loss(genomes)

    with pytest.raises(CigarError, match=message):
        run(Faulty, domain=domain)


def test_real_genes_are_clipped_to_their_range():
    class Far(CustomSearch):
        def minimise(self, loss, encoding):
            loss(np.full(encoding.length, 1e9))

    unit = run(Far).experiment.unit("Far", 0)
    assert (unit.runs[0].best_genome == unit.problems[0].encoding.high).all()


@pytest.mark.parametrize(
    ("methods", "settings", "message"),
    [
        ([dict], {}, "must be a subclass of cigar_core.Method"),
        (["json:dumps"], {}, "must be a subclass of cigar_core.Method"),
        (["no_such_module:Class"], {}, "could not be loaded: ModuleNotFoundError"),
        ([type("Blank", (CustomSearch,), {})], {}, "must define minimise"),
        ([type("Bold", (Method,), {"title": "<b>"})], {}, "title may have"),
        ([type("GA", (Method,), {})], {}, "called ga already"),
        ([Guesses, type("Guesses", (Method,), {})], {}, "Two methods are called Guesses"),
        ([type("Local", (Method,), {})], {"workers": 2}, "top level of a .py file"),
        ([WarmCma], {"domain": "circuits"}, "cannot search genomes of Bits"),
        (["ga"], {"baseline": "best"}, r"\(baseline\) must be one of ga, cigar"),
    ],
)
def test_a_method_that_cannot_run_is_refused_with_the_reason(methods, settings, message):
    with pytest.raises(CigarError, match=message):
        run(*methods, **settings)


@pytest.mark.parametrize("setting", ["methods", "baseline"])
def test_the_settings_that_pages_make_cannot_name_code(setting):
    with pytest.raises(SettingsError, match=rf"\({setting}\) must be"):
        make_settings({"domain": "tsp", setting: f"{__name__}:Guesses"})


def test_another_baseline_changes_what_is_compared_and_not_the_runs():
    usual = run("ga", "cigar", **CLEAR)
    turned = run("ga", baseline="CIGAR", **CLEAR)
    assert turned.table().equals(usual.table())
    assert usual.verdict.headline == "Memory helped"
    assert turned.verdict.headline == "Plain GA did worse than CIGAR"
    assert "a typical result of CIGAR" in turned.charts()["target"].caption
    ours, theirs = (results.statistics().set_index("method") for results in (turned, usual))
    assert ours["gain"]["ga"] == -theirs["gain"]["cigar"] < 0
    assert ours["success_rate"]["ga"] < 0.5 <= ours["success_rate"]["cigar"]
    assert cigar_core.open_experiment(turned.save()).verdict == turned.verdict
    between = run("cigar", Guesses, baseline="immigrants", **CLEAR).verdict.headline
    assert between == "CIGAR did better than Random immigrants, and Guesses worse"


def test_only_a_control_lets_the_verdict_credit_memory():
    class Undeclared(LastAnswer):
        remembers = False

    assert run("ga", Undeclared, **CLEAR).verdict.headline == "Undeclared did better than Plain GA"
    assert run("ga", LastAnswer, **CLEAR).verdict.headline == "Memory helped"


def test_the_headline_is_about_a_chosen_baseline_even_if_it_is_the_first_method():
    assert run("previous-best", LastAnswer, **CLEAR).verdict.headline == "Memory helped"
    chosen = run("previous-best", LastAnswer, baseline="previous-best", **CLEAR)
    assert chosen.verdict.headline == "LastAnswer without memory did worse than Previous best"


def test_designs_with_a_baseline_of_their_own_refuse_another():
    with pytest.raises(SettingsError, match="baseline cannot be changed"):
        cigar_core.check_claims("circuits-quality", baseline="cigar")
    with pytest.raises(SettingsError, match="baseline cannot be changed"):
        cigar_core.run_sweep("circuits", seeding=True, baseline="cigar")
    with pytest.raises(SettingsError, match="baseline cannot be varied"):
        cigar_core.run_sweep("circuits", {"baseline": ["ga", "cigar"]})
