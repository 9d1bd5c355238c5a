"""Work in other processes keeps to the memory that it was given."""

import logging
import multiprocessing
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import command

import hashlife as hl
from hashlife.runtime import dask_watch as watch
from hashlife.runtime.cores import machine_cores

METHODS = multiprocessing.get_all_start_methods()


def run_script(folder, method, text):
    start = f"import multiprocessing\nmultiprocessing.set_start_method({method!r}, force=True)\n"
    (folder / "script.py").write_text(start + text)
    return subprocess.check_output([sys.executable, folder / "script.py"], text=True)


@pytest.mark.parametrize("method", METHODS)
def test_children_inherit_the_memory_limit(tmp_path, method):
    text = """
import hashlife as hl
if __name__ == "__main__":
    for limit in "33M", "44M":
        hl.set_memory_limit(limit)
        with multiprocessing.Pool(1) as pool:
            print(pool.apply(hl.stats).memory_limit_bytes >> 20)
"""
    assert run_script(tmp_path, method, text) == "33\n44\n"


@pytest.mark.parametrize("method", METHODS)
def test_the_cookbooks_pool_runs_as_a_script(tmp_path, method):
    cookbook = (Path(__file__).parents[2] / "docs/cookbook.md").read_text()
    script, shown = re.findall(r"(?s)```python\n(import.*?)    # prints (.*?)\n", cookbook)[0]
    assert run_script(tmp_path, method, script) == shown + "\n"


@pytest.mark.unsanitized
@pytest.mark.filterwarnings("ignore")
def test_the_engine_fits_a_small_dask_worker():
    pytest.importorskip("distributed", reason="Dask is not installed")
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": "250MB"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        with Client(cluster) as client:  # The worker first meets hashlife in the middle of a job.
            assert (
                client.submit(eval, "__import__('hashlife').named('boat').population").result() == 5
            )
        done = command("fate", "acorn", "--scheduler", cluster.scheduler_address)
        assert "lifespan 5206" in done.stdout
        with Client(cluster) as client:
            assert client.submit(hl.stats).result().memory_limit_bytes < 100 << 20


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.posix("Windows has no signal masks")
def test_a_search_leaves_the_programs_own_pool_alone(tmp_path, method):
    text = """
import multiprocessing, signal, hashlife as hl
from concurrent.futures import ProcessPoolExecutor

def is_deaf():
    return signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, [])

if __name__ == "__main__":
    search = hl.collisions(2, jobs=2)
    next(search)
    with ProcessPoolExecutor(1) as pool:
        print(pool.submit(is_deaf).result())
        search.close()
        print(pool.submit(is_deaf).result(), len(multiprocessing.active_children()))
"""
    assert run_script(tmp_path, method, text).split() == ["False", "False", "1"]


@pytest.mark.parametrize("method", METHODS)
def test_the_workers_of_a_pool_share_the_default_memory(tmp_path, method):
    text = """
import os, hashlife as hl
from concurrent.futures import ProcessPoolExecutor

if __name__ == "__main__":
    whole = hl.stats().memory_limit_bytes
    with ProcessPoolExecutor(1) as pool:
        print(round(whole / pool.submit(hl.stats).result().memory_limit_bytes))
"""
    assert int(run_script(tmp_path, method, text)) == machine_cores()


def test_a_killed_worker_ends_a_census():
    def kill(found):
        for worker in multiprocessing.active_children()[:1]:
            worker.kill()

    with pytest.raises(hl.HashlifeError, match="a process was killed"):
        hl.census("k", 10**9, jobs=2, progress=kill)
    assert not multiprocessing.active_children()


@pytest.fixture
def cluster(monkeypatch):
    pytest.importorskip("distributed", reason="Dask is not installed")
    from distributed import Client

    for name in "SECONDS_TO_TELL", "SILENT_SECONDS":
        monkeypatch.setattr(watch, name, 1.0)
    monkeypatch.setattr(watch, "SECONDS_TO_GIVE_UP", 2.5)
    options = {
        "dashboard_address": "127.0.0.1:0",
        "host": "127.0.0.1",
        "silence_logs": logging.CRITICAL,
    }
    with Client(n_workers=1, threads_per_worker=2, **options) as client:
        yield client


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("fault", ["have gone", "stopped answering", "paused for lack of memory"])
@pytest.mark.posix("Windows cannot suspend a process by a signal")
def test_a_census_gives_up_on_a_cluster_that_does_no_work(cluster, fault):
    (pid,) = cluster.run(os.getpid).values()

    def pause(dask_worker):
        from distributed import Status

        dask_worker.memory_manager.memory_pause_fraction = False
        dask_worker.status = Status.paused

    def sabotage(found):
        if found.soups > 20 and not done:
            done.append(True)
            {
                "have gone": lambda: cluster.cluster.scale(0),
                "stopped answering": lambda: os.kill(pid, signal.SIGSTOP),
                "paused for lack of memory": lambda: cluster.run(pause),
            }[fault]()

    done = []
    try:
        with (
            pytest.warns(hl.HashlifeWarning, match="waiting"),
            pytest.raises(hl.HashlifeError, match=fault),
        ):
            hl.census("k", 10**9, executor=cluster.get_executor(), jobs=1, progress=sabotage)
    finally:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_commands_memory_limit_does_not_stay_on_the_workers(cluster):
    def limits():
        return [each.memory_limit_bytes for each in cluster.run(hl.stats).values()]

    before = limits()
    options = "--scheduler", cluster.scheduler.address, "--memory", "20M"
    done = command("fate", "acorn", "glider", *options)
    assert done.returncode == 0 and limits() == before
