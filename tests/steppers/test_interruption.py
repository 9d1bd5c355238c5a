"""Progress, Ctrl-C and threads."""

import multiprocessing
import os
import signal
import subprocess
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from helpers import ALGORITHMS, COMMAND, soup

import hashlife as hl
from hashlife.core.store import audit
from hashlife.runtime.memory import STORE

ENDLESS = soup(1, 30, "B34/S34").to_rle()  # It grows chaotically for ever.


class EnoughError(Exception):
    pass


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_progress_rises_inside_one_jump_and_can_stop_it(restore_limit, algorithm):
    hl.set_memory_limit("32M")
    reports = []

    def watch(report):
        reports.append(report)
        assert hl.named("acorn").advance(5206).population == 633  # The engine is free meanwhile.
        if len(reports) == 4:
            raise EnoughError

    with pytest.raises(EnoughError):
        hl.Pattern(ENDLESS).advance(2**20, progress=watch, algorithm=algorithm)
    generations = [report.generation for report in reports]
    assert generations == sorted(generations) and 0 < generations[0] < generations[-1] < 2**20
    assert reports[-1].target == 2**20 and 0 < reports[-1].nodes < reports[-1].memory_bytes
    assert audit.errors(STORE) == []


def test_progress_ends_at_the_target():
    reports = []
    hl.named("glider").advance(3).advance(5, progress=reports.append)
    assert (reports[-1].generation, reports[-1].target) == (8, 8)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_ctrl_c_ends_a_step_which_lets_other_threads_run(algorithm):
    def press_ctrl_c():
        started.wait()
        results.append(hl.named("r-pentomino").advance(1103).population)
        signal.raise_signal(signal.SIGINT)

    started, results = threading.Event(), []
    thread = threading.Thread(target=press_ctrl_c)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        hl.Pattern(ENDLESS).advance(2**30, progress=lambda _: started.set(), algorithm=algorithm)
    thread.join()
    assert results == [116]


@pytest.mark.posix("Windows has no interval timers")
def test_a_long_dilation_hears_signals():
    heard = []
    handler = signal.signal(signal.SIGVTALRM, lambda *_: heard.append(True))
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
    try:
        hl.named("glider").dilate(10**80)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
    assert len(heard) > 5  # Signals that wait until the end count as one.


def test_threads_get_right_answers_through_collections(restore_limit):
    def work(seed):
        pattern = soup(seed, 90, ["B3/S23", "B36/S23"][seed % 2])
        pattern = pattern.advance(1500 + seed, algorithm=ALGORITHMS[seed % len(ALGORITHMS)])
        return (pattern | pattern.shift(seed, 3)).to_macrocell()

    expected = [work(seed) for seed in range(24)]
    STORE.collect(keep_results=False)
    hl.set_memory_limit("2M")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(24))) == expected
    assert audit.errors(STORE) == []


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_patterns_go_to_other_processes_and_back(method):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        far = pool.submit(hl.named("acorn").advance, 5206).result()
    assert far == hl.named("acorn").advance(5206)


@pytest.mark.posix("Windows has no pseudo-terminals")
def test_a_terminal_gets_a_progress_bar_and_ctrl_c_gives_130():
    import pty

    screen, terminal = pty.openpty()
    arguments = [*COMMAND, "run", ENDLESS, "-g", "1e9", "--memory", "500M"]
    with subprocess.Popen(
        arguments, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(terminal)
        shown = b""
        while b"nodes" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
    os.close(screen)
    assert process.returncode == 130 and b"generation" in shown
