"""Several threads in one step. There are more of them here than cores, to shake out races."""

import itertools
import multiprocessing
import os
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from helpers import command, run_json

import hashlife as hl
from hashlife.core.codecs.canvas import Canvas
from hashlife.core.kernels.plain import PlainCase
from hashlife.core.store import audit
from hashlife.core.store.store import Store
from hashlife.core.walks import queries
from hashlife.pattern import tree_of
from hashlife.runtime.memory import STORE
from hashlife.steppers.circuits import circuit_of
from hashlife.steppers.parallel import stepper as parallel
from hashlife.steppers.parallel.stepper import measures

pytestmark = pytest.mark.usefixtures("restore_threads", "restore_limit")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")

CHAOS = "B34/S34"
TREES = [
    ("B3/S23", 700, 700, "hashlife"),
    ("B3/S23", 300, 1500, "streamlife"),
    ("B017/S1", 600, 301, "hashlife"),
    ("B2-a3-cq4k/S2-c35a:T600,500", 500, 400, "streamlife"),
    ("B34/S34:P600,500", 500, 400, "hashlife"),
    ("LifeHistory", 500, 300, "auto"),
    ("345/2/4", 400, 200, "hashlife"),
    ("JvN29", 300, 60, "auto"),
]
BOARDS = [
    (CHAOS, 1100, 603),
    ("B3/S23", 1500, 1000),
    ("B017/S1:P1300,1000", 1000, 401),
    ("345/2/4", 700, 203),
    ("345/2-i/9:P900,800", 700, 101),
    ("R5,C0,M1,S34..58,B34..45,NM", 400, 120),
    ("R3,C4,S8-14,B8-11,NC:T400,300", 300, 120),
]


@pytest.fixture
def early_helpers(monkeypatch):
    monkeypatch.setattr(parallel, "HELP_AFTER_SECONDS", 0)


def afresh(pattern, count, algorithm, threads, **options):
    STORE.collect(keep_results=False)
    hl.set_threads(threads)
    return pattern.advance(count, algorithm=algorithm, **options)


def thread_count():
    return len(os.listdir("/proc/self/task"))


@pytest.mark.parametrize(("rule", "side", "count", "algorithm"), TREES)
def test_a_tree_has_one_answer_for_any_count(early_helpers, rule, side, count, algorithm):
    start = hl.soup(1, side, rule=rule.partition(":")[0]).shift(-side // 2, -side // 2)
    start, helped = start.with_rule(rule), measures["helped"]
    answers = {afresh(start, count, algorithm, threads) for threads in (1, 2, 8, 16)}
    for _ in range(20):  # On a busy machine, a short step may end before a helper gets a core.
        if measures["helped"] == helped:
            answers.add(afresh(start, count, algorithm, 8))
    assert len(answers) == 1 and measures["helped"] > helped


@pytest.mark.parametrize(("rule", "side", "count"), BOARDS)
def test_tiles_have_one_answer_for_any_count(rule, side, count):
    start = hl.soup(1, side, rule=rule.partition(":")[0]).shift(-side // 2, -side // 2)
    start = start.with_rule(rule)
    answers = {afresh(start, count, "tiles", threads) for threads in (1, 2, 8, 16)}
    assert len(answers) == 1 and answers.pop().population > side


def test_a_log_of_changes_is_the_same(early_helpers):
    start, found = hl.soup(2, 200, rule=CHAOS), set()
    for threads in 1, 8:
        STORE.collect(keep_results=False)
        hl.set_threads(threads)
        found.add(hl.stator(start, 100) | hl.envelope(start, 300).shift(1000, 0))
    assert len(found) == 1


@pytest.mark.parametrize("algorithm", ["hashlife", "streamlife"])
@pytest.mark.parametrize(("threads", "limit"), [(8, "3M"), (2, "8M"), (16, "24M")])
def test_collections_in_mid_step(algorithm, threads, limit):
    start = hl.soup(5, 1400 if threads > 8 else 600, rule=CHAOS)
    expected = afresh(start, 1000, "tiles", 1)
    hl.set_memory_limit(limit)
    before, helped = hl.stats().collections, measures["helped"]
    assert afresh(start, 1000, algorithm, threads) == expected
    assert hl.stats().collections > before + 1
    assert measures["helped"] > helped or limit == "3M"  # That has no room for a helper.
    assert hl.stats().peak_memory_bytes <= hl.stats().memory_limit_bytes
    assert audit.errors(STORE) == []


def test_an_index_that_many_have_built_is_whole():
    start = hl.soup(6, 1400, rule=CHAOS)
    expected = afresh(start, 1200, "tiles", 1)
    assert afresh(start, 1200, "hashlife", 8) == expected and hl.stats().nodes > 400_000
    hl.set_threads(1)
    before = hl.stats().nodes
    assert hl.Pattern(expected.to_macrocell()) == expected and hl.stats().nodes == before


@pytest.mark.slow
def test_an_index_that_was_prepared_ahead_is_whole(monkeypatch):
    """No helper is allowed, so the second thread prepares. A second run must find every square."""
    monkeypatch.setattr(parallel, "WORTH_HELP", 10**9)
    store, prepared = Store(1 << 30), measures["prepared"]
    store.count_threads = lambda: 2
    start = hl.soup(6, 700, rule=CHAOS)
    (canvas := Canvas(store)).add_cells(start.cells())
    tree, circuit = canvas.finish(), circuit_of(start.rule, 0)
    later = parallel.advance(tree, PlainCase(circuit), 4096)
    squares = store.usage()[0]
    assert measures["prepared"] > prepared
    assert parallel.advance(tree, PlainCase(circuit), 4096) == later
    assert store.usage()[0] == squares
    assert queries.population(later) == start.advance(4096, algorithm="tiles").population


def test_helpers_that_end_and_start_again_change_nothing(early_helpers, monkeypatch):
    def alternate(_):
        is_on = next(turns) % 6 < 2
        monkeypatch.setattr(parallel, "WORTH_HELP", 1 if is_on else 10**9)
        monkeypatch.setattr(parallel, "LEAST_CHUNK", 0 if is_on else 10**9)

    start, turns = hl.soup(7, 600), itertools.count()
    expected = afresh(start, 2**14, "tiles", 1)
    STORE.collect(keep_results=False)
    hl.set_threads(4)
    base_case = PlainCase(circuit_of(start.rule, 0))
    assert parallel.advance(tree_of(start), base_case, 2**14, alternate) == tree_of(expected)
    assert next(turns) > 6 and audit.errors(STORE) == []


def test_python_threads_each_have_helpers(early_helpers):
    starts = [hl.soup(seed, 500, rule=CHAOS) for seed in range(6)]
    expected = [afresh(start, 500, "tiles", 1) for start in starts]
    hl.set_threads(4)
    hl.set_memory_limit("24M")
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda p: p.advance(500, algorithm="hashlife"), starts)) == expected
    assert audit.errors(STORE) == []


@on_linux
@pytest.mark.parametrize("algorithm", ["hashlife", "streamlife", "tiles"])
def test_helpers_sleep_during_a_report_and_end_with_ctrl_c(algorithm):
    def watch(_):
        if thread_count() > alone + 3:
            time.sleep(0.02)
            began = time.process_time()
            time.sleep(0.1)
            used.append(time.process_time() - began)
            signal.raise_signal(signal.SIGINT)

    start, used = hl.soup(1, 1100, rule=CHAOS), []
    alone = thread_count()
    with pytest.raises(KeyboardInterrupt):
        afresh(start, 2**30, algorithm, 8, progress=watch)
    time.sleep(0.02)  # A thread that has been joined is listed for a moment longer.
    assert used[0] < 0.05 and thread_count() <= alone
    assert start.advance(8, algorithm="hashlife") == start.advance(8, algorithm="tiles")


def test_small_work_has_no_helpers():
    helped, pattern = measures["helped"], hl.named("r-pentomino")
    hl.set_threads(8)
    for _ in range(200):
        pattern = pattern.advance(3, algorithm="hashlife")
    assert measures["helped"] == helped


@pytest.mark.parametrize(("algorithm", "side"), [("hashlife", 900), ("tiles", 2500)])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.unsanitized
@pytest.mark.posix("Windows cannot fork")
def test_both_sides_of_a_fork_in_mid_step_finish_it(algorithm, side):
    def fork_once(_):
        if not children:
            children.append(os.fork())

    start, children, is_right = hl.soup(1, side, rule=CHAOS), [], False
    expected = afresh(start, 1500, "tiles", 1)
    try:
        is_right = afresh(start, 1500, algorithm, 4, progress=fork_once) == expected
    finally:
        if children == [0]:
            os._exit(not is_right)
    assert is_right and os.waitpid(children[0], 0)[1] == 0


def threads_here():
    return STORE.count_threads()


def test_a_worker_has_one_thread_unless_it_asks():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(threads_here).result() == 1
        pool.submit(hl.set_threads, 3).result()
        assert pool.submit(threads_here).result() == 3


@pytest.mark.parametrize("count", [0, -1, 257])
def test_a_bad_count_is_refused(count):
    with pytest.raises(hl.InputError, match="1 to 256"):
        hl.set_threads(count)
    assert command("run", "glider", "--threads", count).returncode == 2


def test_on_the_command_line():
    assert run_json("run", "acorn", "-g", 5206, "--threads", 3)["population"] == 633
