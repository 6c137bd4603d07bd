import io
import json
import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from cigar_core.domains import BUILT_IN, load_domain, make_settings
from cigar_core.errors import CigarError, LimitError
from cigar_core.experiment.replay import replay
from cigar_core.experiment.verdict import verdict
from cigar_core.exports.archive import read_archive, write_archive
from cigar_core.exports.catalogue import EXPORTS
from cigar_core.jobs.direct import run_directly
from cigar_core.library.experiments import import_experiment, load_experiment
from harness.processes import cigar
from harness.soak import differences

SMALL = {"problems": 3, "repeats": 2, "population": 20, "generations": 12}


@cache
def experiment(domain):
    return run_directly(make_settings({"domain": domain, **SMALL}))


def arrays_of(domain):
    return dict(np.load(io.BytesIO(write_archive(experiment(domain)))))


def as_file(arrays):
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def with_manifest(**changes):
    arrays = arrays_of("circuits")
    manifest = json.loads(arrays["manifest"].tobytes())
    manifest |= changes | {"settings": manifest["settings"] | changes.get("settings", {})}
    return as_file(arrays | {"manifest": np.frombuffer(json.dumps(manifest).encode(), "u1")})


@pytest.mark.parametrize("domain", BUILT_IN)
def test_an_experiment_travels_unchanged(new_visitor, domain):
    visitor, original = new_visitor(), experiment(domain)
    record = import_experiment(visitor, write_archive(original))
    arrived = load_experiment(visitor, record.id)
    assert (record.owner, record.title) == (visitor.owner, original.title)
    assert arrived.settings == original.settings
    assert not differences(arrived, original)
    assert replay(arrived, "cigar", 1, 2).faithful


def test_the_command_imports_or_says_why_not(workspace, tmp_path):
    path = tmp_path / "experiment.cigar"
    path.write_bytes(write_archive(experiment("functions")))
    assert workspace.own(cigar("import", path).stdout.strip()).status == "finished"
    path.write_bytes(b"method,repeat\n")
    refused = cigar("import", path)
    assert refused.stderr == "Error: This is not a whole, unaltered CIGAR experiment file.\n"


def test_damaged_bytes_are_refused_or_change_nothing():
    whole, rng, refused = write_archive(experiment("functions")), random.Random(0), 0
    for _ in range(200):
        data, place = bytearray(whole), rng.randrange(len(whole))
        data[place] ^= rng.randrange(1, 256)
        try:
            read = read_archive(bytes(data[:place] if rng.random() < 0.1 else data))
        except CigarError:
            refused += 1
        else:
            assert not differences(read, experiment("functions"))
    assert refused > 100


def alter(array, rng):
    if rng.random() < 0.3:
        return rng.choice([array[:0], array[1:], array[None], array.ravel()[:1], np.array("x")])
    changed = array.copy()
    column = changed[rng.choice(array.dtype.names)] if array.dtype.names else changed
    if column.size:
        odd = [0, -1, 2, 200, 2**31 - 1] + [np.nan, np.inf] * (column.dtype.kind == "f")
        column.flat[rng.randrange(column.size)] = np.array(rng.choice(odd)).astype(column.dtype)
    return changed


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("domain", BUILT_IN)
def test_altered_arrays_are_refused_or_can_be_shown(domain):
    arrays, rng, refused = arrays_of(domain), random.Random(1), 0
    for _ in range(40):
        name = rng.choice(sorted(arrays))
        try:
            read = read_archive(as_file(arrays | {name: alter(arrays[name], rng)}))
        except CigarError:
            refused += 1
            continue
        assert verdict(read).headline
        assert all(EXPORTS[kind].write(read) for kind in ("csv", "injections", "ioh"))
    assert refused > 15


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "newer CIGAR"),
        ({"first": 1}, "unaltered"),
        ({"title": "\ud800"}, "unaltered"),
        ({"title": "x" * 201}, "title"),
        ({"settings": {"repeats": 3}}, "unaltered"),
        ({"settings": {"inputs": 5}}, "unaltered"),
        ({"settings": {"population": -1}}, "population"),
        ({"settings": {"domain": "json:JSONDecoder"}}, "kind of problem"),
    ],
)
def test_an_altered_description_is_refused(workspace, changes, message):
    with pytest.raises(CigarError, match=message):
        import_experiment(workspace, with_manifest(**changes))
    assert workspace.records("experiment") == []


@pytest.mark.parametrize(
    ("domain", "field", "value"),
    [
        ("jobshop", "machines", 15),
        ("jobshop", "machines", -1),
        ("jobshop", "durations", 0),
        ("tsp", "points", 1e308),
        ("circuits", "table", 2),
    ],
)
def test_a_problem_outside_its_domain_is_unsound(domain, field, value):
    problem = experiment(domain).unit("ga", 0).problems[0]
    changed = getattr(problem, field).copy()
    changed.flat[0] = value
    assert load_domain(domain).is_sound(problem)
    assert not load_domain(domain).is_sound(replace(problem, **{field: changed}))


def test_the_unpacked_size_is_limited():
    data = write_archive(experiment("circuits"))
    with pytest.raises(LimitError, match="unpacks to more"):
        read_archive(data, len(data))
