"""A long run saves its state, and resumes from it."""

import subprocess
import time

import pytest
from helpers import COMMAND, command, run_json, soup
from processes import KILL, STOPS, launch

import hashlife as hl

ENDLESS = soup(1, 30, "B34/S34").to_rle()  # It grows chaotically for ever.


@pytest.mark.slow
@pytest.mark.parametrize("stop", [*STOPS[:2], KILL])
def test_a_stopped_run_resumes_from_its_checkpoint(tmp_path, stop):
    path = tmp_path / "run.mc"
    arguments = ["run", ENDLESS, "-g", "6001", "--checkpoint", path, "--checkpoint-every", "0.02"]
    with launch([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (path.exists() and b"#G" in path.read_bytes()):
            time.sleep(0.001)
        process.send_signal(stop)
        message = process.stderr.read()
    assert process.returncode == 130 or stop == KILL
    assert ("is saved in" in message) == (stop != KILL)
    saved = hl.read(path)
    assert 0 < saved.generation < 6001 and saved == hl.Pattern(ENDLESS).advance(saved.generation)

    done = command(*arguments, "-o", tmp_path / "end.mc")
    assert f"resuming from generation {saved.generation} " in done.stderr
    assert (tmp_path / "end.mc").read_text() == hl.Pattern(ENDLESS).advance(6001).to_macrocell()


@pytest.mark.parametrize(
    "other",
    [["acorn", "-g", 99], ["diehard", "-g", 100], ["acorn", "-g", 100, "--rule", "B36/S23"]],
)
def test_the_checkpoint_of_another_run_is_left_alone(tmp_path, other):
    path = tmp_path / "run.mc"
    run_json("run", "acorn", "-g", 100, "--checkpoint", path)
    before = path.read_bytes()
    done = command("run", *other, "--checkpoint", path)
    assert done.returncode == 1 and "left alone" in done.stderr and path.read_bytes() == before


def test_a_file_that_is_no_checkpoint_is_left_alone(tmp_path):
    (tmp_path / "notes.mc").write_text("my notes")
    assert command("run", "acorn", "--checkpoint", tmp_path / "notes.mc").returncode == 1
    assert (tmp_path / "notes.mc").read_text() == "my notes"


def test_a_stored_checkpoint_of_format_1_resumes(tmp_path):
    (tmp_path / "run.mc").write_text(
        "[M2] (hashlife)\n#R B3/S23\n#G 4\n"
        "#C hashlife checkpoint 1: run d694538f661461e26233b67990e33eab to generation 8\n"
        "..*$...*$.***$\n4 1 0 0 0\n5 2 0 0 0\n6 0 0 0 3\n"
    )
    done = command("run", "glider", "-g", 8, "--checkpoint", tmp_path / "run.mc")
    assert "resuming from generation 4" in done.stderr and "3 x 3 at (2, 2)" in done.stdout
