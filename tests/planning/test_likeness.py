import numpy as np
import pytest

from cigar_core.planning.likeness import SKETCH_SIZE, likeness, sketch
from tests.planning.weeks import matrix_table, next_week, problem, shop_table, stops_table


def alike(earlier, today):
    return likeness(sketch(problem(earlier)), sketch(problem(today)))


def one_slow_machine(seed):
    table = shop_table(seed, flow=True)
    return table.assign(duration=table["duration"] + 200 * table["machine"])


def sorted_by_x(seed):
    return stops_table(seed).sort_values("x", ignore_index=True).assign(name=range(60))


@pytest.mark.parametrize(
    "make",
    [
        shop_table,
        lambda seed: shop_table(seed, 4, 4),
        lambda seed: shop_table(seed, flow=True),
        one_slow_machine,
        stops_table,
        lambda seed: stops_table(seed, 8),
        sorted_by_x,
        lambda seed: matrix_table(stops_table(seed, 30)),
    ],
)
def test_strangers_with_the_same_numbers_for_names_are_unrelated(make):
    sketches = [sketch(problem(make(seed))) for seed in range(12)]
    assert [[likeness(a, b) for b in sketches] for a in sketches] == np.eye(12).tolist()


@pytest.mark.parametrize(
    "first", [shop_table(0), shop_table(0, 100, 20), stops_table(0), stops_table(0, 3000)]
)
def test_likeness_fades_with_the_weeks(first):
    weeks = [first]
    for week in range(5):
        weeks.append(next_week(weeks[-1], week))
    assert 1 > alike(first, weeks[1]) > alike(first, weeks[5]) > 0
    assert len(sketch(problem(first))) <= SKETCH_SIZE


def test_related_in_spite_of_new_units_new_times_or_a_matrix():
    shop, stops = shop_table(0, flow=True), stops_table(0)
    noise = np.random.default_rng(0).uniform(0.9, 1.1, len(shop))
    assert alike(shop, shop.assign(duration=(shop["duration"] * noise / 60).round(4))) > 0.8
    assert alike(stops, stops.assign(x=stops["x"] * 1000, y=stops["y"] * 1000)) == 1
    assert alike(matrix_table(stops), matrix_table(next_week(stops, 0))) > 0.5
    named = stops.assign(name=[f"Stop {name}" for name in stops["name"]])
    assert alike(named, matrix_table(stops)) > 0.5


def test_other_names_are_unrelated():
    shop = shop_table(0)
    assert alike(shop, shop.assign(job=shop["job"] + 100)) == 0


def test_the_digest_ignores_row_order_but_no_number():
    shop, stops = shop_table(0), stops_table(0)
    reordered = shop.sort_values("job", ascending=False, kind="stable")
    assert problem(shop).digest() == problem(reordered).digest()
    assert problem(shop).digest() != problem(shop[::-1]).digest()
    assert problem(shop).digest() != problem(shop.assign(duration=shop["duration"] + 1)).digest()
    for table in (lambda rows: rows, matrix_table):
        assert problem(table(stops)).digest() == problem(table(stops[::-1])).digest()
        assert problem(table(stops)).digest() != problem(table(stops.assign(x=1))).digest()


@pytest.mark.parametrize("seed", range(10))
def test_one_change_leaves_a_small_or_uniform_problem_related(seed):
    stops = stops_table(seed, 5)
    moved = stops.copy()
    moved.loc[0, ["x", "y"]] = stops[["x", "y"]].max() * 2
    assert alike(stops, moved) > 0.5
    matrix = matrix_table(stops_table(seed, 12))
    closed = matrix.copy()
    closed.iloc[1, -1] *= 20
    assert alike(matrix, closed) > 0.5
    shop = shop_table(seed, 20, 5, flow=True).assign(duration=45)
    assert alike(shop, shop.assign(duration=45 + (np.arange(len(shop)) == seed))) > 0.9
