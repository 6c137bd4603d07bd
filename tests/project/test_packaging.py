import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from harness.processes import CIGAR, Server

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("python", ["3.11.0", "3.13.0"])
@pytest.mark.parametrize(
    "system", ["win32 AMD64", "darwin x86_64", "darwin arm64", "linux x86_64", "linux aarch64"]
)
def test_the_pins_satisfy_the_declared_dependencies(system, python):
    """`make check-wheels` asks the package index whether each has a wheel."""
    platform, machine = system.split()
    markers = {"sys_platform": platform, "platform_machine": machine, "python_full_version": python}

    def applying(lines):
        requirements = map(Requirement, lines)
        return [r for r in requirements if not r.marker or r.marker.evaluate(markers)]

    pins = applying((ROOT / "requirements.txt").read_text().splitlines())
    versions = {pin.name: next(iter(pin.specifier)).version for pin in pins}
    assert len(versions) == len(pins)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for wanted in applying(project["dependencies"]):
        assert versions[wanted.name] in wanted.specifier
    assert versions["numba"].startswith("0.62.") == (system == "darwin x86_64")


def test_the_wheel_serves_the_dashboard_away_from_the_checkout(tmp_path, browser):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target=wheel",
        f"--directory={tmp_path}",
    ]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert sorted(path.name.split("-")[0] for path in site.iterdir()) == ["cigar", "cigar_core"]
    environment = {"PYTHONPATH": str(site)}
    where = [sys.executable, "-c", "import cigar_core; print(cigar_core.__file__)"]
    found = subprocess.check_output(where, cwd=tmp_path, env=os.environ | environment, text=True)
    assert found.startswith(str(site))
    with Server(tmp_path / "home", command=CIGAR, environment=environment) as server:
        page = browser.new_page()
        page.goto(server.url)
        page.get_by_text("Memory helped").wait_for(timeout=120_000)
        page.close()
