"""`hashlife census`."""

import json
import os
import subprocess
import time

import pytest
from helpers import COMMAND, command, run_json
from processes import CTRL_C, KILL, launch

import hashlife as hl
from hashlife.soups import checkpoint

CENSUS = "census", "--seed", "k_test"


def as_json(found):
    return json.loads(
        json.dumps(checkpoint.as_json(found) | {"names": found.names, "unproved": []})
    )


def test_the_table_the_log_and_json(tmp_path):
    found = hl.census("k_test", 100, "C2_4", "B38/S23", start=7)
    options = "-n", "1e2", "--symmetry", "c2_4", "--rule", "b38s23", "--start", 7
    facts = run_json(*CENSUS, *options, "-o", tmp_path / "log.txt")
    assert facts == as_json(found) and facts["names"]["xs4_33"] == "block"
    assert set(facts) >= {"soups", "objects", "samples", "unsettled", "longest"}

    head, table, samples = (
        part.splitlines() for part in (tmp_path / "log.txt").read_text().split("\n\n")
    )
    assert head[2:7] == [
        "@ROOT k_test",
        "@RULE b38s23",
        "@SYMMETRY C2_4",
        "@START 7",
        "@NUM_SOUPS 100",
    ]
    assert table[:2] == ["@CENSUS TABLE", f"xs4_33 {found.objects['xs4_33']}"]
    assert samples[1].split() == ["xs4_33", *map(str, found.samples["xs4_33"])]
    assert command(*CENSUS, *options).stdout == f"{found}\n" and "xs4_33 (block)" in str(found)


def saved_soups(path):
    return json.loads(path.read_text())["census"]["soups"] if path.exists() else 0


@pytest.mark.parametrize("stop", [CTRL_C, KILL])
def test_a_stopped_census_resumes(tmp_path, stop):
    path = tmp_path / "census.json"
    options = "--checkpoint", path, "--checkpoint-every", "0.01", "-j", "2"
    words = [*COMMAND, *CENSUS, "-n", "1e9", *options]
    with launch(words, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and saved_soups(path) < 200:
            time.sleep(0.01)
        process.send_signal(stop)
        assert ("are saved in" in process.stderr.read()) == (stop == CTRL_C)
    total = saved_soups(path) + 300
    assert run_json(*CENSUS, "-n", total, *options) == as_json(hl.census("k_test", total, jobs=1))


@pytest.mark.parametrize("change", [("--seed", "k_other"), ("-n", 4), ("--start", 1), ()])
def test_the_checkpoint_of_another_census_or_a_damaged_one_is_left_alone(tmp_path, change):
    checkpoint.save(str(path := tmp_path / "census.json"), hl.census("k_test", 5))
    if not change:
        path.write_text(path.read_text().replace('"soups": 5', '"soups": 4'))
    before = path.read_bytes()
    done = command(*CENSUS, "-n", 9, "--checkpoint", path, *change)
    assert done.returncode == 1 and str(path) in done.stderr and path.read_bytes() == before


@pytest.mark.posix("Windows has no pseudo-terminals")
def test_a_terminal_sees_the_rate_and_the_finds(tmp_path):
    import pty

    screen, terminal = pty.openpty()
    words = [*COMMAND, *CENSUS, "-n", "1e9", "-j", "2", "--symmetry", "D8_1", "-o", tmp_path / "a"]
    with launch(words, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        while b"a second" not in shown or b"(pulsar) in k_test" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(CTRL_C)
        while b"--checkpoint" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert process.returncode == 130 and b"Traceback" not in shown
    assert "xs4_33" in (tmp_path / "a").read_text()


def test_a_soup_is_a_pattern():
    facts = run_json("run", "https://catagolue.hatsya.com/hashsoup/C2_4/k_abc17/b36s23")
    assert (facts["rule"], facts["population"]) == ("B36/S23", 248)
    assert run_json("run", "hashsoup/C1/k_abc0")["population"] == 138


@pytest.mark.unsanitized
@pytest.mark.filterwarnings("ignore")
def test_on_a_dask_cluster():
    pytest.importorskip("distributed", reason="Dask is not installed")
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        facts = run_json(*CENSUS, "-n", 500, "--scheduler", cluster.scheduler_address)
        met = command("collisions", 2, "--scheduler", cluster.scheduler_address)
    assert facts == as_json(hl.census("k_test", 500))
    assert met.stdout.splitlines() == [str(each) for each in hl.collisions(2)]
