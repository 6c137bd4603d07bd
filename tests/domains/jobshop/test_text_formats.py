from pathlib import Path

import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.tables.reading import NamedFile
from cigar_core.tables.table import InputError
from tests.tables.files import answered

INPUTS = Path(__file__).parents[2] / "tables" / "inputs"
TAILLARD = "2 2 1 1 9 9\r\nTimes\r\n3 4\r\n5 6\r\nMachines\r\n1 2\r\n2 1\r\n"


def test_machines_keep_the_numbers_of_the_file():
    assert read_problem(INPUTS / "one-based-uneven.txt").problem.machine_names == ("1", "2", "3")
    assert read_problem(INPUTS / "revisit-unused.txt").problem.machine_names == ("0", "1", "2", "3")


def test_named_instances_are_told_apart_from_their_descriptions():
    text = b"instance ab1\nTwo jobs\n2 1\n0 3\n0 4\n+++\ninstance cd2\nOne job\n1 2\n1 5 0 6\n"
    assert read_problem(text, instance="ab1").problem.duration.tolist() == [3, 4]
    assert read_problem(text, instance="CD2").problem.machine.tolist() == [1, 0]


def test_one_of_several_instances_is_chosen():
    data = (
        TAILLARD + "Nb of jobs, Nb of Machines, Time seed\r\n" + TAILLARD.replace("3 4", "7 8")
    ).encode()
    for wanted in (None, "3"):
        with pytest.raises(InputError) as caught:
            read_problem(data, instance=wanted)
        assert caught.value.names == ("1", "2")
    shop = read_problem(data, instance="2").problem
    assert (shop.duration.tolist(), shop.machine.tolist()) == ([7, 8, 5, 6], [0, 1, 1, 0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("2 2\n0 1 1 2\n", "Line 1.*2 lines, not 1"),
        ("1 2\n\n0 1 1\n", "Line 3.*pairs"),
        ("1 2\n0 1 2 1\n", "Line 2.*no machine 2"),
        ("1 2\n0 -1 1 1\n", "Line 2.*negative"),
        ("1 2\n0 nan 1 1\n", "Line 2.*nan"),
        ("1 999999999999\n0 1\n", "limit is 20,000"),
        (TAILLARD.replace("2 2 1", "9000 9000 1"), "limit is 20,000"),
        (TAILLARD.replace("5 6", "5"), "Line 4.*expected 2 numbers"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_problem(text.encode())


def test_taillards_flow_shops_are_read_and_his_open_shops_refused_by_name():
    text = b"number of jobs, number of machines :\n 3 2 87 9 9\nprocessing times :\n1 2 3\n4 5 6\n"
    shop = read_problem(text + text, instance="2").problem
    assert (shop.duration.tolist(), shop.machine.tolist()) == ([1, 4, 2, 5, 3, 6], [0, 1] * 3)
    with pytest.raises(InputError, match="open shop"):
        read_problem(text + b"machines :\n1 2\n2 1\n")


@pytest.mark.parametrize(
    ("name", "text", "machines"),
    [
        ("a.txt", "2 3\n2 2 0 4 1 5 1 2 3\n1 1 1 6", ("0", "1", "2")),
        ("a.txt", "2\t3\t1.33\n 2  2 1 4 2 5  1 3 3\n 1  1 2 6\n\n", ("1", "2", "3")),
        ("a.FJS", "2 4\n2 2 1 4 2 5 1 3 3\n1 1 2 6", ("1", "2", "3", "4")),
    ],
)
def test_flexible_shops(name, text, machines):
    shop = read_problem(NamedFile(name, text.encode())).problem
    assert (shop.machine_names, shop.job.tolist()) == (machines, [0, 0, 1])
    assert [one.tolist() for one in shop.modes] == [[0, 0, 1, 2], [0, 1, 2, 1], [4, 5, 3, 6]]


def test_numbers_that_fit_both_formats_are_a_question_unless_each_job_visits_each_machine():
    assert len(read_problem(b"2 2\n1 1 0 5\n1 1 0 4").problem.job) == 4
    both = "2 2\n1 1 0 5\n1 1 1 4"
    assert [len(answered(both, one).problem.job) for one in ("classic", "flexible")] == [4, 2]


@pytest.mark.parametrize(
    ("line", "message"),
    [("2 1 0 4 1", "do not fit its length"), ("1 2 0 4 0 5", "twice"), ("1 1 7 4", "no machine 7")],
)
def test_faulty_flexible_shops(line, message):
    with pytest.raises(InputError, match=f"Line 3.*{message}"):
        read_problem(f"2 3\n2 2 0 14 1 5 1 2 3\n{line}".encode())
