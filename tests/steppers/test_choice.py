"""The tile stepper on large patterns, and changing over between it and Hashlife."""

import random
from itertools import count

import pytest
from helpers import ALGORITHMS, FAMILIES, GRIDS, command, random_world, run_json, soup

import hashlife as hl
from hashlife.core.stepping import jumps
from hashlife.runtime.memory import STORE
from hashlife.steppers import auto
from hashlife.steppers.tiles import race


@pytest.fixture
def erratic_clock(monkeypatch):
    """Fake the times, so that the choice changes often. Return a list of the runs on tiles."""
    chance, tile_runs, advance = random.Random(0), [], race.stepper.advance
    ticks = count()
    monkeypatch.setattr(race, "perf_counter", lambda: next(ticks) ** 2 * 1e-3)

    def briefly(tree, circuit, generations, report, room, seconds=None):
        tile_runs.append(generations)
        if seconds is None:
            return advance(tree, circuit, generations, report, room)
        return advance(tree, circuit, generations, report, room, chance.choice([1e-5, 1e-4]))

    def pausing(tree, base_case, generations, report, *rest, jump=jumps.advance):
        """Report a few times, however fast the machine is."""
        for _ in range(3 if report else 0):
            report(0)
        return jump(tree, base_case, generations, report, *rest)

    monkeypatch.setattr(race.stepper, "advance", briefly)
    monkeypatch.setattr(jumps, "advance", pausing)
    return tile_runs


@pytest.mark.parametrize("family", FAMILIES)
def test_changing_over_in_mid_run_changes_nothing(family, erratic_clock):
    chance = random.Random(family)
    for grid in ["", "", *chance.sample(GRIDS, 3)]:
        rule, cells = random_world(chance, family, grid, [90, 130, 200])
        start = hl.Pattern.from_cells(cells, rule).advance(chance.randrange(2))
        generations = chance.randrange(150, 300)
        assert start.advance(generations) == start.advance(generations, algorithm="hashlife"), rule
    assert erratic_clock


def test_chaos_goes_to_tiles_and_its_ash_back_to_hashlife(monkeypatch):
    def counting(*arguments, advance=race.stepper.advance):
        later, done, *rest = advance(*arguments)
        on_tiles.append(done)
        return later, done, *rest

    on_tiles, start = [], soup(3, 600)  # Hashlife can finish a small one on its first try.
    monkeypatch.setattr(race.stepper, "advance", counting)
    STORE.collect(keep_results=False)
    far = start.advance(2**40)
    assert 0 < sum(on_tiles) < 2**39
    assert far == start.advance(2**40, algorithm="hashlife") and far.bounding_box.width > 2**38


def test_tiles_free_what_a_ship_has_left_behind(restore_limit):
    hl.set_memory_limit("1M")
    ship = hl.named("lwss")
    assert ship.advance(400_000, algorithm="tiles") == ship.shift(-200_000, 0)


def test_tiles_that_sleep_go_any_distance():
    ash = hl.Pattern("3o5$2o$2o!")
    assert ash.advance(10**100 + 1, algorithm="tiles") == ash.advance(1)


def test_what_is_too_large_for_tiles_is_left_to_hashlife(restore_limit):
    field = hl.named("blinker")
    for power in range(5, 14):
        field |= field.shift(2**power, 0)
        field |= field.shift(0, 2**power)
    hl.set_memory_limit("1M")
    assert field.advance(1001) == field.advance(1)
    with pytest.raises(hl.MemoryLimitError):
        field.advance(1001, algorithm="tiles")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_on_the_command_line(algorithm):
    assert run_json("run", "acorn", "-g", 5206, "--algorithm", algorithm)["population"] == 633


def test_an_unknown_algorithm_is_refused():
    with pytest.raises(hl.InputError, match="auto, hashlife, streamlife, tiles"):
        hl.named("glider").advance(0, algorithm="quicklife")
    done = command("run", "glider", "--algorithm", "quicklife")
    assert done.returncode == 2 and "tiles" in done.stderr


def test_a_pattern_that_grows_off_the_board_goes_back_to_hashlife(erratic_clock):
    start = soup(1, 200, "B34/S34").shift(2**55 - 270, 0)
    assert start.advance(400) == start.advance(400, algorithm="hashlife") and erratic_clock


@pytest.mark.parametrize("rule", ["B3/S23", "B017/S1", "B3/S23:T300,300"])
@pytest.mark.parametrize("work", [1, 10**12])
def test_plain_hashlife_starts_a_run_and_may_hand_it_on(monkeypatch, rule, work):
    start = soup(5, 140, rule).advance(1)
    expected = start.advance(401, algorithm="tiles")
    STORE.collect(keep_results=False)
    monkeypatch.setattr(auto, "_SHORT_RUN_WORK", STORE.work + work)
    assert start.advance(401, algorithm="hashlife") == expected
