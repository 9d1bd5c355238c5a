"""Numbers and sizes as people type them."""

import pytest

import hashlife as hl
from hashlife.numbers import parse_number
from hashlife.runtime.memory import parse_size


@pytest.mark.parametrize(
    "text",
    ["1000000000", "1_000_000_000", "1,000,000,000", "1e9", "1E+9", "0.1e10", "10^9", " 10 ** 9 "],
)
def test_a_billion(text):
    assert parse_number(text) == 10**9


def test_numbers_are_exact():
    assert parse_number("1e23") == 10**23
    assert parse_number("1.000000000000000000001e30") == 10**30 + 10**9
    assert parse_number("-2^70") == -(2**70)
    assert parse_number("1" + "0" * 4500) == 10**4500


@pytest.mark.parametrize("text", ["", "1.5", "1.000", "1,5", "1e-3", "2^-1", "--1", "0x10", "ten"])
def test_what_is_not_a_whole_number(text):
    with pytest.raises(hl.InputError, match="not a whole number"):
        parse_number(text)


@pytest.mark.parametrize("text", ["2^16384", "1e5000", "9^99999999999", "1e99999999999"])
def test_what_is_too_large(text):
    with pytest.raises(hl.LimitError):
        parse_number(text)


def test_sizes():
    assert {parse_size(size) for size in ("1536M", "1.5g", "1.5 GiB", "1536MB", 3 << 29)} == {
        3 << 29
    }
    for size in ("4000", "lots", "-1G", 0):
        with pytest.raises(hl.InputError, match="500M"):
            parse_size(size)
