"""Queries and set algebra against brute force, and Pattern as a value."""

import copy
import itertools
import operator
import pickle

import pytest
from helpers import box_of, cell_sets, coordinates, moved, picture, soup_cells
from hypothesis import given, strategies as st

import hashlife as hl

from_cells = hl.Pattern.from_cells


@given(cell_sets)
def test_queries(cells):
    pattern = from_cells(cells)
    assert pattern.population == len(cells)
    assert bool(pattern) == bool(cells)
    assert pattern.bounding_box == box_of(cells)
    assert list(pattern.cells()) == sorted(cells, key=lambda cell: cell[::-1])
    for cell in moved(cells, 1, 0) | moved(cells, 0, -1) | {(0, 0), (10**99, 0)}:
        assert (cell in pattern) == (cell in cells)


@given(cell_sets, st.data())
def test_crop(cells, data):
    x, y = data.draw(st.sampled_from(sorted(cells) or [(0, 0)]))
    west, north, east, south = (data.draw(st.integers(0, 8) | coordinates.map(abs)) for _ in "wnes")
    box = hl.Box(x - west, y - north, west + east, north + south)
    inside = {(i, j) for i, j in cells if -west <= i - x < east and -north <= j - y < south}
    assert from_cells(cells).crop(box) == from_cells(inside)
    assert {cell for cell in cells if cell in box} == inside


@given(cell_sets, coordinates, coordinates)
def test_shift(cells, dx, dy):
    assert set(from_cells(cells).shift(dx, dy).cells()) == moved(cells, dx, dy)


@given(cell_sets, cell_sets, st.integers(-2, 2))
def test_set_algebra(a, others, nudge):
    b = others | moved(a, nudge, 0)
    for combine in (operator.or_, operator.and_, operator.xor, operator.sub):
        assert set(combine(from_cells(a), from_cells(b)).cells()) == combine(a, b)
    for compare in (operator.le, operator.lt, operator.ge, operator.gt, operator.eq):
        assert compare(from_cells(a), from_cells(b)) == compare(a, b)


def test_algebra_on_a_huge_pattern():
    far = hl.named("gosper-gun").advance(10**30)
    head = far.crop(hl.Box(0, 0, 10**6, 10**6))
    assert (
        head.population
        == hl.named("gosper-gun").advance(10**7).crop((0, 0, 10**6, 10**6)).population
    )
    assert head < far and (far - head).population == far.population - head.population
    assert far.shift(10**20 + 1, -7).shift(-(10**20) - 1, 7) == far


def test_many_scattered_cells():
    cells = {(x * 50, y * 50) for x, y in soup_cells(0, 200)}
    assert set(from_cells(cells).cells()) == cells


def test_cells_are_lazy():
    row = hl.Pattern(f"{10**30}o$o!")
    assert list(itertools.islice(row.cells(), 2)) == [(0, 0), (1, 0)]
    assert next(hl.named("max").advance(10**20).cells())[1] < -(10**19)


def test_equality_counts_rule_and_place_but_not_generation():
    block = hl.named("block")
    assert block == block.advance(5) == hl.Pattern("2o$2o!")
    assert hash(block) == hash(block.advance(5))
    assert block != block.shift(1, 0) and hash(block) != hash(block.shift(1, 0))
    assert block != hl.Pattern("2o$2o!", rule="B36/S23")
    assert block != "2o$2o!"


def test_different_rules_do_not_combine():
    with pytest.raises(hl.InputError, match="different rules"):
        hl.named("block") | hl.Pattern("o!", rule="B2/S")


def test_a_pattern_is_immutable_and_has_no_len():
    glider = hl.named("glider")
    with pytest.raises(AttributeError):
        glider.generation = 3
    with pytest.raises(TypeError):
        len(glider)
    assert copy.deepcopy(glider) == glider


def test_a_pattern_in_a_pattern_says_what_to_use():
    with pytest.raises(TypeError, match=r"<=.*find"):
        assert hl.named("glider") in hl.named("glider")


def test_str_and_repr():
    assert str(hl.named("glider")) == ".O.\n..O\nOOO"
    assert repr(hl.named("glider").shift(-1, 2)) == (
        "<Pattern B3/S23, generation 0, population 5, 3 x 3 at (-1, 2)>"
    )
    assert str(hl.Pattern()) == "<Pattern B3/S23, generation 0, population 0>"


def test_pickles_keep_everything():
    far = hl.named("gosper-gun").advance(10**40)
    again = pickle.loads(pickle.dumps(far))
    assert again == far
    assert (again.generation, again.name, again.comments) == (10**40, far.name, far.comments)


def test_a_stored_pickle_of_format_1_opens():
    stored = bytes.fromhex(
        "80049564000000000000008c10686173686c6966652e7061747465726e948c095f756e7069636b6c65949394"
        "284b014326789cd3d3d352d1d303115a5a5a2a5c260a860a0620c865aa60046599416805632e00a2b306e094"
        "8c074233362f533233944b048c0147944e29749452942e"
    )
    glider = pickle.loads(stored)
    assert set(glider.cells()) == picture(".O. ..O OOO", 1, 1)
    assert (glider.generation, str(glider.rule), glider.name) == (4, "B36/S23", "G")


def test_errors_can_cross_processes():
    with pytest.raises(hl.FormatError) as caught:
        hl.Pattern("o?!")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_the_public_surface_is_deliberate():
    assert " ".join(sorted(name for name in dir(hl.Pattern) if not name.startswith("_"))) == (
        "advance author bounding_box cells comments crop digest dilate from_cells from_numpy "
        "generation live name normalized orientations paint population populations rule select "
        "shift state_at to_macrocell to_numpy to_rle to_text transform with_comments "
        "with_generation with_rule write"
    )


def test_every_public_name_can_be_imported():
    assert [name for name in hl.__all__ if not hasattr(hl, name)] == []
    assert not hasattr(hl, "nonsense")
