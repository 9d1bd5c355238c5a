"""The command line: its options, its output and its errors."""

from collections import defaultdict
from pathlib import Path

import pytest
from helpers import command, process, run_json

import hashlife as hl
from hashlife.cli.app import app
from hashlife.core.kernels.circuit import available_kernels

INPUTS = Path(__file__).parents[1] / "formats/inputs"
COMMANDS = {name: app.get_command(None, name) for name in app.list_commands(None)}


def test_the_main_job():
    assert run_json("run", "gosper-gun", "-g", "1e9") == {
        "rule": "B3/S23",
        "generation": 10**9,
        "population": 166666713,
        "bounding_box": {"x": 0, "y": 0, "width": 250000018, "height": 250000005},
    }


def test_text_output():
    assert command("run", "bo$2bo$3o!", "-g", "4").stdout.splitlines() == [
        "rule          B3/S23",
        "generation    4",
        "population    5",
        "bounding box  3 x 3 at (1, 1)",
    ]


def test_numbers_past_pythons_digit_limit():
    assert f"generation    1{'0' * 4400}\n" in process("run", "glider", "-g", "10^4400").stdout


def test_standard_input_target_rule_and_window():
    text = "#CXRLE Gen=10\nx = 2, y = 1, rule = Unknown\n2o!"
    result = run_json("run", "-", "--to", 11, "--rule", "b2s", "--window", "-5,1,9,9", stdin=text)
    assert result == {
        "rule": "B2/S",
        "generation": 11,
        "population": 2,
        "bounding_box": {"x": 0, "y": 1, "width": 2, "height": 1},
    }


def test_an_empty_result_has_no_box():
    assert run_json("run", "diehard", "-g", 130)["bounding_box"] is None


def test_output_and_convert(tmp_path):
    run_json("run", "acorn", "-g", 100, "-o", tmp_path / "a.mc.gz")
    assert command("convert", tmp_path / "a.mc.gz", tmp_path / "a.rle").returncode == 0
    assert (tmp_path / "a.rle").read_text() == hl.named("acorn").advance(100).to_rle()


def test_patterns_are_listed():
    assert [line.split()[0] for line in command("patterns").stdout.splitlines()] == hl.names()


@pytest.mark.parametrize("kernel", available_kernels())
def test_the_kernel_can_be_chosen(kernel):
    assert f"({kernel} kernel)" in process("--version", HASHLIFE_KERNEL=kernel).stdout


def test_an_unknown_kernel_is_an_error():
    done = process("run", "glider", "-g", 1, HASHLIFE_KERNEL="mmx")
    assert done.returncode == 1 and "baseline" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["bob"], 1, "no such file"),
        (["glidr"], 1, "did you mean glider"),
        (["3o$.rle"], 1, "no such file"),
        ([INPUTS], 1, "is a directory"),
        ([INPUTS / "stray-characters.rle"], 1, "stray-characters.rle: line 2, column 6"),
        (["glider", "--rule", "B9"], 1, "B9"),
        (["glider", "-g", "1e99999"], 2, "limit"),
        (["#CXRLE Gen=9\no!", "--to", 3], 1, "cannot go back"),
        (["glider", "-o", "no/folder/a.rle"], 1, "folder does not exist"),
        (["glider", "-g", "1.5"], 2, "whole number"),
        (["glider", "-g", "-1"], 2, "negative"),
        (["glider", "-g", 1, "--to", 1], 2, "not both"),
        (["glider", "--window", "1,2,3"], 2, "X,Y,W,H"),
        (["glider", "--checkpoint", "a.mc", "-o", "./a.mc"], 2, "file of its own"),
        (["glider", "--memory", "4000"], 2, "give a unit"),
    ],
)
def test_errors(arguments, status, message):
    done = command("run", *arguments)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr and "Traceback" not in done.stderr


def test_an_apgcode_in_and_any_format_out(tmp_path):
    assert command("run", "xp2_7", "-g", 2, "-o", "-").stdout == (
        "#CXRLE Pos=0,0 Gen=2\nx = 1, y = 3, rule = B3/S23\no$o$o!\n"
    )
    assert command("convert", "lwss", "-", "--format", "apgcode").stdout == "xq4_6frc\n"
    done = command("convert", "3o!", tmp_path / "a.txt", "--format", "cells", "--rule", "HighLife")
    assert "Golly will run plaintext as Life" in done.stderr
    assert (tmp_path / "a.txt").read_text() == "!#Ends with #End\n!Rule: B36/S23\nOOO\n!#End\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example(name):
    assert f"Example:\n    hashlife {name}" in command(name, "--help").stdout


def test_a_flag_has_one_reading_everywhere():
    meanings = defaultdict(set)
    for each in COMMANDS.values():
        for option in each.params:
            for flag in option.opts:
                meanings[flag].add(option.metavar)
    assert [flag for flag, found in meanings.items() if flag[0] == "-" and len(found) > 1] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_that_takes_a_rule_can_find_its_file(name):
    flags = {flag for option in COMMANDS[name].params for flag in option.opts}
    assert ("--rule" in flags) == ("--rules" in flags)


def test_threads_are_counted_as_any_number_is():
    assert command("run", "glider", "--threads", "1e1").returncode == 0
    assert "at most 256" in command("run", "glider", "--threads", "999").stderr
