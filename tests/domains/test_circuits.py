from itertools import product

import numpy as np
import pytest

from cigar_core.domains import make_settings
from cigar_core.domains.circuits import Circuits, truth_table
from cigar_core.domains.circuits.figure import describe_gates, wrong_rows
from cigar_core.domains.circuits.grid import UNUSED, USED, Gate, Style, grid_figure
from cigar_core.domains.circuits.problem import Circuit
from cigar_core.domains.circuits.wiring import GATE_NAMES, outputs, reads, used_gates
from cigar_core.errors import SettingsError

LOGIC = {
    "ALWAYS 0": lambda a, b: False,
    "NOR": lambda a, b: not (a or b),
    "B AND NOT A": lambda a, b: b and not a,
    "NOT A": lambda a, b: not a,
    "A AND NOT B": lambda a, b: a and not b,
    "NOT B": lambda a, b: not b,
    "XOR": lambda a, b: a != b,
    "NAND": lambda a, b: not (a and b),
    "AND": lambda a, b: a and b,
    "XNOR": lambda a, b: a == b,
    "WIRE B": lambda a, b: b,
    "B OR NOT A": lambda a, b: b or not a,
    "WIRE A": lambda a, b: a,
    "A OR NOT B": lambda a, b: a or not b,
    "OR": lambda a, b: a or b,
    "ALWAYS 1": lambda a, b: True,
}
CODES = {"all": list(LOGIC), "simple": ["XOR", "AND", "OR", "NOT A", "WIRE A", "XOR", "AND", "OR"]}
SHAPES = list(product(range(3, 9), [1, 2, 5, 12], CODES))


def slow_outputs(circuit, genome):
    rows, names = circuit.inputs, CODES[circuit.gate_set]
    width = 5 if circuit.gate_set == "all" else 4
    bits = "".join(map(str, genome))
    genes = [bits[at : at + width] for at in range(0, len(bits), width)]
    answers = []
    for signals in product([0, 1], repeat=rows):
        for column in range(circuit.columns):
            before, signals = signals, []
            for row in range(rows):
                gene = genes[row * circuit.columns + column]
                other = (row + 1 if gene[-1] == "1" else row - 1) % rows
                signals.append(int(LOGIC[names[int(gene[:-1], 2)]](before[row], before[other])))
        answers.append(signals[0])
    return np.array(answers)


def random_circuit(inputs, columns, gates, count):
    rng = np.random.default_rng([inputs, columns])
    circuit = Circuit(rng.integers(2, size=2**inputs, dtype=np.uint8), columns, gates)
    return circuit, circuit.encoding.random(count, rng)


def settings(**values):
    return make_settings({"domain": "circuits", **values})


def digits(table):
    return "".join(map(str, table))


@pytest.mark.parametrize(("inputs", "columns", "gates"), SHAPES)
def test_fitness_and_wrong_rows_match_a_gate_by_gate_simulation(inputs, columns, gates):
    circuit, genomes = random_circuit(inputs, columns, gates, 6)
    for genome, fitness in zip(genomes, circuit.evaluate(genomes), strict=True):
        given = slow_outputs(circuit, genome)
        assert fitness == (given == circuit.table).sum()
        rows = zip(product([0, 1], repeat=inputs), circuit.table, given, strict=True)
        wrong = [[*row, wanted, got] for row, wanted, got in rows if wanted != got]
        assert wrong_rows(circuit, genome).to_numpy().tolist() == wrong


@pytest.mark.parametrize(("inputs", "columns", "gates"), SHAPES)
def test_fitness_matches_the_drawn_circuit_on_many_genomes(inputs, columns, gates):
    circuit, genomes = random_circuit(inputs, columns, gates, 100)
    correct = [(outputs(*circuit.decode(genome)) == circuit.table).sum() for genome in genomes]
    assert circuit.evaluate(genomes).tolist() == correct


@pytest.mark.parametrize("code", range(16))
def test_a_gate_does_what_its_name_says_and_reads_only_what_matters(code):
    logic = LOGIC[GATE_NAMES[code]]
    for a, b in product([0, 1], repeat=2):
        assert code >> (2 * a + b) & 1 == logic(a, b)
    first, second = reads(np.array([code]))
    assert first[0] == any(logic(0, b) != logic(1, b) for b in (0, 1))
    assert second[0] == any(logic(a, 0) != logic(a, 1) for a in (0, 1))


def test_the_preset_has_the_papers_150_bits():
    assert Circuits().founder(settings(), None, 0).encoding.length == 150


@pytest.mark.parametrize(("inputs", "columns"), [(3, 4), (6, 5), (8, 12)])
def test_replacing_every_unused_gate_changes_nothing(inputs, columns):
    circuit, genomes = random_circuit(inputs, columns, "all", 50)
    rng = np.random.default_rng(0)
    for genome in genomes:
        gates, second_rows = circuit.decode(genome)
        other = np.where(used_gates(gates, second_rows), gates, rng.integers(16, size=gates.shape))
        assert np.array_equal(outputs(other, second_rows), outputs(gates, second_rows))


@pytest.mark.parametrize(
    ("last", "feeders"), [("XOR", [0, 2]), ("NOT A", [0]), ("WIRE B", [2]), ("ALWAYS 1", [])]
)
def test_a_gate_uses_only_the_inputs_it_reads(last, feeders):
    gates = np.full((3, 2), GATE_NAMES.index("AND"))
    gates[0, 1] = GATE_NAMES.index(last)
    grid = describe_gates(gates, np.array([[2, 2], [0, 0], [1, 1]]))
    assert [row for row in range(3) if grid[row][0].style == USED] == feeders
    assert [line[1].style for line in grid] == [USED, UNUSED, UNUSED]
    assert [source for source, _ in grid[0][1].wires] == feeders


@pytest.mark.parametrize("columns", [1, 12])
def test_the_grid_takes_the_callers_labels_and_styles(columns):
    fixed, maybe = Style("Fixed", "#112233"), Style("", "#445566", dash="dot")
    figure = grid_figure([[Gate("<b>\nOR", fixed, [(1, maybe)])] * columns] * 3)
    assert [trace.name for trace in figure.data if trace.showlegend] == ["Fixed"]
    assert sum(trace.line.dash == "dot" for trace in figure.data) == 1
    (labels,) = (trace.text for trace in figure.data if trace.mode == "text")
    assert labels == ("&lt;b&gt;<br>OR",) * 3 * columns


def test_the_preset_flips_10_to_20_outputs_of_parity():
    rng, preset, domain = np.random.default_rng(0), settings(), Circuits()
    founder = problem = domain.founder(preset, rng, 0)
    flips = set()
    for _ in range(300):
        problem = domain.relative(founder, problem, preset, rng)
        flips.add(int((problem.table != truth_table("parity", 6)).sum()))
    assert flips == set(range(10, 21))


@pytest.mark.parametrize(
    ("function", "inputs", "table"),
    [
        ("parity", 3, "01101001"),
        ("majority", 3, "00010111"),
        ("majority", 4, "0000000100010111"),
        ("multiplexer", 3, "00110101"),
    ],
)
def test_starting_functions(function, inputs, table):
    founder = Circuits().founder(settings(function=function, inputs=inputs), None, 0)
    assert digits(founder.table) == table


def test_two_inputs_of_the_six_input_multiplexer_pick_among_four():
    picked = [data[2 * high + low] for high, low, *data in product([0, 1], repeat=6)]
    assert truth_table("multiplexer", 6).tolist() == picked


@pytest.mark.parametrize("typed", ["11100010", " 1110 0010\n", "1,1,1,0;0,0,1,0"])
def test_a_typed_table_replaces_the_starting_function(typed):
    founder = Circuits().founder(settings(inputs=3, truth_table=typed), None, 0)
    assert digits(founder.table) == "11100010"


@pytest.mark.parametrize(
    ("typed", "complaint"), [("0110", "8 digits for 3 inputs; got 4"), ("0110100x", "got 'x'")]
)
def test_a_bad_typed_table_is_explained(typed, complaint):
    with pytest.raises(SettingsError, match=complaint):
        settings(inputs=3, truth_table=typed)
