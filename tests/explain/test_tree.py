import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist

from cigar_core import Bits, SettingsError, Tour, explain_run
from cigar_core.explain import history, schemas
from cigar_core.explain.genes import agrees
from cigar_core.explain.packed_ward import packed_ward
from cigar_core.explain.subtrees import disjoint_subtrees
from cigar_core.figures.explain_tree import BRANCHES, tree_layout


def matches(schema, genome):
    return all(place in ("*", str(bit)) for place, bit in zip(schema, genome, strict=True))


def test_the_thesis_combines_two_schemas():
    assert schemas.combine(["**110**10", "**100***0"]) == "**1*0***0"


def test_the_additive_schema_of_the_thesis_elects():
    additive = np.array([396, 333, 170, 283, 338, 330, 20, 72, 332, 392])
    assert schemas.unanimous(additive, 400) == "**********"
    assert schemas.elect(additive, 400) == "11**110011"
    assert schemas.elect(additive, 400, 0.1, 0.9) == "1*****0**1"


@pytest.mark.parametrize(
    ("parts", "message"), [([], "at least one"), (["01", "0"], "2 places"), (["0x"], "only 0, 1")]
)
def test_bad_schemas_are_refused(parts, message):
    with pytest.raises(SettingsError, match=message):
        schemas.combine(parts)


@pytest.mark.parametrize(("preset", "count", "bits"), [("linear", 400, 10), ("parity5", 500, 80)])
def test_the_examples_have_the_sizes_of_the_thesis(preset, count, bits):
    report = explain_run(preset).report()
    assert (report["individuals"], report["cases"]) == (count, 2 * count - 1)
    assert (report["root"]["weight"], len(report["root"]["schema"])) == (count, bits)
    assert report["root"]["longevity"] == count // 20 - 1


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    preset=st.sampled_from(["linear", "parity5", "sphere", "trap4"]),
    seed=st.integers(0, 10**6),
    evaluations=st.integers(8, 90),
    weight=st.sampled_from([0, 1, 20]),
    limit=st.integers(1, 100),
)
def test_every_case_sums_up_its_leaves(preset, seed, evaluations, weight, limit):
    explained = explain_run(
        preset, seed=seed, population=8, evaluations=evaluations, fitness_weight=weight
    )
    individuals, tree = explained.individuals(), explained.explanation.tree
    cases = [explained.case(number) for number in range(2 * evaluations - 1)]
    below = {case.number: [] for case in cases}
    assert individuals["id"].tolist() == list(range(evaluations))
    for leaf in individuals.itertuples():
        number = leaf.case
        assert cases[number].individual == leaf.id
        while number is not None:
            assert matches(cases[number].schema, leaf.genome)
            below[number].append(leaf)
            number = cases[number].parent
    for case in cases:
        born = [leaf.generation for leaf in below[case.number]]
        assert case.weight == len(born)
        assert case.fitness == pytest.approx(np.mean([leaf.fitness for leaf in below[case.number]]))
        assert case.generations == pytest.approx((min(born), np.mean(born), max(born)))
        assert case.order == schemas.order(case.schema)
        if case.children:
            left, right = (cases[child] for child in case.children)
            assert case.weight == left.weight + right.weight
            assert case.additive == np.add(left.additive, right.additive).tolist()
            assert case.schema == schemas.combine([left.schema, right.schema])
            assert left.depth == right.depth == case.depth + 1
    parts = [cases[number] for number in disjoint_subtrees(tree, limit)]
    covered = sorted(leaf.id for part in parts for leaf in below[part.number])
    assert covered == list(range(evaluations))
    assert all(part.weight <= limit for part in parts)
    assert all(part.parent is None or cases[part.parent].weight > limit for part in parts)


@pytest.mark.parametrize("length", [3, 64, 150])
@pytest.mark.parametrize("copies", [1, 3])
def test_packed_clustering_gives_the_tree_of_scipy(length, copies):
    rng = np.random.default_rng(length)
    rows = rng.permutation(np.arange(120).repeat(copies))
    genomes, heights = Bits(length).random(120, rng)[rows], rng.random(120)[rows]
    expected = linkage(pdist(np.column_stack([genomes / np.sqrt(length), heights])), "ward")
    assert cophenet(packed_ward(genomes, heights)) == pytest.approx(cophenet(expected))


def test_packed_clustering_shares_out_all_the_variance_despite_ties():
    genomes = Bits(6).random(1500, np.random.default_rng(0))
    merges = packed_ward(genomes, np.zeros(1500))
    assert sorted(merges[:, :2].ravel()) == list(range(2998))
    assert (merges[:, 2] ** 2).sum() / 2 == pytest.approx(1500 * genomes.var(axis=0).mean())


def test_a_heavy_fitness_weight_splits_the_run_by_fitness():
    def halves_overlap(weight):
        explanation = explain_run("parity5", fitness_weight=weight).explanation
        tree = explanation.tree
        weak, strong = (tree.individuals[tree.leaves(c)] for c in explanation.case(0).children)
        return weak["fitness"].max() >= strong["fitness"].min()

    assert halves_overlap(0)
    assert not halves_overlap(100)


def test_a_large_tree_is_drawn_a_few_branches_at_a_time():
    tree = explain_run("linear", population=100, generations=49).explanation.tree
    assert tree.cases["depth"].max() < 40
    for top in (0, int(tree.cases["right"][0]), len(tree.cases) - 1):
        places = tree_layout(tree, top)
        tips = [case for case in places if tree.cases["left"][case] not in places]
        assert len(tips) <= BRANCHES
        assert tree.cases["weight"][tips].sum() == tree.cases["weight"][top]
        assert len(set(places.values())) == len(places)


def test_a_long_run_is_sampled_and_says_so():
    explained = explain_run("linear", population=100, evaluations=history.MAX_BIT_STRINGS + 1)
    report, individuals = explained.report(), explained.individuals()
    assert report["sampled"]
    assert individuals["id"].nunique() == report["individuals"] == history.MAX_BIT_STRINGS
    assert "sample of 12,000 of the 12,001" in explained.caveats[0]
    assert explained.case(explained.explanation.answer_case).fitness == report["best"]


def test_tours_agree_whatever_their_start_and_direction():
    tours = np.array([[3, 2, 1, 0, 5, 4], [0, 1, 3, 2, 4, 5]], np.int16)
    agreement = agrees(Tour(np.zeros((6, 6))), tours, np.arange(6, dtype=np.int16))
    assert agreement.tolist() == [[True] * 6, [True, False, False, False, False, True]]
