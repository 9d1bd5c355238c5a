"""`hashlife identify` and `hashlife fate` on many patterns."""

import json
import subprocess

import pytest
from helpers import COMMAND, command, run_json, soup
from processes import CTRL_C, launch

import hashlife as hl

SOUPS = [hl.soup(seed).to_rle().split("\n", 1)[1].replace("\n", "") for seed in range(30)]
LIST = "\n".join([*SOUPS[:9], "b?o!", *SOUPS[9:]])
GLIDER, BLOCK = hl.named("glider"), hl.named("block")


def answers(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_json_keys():
    assert run_json("identify", "lwss") == {
        **{"pattern": "lwss", "kind": "spaceship", "period": 4, "displacement": [-2, 0]},
        **{"speed": "c/2 orthogonal", "apgcode": "xq4_6frc", "name": "lightweight spaceship"},
        **{"details": None, "searched": None, "outgrown": False},
        **{"advice": None, "refuted": None},
    }
    ship = {"apgcode": "xq4_153", "name": "glider", "direction": "SE", "speed": "c/4 diagonal"}
    assert run_json("fate", "glider") == {
        **{
            "pattern": "glider",
            "lifespan": 0,
            "population": 5,
            "searched": None,
            "outgrown": False,
        },
        **{"growing": None, "untouched": None, "checked": None, "proved": True},
        **{"census": {"xq4_153": 1}, "names": {"xq4_153": "glider"}},
        "ships": [ship | {"position": [0, 0], "phase": 2, "lane": 0, "timing": 0}],
    }


def check_list(done):
    found = answers(done)
    assert done.returncode == 1 and "1 of 31 patterns failed" in done.stderr
    assert "unexpected '?'" in found.pop(9)["error"]
    assert [(each["pattern"], each["lifespan"]) for each in found] == [
        (text, hl.fate(hl.Pattern(text)).lifespan) for text in SOUPS
    ]


@pytest.mark.parametrize("options", [[], ["--jobs", 3, "--memory", "30M"]])
def test_a_bad_line_does_not_stop_the_others(options):
    check_list(command("fate", "--json", *options, stdin=LIST))


@pytest.mark.slow
@pytest.mark.unsanitized
@pytest.mark.filterwarnings("ignore")
def test_a_dask_cluster():
    pytest.importorskip("distributed", reason="Dask is not installed")
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        check_list(command("fate", "--json", "--scheduler", cluster.scheduler_address, stdin=LIST))
        words = [*COMMAND, "fate", "--scheduler", cluster.scheduler_address, *SOUPS * 100]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with launch(words, **pipes) as process:
            process.stdout.readline()
            cluster.close()
            errors = process.communicate(timeout=120)[1]
    assert (
        process.returncode == 1 and "hashlife: error: the" in errors and "Traceback" not in errors
    )


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("\ufeffglider\r\n\r\n# a note\r\n  xs4_33  \r\n3o", ["xq4_153", "xs4_33", "xp2_7"]),
        ("bo$2bo$3o\n2o$2o\n", ["xq4_153", "xs4_33"]),
        (f"{'b' * 65}2o$\n{'b' * 65}2o!", ["xs4_33"]),
        (f"{'b' * 65}3o\n{'b' * 65}3o\n", ["xp2_7", "xp2_7"]),
        (
            GLIDER.to_rle() + "Found long ago\n" + BLOCK.to_rle() + "3o!",
            ["xq4_153", "xs4_33", "xp2_7"],
        ),
        ("A block\nx = 2, y = 2\n2o$\n\n2o\n", ["xs4_33"]),
        ("#r 0/\no!\no!", ["xs1_1", None]),
        *((GLIDER.to_text(form), ["xq4_153"]) for form in ("mc", "cells", "life105", "life106")),
        (
            'glider # a ship\n#Still\n"xs4_33","68"\n3o! # p2\nxp2_7 9',
            ["xq4_153", "xs4_33", "xp2_7", "xp2_7"],
        ),
        ("OO\nOO\n", ["xs4_33"]),
    ],
)
def test_standard_input_is_a_list_or_files(text, codes):
    done = command("identify", "--json", stdin=text)
    assert done.returncode == 0 and [each["apgcode"] for each in answers(done)] == codes


def test_no_line_is_lost():
    done = command("identify", "--json", stdin="glider\nx = 3, y = 1\n3o!\nblokc\n3o! 2o!\n")
    assert ["error" in each for each in answers(done)] == [False, False, True, True]


def test_files_and_text_output(tmp_path):
    BLOCK.write(path := tmp_path / "a.mc.gz")
    lines = command("identify", path, "no\x1b.rle", "acorn", "--limit", 50).stdout.splitlines()
    assert lines[0].endswith("a.mc.gz: still life, xs4_33 (block)")
    assert lines[1:] == [
        "no\\x1b.rle: error: no such file",
        "acorn: unknown, period not found within 50 generations",
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 1, "no pattern"),
        (["glider", "--rule", "B9"], 1, "B9"),
        (["glider", "--jobs", 0], 2, "--jobs"),
        (["glider", "--jobs", 4, "--memory", "2M"], 1, "4M or more"),
        (["glider", "--jobs", 2, "--scheduler", "x"], 2, "not both"),
        (["glider", "--scheduler", "nonsense://"], 1, "no Dask scheduler"),
    ],
)
def test_errors(arguments, status, message):
    if "Dask" in message:
        pytest.importorskip("distributed", reason="Dask is not installed")
    done = command("fate", *arguments, stdin="")
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr and "Traceback" not in done.stderr


def test_ctrl_c_stops_the_workers():
    arguments = [
        "fate",
        "block",
        *[soup(1, 30, "B34/S34").to_rle()] * 4,
        "--max-population",
        "1e30",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with launch([*COMMAND, *arguments, "--jobs", "2", "--memory", "99M"], **pipes) as process:
        assert process.stdout.readline().startswith(b"block")
        process.send_signal(CTRL_C)
        assert process.communicate(timeout=60)[1] == b"" and process.returncode == 130
