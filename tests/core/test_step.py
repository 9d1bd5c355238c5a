"""Advancing: the first facts of Life, and agreement with the naive stepper."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import (
    ALGORITHMS,
    cell_sets,
    clumps,
    moved,
    naive_advance,
    picture,
    soup,
    soup_cells,
    totalistic_rules,
)
from hypothesis import given, settings, strategies as st

import hashlife as hl

GLIDER = picture(".O. ..O OOO")

algorithms = st.sampled_from(ALGORITHMS)


@pytest.fixture(params=[*ALGORITHMS, "naive"])
def advance(request):
    if request.param == "naive":
        return lambda cells, count: naive_advance(cells, "B3/S23", count)
    return lambda cells, count: set(
        hl.Pattern.from_cells(cells).advance(count, algorithm=request.param).cells()
    )


def test_a_blinker_flips(advance):
    assert advance(picture("... OOO ..."), 1) == picture(".O. .O. .O.")
    assert advance(picture("... OOO ..."), 2) == picture("... OOO ...")


def test_a_block_stays(advance):
    assert advance(picture("OO OO"), 1) == picture("OO OO")


def test_a_glider_moves_one_cell_diagonally_in_four_generations(advance):
    assert advance(GLIDER, 4) == moved(GLIDER, 1, 1)


@given(cell_sets, totalistic_rules, st.integers(0, 20), algorithms)
def test_any_rule_agrees_with_the_naive_stepper(cells, rule, count, algorithm):
    pattern = hl.Pattern.from_cells(cells, rule).advance(count, algorithm=algorithm)
    assert set(pattern.cells()) == naive_advance(cells, rule, count)
    assert pattern.generation == count


@settings(max_examples=40)
@given(clumps(), st.sampled_from(["B3/S23", "B36/S23", "B3678/S34678"]), st.integers(20, 300))
def test_longer_runs_agree_with_the_naive_stepper(cells, rule, count):
    start = hl.Pattern.from_cells(cells, rule)
    (pattern,) = {start.advance(count, algorithm=each) for each in ALGORITHMS}
    assert set(pattern.cells()) == naive_advance(cells, rule, count)


@pytest.mark.parametrize("count", [15, 16, 17, 31, 32, 33, 63, 64, 65])
def test_growth_at_the_speed_of_light_is_not_clipped(count):
    corners = {(-32, -31), (31, -31), (-32, 32), (31, 32)}
    start = hl.Pattern.from_cells(corners, "B1/S")
    (pattern,) = {start.advance(count, algorithm=each) for each in ALGORITHMS}
    assert set(pattern.cells()) == naive_advance(corners, "B1/S", count)


@given(
    cell_sets, totalistic_rules, st.integers(0, 100), st.integers(0, 100), algorithms, algorithms
)
def test_steps_add_up(cells, rule, first, second, one, another):
    pattern = hl.Pattern.from_cells(cells, rule)
    in_two = pattern.advance(first, algorithm=one).advance(second, algorithm=another)
    assert in_two == pattern.advance(first + second)


@given(st.integers(0, 10**30), st.integers(0, 10**30))
def test_huge_steps_add_up(first, second):
    gun = hl.named("gosper-gun")
    assert gun.advance(first).advance(second) == gun.advance(first + second)


def test_lists_longer_than_a_chunk_agree_with_single_steps():
    pattern = start = soup(2, 700)
    for _ in range(300):
        pattern = pattern.advance(1)
    assert start.advance(300, algorithm="hashlife") == pattern


def test_patterns_of_different_rules_coexist():
    cells = soup_cells(3, 20)
    for rule in ["B3/S23", "B36/S23", "B3/S23", "B2/S", "B36/S23"]:
        pattern = hl.Pattern.from_cells(cells, rule).advance(32, algorithm="hashlife")
        assert set(pattern.cells()) == naive_advance(cells, rule, 32)


@pytest.mark.parametrize("power", [9, 18, 1000])
def test_the_gun_far_on(power):
    # From generation 100 the gun adds a glider every 30, and its stream grows a cell every 4.
    far = hl.named("gosper-gun").advance(10**power)
    assert far.population == 166666713 + (10**power - 10**9) // 6
    assert far.bounding_box == hl.Box(0, 0, 10**power // 4 + 18, 10**power // 4 + 5)
    again = hl.Pattern(far.to_macrocell())
    assert (again, again.generation) == (far, 10**power)
    assert len(repr(far)) < 200 and str(far) == repr(far)


@pytest.mark.filterwarnings("ignore:Golly misplaces")
def test_everything_works_at_the_limit_on_an_ordinary_thread():
    count, results = 2**16384 - 4, []

    def work():
        glider = hl.Pattern.from_cells(GLIDER)
        far = glider.advance(count)
        both = hl.Pattern((far | glider).to_macrocell())
        results.append(far == glider.shift(count // 4, count // 4) == hl.Pattern(far.to_rle()))
        results.append(hash(both - glider) == hash(far) and repr(far.bounding_box) != "")
        results.append(
            set(both.crop(far.bounding_box).cells()) == moved(GLIDER, count // 4, count // 4)
        )

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert results == [True, True, True]


def test_what_is_past_the_limit_is_refused():
    glider = hl.named("glider")
    for attempt in [
        lambda: glider.advance(2**16384),
        lambda: glider.advance(1 << 10**6),
        lambda: glider.shift(2**16384, 0),
        lambda: glider.shift(0, -(1 << 10**6)),
        lambda: hl.Pattern.from_cells([(2**16384, 0)]),
    ]:
        with pytest.raises(hl.LimitError, match=r"2\^16384"):
            attempt()


def test_counts_must_be_whole_and_not_negative():
    with pytest.raises(hl.InputError, match="negative"):
        hl.named("glider").advance(-1)
    with pytest.raises(TypeError):
        hl.named("glider").advance(1e9)


@pytest.mark.unsanitized
@pytest.mark.posix("on Windows a deep walk borrows a larger stack")
def test_a_small_stack_is_an_error():
    far = hl.named("glider").advance(10**1000)
    usual = threading.stack_size(256 * 1024)
    try:
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(hl.named("glider").advance, 10**30).result().population == 5
            for work in (lambda: far.advance(1), far.to_macrocell, far.digest):
                with pytest.raises(hl.LimitError, match="stack"):
                    pool.submit(work).result()
    finally:
        threading.stack_size(usual)
