"""Bounded grids."""

import random

import pytest
from helpers import ALGORITHMS, FAMILIES, GRIDS, naive_advance, random_world, soup
from hypothesis import given, settings
from hypothesis import strategies as st

import hashlife as hl
from hashlife.core.store import audit
from hashlife.engine.memory import STORE


@pytest.mark.parametrize("grid", GRIDS)
@settings(max_examples=settings().max_examples // 4)
@given(seed=st.integers(), family=st.sampled_from(FAMILIES), algorithm=st.sampled_from(ALGORITHMS))
def test_every_grid_agrees_with_the_naive_stepper(grid, seed, family, algorithm):
    chance = random.Random(seed)
    rule, cells = random_world(chance, family, grid, [1, 2, 3, 4, 5, 7, 8, 11, 16])
    first, second = chance.randrange(3), chance.randrange(45)
    pattern = hl.Pattern.from_cells(cells, rule).advance(first).advance(second, algorithm=algorithm)
    assert set(pattern.cells()) == naive_advance(cells, rule, first + second)


@pytest.mark.parametrize("grid", GRIDS)
def test_long_jumps_agree_with_single_steps(grid):
    chance = random.Random(grid)
    rule, cells = random_world(chance, "totalistic", grid, [64, 100, 128, 131])
    pattern = start = hl.Pattern.from_cells(cells, "B36/S23" + rule[rule.index(":") :])
    for _ in range(333):
        pattern = pattern.advance(1)
    assert {start.advance(333, algorithm=each) for each in ALGORITHMS} == {pattern}


@pytest.mark.parametrize("grid", [":T64,64", ":P70,61", ":K50*,40", ":C40,41", ":S45", ":T50+7,44"])
def test_a_settled_grid_goes_far_at_once(grid):
    start = soup(1, 40, "B3/S23" + grid).shift(-20, -20)
    settled = start.advance(20_000)
    period = next(t for t in range(2, 5000, 2) if settled.advance(t) == settled)
    assert settled and start.advance(10**30 + 1) == settled.advance((10**30 + 1 - 20_000) % period)


def test_a_glider_goes_round_a_torus():
    glider = hl.Pattern("bo$2bo$3o!", rule="Life:T30,20")
    assert glider.advance(240 * 10**9 + 4) == glider.shift(1, 1)
    huge = glider.with_rule("Life:T2000000000,1000000000")
    assert huge.advance(8 * 10**9 + 4) == huge.shift(1, 1)


@pytest.mark.parametrize("grid", [":T0,21", ":P0,21"])
def test_a_ship_flies_along_a_strip_for_ever(grid):
    ship = hl.named("lwss").with_rule("Life" + grid)
    assert ship.advance(10**18) == ship.shift(-(10**18) // 2, 0)


def test_walls_survive_collections(restore_limit):
    start = soup(1, 250, "B3/S23:P250,250").shift(-125, -125)
    expected = start.advance(2001)
    STORE.collect(keep_results=False)
    hl.set_memory_limit("1M")
    collections = hl.stats().collections
    assert start.advance(2001, algorithm="hashlife") == expected
    assert hl.stats().collections > collections and audit.faults(STORE) == []


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("grid", GRIDS)
def test_cells_outside_are_neighbours_once(grid, algorithm):
    rule = "B3/S23" + grid.format(w=8, h=8, s=3)
    pattern = soup(5, 9, rule).shift(-2, -2)
    with pytest.warns(hl.HashlifeWarning, match="outside the grid"):
        later = pattern.advance(3, algorithm=algorithm)
    assert set(later.cells()) == naive_advance(pattern.cells(), rule, 3)


def test_position_survives_a_file():
    corner = hl.Pattern.from_cells([(0, 0), (1, 0), (2, 0)], "Life:T8,8")
    assert hl.Pattern(corner.to_rle()) == corner == hl.Pattern(corner.to_macrocell())


@pytest.mark.parametrize("text", ["x = 9, y = 1\n9o!", "!\nOOOOOOOOO"])
def test_a_pattern_is_centred_on_a_grid_or_refused(text):
    assert hl.Pattern(text, rule="Life:T9,9").bounding_box == (-4, 0, 9, 1)
    with pytest.raises(hl.FormatError, match="does not fit the grid :T8,8"):
        hl.Pattern(text, rule="Life:T8,8")


@pytest.mark.parametrize("format", ["rle", "mc", "cells", "life105", "life106"])
def test_every_format_lands_on_a_grid_that_the_caller_names(format):
    text = hl.named("gosper-gun").to_text(format)
    assert hl.Pattern(text, rule="Life:T40,20").bounding_box == (-18, -4, 36, 9)
    with pytest.raises(hl.FormatError, match="does not fit"):
        hl.Pattern(text, rule="Life:T20,20")


def test_arrays_and_boards_land_on_their_grid():
    full = hl.Pattern.from_numpy([[1] * 8] * 5, "Life:T8,5")
    assert full.bounding_box == (-4, -2, 8, 5)
    assert hl.Pattern("#MCell\n#BOARD 10x10\n#WRAP 1\n#L 7$7.3A").bounding_box == (-1, 0, 3, 1)


def test_cells_outside_a_grid_survive_a_file():
    gun = hl.named("gosper-gun").with_rule("Life:T20,20")
    assert hl.Pattern(gun.to_rle()) == gun
