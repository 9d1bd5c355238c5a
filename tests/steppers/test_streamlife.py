"""StreamLife against plain Hashlife, on streams that pass, graze and crash."""

import random

import pytest
from helpers import command, run_json
from hypothesis import given, settings, strategies as st

import hashlife as hl
from hashlife.core.store import audit
from hashlife.pattern import tree_of
from hashlife.rules import transitions_of
from hashlife.rules.transitions import SYMMETRIES
from hashlife.runtime.memory import STORE
from hashlife.steppers.auto import choices_of
from hashlife.steppers.hashlife import base_cases_of
from hashlife.steppers.tiles import race

# Each goes south-east or east, by so much in four generations.
SHIPS = {
    "glider": ("bo$2bo$3o!", 1, 1),
    "lwss": ("o2bo$4bo$o3bo$b4o!", 2, 0),
    "hwss": ("2b2o$o4bo$6bo$o5bo$b6o!", 2, 0),
}


def chooser(rule="B3/S23"):
    return choices_of(base_cases_of(transitions_of(hl.Rule(rule)))[0])[1]


def stream(chance, ship, count, least_gap, rule="B3/S23"):
    """Return ships at irregular times, all on one lane and short of the origin."""
    text, dx, dy = SHIPS[ship]
    phases = [list(hl.Pattern(text).advance(n).cells()) for n in range(4)]
    cells, time = [], -100
    for _ in range(count):
        time -= least_gap + chance.choice([0, 1, 2, 3, chance.randrange(200)])
        cells += [(x + time // 4 * dx, y + time // 4 * dy) for x, y in phases[time % 4]]
    return hl.Pattern.from_cells(cells, rule)


def opposed(chance, ship, apart, count=40, least_gap=30, rule="B3/S23"):
    back = stream(chance, ship, count, least_gap, rule).transform("rot180")
    return stream(chance, ship, count, least_gap, rule) | back.shift(0, apart)


def check(start, count):
    """Compare StreamLife with Hashlife. Return the result, and the shortcuts that it took."""
    case = chooser(start.rule.with_grid(None)).stream_case
    before = case.shortcuts
    later = start.advance(count, algorithm="streamlife")
    assert later == start.advance(count, algorithm="hashlife")
    return later, case.shortcuts - before


@pytest.mark.parametrize("ship", SHIPS)
def test_streams_at_every_spacing(ship):
    chance, crashes, passes = random.Random(ship), 0, 0
    for apart in range(-24, 25):
        start = opposed(chance, ship, apart, 12, 40).transform(chance.choice(list(SYMMETRIES)))
        start = start.shift(chance.randrange(512), chance.randrange(512))
        later, shortcuts = check(start, 2048)
        has_passed = later.population == start.advance(4).population == start.population
        crashes, passes = crashes + (not has_passed), passes + (has_passed and shortcuts > 0)
    assert crashes > 5 and passes > 20


@pytest.mark.parametrize("ship", SHIPS)
def test_two_ships_that_meet_deep_inside_a_jump(ship):
    """Try every lane and phase. The ships become a pair long before they come near."""
    text, dx, dy = SHIPS[ship]
    forth, crashes = hl.Pattern(text), 0
    for apart in range(-14, 18):
        for phase in range(8):
            back = forth.advance(phase).transform("rot180").shift(700 * dx, 700 * dy + apart)
            later, _ = check(forth | back, 4096)
            crashes += later != forth.advance(4096) | back.advance(4096)
    assert 60 < crashes < 200


@settings(max_examples=60)
@given(
    seed=st.integers(),
    rule=st.sampled_from(["B3/S23", "B38/S238", "B36/S23", "B3/S23-q4z", "B3/S23:T700,900"]),
    count=st.integers(0, 6000) | st.sampled_from([1024, 4096]),
    threads=st.sampled_from([1, 8]),
)
def test_many_streams_and_obstacles(seed, rule, count, threads):
    chance, start = random.Random(seed), hl.Pattern(rule=rule.partition(":")[0])
    ship = chance.choice(list(SHIPS))
    for _ in range(chance.choice([1, 2, 20])):  # More lanes than are told apart.
        apart, gap = chance.randrange(-40, 40), chance.choice([16, 30, 32, 90])
        part = opposed(chance, ship, apart, chance.randrange(1, 12), gap, start.rule)
        if chance.random() < 0.1:
            part = part.transform(chance.choice(list(SYMMETRIES)))
        start |= part.shift(0, chance.randrange(-300, 300))
    for _ in range(chance.randrange(3)):
        block = hl.Pattern("2o$2o!", start.rule)
        start |= block.shift(chance.randrange(-50, 50), chance.randrange(-50, 50))
    if ":" in rule:
        start = start.crop((-350, -450, 700, 900)).with_rule(rule)
    hl.set_threads(threads)
    try:
        check(start, count)
    finally:
        hl.set_threads(None)


def test_traffic_under_a_rule_whose_generations_take_turns():
    ship, shortcuts = hl.Pattern("obo$o!", "B0157/S02"), 0
    assert ship.advance(4) == ship.shift(-2, 0)
    line = ship | ship.shift(40, 0) | ship.advance(2).shift(100, 0)
    for apart in range(-9, 10):
        start = line | line.transform("flip_x").shift(-500, apart)
        shortcuts += check(start, 2048)[1] + check(start.advance(1), 2049)[1]
    assert shortcuts


@pytest.fixture
def fresh_choice():
    choice = chooser()
    before = dict(vars(choice))
    choice.is_streaming, choice.traffic, choice.patience = False, 0.0, 4
    STORE.collect(keep_results=False)
    yield choice
    vars(choice).update(before)


def test_long_streams_are_found_kept_for_a_loop_and_given_up(fresh_choice):
    start = opposed(random.Random(1), "glider", 14, 1500)
    later = fresh_choice.jump(tree_of(start), 2**18, None, "auto")
    assert fresh_choice.is_streaming
    assert later == tree_of(start.advance(2**18, algorithm="streamlife"))
    tree, before = tree_of(start), fresh_choice.stream_case.shortcuts
    for _ in range(4):
        tree = fresh_choice.jump(tree, 3000, None, "auto")
    assert fresh_choice.is_streaming and fresh_choice.stream_case.shortcuts > before
    fresh_choice.jump(tree_of(hl.soup(1, 2000)), 2048, None, "auto")
    assert not fresh_choice.is_streaming


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T900,900"])
def test_changing_over_in_mid_run_changes_nothing(fresh_choice, monkeypatch, rule):
    def change_often(work):
        calls.append(work)
        fresh_choice.is_streaming ^= len(calls) % 3 == 0 and len(calls) < 40

    calls = []
    monkeypatch.setattr(fresh_choice, "_add_work", change_often)
    start = opposed(random.Random(2), "glider", 14, 9) | hl.soup(1, 330).shift(100, -440)
    start = start.crop((-450, -450, 900, 900)).with_rule(rule)
    monkeypatch.setattr(race, "_LONGEST_RACE", 0)
    assert start.advance(5001) == start.advance(5001, algorithm="hashlife") and len(calls) > 6


def test_under_a_small_limit(restore_limit):
    start = opposed(random.Random(3), "glider", 14, 1500) | hl.soup(1, 40).shift(3000, -3000)
    expected = start.advance(60_000, algorithm="streamlife")
    hl.set_memory_limit("2M")
    STORE.collect(keep_results=False)
    before = hl.stats().collections
    assert start.advance(60_000, algorithm="streamlife") == expected
    assert hl.stats().collections > before + 2 and audit.errors(STORE) == []


def test_streams_that_pass_for_longer_than_lanes_can_be_numbered():
    chance = random.Random(4)
    forth, back = stream(chance, "glider", 5, 30), stream(chance, "glider", 5, 30)
    back = back.transform("rot180").shift(2**40, 2**40 + 14)
    later, shortcuts = check(forth | back, 2**44)
    assert shortcuts and later == forth.shift(2**42, 2**42) | back.shift(-(2**42), -(2**42))


def test_with_a_checkpoint(tmp_path):
    start = opposed(random.Random(5), "lwss", 12)
    start.write(source := tmp_path / "streams.rle")
    options = "--algorithm", "streamlife", "--checkpoint", tmp_path / "saved.mc"
    run_json("run", source, "-g", 9001, *options)
    assert hl.read(tmp_path / "saved.mc") == start.advance(9001, algorithm="hashlife")


@pytest.mark.parametrize("rule", ["345/2/4", "WireWorld", "R2,C0,S4-6,B4,NN"])
def test_other_kinds_of_rule_refuse_it(rule):
    done = command("run", "A!", "--rule", rule, "-g", 5, "--algorithm", "streamlife")
    assert done.returncode == 1 and "streamlife" in done.stderr.lower()
