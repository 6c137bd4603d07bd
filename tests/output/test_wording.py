import numpy as np
import pytest

from cigar_core.output.wording import number


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1.17e-08, "0.0000000117"),
        (0, "0"),
        (-0.0, "0"),
        (0.5, "0.5"),
        (43.21, "43.2"),
        (99.99, "100"),
        (np.int64(100), "100"),
        (np.float32(512.5), "512.5"),
        (999.99, "1,000"),
        (-12345.6, "-12,346"),
        (2.5e12, "2,500,000,000,000"),
        (1.234e-20, "1.23 × 10⁻²⁰"),
        (-9.999e299, "-1 × 10³⁰⁰"),
        (np.nan, "undefined"),
        (-np.inf, "minus infinity"),
    ],
)
def test_a_number_is_written_as_people_write_it(value, text):
    assert number(value) == text


def test_a_number_of_any_size_keeps_three_digits_and_has_no_e():
    rng = np.random.default_rng(0)
    plain = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", ",")
    for value in rng.normal(size=2000) * 10.0 ** rng.integers(-30, 30, 2000):
        text = number(value)
        assert "e" not in text
        assert float(text.replace(" × 10", "e").translate(plain)) == pytest.approx(value, 5e-3, 0)
