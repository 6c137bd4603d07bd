"""The examples of today's docs run, and so do those of the released docs."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import cigar_core
from harness.processes import cigar

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = ROOT / "tests" / "fixtures" / "docs-0.1.0"
SMALLER = {
    "run": "--set repeats=2 --set problems=4 --workers 1",
    "sweep": "--set repeats=2 --set problems=4 --workers 1",
    "claims": "--set repeats=2 --set problems=4 --workers 1",
    "solve": "--seconds 0.2",
}


def examples(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(examples(page, "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("cigar ")]


def smaller(command):
    """Options that shorten a command, unless it sets the same thing in another way."""
    if "--evaluations" in command:
        return ""
    options = SMALLER.get(command[0], "")
    return options.replace("--set problems=4", "") if "--seeding" in command else options


def scripts():
    """Each page's examples in order, and each released example that is no longer among them."""
    today = {page.name: examples(page) for page in PAGES if examples(page)}
    found = {name: "\n".join(blocks) for name, blocks in today.items()}
    for page in sorted(RELEASED.iterdir()):
        for number, block in enumerate(examples(page), 1):
            if not any(block in blocks for blocks in today.values()):
                found[f"released-{page.name}-{number}"] = block
    return found


@pytest.mark.parametrize("name", scripts())
def test_python_examples_run(name, tmp_path, home):
    (tmp_path / "example.py").write_text(scripts()[name], "utf-8")
    command = [sys.executable, "example.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def command_lists():
    """Each released page's commands in order, and those of today's pages that are new."""
    found = {f"released-{page.name}": commands(page) for page in sorted(RELEASED.iterdir())}
    released = [command for listed in found.values() for command in listed]
    for page in PAGES:
        found[page.name] = [command for command in commands(page) if command not in released]
    return {name: listed for name, listed in found.items() if listed}


@pytest.mark.parametrize("name", command_lists())
def test_commands_run_in_order(name, tmp_path, workspace):
    """Long ones are made smaller. Those that serve or need a cluster are only parsed."""
    [orders] = examples(RELEASED / "file-formats.md", "csv")
    (tmp_path / "week1.csv").write_text(orders, "utf-8")
    (tmp_path / "week2.csv").write_text(orders.rsplit("\n", 2)[0], "utf-8")
    pd.read_csv(tmp_path / "week1.csv").to_excel(tmp_path / "week12.xlsx", index=False)
    cigar_core.run_experiment("circuits", problems=2, repeats=1).save()
    for command in command_lists()[name]:
        only_parsed = command[0] == "serve" or "--scheduler" in command
        added = "--help" if only_parsed else smaller(command)
        done = cigar(*command, *added.split(), cwd=tmp_path)
        assert done.returncode == 0, (command, done.stderr)
        written = {"--csv", "--xlsx"} & set(command)
        assert all((tmp_path / command[command.index(o) + 1]).stat().st_size for o in written)


def settings_files():
    pages = [*PAGES, *RELEASED.iterdir()]
    blocks = {block for page in pages for block in examples(page, "toml")}
    return sorted(block for block in blocks if block.startswith("domain"))


@pytest.mark.parametrize("settings", settings_files(), ids=lambda text: text.split('"')[1])
def test_settings_files_run(settings, tmp_path, home):
    (tmp_path / "settings.toml").write_text(settings, "utf-8")
    done = cigar("run", "settings.toml", *SMALLER["run"].split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)


@pytest.mark.parametrize("name", cigar_core.__all__)
def test_every_public_name_loads_and_is_documented(name):
    assert getattr(cigar_core, name).__name__ == name
    assert any(f"`{name}" in page.read_text("utf-8") for page in PAGES)
