import io
import random
import re
from pathlib import Path

import pytest
from openpyxl import load_workbook

from cigar_core.domains.kinds import read_problem
from cigar_core.library.memory_file import problem_from_data, problem_to_data
from cigar_core.tables.table import InputError, QuestionError
from tests.planning.weeks import templates
from tests.tables.files import workbook

SAMPLES = {
    **{
        path.name: path.read_bytes() for path in sorted(Path(__file__).parent.glob("inputs/**/*.*"))
    },
    **{template.file_name: template.content for template in templates().values()},
    "taillard": b"2 2 1 1 9 9\nTimes\n3 4\n5 6\nMachines\n1 2\n2 1\n",
    "flexible": b"2 3 1.5\n2 2 0 4 1 5 1 2 3\n1 1 1 6\n",
    "flow": b"2 2 1 9 9\nprocessing times :\n3 4\n5 6\n",
}
SPLINTERS = [
    *(text.encode() for text in ',;\t\n\r"#:-. 0=\0°²'),
    *(b"", b"-1", b"nan", b"1e999", b"9" * 30, b"9" * 5000, b"1,250", b"1:30", b"2 h", b"\xff"),
    *(b"Total", b"EOF", b"Times", b"Machines", b"\ninstance a\n", b"x", b"job", b"\n\n"),
    *(b"1.10", b"inf", b">", b"(", b"{}", b"qty", b"Depot", b"1 d", "\u0663".encode()),
]
ROUNDS = 100


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        parts = re.split(rng.choice([rb"(\n)", rb"(\W)"]), data)
        at, other = rng.randrange(len(parts)), rng.choice(parts)
        splinter = rng.choice(SPLINTERS)
        parts[at:] = rng.choice(
            [
                [splinter, *parts[at + 1 :]],
                [splinter, *parts[at:]],
                [other, *parts[at + 1 :]],
                parts[at + 2 :],
                parts[at : at + 2] + parts[at:],
                [],
            ]
        )
        data = b"".join(parts)
    return data


def damaged_workbook(data, rng):
    """Mostly within a sheet, since damage to the archive ends the reading at once."""
    if rng.random() < 0.1:
        return damaged(data, rng)
    sheets = {}
    for sheet in load_workbook(io.BytesIO(data)):
        text = "\n".join(",".join(str(cell or "") for cell in row) for row in sheet.values)
        sheets[sheet.title] = re.sub("[\0\r]", "", damaged(text.encode(), rng).decode("latin-1"))
    return workbook(**sheets)


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_clear_refusal_or_a_valid_problem(name):
    rng, is_workbook = random.Random(name), name.endswith("xlsx")
    for _ in range(ROUNDS // 20 if is_workbook else ROUNDS):
        data, answers = (damaged_workbook if is_workbook else damaged)(SAMPLES[name], rng), {}
        while question := asked_or_checked(data, answers):
            assert question.key not in answers
            answers[question.key] = rng.randrange(len(question.choices))


def asked_or_checked(data, answers):
    try:
        reading = read_problem(data, answers=answers)
    except InputError as error:
        message, question = str(error), error if isinstance(error, QuestionError) else None
    else:
        problem_from_data(problem_to_data(reading.problem))
        message, question = reading.found, None
    assert message.endswith(".")
    assert message.isprintable()
    return question
