"""Collisions, against plain loops."""

import random
from contextlib import closing
from functools import partial, reduce
from itertools import islice, product
from operator import or_

import pytest

import hashlife as hl

BLOCK, EATER = hl.named("block"), hl.named("eater")


def first_hit(whole, parts, limit):
    """The generations until the whole is not its parts, and how it looks just before."""
    for time in range(1, limit):
        parts, later = [part.advance(1) for part in parts], whole.advance(1)
        if later != reduce(or_, parts):
            return time, whole
        whole = later
    return None, None


def keys_of(found):
    keys = [each.pattern.advance(each.start - 1).digest(ignore_orientation=True) for each in found]
    assert len(set(keys)) == len(keys)
    return set(keys)


def swept(target, ways, timings=range(80, 92)):
    keys = set()
    for way, lane, timing in product(ways, range(-14, 15), timings):
        glider = hl.glider(way, lane, timing, rule=target.rule)
        if (target | glider).advance(140) != target.advance(140) | glider.advance(140):
            parts = target.advance(30), glider.advance(30)
            _, before = first_hit(or_(*parts), parts, 111)
            keys.add(before.digest(ignore_orientation=True))
    return keys


@pytest.mark.slow
def test_two_gliders_collide_in_71_ways():
    keys = keys_of(hl.collisions(2))
    assert len(keys) == 71 and keys == swept(hl.glider("SE", 0, 86), ["SW", "NW"], range(56, 116))


@pytest.mark.parametrize(("name", "rule"), [("boat", "B3/S23"), ("toad", "B36/S23")])
def test_a_glider_and_a_target(name, rule):
    target = hl.named(name).with_rule(rule).shift(1, -2)
    found = list(hl.collisions(1, target))
    assert keys_of(found) == swept(target, ["SE", "SW", "NW", "NE"])
    assert all(target < each.pattern and each.fate == hl.fate(each.pattern) for each in found)


def test_a_second_glider_that_joins_in_time_is_listed():
    keys, chance, joined = keys_of(hl.collisions(2, BLOCK, within=2, jobs=2)), random.Random(1), 0
    while joined < 25:
        ways = chance.choices(["SE", "SW", "NW", "NE"], k=2)
        a, b = (hl.glider(way, chance.randint(-6, 6), chance.randint(40, 52)) for way in ways)
        whole = BLOCK | a | b
        start, before = first_hit(whole, [BLOCK, a, b], 70)
        if not start or start < 10 or whole.population < 14:
            continue
        hits = [first_hit(whole, [part, whole - part], start + 3)[0] for part in (BLOCK, a, b)]
        if all(hits):
            assert before.digest(ignore_orientation=True) in keys
            joined += 1


def test_a_reaction_as_the_target_and_another_ship():
    target = hl.named("herschel").shift(5, 5)
    found = list(hl.collisions(1, target, within=3))
    for each in found:
        assert hl.first_interaction(target, each.pattern - target) == each.start
    others = list(hl.collisions(1, BLOCK, ship=hl.named("lwss")))
    assert found and others and all(hl.synthesis(each.pattern).valid for each in others)


def test_an_outcome_by_name_code_or_pattern():
    found = [
        list(hl.collisions(2, makes=each, cleanly=True)) for each in ("block", "xs4_33", BLOCK)
    ]
    assert len(found[0]) == 6 and found[0] == found[1] == found[2]
    assert len(list(hl.collisions(2, makes="block"))) > 6


def test_collisions_resume_from_their_checkpoint(tmp_path):
    path, target, reports = tmp_path / "collisions.json", hl.Pattern("2o$o!").shift(3, -7), []
    search = partial(hl.collisions, 1, target, within=3)
    whole = list(search(progress=reports.append))
    with closing(search(checkpoint=path)) as stopped:
        *_, last = islice(stopped, reports[0].found + 1)  # That is into the second job.
    assert last == whole[reports[0].found]
    resumed = []
    assert list(search(checkpoint=path, progress=resumed.append)) == whole
    assert resumed == reports[1:] and len(resumed) > 1
    assert list(search(checkpoint=path)) == whole

    before = path.read_bytes()
    with pytest.raises(hl.InputError, match="another search"):
        list(search(checkpoint=path, within=2))
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "options", [{"rule": "345/2/4"}, {"rule": "B2/S"}, {"cleanly": True}, {"within": 10**6}]
)
def test_collisions_that_cannot_be_listed(options):
    with pytest.raises(hl.InputError):
        hl.collisions(2, **options)


def test_gliders_that_give_birth_to_one_cell_have_collided():
    found = list(hl.collisions(2, rule="B36/S23"))
    assert len(found) == 71
    sharing = hl.Pattern("o7bo$b2o3b2o$2o5b2o!", "B36/S23").digest(ignore_orientation=True)
    phases = (phase for each in found for phase in hl.series(each.pattern, range(each.start)))
    assert sharing in {phase.digest(ignore_orientation=True) for phase in phases}
    for each in found:
        ships = [ship.pattern for ship in hl.ships(each.pattern)]
        assert hl.first_interaction(*ships) == each.start


def shows(pattern, shape, last):
    return any(
        hl.find(each, shape, orientations=True) for each in hl.series(pattern, range(last + 1))
    )


@pytest.mark.parametrize(("name", "by"), [("pi-heptomino", 20), ("b-heptomino", 14)])
def test_an_active_shape_is_seen_in_time(name, by):
    expected = [each for each in hl.collisions(2) if shows(each.pattern, hl.named(name), by)]
    assert list(hl.collisions(2, makes=name, by=by)) == expected
    assert expected


def test_an_outcome_is_what_the_fates_say():
    every = list(hl.collisions(2, BLOCK, within=0))
    for code in "xs6_696", "xq4_153":
        expected = [each for each in every if code in (each.fate.census or ())]
        assert expected and list(hl.collisions(2, BLOCK, within=0, makes=code)) == expected


def test_a_constellation_must_lie_just_so():
    light = hl.named("traffic light")
    found = list(hl.collisions(2, makes="traffic light", cleanly=True))
    assert len(found) == 3
    assert all(hl.find(each.fate.ash, light, phases=True) for each in found)
    loose = hl.Pattern("3o5b3o5b3o5b3o!")
    assert len(list(hl.collisions(2, makes=loose))) > len(list(hl.collisions(2, makes=light)))


@pytest.mark.parametrize(("ways", "count"), [(("SE", "NW"), 33), (("ne", "NW"), 38)])
def test_directions(ways, count):
    found = list(hl.collisions(2, directions=ways))
    assert len(keys_of(found)) == count
    for each in found:
        assert {ship.direction for ship in hl.ships(each.pattern)} == {way.upper() for way in ways}


def test_one_direction_at_a_target_that_stays_as_given():
    boat = hl.named("boat").shift(1, -2)
    found = list(hl.collisions(1, boat, directions="NE"))
    assert keys_of(found) == swept(boat, ["NE"])
    assert all(hl.ships(each.pattern - boat)[0].direction == "NE" for each in found)
    with pytest.raises(hl.InputError, match="directions"):
        hl.collisions(2, directions="N")
