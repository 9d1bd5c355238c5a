"""Every kernel that this processor can run, in base cases and tiles, against the naive stepper."""

import base64
import random
from functools import lru_cache

import pytest
from helpers import moved, random_states, soup, soup_cells, states_in
from random_rules import random_ranged

import hashlife as hl
from hashlife.cells.planes import Planes
from hashlife.core.codecs import scan
from hashlife.core.kernels.circuit import Circuit, available_kernels
from hashlife.core.kernels.plain import PlainCase
from hashlife.core.stepping import jumps
from hashlife.pattern import cells_of, tree_of
from hashlife.rules import model_of, transitions_of
from hashlife.rules.transitions import relative_transitions
from hashlife.steppers.layered import layers
from hashlife.steppers.multistate.base_case import PlanesCase
from hashlife.steppers.multistate.stacks import stack_all, unstack
from hashlife.steppers.tiles import stepper

ANY_RULE = "MAP" + base64.b64encode(b"\x7f" + random.Random(0).randbytes(63)).decode()
RULES = [
    *("B3/S23", "B1357/S02468", "B34578/S0126", "B2-a3cq/S12k4w", ANY_RULE),
    *("B013568/S01", "B0123478/S01234678", "B02-a/S1e3"),
]

pytestmark = pytest.mark.parametrize("kernel", available_kernels())
every_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule[:16])


@lru_cache(maxsize=64)  # Each kernel asks in turn.
def naive_step(cells, rule, generation):
    return frozenset(hl.naive.step(cells, rule, generation))


def circuit(rule, kernel):
    both = (relative_transitions(transitions_of(hl.Rule(rule)), parity) for parity in (0, 1))
    return Circuit(*both, kernel=kernel)


def tree(cells):
    return tree_of(hl.Pattern.from_cells(cells))


def advanced(cells, base_case, count):
    return set(scan.cells(jumps.advance(tree(cells), base_case, count)))


def on_tiles(cells, circuit, count, room=None):
    return set(scan.cells(stepper.advance(tree(cells), circuit, count, None, room)[0]))


@every_rule
def test_every_count(kernel, rule):
    base_case = PlainCase(circuit(rule, kernel))
    start = cells = moved(soup_cells(1, 50), 0, 40)  # Four tiles meet in it.
    for generation in range(17):
        cells = naive_step(frozenset(cells), rule, generation)
        assert advanced(start, base_case, generation + 1) == cells
        assert on_tiles(start, circuit(rule, kernel), generation + 1) == cells


@every_rule
def test_every_neighbourhood(kernel, rule):
    every = {(4 * n + i % 3, i // 3) for n in range(512) for i in range(9) if n >> i & 1}
    assert advanced(every, PlainCase(circuit(rule, kernel)), 1) == hl.naive.step(every, rule)


def test_each_count_of_a_totalistic_rule_on_its_own(kernel):
    every = {(4 * n + i % 3, i // 3) for n in range(512) for i in range(9) if n >> i & 1}
    for rule in [*(f"B{n}/S" for n in range(1, 9)), *(f"B/S{n}" for n in range(9))]:
        expected = naive_step(frozenset(every), rule, 0)
        assert advanced(every, PlainCase(circuit(rule, kernel)), 1) == expected, rule


@pytest.mark.parametrize("rule", ["B3/S23", "B38/S23", "B34c/S23"])
def test_ash_which_stops_a_kernel_early(kernel, rule):
    ash = set(soup(7, 100).advance(500).cells())
    for cells, count in [(ash, 16), (ash, 29), (set(hl.named("pulsar").cells()), 16)]:
        expected = frozenset(cells)
        for generation in range(count):
            expected = naive_step(expected, rule, generation)
        assert advanced(cells, PlainCase(circuit(rule, kernel)), count) == expected
        assert on_tiles(cells, circuit(rule, kernel), count) == expected


@every_rule
@pytest.mark.parametrize("logs_all", [True, False])
@pytest.mark.parametrize("has_wall", [True, False])
def test_walls_and_changes(kernel, rule, logs_all, has_wall):
    base_case = layers.LayeredCase(circuit(rule, kernel), logs_all)
    start = cells = moved(soup_cells(2, 36), -18, -18)
    wall = {(x, y) for x in range(-21, 21) for y in range(-21, 21) if {x, y} & {-21, 20}}
    watched = set() if logs_all else moved(soup_cells(3, 60), -30, -30)
    stacked = layers.stack(tree(start), tree(wall if has_wall else ()), tree(watched))
    changed = set()
    for generation in range(19):
        cells = naive_step(frozenset(cells), f"{rule}:P40,40" if has_wall else rule, generation)
        changed |= cells ^ start
        later = jumps.advance(stacked, base_case, generation + 1)
        assert set(scan.cells(layers.cells_of(later))) == cells
        room = (-20, -20, 40, 40) if has_wall else None
        assert on_tiles(start, circuit(rule, kernel), generation + 1, room) == cells
        assert set(scan.cells(layers.log_of(later))) == (changed if logs_all else watched - changed)


@pytest.mark.parametrize(
    "rule",
    [
        *("345/2/4", "08/28/3", "2-a3/2ce3/256", "23/3/5"),
        *("LifeHistory", "B2/S34HSuper", "B3/S2-i3Investigator"),
    ],
)
def test_states(kernel, rule):
    model = model_of(hl.Rule(rule))
    base = Circuit(model.transitions, model.transitions, kernel, model.states.number)
    base_case = PlanesCase(base, model.states.family, model.states.number, model.felt, None)
    chance = random.Random(0)
    cells = {
        c: chance.choice([1, chance.randrange(1, model.states.number)])
        for c in moved(soup_cells(4, 40), 10, 44)
    }
    start = cells_of(hl.Pattern.from_cells(cells, rule)).trees
    for generation in range(17):
        cells = hl.naive.step_states(cells, rule)
        later = jumps.advance(stack_all(list(start)), base_case, generation + 1)
        assert {(x, y): state for x, y, state in Planes(unstack(later, len(start)))} == cells
        if model.states.family == "generations":
            on_board = stepper.advance(Planes(start), base, generation + 1)[0]
            assert {(x, y): state for x, y, state in on_board} == cells


@pytest.mark.parametrize("shape", ["M", "C", "L", "WL", "W,"])
def test_running_sums(kernel, shape, monkeypatch):
    monkeypatch.setattr("hashlife.core.kernels.circuit._CHOSEN", kernel)
    chance = random.Random(shape)
    for rule in (random_ranged(chance, shape) for _ in range(3)):
        cells = random_states(chance, rule, soup_cells(5, 40, 6))
        later = hl.Pattern.from_cells(cells, rule).advance(1)
        assert states_in(later) == hl.naive.step_states(cells, rule)
