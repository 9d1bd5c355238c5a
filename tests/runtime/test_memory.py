"""The memory limit and the collector."""

import subprocess
import sys

import pytest
from helpers import ALGORITHMS, COMMAND, run_json, soup

import hashlife as hl
from hashlife.core.store import audit
from hashlife.runtime.memory import STORE

pytestmark = pytest.mark.usefixtures("restore_limit")


def test_a_step_goes_on_through_collections():
    start = soup(1, 300)
    expected = start.advance(3001)
    STORE.collect(keep_results=False)
    hl.set_memory_limit("1M")
    before = hl.stats().collections
    assert start.advance(3001, algorithm="hashlife") == expected
    assert hl.stats().collections > before + 3
    assert hl.stats().peak_memory_bytes <= 2**20 == hl.stats().memory_limit_bytes
    assert audit.errors(STORE) == []


def test_a_collection_keeps_recent_results():
    hl.set_memory_limit("8M")
    for seed in range(8):
        soup(seed, 100).advance(1000, algorithm="hashlife")
    gun = hl.named("gosper-gun")
    far = gun.advance(10**6)
    STORE.collect()
    nodes = hl.stats().nodes
    assert gun.advance(10**6) == far
    assert hl.stats().nodes < nodes + 100


def test_a_search_loop_stays_flat_and_keeps_what_is_held():
    hl.set_memory_limit("1M")
    kept = soup(0, 30)
    cells, digest, before = kept.cells(), hash(kept), hl.stats().collections
    first = next(cells)
    for step in range(8000):
        assert (kept | kept.shift(40 + step, step)).population == 2 * kept.population
    assert hl.stats().collections > before and hl.stats().peak_memory_bytes <= 2**20
    assert hl.Pattern.from_cells([first, *cells]) == kept == soup(0, 30)
    assert hash(soup(0, 30)) == digest


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_live_data_that_cannot_fit_is_an_error_and_harms_nothing(algorithm):
    hl.set_memory_limit("1M")
    start = soup(1, 30, "B34/S34")
    with pytest.raises(hl.MemoryLimitError, match="--memory"):
        start.advance(10**6, algorithm=algorithm)
    assert hl.stats().peak_memory_bytes <= 2**20
    hoard = []
    with pytest.raises(hl.MemoryLimitError, match="keep fewer patterns"):
        for step in range(10**5):
            hoard.append(start.shift(step, step // 32))
    assert audit.errors(STORE) == []
    hoard.clear()
    assert start == soup(1, 30, "B34/S34")
    assert hl.named("acorn").advance(5206).population == 633


def test_a_limit_below_the_live_data_is_refused():
    big = hl.Pattern.from_cells((n * 33, n * n % 1000 * 33) for n in range(10_000))
    limit = hl.stats().memory_limit_bytes
    with pytest.raises(hl.MemoryLimitError):
        hl.set_memory_limit("1M")
    assert hl.stats().memory_limit_bytes == limit and big.population == 10_000


def test_tags_are_reused_safely():
    start = soup(4, 20)
    expected = [start.advance(count, algorithm="hashlife") for count in range(40, 50)]
    STORE.last_tag = 2**24 - 4
    for rule in ("B36/S23", "B37/S23", "B38/S23", "B368/S23"):
        soup(4, 20, rule).advance(47, algorithm="hashlife")
    assert STORE.last_tag < 100
    assert [start.advance(count, algorithm="hashlife") for count in range(40, 50)] == expected


@pytest.mark.skipif(sys.platform != "linux", reason="address space limits are Linux's")
@pytest.mark.unsanitized
def test_when_the_system_refuses_memory():
    import resource

    done = subprocess.run(
        [*COMMAND, "run", soup(1, 30, "B34/S34").to_rle(), "-g", "1e6"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "the system refused" in done.stderr and "--memory" in done.stderr


def test_stats_on_the_command_line():
    options = "--memory", "1M", "--stats", "--algorithm", "hashlife"
    result = run_json("run", "-", "-g", 3000, *options, stdin=soup(1, 300).to_rle())
    assert result["population"] == soup(1, 300).advance(3000).population
    stats = result["stats"]
    assert stats["collections"] > 0 and stats["nodes"] > 0 and stats["step_seconds"] > 0
    assert (
        stats["memory_bytes"] <= stats["peak_memory_bytes"] <= stats["memory_limit_bytes"] == 2**20
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's containers are looked for")
def test_the_default_limit_is_half_of_a_containers_share():
    code = """
import proclimits, types
proclimits.get_memory_budget = lambda: types.SimpleNamespace(limit=20 << 20)
import hashlife as hl
hl.soup(1, 1000).advance(2000)
print(hl.stats().memory_limit_bytes >> 20, hl.stats().peak_memory_bytes <= 10 << 20)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "10 True\n"
