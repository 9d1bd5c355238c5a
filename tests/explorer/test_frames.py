"""What the page is sent, against the cells themselves."""

import random
from collections import defaultdict

import pytest

import hashlife as hl
from hashlife.explorer.frames import FULL, Viewport, frame, squares


def scattered(chance, rule, far):
    states, spread = hl.Rule(rule).states, chance.choice([20, 300, 5000])
    cells = {
        (far + chance.randint(-spread, spread), chance.randint(-spread, spread) - far): state
        for state in chance.choices(range(1, states), k=400)
    }
    return hl.Pattern.from_cells(cells, rule), cells, spread


def viewport_on(chance, level, far, spread):
    x, y = (at + chance.randint(-spread, 0) for at in (far, -far))
    return Viewport(level, x >> level, y - 1 >> level, chance.randint(1, 90), chance.randint(1, 90))


def by_square(cells, viewport):
    found = defaultdict(dict)
    for (x, y), state in cells.items():
        column, row = (
            (x >> viewport.level) - viewport.column,
            (y - 1 >> viewport.level) - viewport.row,
        )
        if 0 <= column < viewport.columns and 0 <= row < viewport.rows:
            found[row, column][x, y] = state
    return found


def inked(pixels):
    return {place: int(pixels[place]) for place in zip(*pixels.nonzero(), strict=True)}


@pytest.mark.parametrize("far", [0, 10**30])
def test_two_states_count_the_quarters_that_have_cells(far):
    chance, seen = random.Random(far), 0
    for level in [*range(12), *range(12), 120]:
        pattern, cells, spread = scattered(chance, "B3/S23", far)
        viewport = viewport_on(chance, level, far, spread)
        expected = {
            place: len({(x >> level - 1, y - 1 >> level - 1) for x, y in its}) if level else FULL
            for place, its in by_square(cells, viewport).items()
        }
        assert inked(squares(pattern, viewport)) == expected
        seen += len(expected)
    assert seen > 300


@pytest.mark.parametrize("rule", ["345/2/4", "/2/200", "LifeHistory", "WireWorld", "JvN29"])
def test_more_states_show_one_that_is_there(rule):
    chance, seen = random.Random(rule), 0
    for level in [0, 0, *range(11)]:
        pattern, cells, spread = scattered(chance, rule, far := chance.choice([0, 2**70]))
        viewport = viewport_on(chance, level, far, spread)
        shown, expected = inked(squares(pattern, viewport)), by_square(cells, viewport)
        assert shown.keys() == expected.keys()
        for place, its in expected.items():
            if level and rule == "LifeHistory" and any(state % 2 for state in its.values()):
                assert shown[place] % 2
            else:
                assert shown[place] in its.values()
        seen += len(expected)
    assert seen > 100


def test_a_frame_has_only_the_part_of_the_view_that_has_cells():
    glider = hl.named("glider").shift(10**40, 7)
    viewport = Viewport(0, 10**40 - 500, -500, 1000, 1000)
    fields, data = frame(viewport, [(glider, glider.bounding_box)])
    assert (fields["x"], fields["y"], fields["columns"], fields["rows"]) == (str(10**40), "7", 8, 3)
    assert data == bytes([0b111, *FULL * glider.to_numpy((10**40, 7, 8, 3)).ravel()])
    assert frame(viewport._replace(column=0), [(glider, glider.bounding_box)])[1] == b""
