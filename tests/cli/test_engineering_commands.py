"""The commands for gliders, guns and reactions. Their text is tested in docs/cli.md."""

import json
import subprocess
import time

import pytest
from helpers import COMMAND, command, run_json
from processes import KILL, launch

import hashlife as hl


def test_json():
    block, blinker = run_json("objects", "2o3b3o$2o!")["objects"]
    assert (block["name"], blinker["period"], blinker["position"]) == ("block", 2, [5, 0])
    assert hl.Pattern(blinker["rle"]) == hl.named("blinker").shift(5, 0)
    made = command("glider", "NW", "--lane", -3, "--timing", "1e30").stdout
    (ship,) = run_json("ships", stdin=made)["ships"]
    assert (ship["direction"], ship["lane"], ship["timing"]) == ("NW", -3, 10**30)
    gun = run_json("gun", "simkin-gun")
    assert (gun["period"], gun["outputs"][0]["spacing"], gun["proved"]) == (120, 120, True)
    (found,) = run_json("synthesis", "bo$2bo$3o3$6b2o$6b2o!")["syntheses"]
    assert (found["valid"], found["inputs"], found["outputs"]) == (True, {"xs4_33": 1}, {})
    assert run_json("rewind", "glider", "-g", 40)["bounding_box"]["x"] == -10
    assert run_json("interact", "glider", "block", "--shift", "9,-9")["generation"] is None
    assert run_json("rule-range", "block", "-g", 1)["min_rule"] == "B/S3a"
    assert run_json("identify", "lwss", "--period", 8)["period"] == 4


def test_metafy_and_back():
    tiles = "--on", "pulsar", "--off", "block", "--pitch", 20, "-o", "-"
    meta = command("metafy", "acorn", *tiles).stdout
    assert hl.Pattern(command("metafy", "-", "--inverse", *tiles, stdin=meta).stdout) == (
        hl.named("acorn")
    )


def test_catalysts():
    done = command("catalysts", "queen-bee", "block", "--within", 20, "--json")
    listed = [hl.Pattern(json.loads(line)["rle"]) for line in done.stdout.splitlines()]
    found = hl.catalysts(hl.named("queen-bee"), hl.named("block"), within=20)
    assert listed and listed == [each.pattern for each in found]


@pytest.mark.parametrize(
    "words",
    [
        "rewind acorn -g 1",
        "glider up",
        "collisions 1",
        "collisions 2 --makes blok",
        "catalysts glider acorn",
        "catalysts glider standard:blok",
        "conduit acorn",
        "salvos glider 2",
        "salvo block --gliders 90",
        "ship block E",
        "gun glider --rule B3/S23:T9,9",
    ],
)
def test_refusals(words):
    done = command(*words.split())
    assert done.returncode == 1 and "error: " in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_stopped_collisions_resume(tmp_path):
    path = tmp_path / "collisions.json"
    search = "collisions", "2", "--target", "block", "--within", "1", "--makes", "pond"
    options = "--checkpoint", path, "--checkpoint-every", "0.001"
    words = [*COMMAND, *search, *options, "-j", "1"]
    with launch(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not path.exists():
            time.sleep(0.005)
        process.send_signal(KILL)
    stopped_at = json.loads(path.read_text())["collisions"]["jobs"]
    resumed, whole = command(*search, *options), command(*search)
    assert stopped_at < json.loads(path.read_text())["collisions"]["jobs"]
    assert whole.stdout and (resumed.stdout, resumed.stderr) == (whole.stdout, whole.stderr)
    assert "another search" in command("collisions", 2, *options).stderr


def test_conduits_salvos_and_ships(tmp_path):
    b60 = "6b2o5b2o$6b2o5b2o2$9b2o$9b2o5$o$obo$3o$2bo!"
    assert run_json("conduit", b60)["name"] == "B60"
    sheet = tmp_path / "sheet.rle"
    done = command("salvos", "block", 2, "--makes", "block", "--cleanly", "--json", "-o", sheet)
    recipes = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(hl.ships(hl.read(sheet).live)) == sum(len(each["gliders"]) for each in recipes)
    gliders = " ".join(f"{lane}:{timing}" for lane, timing in recipes[-1]["gliders"])
    built = hl.Pattern(command("salvo", "block", "--gliders", gliders).stdout)
    assert built.advance(1000) == hl.Pattern(recipes[-1]["product"])
    (ship,) = hl.ships(
        hl.Pattern(command("ship", "loafer", "N", "--lane", -4, "--timing", 9).stdout)
    )
    assert (ship.name, ship.direction, ship.lane, ship.timing) == ("loafer", "N", -4, 9)


def test_a_catalyst_with_limits_of_its_own(tmp_path):
    eater = hl.named("eater")
    required = eater.crop(hl.Box(2, 2, 2, 2))
    eater.with_rule("LifeHistory").paint(required, 3).write(path := tmp_path / "eater.rle")
    done = command("catalysts", "herschel", f"{path}@3", "standard:boat", "--within", 20, "--json")
    given = hl.Catalyst(eater, 3, required), hl.standard_catalysts()["boat"]
    found = hl.catalysts(hl.named("herschel"), given, within=20)
    assert [hl.Pattern(json.loads(line)["rle"]) for line in done.stdout.splitlines()] == [
        each.pattern for each in found
    ]


@pytest.mark.slow
def test_killed_catalysts_resume_with_none_lost_or_repeated(tmp_path):
    path = tmp_path / "catalysts.json"
    search = "catalysts", "herschel", "block", "--count", "3", "--within", "40"
    options = "--checkpoint", path, "--checkpoint-every", "0.001"
    with launch(
        [*COMMAND, *search, *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        while b"; Block" not in process.stdout.readline():
            pass
        process.send_signal(KILL)
    assert 0 < len(json.loads(path.read_text())["catalysts"]["position"][0]) < 3
    assert command(*search, *options).stdout == command(*search, "-j", "1").stdout
