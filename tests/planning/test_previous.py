import random
from datetime import date, timedelta

import pytest

from cigar_core import plan_memory, solve_file
from cigar_core.planning.previous import StoredPlan, previous_plan
from tests.planning.weeks import next_week, plan, shop_table, stops_table


def since(table, title):
    changes = solve_file(table, title=title, evaluations=1, threads=1).account.changes
    return changes and changes.since


@pytest.fixture(scope="module")
def before():
    """The title that the last of these, solved in this order, is compared with."""
    one = plan(shop_table(0, 3, 3))

    def find(*titles):
        *others, today = (
            StoredPlan(str(at), str(at), title, "3 jobs", at, lambda: one)
            for at, title in enumerate(titles)
        )
        found = previous_plan(today, others)
        return found and found.title

    return find


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (("week 1.csv", "week 2.csv", "week 3.csv", "week 2.csv"), "week 1.csv"),
        (("week 9", "week 1", "week 11", "week 10"), "week 9"),
        (("Week1.xlsx", "week 2.csv", "week 3", "Copy of week 2 (1).csv"), "Week1.xlsx"),
        (("week 1", "week 2", "week 2 v2"), "week 1"),
        (("week 2", "week 3", "week 1"), None),
        (("week 52", "week 51", "week 1"), "week 52"),
        (("week 52", "week 1", "week 51", "week 2"), "week 1"),
        (("week 52 2026", "week 1 2026", "week 2 2027", "week 1 2027"), "week 52 2026"),
        (("2026-W52", "2027-W02", "2027-W01"), "2026-W52"),
        (("north week 1", "south week 1", "north week 2"), "north week 1"),
        (("plan.xlsx, KW 9", "plan.xlsx, KW 11", "plan.xlsx, KW 10"), "plan.xlsx, KW 9"),
        (("March.csv", "January.csv", "May.csv", "April.csv"), "March.csv"),
        (("December", "November", "January"), "December"),
        (("3.june", "3.july", "3.may", "4.june"), "3.june"),
        (("one", "two", "three"), "two"),
        (("week 5", "trial", "week 4"), "trial"),
    ],
)
def test_the_week_before_goes_by_title(before, titles, expected):
    assert before(*titles) == expected


@pytest.mark.parametrize(
    "pattern",
    [
        *("%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%m-%d-%Y", "%d%m%Y", "%d.%m.%y", "%y_%m_%d"),
        *("%m%d%y", "%d %B %Y", "%b %d, %Y", "%d%b%Y", "%G-W%V", "week %V %G"),
    ],
)
def test_dates_are_ordered_in_any_spelling_and_any_order_of_solving(before, pattern):
    rng = random.Random(0)
    for _ in range(40):
        first = date(2026, 1, 1) + timedelta(rng.randrange(730))
        titles = [f"orders {first + timedelta(weeks=week):{pattern}}.csv" for week in range(6)]
        today = rng.randrange(1, 6)
        assert before(*rng.sample(titles, 6), titles[today]) == titles[today - 1]


@pytest.mark.parametrize("first", [shop_table(0), stops_table(0)], ids=["shop", "tour"])
def test_a_week_solved_again_is_compared_with_the_week_before(home, first):
    weeks = [first]
    for week in range(2):
        weeks.append(next_week(weeks[-1], week))
    found = [since(weeks[week - 8], f"week {week}.csv") for week in (8, 9, 10, 9, 10)]
    assert found == [None, "week 8.csv", "week 9.csv", "week 8.csv", "week 9.csv"]


def test_the_week_before_is_found_though_the_search_did_not_recall_it(home):
    first = stops_table(0)
    plan_memory().remember(plan(next_week(next_week(first, 0), 1)), "week 1")
    for week in range(3, 9):
        plan_memory().remember(plan(next_week(first, week)), f"week {week}")
    assert since(first, "week 2") == "week 1"


@pytest.mark.parametrize("title", ["orders 2.csv", None])
def test_files_of_one_name_are_compared_with_the_related_one_solved_before(home, title):
    first = shop_table(0, 12)
    for table in first, first[first["job"] > 3], shop_table(9):
        since(table, title)
    solved = solve_file(first[first["job"] > 0], title=title, evaluations=1)
    assert solved.account.changes.summary.startswith("3 new jobs. ")


def test_only_a_week_is_compared_with_an_unrelated_problem(home):
    since(shop_table(0), "la01")
    assert since(shop_table(1), "la02") is None
    since(shop_table(2), "week 1")
    assert since(shop_table(3), "week 2") == "week 1"
