"""Rules with more than two states, against the naive stepper."""

import random

import pytest
from helpers import (
    GRIDS,
    STATE_FAMILIES,
    clumps,
    moved,
    naive_states,
    random_state_rule,
    random_states,
    soup_cells,
    states_in,
)
from hypothesis import given, settings, strategies as st

import hashlife as hl
from hashlife.core.store import audit
from hashlife.runtime.memory import STORE


@pytest.mark.parametrize("family", STATE_FAMILIES)
@settings(max_examples=settings().max_examples // 5)
@given(cells=clumps(8), seed=st.integers(), first=st.integers(0, 3), second=st.integers(0, 17))
def test_every_family_agrees_with_the_naive_stepper(family, cells, seed, first, second):
    rule = random_state_rule(chance := random.Random(seed), family)
    states = random_states(chance, rule, cells)
    pattern = hl.Pattern.from_cells(states, rule).advance(first).advance(second)
    assert states_in(pattern) == naive_states(states, rule, first + second)


@pytest.mark.parametrize("grid", GRIDS)
@settings(max_examples=settings().max_examples // 16)
@given(seed=st.integers(), family=st.sampled_from(STATE_FAMILIES))
def test_so_does_every_grid(grid, seed, family):
    chance = random.Random(seed)
    width, height = chance.choices([1, 2, 3, 5, 8, 11], k=2)
    height = width if grid.startswith(":S") else height
    rule = random_state_rule(chance, family) + grid.format(w=width, h=height, s=seed % 9)
    cells = soup_cells(seed, width, height)
    states = random_states(chance, rule, moved(cells, -(width // 2), -(height // 2)))
    count = chance.randrange(1, 40 if "0" not in grid else 19)
    later = hl.Pattern.from_cells(states, rule).advance(count)
    assert states_in(later) == naive_states(states, rule, count)


@pytest.mark.parametrize("family", ["History", "Super"])
def test_a_marked_gun_jumps(family):
    gun = hl.named("gosper-gun")
    far = gun.with_rule("Life" + family).advance(10**9)
    assert far.live == gun.advance(10**9)
    assert far.select(1, 2) == hl.envelope(gun, 10**9) and set(far.populations) == {1, 2}


def test_a_ship_with_a_tail_jumps():
    ship = hl.Pattern("BA$BA!", "Brian's Brain")
    assert ship.advance(10**100) == ship.shift(10**100, 0)


@pytest.mark.parametrize("rule", ["345/2/4:T150,150", "2/13/21:P150,150", "LifeSuper:T150,150"])
def test_a_step_goes_on_through_collections(rule, restore_limit):
    states = random_states(random.Random(3), rule, moved(soup_cells(0, 140), -70, -70))
    start = hl.Pattern.from_cells(states, rule)
    expected = start.advance(2500)
    STORE.collect(keep_results=False)
    hl.set_memory_limit("1500K")
    collections = hl.stats().collections
    assert start.advance(2500, algorithm="hashlife") == expected == start.advance(2500)
    assert hl.stats().collections > collections and audit.errors(STORE) == []


def test_progress_can_stop_a_step():
    def stop(report):
        raise StopIteration(report)

    with pytest.raises(StopIteration) as stopped:
        hl.soup(1, 40, rule="/2/3").advance(2**30, progress=stop)
    assert stopped.value.value.generation < 2**30


@pytest.mark.parametrize("grid", ["", *GRIDS])
@settings(max_examples=settings().max_examples // 25)
@given(seed=st.integers(), count=st.integers(1, 90))
def test_generations_on_tiles_agrees_with_hashlife(grid, seed, count):
    chance = random.Random(seed)
    side = chance.choice([9, 70, 150])
    rule = random_state_rule(chance, "generations") + grid.format(w=side, h=side, s=seed % 9)
    cells = moved(soup_cells(seed, min(side, 70)), -(side // 2), -(side // 2))
    start = hl.Pattern.from_cells(random_states(chance, rule, cells), rule)
    expected = start.advance(count, algorithm="hashlife")
    assert start.advance(count, algorithm="tiles") == start.advance(count) == expected


@pytest.mark.parametrize(("rule", "algorithm"), [("LifeHistory", "tiles"), ("/2/3", "streamlife")])
def test_other_algorithms_are_refused(rule, algorithm):
    with pytest.raises(hl.InputError, match="only two states"):
        hl.Pattern("A!", rule).advance(5, algorithm=algorithm)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Golly misplaces")
def test_everything_works_at_the_limit():
    ship, count = hl.Pattern("BA$BA!", "/2/3"), 2**16383
    far = ship.advance(count)
    both = (far | ship).with_rule("/2/256")
    assert far == ship.shift(count, 0) and both.populations == {1: 4, 2: 4}
    assert hl.Pattern(both.to_macrocell()) == both == hl.Pattern(both.to_rle())
    assert hl.envelope(both, 1).population == 12 and both.digest() != far.digest()
