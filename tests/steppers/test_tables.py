"""Rule tables and trees, against the naive stepper, which reads their lines for itself."""

import random

import pytest
from helpers import GRIDS, clumps, moved, naive_states, random_states, soup_cells, states_in
from hypothesis import given, settings, strategies as st
from random_rules import LAYOUTS, random_table, random_tree

import hashlife as hl
from hashlife.core.store import audit
from hashlife.rules import model_of
from hashlife.rules.tables import compiler
from hashlife.rules.tables.scan import Scan
from hashlife.runtime.memory import STORE

CLOCK = "x = 9, y = 3, rule = WireWorld\n.BA$C2.6C$.2C!"


@pytest.mark.parametrize("layout", LAYOUTS, ids="-".join)
@settings(max_examples=settings().max_examples // 16)
@given(cells=clumps(8), seed=st.integers(), first=st.integers(0, 3), second=st.integers(0, 9))
def test_every_layout_agrees_with_the_naive_stepper(layout, cells, seed, first, second):
    rule = random_table(chance := random.Random(seed), layout)
    states = random_states(chance, rule, cells)
    pattern = hl.Pattern.from_cells(states, rule).advance(first).advance(second)
    assert states_in(pattern) == naive_states(states, rule, first + second)


@pytest.mark.parametrize("grid", GRIDS)
@settings(max_examples=settings().max_examples // 25)
@given(seed=st.integers(), make=st.sampled_from([random_table, random_tree]))
def test_so_does_every_grid(grid, seed, make):
    chance = random.Random(seed)
    width, height = chance.choices([1, 2, 3, 5, 8], k=2)
    height = width if grid.startswith(":S") else height
    rule = make(chance).with_grid(grid.format(w=width, h=height, s=seed % 9))
    cells = moved(soup_cells(seed, width, height), -(width // 2), -(height // 2))
    states, count = random_states(chance, rule, cells), chance.randrange(1, 20)
    later = hl.Pattern.from_cells(states, rule).advance(count)
    assert states_in(later) == naive_states(states, rule, count)


@pytest.mark.parametrize(
    "layout", [each for each in LAYOUTS if "permute" not in each], ids="-".join
)
def test_a_table_too_tangled_for_a_diagram_is_scanned(layout, monkeypatch):
    monkeypatch.setattr(compiler, "_WORK_TO_TRY", 0)
    monkeypatch.setattr(compiler, "_WORK_A_CASE", 0)
    rule = random_table(chance := random.Random(f"scan {layout}"), layout, 5)
    states = random_states(chance, rule, soup_cells(1, 12))
    assert isinstance(model_of(rule).table.lookup, Scan)
    assert states_in(hl.Pattern.from_cells(states, rule).advance(9)) == naive_states(
        states, rule, 9
    )


@settings(max_examples=settings().max_examples // 8)
@given(seed=st.integers(), count=st.integers(0, 12), grid=st.sampled_from([None, "P9,9", "T9,9"]))
def test_envelope_and_stator(seed, count, grid):
    rule = random_table(chance := random.Random(seed)).with_grid(grid)
    history = [random_states(chance, rule, moved(soup_cells(seed, 9), -4, -4))]
    for _ in range(count):
        history.append(hl.naive.step_states(history[-1], rule))
    pattern = hl.Pattern.from_cells(history[0], rule)
    assert set(hl.envelope(pattern, count).cells()) == set().union(*history)
    still = {cell for cell, n in history[0].items() if all(each.get(cell) == n for each in history)}
    assert set(hl.stator(pattern, count).cells()) == still


def test_a_function_gets_its_neighbours_clockwise_from_the_north():
    ring = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
    for at, (x, y) in enumerate(ring):
        rule = hl.Rule.from_function("Copy", 3, "Moore", lambda _, near, at=at: near[at])
        assert states_in(hl.Pattern("B!", rule).advance(10**20)) == {(-x * 10**20, -y * 10**20): 2}


def test_a_circuit_jumps_and_is_identified():
    clock = hl.Pattern(CLOCK).advance(12)
    assert clock.advance(6 * 10**50) == clock != clock.advance(3)
    assert hl.identify(clock, details=True).period == 6
    assert sum(hl.fate(hl.Pattern(CLOCK)).census.values()) == 1


def test_a_step_goes_on_through_collections(restore_limit):
    rule = random_tree(random.Random(5)).with_grid("T100,100")
    start = hl.Pattern.from_cells(random_states(random.Random(3), rule, soup_cells(0, 40)), rule)
    expected = start.advance(300)
    STORE.collect(keep_results=False)
    hl.set_memory_limit("1500K")
    collections = hl.stats().collections
    assert rule.states > 2 and start.advance(300) == expected
    assert hl.stats().collections > collections and audit.errors(STORE) == []


def test_progress_can_stop_a_step():
    def stop(report):
        raise StopIteration(report)

    with pytest.raises(StopIteration) as stopped:
        hl.soup(1, 40, rule=random_tree(random.Random(5))).advance(2**30, progress=stop)
    assert stopped.value.value.generation < 2**30


@pytest.mark.parametrize("grid", ["T7,6", "P7,6", "K7*,6", "C7,6", "S6"])
@pytest.mark.parametrize("states", [2, 3, 4])
def test_empty_space_may_give_birth_on_a_finite_grid(grid, states):
    def function(centre, near):
        return (centre + 1 + near[0] + 2 * near[1] * near[2]) % states

    rule = hl.Rule.from_function("Fill", states, "vonNeumann", function).with_grid(grid)
    for cells in {}, {(0, 0): 1, (-3, 2): states - 1}:
        pattern = hl.Pattern.from_cells(cells, rule)
        assert states_in(pattern.advance(9)) == naive_states(cells, rule, 9)
        assert hl.Pattern(pattern.to_rle()) == pattern
    assert hl.identify(hl.Pattern(None, rule), 50).kind != "empty"


@pytest.mark.parametrize("grid", [None, "T0,9"])
def test_it_may_not_elsewhere(grid):
    rule = hl.Rule.from_function("Fill", 3, "vonNeumann", lambda *_: 1).with_grid(grid)
    with pytest.raises(hl.RuleError, match="give it a finite grid"):
        hl.Pattern("A!", rule).advance(1)
