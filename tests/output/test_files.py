"""Every file appears whole or not at all, and never in place of an input."""

import ast
import os
import shutil
import stat
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

import cigar_core
from cigar_core import CigarError
from cigar_core.cli import app
from cigar_core.exports.catalogue import EXPORTS
from harness.processes import CIGAR

resource = pytest.importorskip("resource")
ROOT = Path(__file__).parents[2]
TINY = {"problems": 2, "repeats": 1, "generations": 2}
ORDERS = "job,machine,duration\nTable,Saw,3\nTable,Drill,2\n"
SOLVE = ["solve", "orders.csv", "--evaluations=100"]


@pytest.fixture(autouse=True)
def folder(home, tmp_path, monkeypatch):
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    Path("orders.csv").write_text(ORDERS)
    return folder


@pytest.fixture(scope="module")
def results():
    return cigar_core.run_experiment("tsp", **TINY)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def full_disk(size=10):
    """No file can grow beyond `size` bytes."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("kind", EXPORTS)
def test_an_export_that_fails_halfway_leaves_the_earlier_file(results, folder, kind):
    results.export(kind, "earlier")
    before = contents(folder)
    with pytest.raises((CigarError, OSError)) as failure, full_disk():
        results.export(kind, "earlier")
    assert contents(folder) == before
    assert str(failure.value) == "earlier could not be written: File too large."


def test_a_plan_that_cannot_be_written_is_printed_and_the_earlier_file_stays(folder):
    run(*SOLVE, "--no-memory", "--csv", "plan.csv")
    before = contents(folder)
    with full_disk():
        done = run(*SOLVE, "--no-memory", "--csv", "plan.csv")
    assert contents(folder) == before
    assert "plan.csv could not be written" in str(done.exception)
    assert "Drill" in done.stdout


def test_a_run_whose_file_cannot_be_written_says_how_to_get_it(workspace):
    if not Path("/dev/full").exists():
        pytest.skip("There is no device that is always full.")
    done = run("run", "tsp", *(f"--set={k}={v}" for k, v in TINY.items()), "--csv", "/dev/full")
    assert "Too few repeats" in done.stdout
    assert "No space left on device. The results are stored: `cigar resume" in str(done.exception)
    run("resume", workspace.records("experiment")[0].id, "--csv", "again.csv")
    assert len(Path("again.csv").read_text().splitlines()) == 5


@pytest.mark.usefixtures("browser")
def test_no_chart_is_replaced_unless_all_can_be(results, folder):
    *others, last = (folder / f"{name}.svg" for name in results.charts())
    for path in others:
        path.write_text("earlier")
    last.mkdir()
    before = contents(folder)
    with pytest.raises(CigarError, match=f"{last.name} cannot be written"):
        results.export("svg", folder)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["orders.csv", "../work/orders.csv", "soft.csv", "hard.csv"])
def test_a_plan_never_lands_on_its_orders(name):
    Path("soft.csv").symlink_to("orders.csv")
    Path("hard.csv").hardlink_to("orders.csv")
    with pytest.raises(CigarError, match="would overwrite the input"):
        cigar_core.solve_file("orders.csv", evaluations=100).save(name)
    for option in ("--csv", "--xlsx"):
        assert "would overwrite the input" in str(run(*SOLVE, option, name).exception)
    assert Path(name).read_text() == ORDERS


def test_the_orders_are_known_after_a_change_of_folder(folder, monkeypatch):
    solved = cigar_core.solve_file("orders.csv", evaluations=100)
    monkeypatch.chdir(folder.parent)
    solved.save("orders.csv")
    with pytest.raises(CigarError, match="would overwrite the input"):
        solved.save(folder / "orders.csv")


def test_results_never_land_on_their_settings_or_code(folder, results):
    results.export("toml", "x.toml")
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    before = contents(folder)
    for command in (["run"], ["sweep", "--vary", "population=8,9"]):
        assert "would overwrite" in str(run(*command, "x.toml", "--csv", "x.toml").exception)
    with pytest.raises(CigarError, match="would overwrite the input"):
        cigar_core.run_experiment("x.toml").export("csv", "x.toml")
    command = [*CIGAR, "run", "knapsack.toml", "--csv", "knapsack.py"]
    assert b"would overwrite" in subprocess.run(command, capture_output=True).stderr
    assert contents(folder).items() >= before.items()


@pytest.mark.parametrize("name", ["cache.db", "format.2", "new/charts"])
def test_nothing_is_written_inside_the_store(results, home, name):
    record_id = results.save()
    Path("link").symlink_to(home / "store")
    before = contents(home / "store")
    for kind in ("csv", "svg"):
        assert "own store" in str(run("export", record_id, kind, f"link/{name}").exception)
    assert contents(home / "store") == before
    results.export("csv", home / "beside.csv")


def test_a_link_and_the_permissions_of_its_file_stay(results):
    Path("link.csv").symlink_to("orders.csv")
    Path("orders.csv").chmod(0o660)
    results.export("csv", "link.csv")
    assert Path("link.csv").is_symlink()
    assert Path("orders.csv").read_bytes() == EXPORTS["csv"].write(results.experiment)
    assert stat.S_IMODE(Path("orders.csv").stat().st_mode) == 0o660


def test_a_pipe_receives_the_file_and_stays_a_pipe(results):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        results.export("csv", "pipe")
        assert reader.read() == EXPORTS["csv"].write(results.experiment)
    assert Path("pipe").is_fifo()


def test_standard_output_may_be_a_file_that_the_shell_appends_to(results):
    command = [*CIGAR, "export", results.save(), "csv", "/dev/stdout"]
    with Path("orders.csv").open("ab") as output:
        subprocess.run(command, stdout=output, check=True)
    table = EXPORTS["csv"].write(results.experiment)
    assert Path("orders.csv").read_bytes() == ORDERS.encode() + table


@contextmanager
def ordinary_user():
    """Permissions do not hold root back."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


def test_a_read_only_file_is_not_replaced(results):
    results.export("csv", "loads what it needs.csv")
    with ordinary_user(), tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "kept.csv")).touch(0o444)
        with pytest.raises(CigarError, match="read-only, or it is open in another program"):
            results.export("csv", path)
        assert contents(Path(folder)) == {path: b""}


WRITERS = {"write_bytes", "write_text", "write_html", "write_image", "write_images", "write_json"}
WRITERS |= {"copyfile", "copy2", "copytree", "savetxt", "tofile"}
OWN_FILES = {
    "cigar_core/output/files.py",
    "cigar_core/jobs/launcher.py",
    "cigar_core/store/sqlite_cache.py",
}
"""The writer itself, the worker's log and the store's own files."""


def writes_a_file(call):
    name = getattr(call.func, "attr", getattr(call.func, "id", ""))
    texts = [one.value for one in ast.walk(call) if isinstance(one, ast.Constant)]
    modes = [text for text in texts if text in ("w", "wb", "a", "ab", "x", "xb", "r+", "r+b")]
    into_open_file = call.args and ast.unparse(call.args[0]) in ("buffer", "file")
    if name in ("to_csv", "to_excel", "to_json") and isinstance(call.func, ast.Attribute):
        return bool(call.args) and not into_open_file
    return name in WRITERS or (name in ("open", "ZipFile") and modes and not into_open_file)


def test_no_other_source_writes_a_file_by_itself():
    sources = [ROOT / "app.py", *ROOT.glob("cigar_core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    found = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in sources
        if path.relative_to(ROOT).as_posix() not in OWN_FILES
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and writes_a_file(node)
    ]
    assert found == []
