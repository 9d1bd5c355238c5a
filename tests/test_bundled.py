"""Each bundled pattern does what it is known for."""

import pytest

import hashlife as hl

# Population, period and displacement.
PERIODIC = {
    "block": (4, 1, 0, 0),
    "beehive": (6, 1, 0, 0),
    "loaf": (7, 1, 0, 0),
    "boat": (5, 1, 0, 0),
    "eater": (7, 1, 0, 0),
    "tub": (4, 1, 0, 0),
    "ship": (6, 1, 0, 0),
    "pond": (8, 1, 0, 0),
    "barge": (6, 1, 0, 0),
    "long-boat": (7, 1, 0, 0),
    "mango": (8, 1, 0, 0),
    "snake": (6, 1, 0, 0),
    "aircraft-carrier": (6, 1, 0, 0),
    "eater-2": (19, 1, 0, 0),
    "clock": (6, 2, 0, 0),
    "figure-eight": (18, 8, 0, 0),
    "queen-bee-shuttle": (20, 30, 0, 0),
    "blinker": (3, 2, 0, 0),
    "toad": (6, 2, 0, 0),
    "beacon": (8, 2, 0, 0),
    "pulsar": (48, 3, 0, 0),
    "pentadecathlon": (12, 15, 0, 0),
    "glider": (5, 4, 1, 1),
    "lwss": (9, 4, -2, 0),
    "mwss": (11, 4, -2, 0),
    "hwss": (13, 4, -2, 0),
}
# Lifespan and final population.
METHUSELAHS = {
    "r-pentomino": (1103, 116),
    "acorn": (5206, 633),
    "diehard": (130, 0),
    "herschel": (128, 24),
    "b-heptomino": (148, 28),
    "pi-heptomino": (173, 55),
    "century": (103, 15),
}
# The period of the growth, once it is steady.
GUNS = {"gosper-gun": 30, "simkin-gun": 120}
PUFFERS = {"puffer-train": 140, "switch-engine": 288}


def test_every_pattern_is_tested_and_described():
    assert set(hl.names()) == {*PERIODIC, *METHUSELAHS, *GUNS, *PUFFERS, "max", "queen-bee"}
    assert all(hl.named(name).name and len(hl.named(name).comments) == 1 for name in hl.names())


@pytest.mark.parametrize("name", PERIODIC)
def test_periodic(name):
    population, period, dx, dy = PERIODIC[name]
    pattern = hl.named(name)
    assert pattern.population == population
    assert [t for t in range(1, period + 1) if pattern.advance(t) == pattern.shift(dx, dy)] == [
        period
    ]


def test_the_eater_eats_a_glider():
    eater = hl.named("eater")
    assert (eater | hl.named("glider").shift(-10, -10)).advance(100) == eater


def test_a_name_is_that_of_its_apgcode():
    found = {name: hl.identify(hl.named(name)).name for name in PERIODIC}
    unlike = {name for name, common in found.items() if common != name.replace("-", " ")}
    assert unlike == {"eater", "queen-bee-shuttle", "lwss", "mwss", "hwss"}


def test_eater_2_eats_on_four_lanes():
    eater = hl.named("eater-2")
    left = [(eater | hl.glider("SE", lane, 40)).advance(200) for lane in range(-20, 20)]
    assert left.count(eater) == 4


def test_the_queen_bee_turns_round():
    bee = hl.named("queen-bee")
    assert hl.find(bee.advance(15), bee.transform("flip_x")).count == 1


def test_the_b_heptomino_becomes_a_herschel():
    later = hl.named("b-heptomino").advance(20)
    assert later.population == 11
    assert hl.find(later, hl.named("herschel"), orientations=True).count == 1


@pytest.mark.parametrize("name", METHUSELAHS)
def test_methuselahs(name):
    lifespan, population = METHUSELAHS[name]
    pattern = hl.named(name)
    assert pattern.advance(lifespan - 1).population != population
    assert pattern.advance(lifespan).population == population
    assert pattern.advance(lifespan + 10**6).population == population


@pytest.mark.parametrize("name", GUNS)
def test_guns(name):
    gun = hl.named(name)
    later = gun.advance(1000 * GUNS[name])
    assert gun < later and later.population == gun.population + 1000 * 5


@pytest.mark.parametrize("name", PUFFERS)
def test_puffers_move_and_grow_steadily(name):
    stages = [hl.named(name).advance(PUFFERS[name] * 600 * n) for n in (1, 2, 3)]
    a, b, c = (stage.population for stage in stages)
    assert c - b == b - a > 0
    assert stages[2].bounding_box.width > stages[0].bounding_box.width + 10_000


def test_max_grows_quadratically():
    assert hl.named("max").advance(10**12).population / 10**24 == pytest.approx(1 / 4)


def test_names_are_forgiving():
    assert hl.named("Gosper Gun") == hl.named("gosper-gun")
    with pytest.raises(hl.InputError, match="did you mean glider"):
        hl.named("glidr")
    with pytest.raises(hl.InputError, match="no bundled pattern"):
        hl.named("../patterns/glider")
