"""A plant's families and changeovers, as planners write them down."""

import pytest

from cigar_core.tables.table import QuestionError
from tests.domains.jobshop.plant_files import FAMILIES, files, with_column


@pytest.mark.parametrize(
    "tables",
    [
        {"changeovers": "from,to,duration\nRed,Blue,30\nBlue,Red,15\nRed,Green,99"},
        {"x": "Von;Nach;Rüstzeit (h)\nred;blue;0,5\nblue;red;0,25"},
        {"x": "Previous family,Next family,Setup time,Unit\nRed,Blue,0.5,h\nBlue,Red,15,min"},
        {"x": "From colour,To colour,Changeover (min)\nRed,Blue,30\nBlue,Red,15"},
        {"x": "From / To,Red,Blue\nRed,-,30\nBlue,15,-"},
        {"Rüstzeiten": "Rüstzeiten in Stunden\n,Blue,Red\nRed,0.5,\nBlue,,0.25"},
        {"setups": "from,to,time\nany,any,15\nRed,Blue,30"},
        {"setups": "family,minutes\nRed,15\nBlue,30"},
    ],
)
def test_changeovers(tables):
    shop = files(FAMILIES, **tables).problem
    assert (shop.family_names[:2], shop.family.tolist()) == (("Red", "Blue"), [0, 0, 1, 1])
    in_use = (shop.changeovers[:, 1:3] < 2).all(axis=1)
    assert shop.changeovers[in_use].tolist() == [[-1, 0, 1, 30], [-1, 1, 0, 15]]


def test_changeovers_of_one_machine_and_of_any_column():
    text = with_column("Colour", "Red", "Red", "Blue", "Blue")
    tables = {"setups": "from,to,time,machine\nRed,Blue,5,\nRed,Blue,7,Saw"}
    shop = files(text, **tables, **{"Changeovers Mill": ",Red,Blue\nRed,,9\nBlue,,"}).problem
    assert shop.changeovers.tolist() == [[-1, 0, 1, 5], [0, 0, 1, 7], [1, 0, 1, 9]]


RED_TO_BLUE = "from,to,duration\nRed,Blue,30\nRed,Green,90"


@pytest.mark.parametrize(("choice", "family"), [("job", [0, 0, 1, 1]), ("step", [0, 3, 1, 3])])
def test_a_family_on_first_rows_alone_is_a_question_and_unused_ones_are_kept(choice, family):
    text = with_column("family", "Red", "", "Blue", "")
    with pytest.raises(QuestionError):
        files(text, changeovers=RED_TO_BLUE)
    shop = files(text, changeovers=RED_TO_BLUE, answers={"family": choice}).problem
    assert (shop.family_names, shop.family.tolist()) == (("Red", "Blue", "Green"), family)
    assert shop.changeovers.tolist() == [[-1, 0, 1, 30], [-1, 0, 2, 90]]
