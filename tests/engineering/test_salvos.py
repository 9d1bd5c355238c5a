"""Slow salvos, against a plain search, and ships that are placed by lane and timing."""

import random
import re
from functools import partial
from itertools import islice, product

import pytest

import hashlife as hl

BLOCK = hl.named("block")


def phases(pattern):
    return frozenset([pattern, pattern.advance(1)])


def strikes(target, direction):
    for lane, timing in product(range(-25, 26), (200, 201)):
        end = hl.fate(
            target.with_generation(0) | hl.glider(direction, lane, timing, rule=target.rule)
        )
        if end.lifespan and not end.ships and end.ash.advance(2) == end.ash:
            yield end.ash


@pytest.mark.parametrize(
    ("target", "direction"),
    [(BLOCK.shift(3, -2), "SE"), (hl.named("blinker").with_rule("B38/S23"), "NE")],
)
def test_two_gliders_make_what_a_plain_search_says(target, direction):
    first = list(strikes(target, direction))
    small = {each for each in first if 0 < each.population <= 12}
    expected = {
        phases(each) for each in first + [ash for each in small for ash in strikes(each, direction)]
    }
    recipes = list(hl.slow_salvos(target, 2, direction=direction, max_population=12))
    clean = [each for each in recipes if not any(code[:2] == "xq" for code in each.census)]
    found = [phases(each.product) for each in clean if each.product.advance(2) == each.product]
    assert len(found) == len(set(found)) and set(found) == expected - {phases(target)}


@pytest.mark.parametrize("direction", ["SE", "SW", "NW", "NE"])
def test_every_recipe_builds_what_it_says(direction):
    recipes = list(hl.slow_salvos(BLOCK.shift(-7, 2), 3, direction=direction, max_population=12))
    for recipe in random.Random(1).sample(recipes, 8):
        for built in hl.salvo(recipe), hl.salvo(recipe, 3000):
            end = hl.fate(built)
            assert end.census == recipe.census
            assert end.ash == recipe.product.advance(end.ash.generation)
            ships = sorted(hl.ships(built), key=lambda ship: ship.timing)
            assert [ship.lane for ship in ships] == [lane for lane, _ in recipe.gliders]


def test_a_salvo_is_as_close_as_is_safe():
    recipe = next(
        each for each in hl.slow_salvos(BLOCK, 2, makes="block", cleanly=True) if each.gliders[1:]
    )
    first, second = sorted(ship.timing for ship in hl.ships(hl.salvo(recipe)))
    assert hl.salvo(recipe, second - first) == hl.salvo(recipe)
    with pytest.raises(hl.InputError, match="too soon"):
        hl.salvo(recipe, second - first - 1)


def test_an_active_shape_as_the_outcome():
    recipes = list(hl.slow_salvos(BLOCK, 1, makes="pi-heptomino"))
    assert 0 < len(recipes) < len(list(hl.slow_salvos(BLOCK, 1)))
    for each in recipes:
        history = hl.series(hl.salvo(each), range(200))
        assert any(hl.find(now, hl.named("pi-heptomino"), orientations=True) for now in history)


def test_any_workers_and_a_checkpoint_give_the_same(tmp_path):
    search, path = (
        partial(hl.slow_salvos, BLOCK, 3, makes="beehive", max_population=24),
        tmp_path / "salvos.json",
    )
    whole, reports = list(search(jobs=1)), []
    assert list(search(jobs=2, progress=reports.append)) == whole
    assert (reports[-1].found, reports[-1].total) == (len(whole), reports[-1].tried)
    stopped = search(checkpoint=path, jobs=1)
    assert list(islice(stopped, 20)) == whole[:20]
    stopped.close()
    assert list(search(checkpoint=path, jobs=1)) == whole
    with pytest.raises(hl.InputError, match="another search"):
        list(search(checkpoint=path, cleanly=True))


@pytest.mark.parametrize(
    "target", [hl.named("glider"), hl.Pattern(), hl.named("acorn"), BLOCK.with_rule("B2/S3")]
)
def test_what_is_no_target(target):
    with pytest.raises(hl.InputError):
        hl.slow_salvos(target, 1)


@pytest.mark.parametrize(
    ("name", "ways"),
    [("glider", ["NE", "SW"]), ("lwss", "NESW"), ("loafer", "NW"), ("Canada goose", ["SE"])],
)
def test_any_ship_has_the_lane_and_timing_that_it_is_given(name, ways):
    chance = random.Random(name)
    for way in ways:
        lane, timing = chance.randint(-50, 50), chance.randint(-(10**20), 10**20)
        placed = hl.ship(hl.named(name).advance(chance.randrange(9)), way, lane, timing)
        (ship,) = hl.ships(placed)
        assert (ship.direction, ship.lane, ship.timing, placed.generation) == (way, lane, timing, 0)
        assert name != "glider" or placed == hl.glider(way, lane, timing)
    with pytest.raises(hl.InputError, match="not 'up'"):
        hl.ship(hl.named(name), "up")


@pytest.mark.parametrize(
    ("name", "gliders"), [("block", [(-4, 0), (-13, 0), (-14, 0)]), ("blinker", [(0, 1), (-3, 0)])]
)
def test_a_glider_waits_for_a_reaction_that_lies_in_its_way(name, gliders):
    recipe = hl.Recipe(hl.named(name), "SE", gliders)
    close, far = (hl.salvo(recipe, each).advance(10**8) for each in (None, 10**7))
    assert hl.fate(close).ash == hl.fate(far).ash


def test_a_recipe_checks_its_parts():
    for target, gliders in ("block", [(0, 0)]), (BLOCK, [-5, 5]), (BLOCK, "-5:0"):
        with pytest.raises(TypeError, match=r"expected a Pattern|lane and timing"):
            hl.Recipe(target, "SE", gliders)


@pytest.mark.parametrize(("rule", "words"), [("B3/S23:T50,50", "plane"), ("B2/S34H", "glider")])
def test_a_salvo_refuses_the_rules_that_its_search_does(rule, words):
    with pytest.raises(hl.InputError, match=words) as refused:
        hl.slow_salvos(BLOCK.with_rule(rule), 1)
    with pytest.raises(hl.InputError, match=re.escape(str(refused.value))):
        hl.salvo(hl.Recipe(BLOCK.with_rule(rule), "SE", [(-5, 0)]))
