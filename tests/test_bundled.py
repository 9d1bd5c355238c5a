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
METHUSELAHS = {"r-pentomino": (1103, 116), "acorn": (5206, 633), "diehard": (130, 0)}
# The period of the growth, once it is steady.
GUNS = {"gosper-gun": 30, "simkin-gun": 120}
PUFFERS = {"puffer-train": 140, "switch-engine": 288}


def test_every_pattern_is_tested_and_described():
    assert set(hl.names()) == {*PERIODIC, *METHUSELAHS, *GUNS, *PUFFERS, "max"}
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
