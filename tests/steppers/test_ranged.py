"""Larger than Life and HROT, against the naive stepper, which counts each neighbour."""

import random
import subprocess
import sys

import pytest
from helpers import clumps, moved, random_states, soup_cells, states_in
from hypothesis import given, settings, strategies as st
from random_rules import SHAPES, random_ranged

import hashlife as hl

BOSCO = "R5,C0,M1,S34..58,B34..45,NM"


def history_of(states, rule, count):
    history = [states]
    for generation in range(count):
        history.append(hl.naive.step_states(history[-1], rule, generation))
    return history


@pytest.fixture(scope="module")
def bug():
    """The commonest ship of Bosco's rule, from the first soup that leaves just one."""
    found = (hl.identify(hl.soup(n, 12, rule=BOSCO).advance(300), 12) for n in range(200))
    seed = next(n for n, each in enumerate(found) if each.kind == "spaceship")
    return hl.soup(seed, 12, rule=BOSCO).advance(300)


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=settings().max_examples // 16)
@given(cells=clumps(8), seed=st.integers(), first=st.integers(0, 2), second=st.integers(0, 3))
def test_every_neighbourhood(shape, cells, seed, first, second):
    rule = random_ranged(chance := random.Random(seed), shape)
    states = random_states(chance, rule, cells)
    pattern = hl.Pattern.from_cells(states, rule).advance(first).advance(second)
    assert states_in(pattern) == history_of(states, rule, first + second)[-1]


@pytest.mark.parametrize("kind", "PT")
@settings(max_examples=settings().max_examples // 2)
@given(seed=st.integers())
def test_grids_and_envelopes(kind, seed):
    chance = random.Random(seed)
    width, height = chance.choices([0, 3, 4, 7, 10, 13], k=2)
    rule = random_ranged(chance).with_grid(f"{kind}{width},{height}")
    room = hl.Pattern.from_cells([(0, 0)], rule).dilate(9)
    cells = [cell for cell in moved(soup_cells(seed, 9), -5, -4) if cell in room]
    states = random_states(chance, rule, cells)
    history = history_of(states, rule, count := chance.randrange(1, 7))
    pattern = hl.Pattern.from_cells(states, rule)
    assert states_in(pattern.advance(count)) == history[-1]
    assert set(hl.envelope(pattern, count).cells()) == set().union(*history)


@pytest.mark.parametrize("shape", "MNC+")
def test_a_long_range(shape):
    rule, cells = f"R70,C0,S3-5,B3,N{shape}", {(0, 0), (60, 0), (0, 61), (-9, 0), (300, 5)}
    assert set(hl.Pattern.from_cells(cells, rule).advance(1).cells()) == hl.naive.step(cells, rule)


def test_the_longest_range():
    square = hl.Pattern("o!", "R500,C0,S,B1").advance(1)
    assert square.bounding_box == (-500, -500, 1001, 1001) and square.population == 1001**2 - 1


def test_range_one_is_life():
    ash = hl.soup(1, 100).advance(777)
    assert hl.soup(1, 100, rule="R1,C0,S2-3,B3").advance(777).with_rule("Life") == ash


def test_a_ship_is_identified_and_jumps(bug):
    found = hl.identify(bug, details=True)
    dx, dy = found.displacement
    assert bug.advance(found.period * 10**40) == bug.shift(dx * 10**40, dy * 10**40)
    assert hl.identify(hl.Pattern(found.apgcode, BOSCO)).apgcode == found.apgcode
    assert found.details.min_rule is None


def test_parts_that_are_far_apart(bug):
    both = bug | bug.shift(10**30, 3)
    assert both.advance(50) == bug.advance(50) | bug.advance(50).shift(10**30, 3)


def test_a_fate_waits_for_a_ship_that_passes_within_range(bug):
    """They miss each other by more than two cells, and by less than the rule's range."""
    found = hl.identify(bug)
    dx, dy = found.displacement
    ahead = bug.transform("rot180").normalized().shift(*bug.bounding_box[:2])
    ahead = ahead.shift(400 * dx, 400 * dy)
    paths = hl.envelope(bug, 400 * found.period), hl.envelope(ahead, 400 * found.period)
    sideways = ((n * bool(dy), n * (not dy)) for n in range(1, 99))
    aside = next(each for each in sideways if not paths[0].dilate(2) & paths[1].shift(*each))
    assert hl.fate(bug | ahead.shift(*aside)).lifespan > 190 * found.period
    assert hl.fate(bug | ahead.shift(9 * aside[0], 9 * aside[1])).lifespan == 0


def test_a_ship_on_a_torus_is_counted(bug):
    wrapped = bug.normalized().with_rule(BOSCO + ":T50,50")
    assert hl.fate(wrapped).census == {hl.identify(bug).apgcode: 1}


def test_a_census_is_the_sum_of_fates():
    fates = [hl.fate(hl.hashsoup(f"k_{n}", rule=BOSCO)) for n in range(4)]
    total = sum(hl.census("k_", 4, rule=BOSCO).objects.values())
    assert total == sum(sum(each.census.values()) for each in fates)


def test_what_is_refused():
    with pytest.raises(hl.InputError, match="only on tiles"):
        hl.Pattern("o!", BOSCO).advance(5, algorithm="hashlife")
    with pytest.raises(hl.InputError, match="triangular"):
        hl.fate(hl.Pattern("o!", "R1,C0,S0,B5,NL"))
    assert hl.identify(hl.Pattern("o!", "R1,C0,S0,B5,NL")).apgcode is None


def test_the_memory_limit_holds(restore_limit):
    hl.set_memory_limit("8M")
    with pytest.raises(hl.MemoryLimitError):
        hl.Pattern("o!", "R9,C0,S,B1-9").advance(10**6)
    assert hl.stats().memory_bytes <= 8 << 20


def test_progress_can_stop_a_step():
    def stop(report):
        raise StopIteration(report)

    with pytest.raises(StopIteration) as stopped:
        hl.Pattern("o!", "R2,C0,S,B1-3").advance(2**30, progress=stop)
    assert stopped.value.value.generation < 2**30


@pytest.mark.parametrize("grid", ["", ":P9,8", ":T9,8"])
@pytest.mark.parametrize(
    "rule",
    [
        "R1,C3,S2-3,B3,NW111101111,110",
        "R1,C3,S5-9,B6-7,NW111101111,102",
        "R1,C0,S10-14,B8,11-12,NW111101111,12",
    ],
)
def test_dead_cells_may_have_a_weight(rule, grid):
    rule = hl.Rule(rule + grid)
    states = random_states(random.Random(1), rule, moved(soup_cells(3, 7), -3, -3))
    history = history_of(states, rule, 5)
    found = hl.series(hl.Pattern.from_cells(states, rule), range(6))
    assert history[1] and list(map(states_in, found)) == history


@pytest.mark.parametrize(
    "rule", ["R0,C0,S1,B1,NM", "R0,C0,M0,S1..1,B1..1,NG", "0,1,1,1,1", "r0b1t1s1t1"]
)
def test_a_range_of_0_is_refused(rule):
    with pytest.raises(hl.RuleError, match="range must be from 1"):
        hl.Rule(rule)


@pytest.mark.unsanitized
@pytest.mark.parametrize("shape", "B")
@pytest.mark.posix("Windows has no getrusage")
def test_the_longest_range_takes_little_memory_to_prepare(shape):
    script = f"""
import resource, hashlife as hl
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
cell = hl.Pattern("o!", "R500,C0,S0-5,B2-5,N{shape}")
assert cell.advance(1) == cell and len(cell.orientations()) == 1
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 40 << 10
