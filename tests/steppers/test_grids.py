"""Bounded grids."""

import random

import pytest
from helpers import ALGORITHMS, FAMILIES, GRIDS, naive_advance, random_world, soup
from hypothesis import given, settings, strategies as st

import hashlife as hl
from hashlife.core.store import audit
from hashlife.runtime.memory import STORE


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
    assert hl.stats().collections > collections and audit.errors(STORE) == []


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("grid", GRIDS)
def test_cells_outside_a_grid_are_refused_and_not_lost(grid, algorithm):
    rule = "B3/S23" + grid.format(w=8, h=8, s=3)
    with pytest.raises(hl.InputError, match="cells lie outside it"):
        soup(5, 9, rule).shift(-2, -2).advance(3, algorithm=algorithm)


def test_a_new_grid_centres_what_would_lie_outside_it():
    gun = hl.named("gosper-gun")
    on_a_torus = gun.with_rule("Life:T40,40")
    assert on_a_torus.bounding_box == (-18, -4, 36, 9)
    assert on_a_torus == hl.Pattern(gun.to_rle(), "Life:T40,40")
    assert on_a_torus.advance(1).population == gun.advance(1).population == 39
    assert gun.with_rule("Life:T80,80").bounding_box == gun.bounding_box
    with pytest.raises(hl.InputError, match="does not fit"):
        gun.with_rule("Life:T30,30")


@pytest.mark.parametrize("grid", ["P10,10", "T9,9", "T10,10", "C10,10"])
@pytest.mark.parametrize("turn", ["rcw", "rccw", "rot180", "flip_x", "flip_y", "swap_xy_flip"])
def test_a_turn_on_a_grid_is_about_its_middle(grid, turn):
    full = hl.soup(4, int(grid[1:].split(",")[0]), rule=f"Life:{grid}")
    assert full.transform(turn).advance(5) == full.advance(5).transform(turn)


def test_a_turn_that_does_not_fit_the_grid_is_refused():
    with pytest.raises(hl.InputError, match="does not fit"):
        hl.soup(4, 20, 6, rule="Life:T20,6").transform("rcw")
    edge = hl.named("block").with_rule("Life:T20,6").shift(8, 0)
    assert edge.transform("rcw").advance(1).population == 4


def test_dilation_stops_at_a_wall_and_crosses_a_join():
    corner = [(-4, -4)]
    assert hl.Pattern.from_cells(corner, "Life:P8,8").dilate().population == 4
    around = {(x, y) for x in (3, -4, -3) for y in (3, -4, -3)}
    assert set(hl.Pattern.from_cells(corner, "Life:T8,8").dilate().cells()) == around
    assert hl.Pattern.from_cells(corner, "Life:T8,8").dilate(10**30).population == 64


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
    gun = hl.named("gosper-gun").with_rule("Life:T40,40").shift(15, 0)
    assert hl.Pattern(gun.to_rle()) == gun
