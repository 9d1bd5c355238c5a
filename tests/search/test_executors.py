"""Work in other processes keeps to the memory that it was given."""

import multiprocessing
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import command

import hashlife as hl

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
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": "250MB"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        done = command("fate", "acorn", "--scheduler", cluster.scheduler_address)
        assert "lifespan 5206" in done.stdout
        with Client(cluster) as client:
            assert client.submit(hl.stats).result().memory_limit_bytes < 100 << 20
