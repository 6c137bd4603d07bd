import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement

from tests.support import CIGAR, Server

ROOT = Path(__file__).parents[1]


def test_the_pins_satisfy_the_declared_dependencies():
    pins = list(map(Requirement, (ROOT / "requirements.txt").read_text().splitlines()))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for wanted in map(Requirement, project["dependencies"]):
        versions = [next(iter(pin.specifier)).version for pin in pins if pin.name == wanted.name]
        assert versions, wanted.name
        assert all(version in wanted.specifier for version in versions)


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
