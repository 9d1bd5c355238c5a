"""A command loses neither its input nor its result."""

import subprocess
import time

import psutil
import pytest
from helpers import COMMAND, command
from processes import CTRL_C, launch

import hashlife as hl
from hashlife.soups.apgsearch_log import as_log

MARKED = hl.Pattern("#C A post\nx = 3, y = 3, rule = LifeHistory\n.C$2.A$3A!").shift(5, 5)
TABLE = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
TABLED = f"x = 1, y = 1, rule = Mine\nA!\n{TABLE}"
TIMELINE = "[M2]\n#FRAMES 2 0 2^0\n**$**$\n4 1 0 0 0\n#FRAME 0 2\n#FRAME 1 2\n"


def test_a_run_in_place_keeps_the_marks(tmp_path):
    MARKED.write(path := tmp_path / "h.rle")
    assert command("run", path, "-g", 4, "-o", path).stderr == ""
    assert hl.read(path) == MARKED.advance(4)
    assert command("rewind", path, "-g", 4, "-o", path).stderr == ""
    assert hl.read(path).live == MARKED.live and hl.read(path).state_at(6, 5) == 3


@pytest.mark.parametrize("text", [TABLED, "#r Life\n3o!\n@RULE B3/S23\n@COLORS\n1 1 2 3\n"])
def test_a_run_in_place_keeps_the_embedded_rule(tmp_path, text):
    (path := tmp_path / "a.rle").write_text(text)
    for _ in range(2):
        assert command("run", path, "-g", 1, "-o", path).stderr == ""
    assert text[text.index("@RULE") :] in path.read_text() and hl.read(path).generation == 2


@pytest.mark.parametrize(
    ("text", "words", "loss"),
    [
        (MARKED.to_rle(), ["run", "--no-marks"], "lose its marks"),
        (MARKED.live.to_rle(), ["run", "--format", "cells"], "lose its position"),
        (MARKED.live.to_rle(), ["run", "--format", "life106"], "lose its comments"),
        (MARKED.to_rle(), ["run", "--window", "0,0,7,7"], "a window holds less"),
        (MARKED.to_rle(), ["envelope", "-g", "4"], "its envelope holds less"),
        (TABLED, ["run", "--rule", "/2/3"], "lose its @RULE"),
        (f"3o!\n{TABLE}", ["run"], "lose its @RULE"),
        (TABLED + TABLE.replace("Mine", "Other"), ["run"], "lose its @RULE"),
        (TIMELINE, ["run"], "lose its timeline"),
    ],
)
def test_the_input_is_not_replaced_with_less(tmp_path, text, words, loss):
    (path := tmp_path / "in.rle").write_text(text)
    (link := tmp_path / "link.rle").hardlink_to(path)
    done = command(*words, path, "-o", link)
    assert done.returncode == 1 and loss in done.stderr and path.read_text() == text


def test_a_result_that_the_format_cannot_hold_is_printed_and_saved_beside(tmp_path):
    (tmp_path / "far.mc").write_text("mine")
    done = command("run", "gosper-gun", "-g", "1e9", "-o", tmp_path / "far.rle")
    assert done.returncode == 1 and "166666713" in done.stdout and "far-2.mc" in done.stderr
    assert hl.read(tmp_path / "far-2.mc").population == 166666713
    assert (tmp_path / "far.mc").read_text() == "mine" and not (tmp_path / "far.rle").exists()


def test_a_stopped_census_leaves_a_finished_log_alone(tmp_path):
    (log := tmp_path / "log.txt").write_text("finished")
    words = [*COMMAND, "census", "--seed", "k", "-n", "1e9", "--start", "7", "-j", "2", "-o", log]
    with launch(words, stderr=subprocess.PIPE, text=True) as process:
        children = psutil.Process(process.pid).children
        while sum(each.cpu_times().user > 0.1 for each in children()) < 2:  # Some are counted then.
            time.sleep(0.05)
        process.send_signal(CTRL_C)
        assert "log.partial.txt" in process.stderr.read()
    assert log.read_text() == "finished"
    assert "\n@START 7\n" in (tmp_path / "log.partial.txt").read_text()


def test_the_log_lists_the_unsettled_soups():
    found = hl.Census("k", hl.Rule("Life"), "C1", 50, unsettled=[*range(3, 15)])
    table, samples = as_log(found, "1").split("@SAMPLE_SOUPIDS")
    assert "\nPATHOLOGICAL 12\n" in table
    assert samples.split() == ["PATHOLOGICAL", *map(str, range(3, 15))]
