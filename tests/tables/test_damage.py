import io
import random
import re
from pathlib import Path

import pandas as pd
import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.library.memory_file import problem_from_data, problem_to_data
from cigar_core.output.spreadsheets import to_xlsx
from cigar_core.tables.table import InputError
from tests.planning.weeks import templates

SAMPLES = {
    **{path.name: path.read_bytes() for path in sorted(Path(__file__).parent.glob("inputs/*"))},
    **{key: template.content for key, template in templates().items()},
    "taillard": b"2 2 1 1 9 9\nTimes\n3 4\n5 6\nMachines\n1 2\n2 1\n",
    "workbook": to_xlsx({"S": pd.read_csv(io.BytesIO(templates()["shop"].content))}),
}
SPLINTERS = [
    *(text.encode() for text in ',;\t\n\r"#:-. 0=\0°²'),
    *(b"", b"-1", b"nan", b"1e999", b"9" * 30, b"9" * 5000, b"1,250", b"1:30", b"2 h", b"\xff"),
    *(b"Total", b"EOF", b"Times", b"Machines", b"\ninstance a\n", b"x", b"job", b"\n\n"),
]
ROUNDS = 200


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


def outcome(source):
    try:
        reading = read_problem(source)
    except InputError as error:
        return str(error), error.table
    problem_from_data(problem_to_data(reading.problem))
    return reading.found, reading.table


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_clear_refusal_or_a_valid_problem(name):
    rng = random.Random(name)
    for _ in range(ROUNDS):
        message, table = outcome(damaged(SAMPLES[name], rng))
        assert message.endswith(".")
        assert message.isprintable()
        if table and rng.random() < 0.2:
            outcome(table.frame())
