import io
import zipfile

import numpy as np
from openpyxl import load_workbook

from cigar_core.domains.jobshop.downloads import MAX_MACHINE_SHEETS, machines_zip
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.kinds import kind_of, read_problem
from cigar_core.planning.downloads import plan_csv


def one_after_another(machines):
    rows = "".join(f"=1+1,{machine},0.1\n" for machine in machines)
    shop = read_problem(f"job,machine,duration\n{rows}".encode()).problem
    return Schedule(shop, np.arange(len(machines)) * 0.1)


def opened(plan):
    return load_workbook(io.BytesIO(kind_of(plan.problem).file(plan, ".xlsx")))


def test_csv_has_names_as_text_and_tidy_times():
    lines = plan_csv(one_after_another(["saw"] * 3)).decode().splitlines()
    assert (lines[0], lines[3]) == ("job,step,machine,start,end", "'=1+1,2,saw,0.2,0.3")


def test_each_machine_has_a_sheet_whatever_its_name():
    book = opened(one_after_another(["Plan", "a?b", "a:b", "x" * 40, "x" * 41]))
    assert book.sheetnames[:5] == ["Plan", "Machine load", "Plan (2)", "a b", "a b (2)"]
    assert [sheet["C2"].value for sheet in book.worksheets[4:7]] == ["a:b", "x" * 40, "x" * 41]
    assert (book["a b"]["A2"].value, book["a b"]["A2"].data_type) == ("=1+1", "s")


def test_very_many_machines_share_one_sheet():
    book = opened(one_after_another([f"m{n}" for n in range(MAX_MACHINE_SHEETS + 1)]))
    assert book.sheetnames[:4] == ["Plan", "Machine load", "By machine", "Next plan"]


def test_machine_files_have_safe_names_and_are_in_order_of_time():
    shop = read_problem(b"job,machine,duration\nA,../saw,1\nB,../saw,2").problem
    with zipfile.ZipFile(io.BytesIO(machines_zip(Schedule(shop, np.array([2.0, 0]))))) as archive:
        assert archive.namelist() == ["machine saw.csv"]
        assert archive.read("machine saw.csv").split()[1:] == [b"B,0,../saw,0,2", b"A,0,../saw,2,3"]
