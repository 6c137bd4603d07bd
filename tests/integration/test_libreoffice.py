"""Our CSV and xlsx files, as LibreOffice Calc opens them."""

import itertools
import shutil
import subprocess
from xml.etree import ElementTree

import pandas as pd
import pytest

from cigar_core import run_experiment, solve_file
from cigar_core.output.spreadsheets import to_csv

pytestmark = pytest.mark.xdist_group("libreoffice")
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
JOBS = ["x;=2+2", "x\t=2+2", "=2+2", "a;b", 'Säge "2", 東京']


@pytest.fixture(scope="module")
def calc(tmp_path_factory):
    """Opens a file, and returns its document as Calc holds it."""
    assert shutil.which("soffice"), "These tests need LibreOffice Calc."
    folder = tmp_path_factory.mktemp("calc")

    def open_file(path, separators=","):
        codes = "/".join(str(ord(separator)) for separator in separators)
        csv_options = (
            [f"--infilter=CSV:{codes},34,76"] if path.suffix == ".csv" else []
        )  # 76: UTF-8
        profile = f"-env:UserInstallation={folder.as_uri()}/profile"
        command = ["soffice", profile, "--headless", *csv_options, "--convert-to", "fods", path]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
        converted = folder / f"{path.stem}.fods"
        document = ElementTree.parse(converted)
        converted.unlink()
        return document

    return open_file


@pytest.fixture(scope="module")
def solved():
    orders = [(job, machine, 1.5) for job in JOBS for machine in ("=Saw", "Drill/2")]
    return solve_file(pd.DataFrame(orders, columns=["job", "machine", "duration"]), evaluations=500)


def formulas(document):
    return [cell.get(f"{TABLE}formula") for cell in document.iterfind(f".//*[@{TABLE}formula]")]


def sheets(document):
    return {
        sheet.get(f"{TABLE}name"): list(filter(None, map(values, sheet.iter(f"{TABLE}table-row"))))
        for sheet in document.iter(f"{TABLE}table")
    }


def values(row):
    found = []
    for cell in filter(len, row):
        for tab in cell.iterfind(".//{*}tab"):
            tab.text = "\t"
        is_number = cell.get(f"{OFFICE}value-type") == "float"
        value = float(cell.get(f"{OFFICE}value")) if is_number else "".join(cell[0].itertext())
        found += [value] * int(cell.get(f"{TABLE}number-columns-repeated", 1))
    return found


def rows_of(frame):
    return [list(frame.columns), *frame.to_numpy().tolist()]


def test_calc_does_run_a_formula_that_follows_a_semicolon(calc, tmp_path):
    (tmp_path / "plain.csv").write_text("x;=2+2\n")
    assert formulas(calc(tmp_path / "plain.csv", ";")) == ["of:=2+2"]


@pytest.mark.parametrize("separators", [",", ";", "\t", ",;\t"])
def test_no_text_of_a_csv_runs(calc, tmp_path, separators):
    pieces = itertools.product(["", "x", ";", "\t", "\n", "\r", ",", '"', " ", "\0"], repeat=3)
    texts = sorted({"".join(piece) + "=2+2" for piece in pieces})
    rows = [row for text in texts for row in ([text, 1, "a"], ["a", 1, text])]
    (tmp_path / "texts.csv").write_bytes(to_csv(pd.DataFrame(rows)))
    document = calc(tmp_path / "texts.csv", separators)
    assert "".join(document.getroot().itertext()).count("2+2") > len(texts)
    assert formulas(document) == []


def test_a_plan_as_csv_keeps_its_columns_under_calcs_default_separators(calc, solved, tmp_path):
    solved.save(tmp_path / "plan.csv")
    [rows] = sheets(calc(tmp_path / "plan.csv", ",;\t")).values()
    assert rows == rows_of(pd.read_csv(tmp_path / "plan.csv"))
    assert {row[0] for row in rows[1:]} == {"x;'=2+2", "x\t'=2+2", "'=2+2", *JOBS[3:]}


def test_a_plan_as_xlsx_shows_text_and_numbers_unchanged(calc, solved, tmp_path):
    solved.save(tmp_path / "plan.xlsx")
    document = calc(tmp_path / "plan.xlsx")
    assert formulas(document) == []
    assert list(sheets(document))[:4] == ["Plan", "Machine load", "=Saw", "Drill 2"]
    width = len(solved.table().columns)
    assert [row[:width] for row in sheets(document)["Plan"]] == rows_of(solved.table())


def test_results_as_csv_are_numbers(calc, tmp_path):
    results = run_experiment("functions", problems=3, repeats=2, generations=5)
    (tmp_path / "results.csv").write_bytes(to_csv(results.table()))
    [rows] = sheets(calc(tmp_path / "results.csv")).values()
    assert rows == [pytest.approx(row) for row in rows_of(results.table())]
