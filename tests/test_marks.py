"""`Pattern` with more than two states, against dicts of cells."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest
from helpers import STATE_FAMILIES, clumps, random_state_rule, random_states, states_in
from hypothesis import given, settings, strategies as st

import hashlife as hl

GLIDER, BLOCK = hl.named("glider"), hl.named("block")
MARKED = hl.Pattern("x = 5, y = 1, rule = LifeHistory\nABCDE!", marks=True)


@settings(max_examples=settings().max_examples // 2)
@given(clumps(8), st.integers(), st.sampled_from(STATE_FAMILIES))
def test_states_are_carried(cells, seed, family):
    rule = random_state_rule(chance := random.Random(seed), family)
    states = random_states(chance, rule, cells)
    pattern = hl.Pattern.from_cells(states, rule)
    assert (states_in(pattern), pattern.population) == (states, len(states))
    assert pattern.populations == Counter(states.values())
    chosen = chance.sample(range(1, pattern.rule.states), 2)
    assert set(pattern.select(*chosen).cells()) == {c for c in states if states[c] in chosen}

    turned = {(-y + 3, x + 2**70): state for (x, y), state in states.items()}
    assert states_in(pattern.transform("rcw").shift(3, 2**70)) == turned
    left, top, width, height = box = pattern.bounding_box or (0, 0, 0, 0)
    part = {(x, y): state for (x, y), state in states.items() if x > left}
    assert states_in(pattern.crop((left + 1, top, width, height))) == part

    array = pattern.to_numpy()
    assert {(left + x, top + y): array[y, x] for y, x in np.argwhere(array).tolist()} == states
    copies = [
        hl.Pattern.from_numpy(array, rule, x=box[0], y=box[1]),
        pickle.loads(pickle.dumps(pattern)),
    ]
    assert {*copies, pattern} == {pattern} and copies[0].digest() == pattern.digest()


def test_patterns_that_differ_only_in_a_state_differ():
    variants = [MARKED.paint(BLOCK.shift(0, 5), state) for state in range(7)]
    assert len(set(variants)) == len({each.digest() for each in variants}) == 7
    assert variants[0] == MARKED and str(variants[4]).endswith("DD...\nDD...")
    assert (
        len({MARKED.transform(way).digest(ignore_orientation=True) for way in ("rcw", "flip_x")})
        == 1
    )


def test_live_cells_and_other_rules():
    assert MARKED.live == hl.Pattern("obobo!") == MARKED.with_rule("Life") == MARKED.live.live
    assert states_in(MARKED.with_rule("LifeSuper")) == states_in(MARKED)
    assert hl.Pattern("ABA!", "/2/3").live == hl.Pattern("obo!", "B2/S")
    assert GLIDER.with_rule("LifeHistory").populations == {1: 5} == GLIDER.populations
    with pytest.raises(hl.InputError, match="state 5"):
        MARKED.with_rule("/2/5")


def test_set_operators():
    a, b = (hl.Pattern(text, "345/2/4") for text in ("ABC!", ".2A.C!"))
    texts = [str(each.normalized()) for each in (a | b, b | a, a & b, a - b, a ^ b)]
    assert texts == ["AAA.C", "ABC.C", "BC", "A", "A...C"]
    assert a & b < a and not a & b <= b


def test_a_base_pattern_combines_with_a_marked_one_and_dead_marks_hide_nothing():
    row = hl.Pattern("6o!")
    assert str(MARKED | row) == str(row | MARKED) == "AACCEA"
    assert MARKED | MARKED.live == MARKED and MARKED.select(2, 3) <= MARKED
    assert str(row | hl.Pattern("F!", "LifeHistory")) == "FAAAAA"
    assert str(MARKED - MARKED.select(2, 3)) == "A..DE" and (row & MARKED).rule == row.rule
    with pytest.raises(hl.InputError, match="different rules"):
        MARKED | row.with_rule("B36/S23")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: MARKED.select(0),
        lambda: MARKED.select(7),
        lambda: MARKED.paint(BLOCK, -1),
        lambda: GLIDER.paint(BLOCK, 2),
        lambda: hl.Pattern.from_cells({(0, 0): 3}, "/2/3"),
        lambda: hl.Pattern.from_numpy([[1, 259]], "/2/9"),
        lambda: hl.Pattern.from_numpy([[1.5]], "/2/9"),
    ],
)
def test_a_state_that_the_rule_lacks_is_refused(attempt):
    with pytest.raises(hl.InputError, match="state"):
        attempt()
