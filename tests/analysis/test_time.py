"""Series, envelope, stator, first change and growth, against the naive stepper."""

import json
import random
import subprocess
from fractions import Fraction
from itertools import count, islice, pairwise

import pytest
from golly import COLLECTION, needs_golly
from helpers import (
    COMMAND,
    FAMILIES,
    GRIDS,
    clumps,
    command,
    naive_advance,
    random_world,
    run_json,
    totalistic_rules,
)
from hypothesis import given, settings, strategies as st

import hashlife as hl
from hashlife.analysis.sampling import spread

GUN, GLIDER, BLOCK = hl.named("gosper-gun"), hl.named("glider"), hl.named("block")


def check_against_naive(cells, rule, start, generations, chance):
    pattern = hl.Pattern.from_cells(cells, rule).advance(start)
    states = [naive_advance(cells, rule, start)]
    for generation in range(start, start + generations):
        states.append(naive_advance(states[-1], rule, 1, generation))

    times = sorted(chance.choices(range(generations + 1), k=4))
    assert [set(later.cells()) for later in hl.series(pattern, times)] == [states[t] for t in times]
    ever = set.union(*states)
    assert set(hl.envelope(pattern, generations).cells()) == ever
    assert set(hl.stator(pattern, generations).cells()) == set.intersection(*states)
    for _ in range(4):
        x, y = chance.choice(sorted(ever) or [(0, 0)])
        box = hl.Box(x - 1, y - 1, chance.randrange(4), chance.randrange(4))
        mask = {(x + chance.randint(-3, 3), y + chance.randint(-3, 3)) for _ in range(2)}
        for region, inside in (box, box), (hl.Pattern.from_cells(mask), mask):
            changes = (
                t for t, now in enumerate(states) if any(c in inside for c in now ^ states[0])
            )
            assert hl.first_change(pattern, region, generations) == next(changes, None)


@settings(max_examples=40)
@given(clumps(7), totalistic_rules, st.integers(0, 40))
def test_anywhere_on_the_plane(cells, rule, generations):
    check_against_naive(cells, rule, 0, generations, random.Random(generations))


@pytest.mark.parametrize("grid", ["", *GRIDS])
@pytest.mark.parametrize("family", FAMILIES)
def test_every_rule_on_every_grid(family, grid):
    chance = random.Random(family + grid)
    rule, cells = random_world(chance, family, grid, [3, 4, 6, 9])
    finite = grid and "0" not in grid
    check_against_naive(
        cells, rule, chance.randrange(2), chance.randrange(90 if finite else 20), chance
    )


def test_a_long_run_of_life():
    check_against_naive(set(hl.named("r-pentomino").cells()), "B3/S23", 0, 300, random.Random(1))


def test_the_gun():
    assert [hl.envelope(GUN, n).population for n in (1000, 5000, 10**9)] == [
        1184,
        5184,
        10**9 + 184,
    ]
    assert hl.first_change(GUN, hl.Box(1000, 950, 100, 100), 3930) == 3930
    assert hl.first_change(GUN, hl.Box(1000, 950, 100, 100), 3929) is None


def test_a_glider_that_crosses_and_is_gone():
    near = hl.first_change(GLIDER, hl.Box(10, 10, 1, 1))
    assert hl.first_change(GLIDER, hl.Box(10**15 + 10, 10**15 + 10, 1, 1)) == near + 4 * 10**15


def test_an_envelope_under_a_tiny_cap(restore_limit):
    soup = hl.soup(3, 300)
    expected = hl.envelope(soup, 1500).digest()
    hl.set_memory_limit("3M")
    collections = hl.stats().collections
    assert hl.envelope(soup.shift(1, 1), 1500).shift(-1, -1).digest() == expected
    assert hl.stats().collections > collections


def test_a_series_is_lazy_and_must_rise():
    assert [later.generation for later in islice(hl.series(GUN, count(0, 7)), 3)] == [0, 7, 14]
    with pytest.raises(hl.InputError, match="3 follows 5"):
        list(hl.series(GUN, [5, 3]))


@given(st.integers(0, 300) | st.integers(0, 10**400), st.integers(1, 200), st.booleans())
def test_samples_rise_to_the_end(last, samples, log):
    times = list(spread(last, samples, log))
    assert len(times) == min(samples, max(1, last + 1 - log)) and times[-1] == last
    assert all(0 <= a < b for a, b in pairwise(times))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (GUN, (1, 30, Fraction(1, 6), 0, "gun", {"xq4_153": Fraction(1, 30)})),
        (
            hl.named("switch-engine"),
            (1, 144, Fraction(1, 9), 564, "puffer", {"xs4_33": Fraction(1, 36)}),
        ),
        (hl.named("max"), (2, 4, Fraction(1, 4), 2, None, None)),
        (hl.named("acorn"), (0, 1, 633, 5206, None, None)),
        (hl.Pattern(), (0, 1, 0, 0, None, None)),
        (hl.Pattern("o!", "B12345678/S012345678"), (2, 1, 4, 0, None, None)),
        (hl.Pattern("o!", "W50"), (2, 1, Fraction(1, 2), 0, None, None)),
    ],
)
def test_growth_laws(pattern, expected):
    law = hl.growth(pattern)
    assert (law.degree, law.period, law.rate, law.start, law.kind, law.emits) == expected
    for t in [*range(law.start, law.start + 300), 10**20 + 12345]:
        assert law.population_at(t) == pattern.advance(t).population
    if t := max(law.start - 1, 0):
        polynomial = law.polynomials[t % law.period]
        assert sum(c * t**n for n, c in enumerate(polynomial)) != pattern.advance(t).population
        with pytest.raises(hl.InputError, match="holds only from"):
            law.population_at(t)


def test_a_law_that_breaks_later_is_no_law():
    assert "not found within 1000000" in str(hl.growth(GLIDER | BLOCK.shift(10**9, 10**9)))
    assert hl.growth(GLIDER | BLOCK.shift(10**4, 10**4)).start == 39990


@pytest.mark.parametrize("more", [0, 150_000])
def test_a_brief_reflection_delays_the_start(more):
    reflector = hl.Pattern("2b6o$bo6bo$o8bo$bo6bo$2b6o!")
    pattern = GLIDER | reflector.shift(1520 + more, 1511 + more)
    law = hl.growth(pattern)
    assert 6053 < law.start - 4 * more < 6100


def test_a_bystander_and_a_long_stream():
    shuttle = hl.Pattern("9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!")
    assert hl.growth(hl.named("switch-engine") | shuttle.shift(0, 900)).kind == "puffer"
    assert hl.growth(GUN.advance(10**7), 1000).kind == "unknown"


def test_a_gun_beside_a_puffer_is_neither():
    law = hl.growth(GUN.transform("rot180").shift(-500, 900) | hl.named("switch-engine"))
    assert (law.kind, set(law.names.values())) == ("other", {"glider", "block"})


def test_growth_gives_up_on_chaos_and_refuses_a_finite_grid():
    assert hl.growth(hl.soup(1, rule="Seeds"), max_nodes=300).outgrown
    with pytest.raises(hl.InputError, match="finite grid"):
        hl.growth(GLIDER.with_rule("B3/S23:T9,9"))


def test_a_far_check_that_meets_chaos_is_given_up():
    """A glider lights an explosion, long after a steady population has suggested a law."""
    fuse = (GLIDER | BLOCK.shift(10**9 + 2, 10**9)).with_rule("B3/S236")
    assert hl.growth(fuse, max_nodes=500).outgrown


@needs_golly
@pytest.mark.parametrize(
    ("name", "degree", "kind"),
    [
        ("Breeders/spacefiller", 2, None),
        ("Rakes/basic-rakes", 1, "rake"),
        ("Puffers/pi-fuse-puffer", 1, "other"),
        ("Miscellaneous/sawtooth6b", None, None),
        ("Miscellaneous/twinprimes", None, None),
    ],
)
def test_gollys_patterns(name, degree, kind):
    law = hl.growth(hl.read(COLLECTION / f"Life/{name}.rle"), 10**4 if "twin" in name else 10**6)
    assert (law.degree, law.kind) == (degree, kind)


def test_the_commands(tmp_path):
    assert command("series", "diehard", "-g", 200, "--every", 130).stdout.splitlines() == [
        "generation,population,x,y,width,height",
        "0,7,0,0,8,3",
        "130,0,,,0,0",
    ]
    assert command("series", "glider", "-g", 3, "--log").stdout.count("\n") == 4
    lines = command("series", "glider", "-g", 8, "--samples", 3, "--window", "0,0,3,3", "--json")
    assert [json.loads(line)["population"] for line in lines.stdout.splitlines()] == [5, 1, 0]
    found = run_json("envelope", "blinker", "-g", 9, "--stator", "-o", tmp_path / "a.rle")
    assert (found["generation"], found["population"]) == (9, 1) and hl.read(tmp_path / "a.rle")
    later = GUN.advance(30).to_rle()
    assert run_json("when", "-", "--window", "1000,950,100,100", stdin=later)["generation"] == 3930
    assert run_json("when", "block", "--window", "0,0,1,1", "--limit", 5) == {
        "generation": None,
        "searched": 5,
    }
    law = run_json("growth", "gosper-gun")
    assert (law["degree"], law["period"], law["rate"], law["emits"]) == (
        1,
        30,
        "1/6",
        {"xq4_153": "1/30"},
    )


def test_a_closed_pipe_ends_a_series_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "series", "glider", "-g", "1e30"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    "arguments",
    [
        ["series"],
        ["series", "-g", 9, "--every", 0],
        ["series", "-g", 9, "--every", 2, "--log"],
        ["plot", "-g", 9, "--every", 2, "--samples", 2, "-o", "a.png"],
        ["series", "-g", 9, "--every", 2, "--samples", 2],
        ["envelope"],
        ["when"],
    ],
)
def test_bad_usage(arguments):
    done = command(*arguments, "glider")
    assert (done.returncode, done.stdout) == (2, "")
