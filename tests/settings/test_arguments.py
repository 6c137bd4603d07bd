"""Every public function, constructor and method refuses what it does not take."""

import inspect
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import pytest

import cigar_core
from cigar_core import Bits, Reals, Settings, SettingsError, optimise, run_experiment

pytestmark = pytest.mark.usefixtures("home")
TINY = {"problems": 2, "repeats": 1, "generations": 2}
SHOP = pd.DataFrame({"job": ["A", "A"], "machine": ["Saw", "Drill"], "duration": [3, 2]})
EXEMPT = {"Solution", "Domain", "Drawing", "CigarError", "FitnessError", "SettingsError"}
EXEMPT |= {"CustomSearch", "Injecting", "Method"}
EXEMPT |= {"Board", "Editor", "Handle", "Layer", "Sketch"}  # like Drawing, a domain returns them


class Stray:
    def __repr__(self):
        return "<stray>"


def public_callables():
    """By name: what `cigar_core` offers, and the methods of whatever that returns."""
    offered = {name: getattr(cigar_core, name) for name in set(cigar_core.__all__) - EXEMPT}
    returned = [inspect.signature(public).return_annotation for public in offered.values()]
    for kind in filter(inspect.isclass, returned):
        if kind.__module__.startswith("cigar_core."):
            for name, method in inspect.getmembers(kind, inspect.isfunction):
                if not name.startswith("_"):
                    offered[f"{kind.__name__}.{name}"] = method.__get__(object.__new__(kind))
    return dict(sorted(offered.items()))


PUBLIC = public_callables()


def parameters_of(public):
    return list(inspect.signature(public).parameters.values())


@pytest.mark.parametrize("name", PUBLIC)
def test_a_wrong_type_is_refused_by_name(name):
    public = PUBLIC[name]
    named = [p for p in parameters_of(public) if p.kind != p.VAR_KEYWORD]
    required = {p.name: Stray() for p in named if p.default is p.empty}
    for parameter in named:
        assert parameter.annotation not in (Any, parameter.empty)
        # Arguments are checked in order, keywords first, so the others need not be right.
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
            before = [p.name for p in named if p.kind == p.POSITIONAL_OR_KEYWORD]
            values, keywords = [*before * (parameter.kind == parameter.VAR_POSITIONAL), Stray()], {}
        else:
            values = [Stray() for p in named if p.kind == p.POSITIONAL_ONLY]
            keywords = {parameter.name: Stray()}
            keywords |= {p.name: Stray() for p in named if p.name in required and not values}
        with pytest.raises(SettingsError, match=rf"\b{parameter.name}\)? must be .+; got <stray>"):
            public(*values, **keywords)
    if not any(p.kind == p.VAR_POSITIONAL for p in named):
        with pytest.raises(SettingsError, match=r"takes .*; got <stray>"):
            public(*[Stray()] * 20)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_missing_or_unknown_argument_is_refused_by_name(name):
    parameters = parameters_of(PUBLIC[name])
    for first in parameters[:1]:
        if first.default is first.empty and first.kind <= first.POSITIONAL_OR_KEYWORD:
            with pytest.raises(SettingsError, match=f"needs {first.name}: "):
                PUBLIC[name]()
    if not any(p.kind == p.VAR_KEYWORD for p in parameters):
        with pytest.raises(SettingsError, match="colour"):
            PUBLIC[name](colour="red")


def test_the_walk_reaches_every_kind_of_result():
    kinds = {name.split(".")[0] for name in PUBLIC if "." in name}
    assert kinds >= {"Results", "SweepResults", "ComparedResults", "Explained", "SolvedFile"}


class Minimised:
    encoding, maximise = Bits(4), "min"

    def evaluate(self, genomes):
        return genomes.sum(axis=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: optimise(sum, Bits(4), maximise="min"),
            "maximise must be True or False; got 'min'",
        ),
        (lambda: optimise(sum, Bits(4), maximise=-1), "maximise must be True or False; got -1"),
        (lambda: optimise(sum, Bits(4), maximize=True), "needs maximise: True or False"),
        (lambda: optimise(sum, Bits, maximise=True), "encoding must be an encoding, such as"),
        (lambda: optimise(sum, Bits(4), maximise=True, seed=True), r"\(seed\) must .*; got True"),
        (lambda: optimise(sum, Bits(4), maximise=True, mutation=np.True_), r"\(mutation\) must"),
        (lambda: optimise(sum, Bits(4), maximise=True, sed=1), "Did you mean seed"),
        (lambda: cigar_core.explain_run(Minimised()), r"maximise \(True or False\)"),
        (lambda: Bits(True), "length must be a whole number .*; got True"),
        (lambda: Bits(4, "no"), "uniform must be True or False; got 'no'"),
        (lambda: Bits(4, length=4), "got length twice"),
        (lambda: Reals(4, "0", 1), "low must be a number, or a list .*; got '0'"),
        (lambda: cigar_core.Tour([[0], [1, 0]]), "distances must be an array of numbers"),
        (lambda: run_experiment("tsp", workers=1.5), "workers must be a whole number; got 1.5"),
        (lambda: run_experiment("tsp", methods=5), r"\(methods\) must be .*; got 5"),
        (lambda: run_experiment(preset="tsp"), "needs preset first"),
        (lambda: cigar_core.solve_file(SHOP, columns={"job": 3}), "columns must be a dictionary"),
        (lambda: cigar_core.check_claims(["circuits-quality"]), "claims must be text"),
        (lambda: Settings(), r"\(domain\) must be text; got nothing"),
        (lambda: Settings(domain="tsp", colour=1), "no setting called 'colour'"),
    ],
)
def test_a_likely_slip_gets_a_message_that_names_it(call, message):
    with pytest.raises(SettingsError, match=message):
        call()


def test_other_spellings_of_a_right_value_give_the_same_result(tmp_path):
    plain = optimise(sum, Reals(100, 0.0, 1.0), maximise=False, signature=(0, 1), evaluations=100)
    spelled = optimise(
        sum, Reals(np.int8(100), 0, np.float32(1)), maximise=np.False_, signature=range(2),
        evaluations=1e2, seed=np.int64(0),
    )  # fmt: skip
    assert spelled.genome.tolist() == plain.genome.tolist()
    assert cigar_core.solve_file(SHOP, evaluations=1e2, seed=np.uint8(1)).objective == 5
    results = run_experiment("tsp", workers=np.int64(1), methods=["ga", "cigar"], **TINY)
    assert results.replay("ga", np.int64(0), np.int32(1)).equals(results.replay("ga"))
    results.export("csv", PurePath(tmp_path / "one.csv"))
    results.export("csv", str(tmp_path / "other.csv"))
    assert (tmp_path / "one.csv").read_bytes() == (tmp_path / "other.csv").read_bytes()
    vary = {"inject_every": range(1, 3), "population": np.array([8, 9])}
    assert len(cigar_core.run_sweep("tsp", vary, **TINY).cells) == 4
    assert cigar_core.setting("Size", "Help.", "basic", [1, 9]).json_schema_extra["limits"][1] == 9
