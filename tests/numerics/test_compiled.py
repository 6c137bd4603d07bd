"""Kernels run whatever the state of numba's cache."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
from cigar_core.numerics.compiled import kernel

@kernel
def twice(number):
    return 2 * number

print(twice(21), twice(0.25), len(twice.stats.cache_hits))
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
