"""Kernels run whatever the state of numba's cache."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cigar_core import numerics
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.generators import address_of, generator_at

PROGRAM = """
from cigar_core.numerics.compiled import kernel

@kernel
def twice(number):
    return 2 * number

print(twice(21), twice(0.25), len(twice.stats.cache_hits))
"""
HELPER = """
from cigar_core.constants import FACTOR
from cigar_core.numerics.compiled import kernel

@kernel
def scaled(number):
    return FACTOR * number
"""
GIVEN = """
from typing import NamedTuple
from cigar_core.numerics.compiled import jitable_methods

@jitable_methods
class Given(NamedTuple):
    number: int

    def more(self, base):
        return base + 1
"""
CALLER = """
from cigar_core.helper import scaled
from cigar_core.numerics.compiled import kernel
from given import Given

@kernel
def call(given):
    return given.more(scaled(given.number))

print(call(Given(10)), len(call.stats.cache_hits))
"""
USER = """
import numpy as np
from numba import cfunc, njit
from cigar_core.numerics.compiled import kernel

def total(count):
    return np.ones(count).sum()

ours = kernel(total)
print(ours(3), njit(total)(3), cfunc("f8(i8)")(total).ctypes(3), njit(lambda n: ours(n) + 1)(3))
"""
COMPILED, LOADED = "42 0.5 0", "42 0.5 2"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "tiny.py").write_text(PROGRAM)
    environment = os.environ | dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path / "home"))
    environment.pop("NUMBA_CACHE_DIR", None)

    def output(**options):
        command = [sys.executable, tmp_path / "tiny.py"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, **options)
        assert done.stderr == ""
        return done.stdout.strip()

    return output


@pytest.mark.parametrize(("suffix", "share"), [("nbi", 0), ("nbi", 0.5), ("nbc", 0), ("nbc", 0.5)])
def test_an_empty_or_cut_cache_file_is_compiled_afresh_and_mended(run, tmp_path, suffix, share):
    assert run() == COMPILED
    for file in tmp_path.glob(f"__pycache__/*.{suffix}"):
        os.truncate(file, int(share * file.stat().st_size))
    assert [run(), run()] == [COMPILED, LOADED]


def test_an_edit_to_what_a_kernel_calls_or_is_given_is_compiled_afresh(run, tmp_path):
    package = tmp_path / "cigar_core"
    copied = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(numerics.__file__).parent, package / "numerics", ignore=copied)
    (package / "__init__.py").touch()
    (package / "constants.py").write_text("FACTOR = 2")
    (package / "helper.py").write_text(HELPER)
    (tmp_path / "given.py").write_text(GIVEN)
    (tmp_path / "tiny.py").write_text(CALLER)
    assert [run(), run()] == ["21 0", "21 1"]
    (package / "constants.py").write_text("FACTOR = 30")
    assert run() == "301 0"
    (tmp_path / "given.py").write_text(GIVEN.replace("+ 1", "+ 5 "))
    assert [run(), run()] == ["305 0", "305 1"]
    assert len(list(tmp_path.glob("__pycache__/*.nbc"))) == 1


def test_kernels_run_where_no_folder_can_be_written(run, tmp_path):
    # Files in the folders' places, because permissions do not hold root back.
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    assert run() == COMPILED


def test_a_full_disk_neither_stops_a_kernel_nor_brings_back_its_old_code(run, tmp_path):
    resource = pytest.importorskip("resource")
    run()
    (tmp_path / "tiny.py").write_text(PROGRAM.replace("2 * number", "4 * number"))
    full = run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)))
    assert full == run() == "84 1.0 0"


def test_loading_kernels_imports_neither_the_compiler_nor_its_linear_algebra():
    script = """
import sys
from cigar_core.domains import BUILT_IN, load_domain, make_settings
from cigar_core.experiment.runner import UnitRunner
for name in BUILT_IN:
    settings = make_settings({"domain": name, "problems": 2})
    UnitRunner(load_domain(name), settings, "cigar", 0).advance()
print(sorted({"numba.np.linalg", "scipy.linalg"} & set(sys.modules)))
"""
    for _ in "compiled", "loaded":
        imported = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert imported.strip() == "[]"


def test_a_users_own_numba_code_runs_after_a_kernel_has_compiled_what_it_calls(run, tmp_path):
    (tmp_path / "tiny.py").write_text(USER)
    assert [run(), run()] == ["3.0 3.0 3.0 4.0"] * 2


@kernel
def draws(address):
    rng = generator_at(address)
    return rng.random(), rng.integers(0, 9), rng.standard_normal(), rng.poisson(40)


@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.Philox])
def test_a_kernel_draws_from_a_lent_generator_as_python_would(bits):
    lent, twin = (np.random.Generator(bits(5)) for _ in range(2))
    expected = twin.random(), twin.integers(0, 9), twin.standard_normal(), twin.poisson(40)
    assert draws(address_of(lent)) == expected
    assert lent.random() == twin.random()
