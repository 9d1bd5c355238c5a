"""What each release stored still opens whole, and what it offered is still there."""

import inspect
import json
import pickle
import shutil
from functools import partial
from pathlib import Path

import pytest
from helpers import command
from stored import record

import hashlife as hl
from hashlife import pickles
from hashlife.explorer import recovery

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))
OF_0_1 = "8e909d3", "0500e8f"
CHANGED_DEFAULTS = {
    ("marks", "KEYWORD_ONLY", "False"): ["marks", "KEYWORD_ONLY", "True"],
    ("recovery", "KEYWORD_ONLY", "32"): ["recovery", "KEYWORD_ONLY", "40"],
    ("candidates", "POSITIONAL_OR_KEYWORD", None): ["candidates", "POSITIONAL_OR_KEYWORD", "None"],
}


def stored(file, section):
    """A test for each entry of a section, in each release."""
    cases = []
    for folder in RELEASES:
        entries = json.loads((folder / f"{file}.json").read_text()).get(section, ())
        named = entries.items() if isinstance(entries, dict) else enumerate(entries)
        cases += [pytest.param(folder, *case, id=f"{folder.name}-{case[0]}") for case in named]
    assert cases
    return pytest.mark.parametrize(("folder", "name", "then"), cases)


def as_then(now, then):
    """A value without the keys that it has gained since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_then(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return now


def old_digests(pattern):
    """The changelog's way to the digests of 0.1, which ignored the background and 60° turns."""
    even = pattern.with_generation(0)
    square = "identity", "rot180", "swap_xy", "swap_xy_flip"
    found = record.digests(even)
    if str(pattern.rule).endswith("H"):
        found[2] = min(even.transform(name).digest(ignore_position=True) for name in square)
    return found


def is_digested_anew(pattern):
    strobes = pattern != pattern.with_generation(0)
    return strobes or str(pattern.rule).endswith("H")


@stored("facts", "pickles")
def test_pickles(folder, name, then):
    value = pickle.loads((folder / "pickles" / f"{name}.pickle").read_bytes())
    now = record.plain(value)
    if name == "Pattern-rules" and folder.name in OF_0_1:
        now = [
            each | {"digest": old_digests(pattern)[0]}
            for each, pattern in zip(now, value, strict=True)
        ]
    assert as_then(now, then) == then
    assert str(value) and repr(value)


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_every_public_class_has_a_pickle(folder):
    names = json.loads((folder / "surface.json").read_text())["library"]
    classes = {name for name in names if inspect.isclass(getattr(hl, name, None))}
    assert classes and classes <= {path.stem for path in folder.glob("pickles/*")}


@stored("facts", "files")
def test_files(folder, name, then):
    assert as_then(record.plain(hl.read(folder / "files" / name)), then) == then


@pytest.mark.slow
@stored("facts", "checkpoints")
def test_checkpoints_resume(folder, name, then, tmp_path):
    path = shutil.copy(folder / "checkpoints" / name, tmp_path)
    assert hl.read(path).generation == then["saved"]
    done = command("run", *then["arguments"], "--checkpoint", path, "--json")
    assert "resuming from generation" in done.stderr
    assert json.loads(done.stdout)["population"] == then["population"]


@stored("facts", "searches")
def test_searches_resume(folder, name, then, tmp_path):
    path = shutil.copy(folder / "searches" / name, tmp_path)
    done = command(*then["arguments"], "--checkpoint", path, "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert as_then(lines, then["lines"]) == then["lines"]


def test_a_hexagonal_census_of_0_1_is_never_mixed_with_the_new_soups():
    old = pickle.loads((RELEASES[0] / "pickles" / "Census-hexagonal.pickle").read_bytes())
    assert "mirror images" in str(old)
    with pytest.raises(hl.InputError, match="mirror images"):
        old + hl.census("k_abc", 5, rule="B2/S34H", start=30)


def test_a_census_of_format_1_opens_and_resumes(tmp_path):
    folder = Path(__file__).with_name("census-1")
    pickled = pickle.loads((folder / "census.pickle").read_bytes())
    assert pickled == hl.census("k_abc", 30, "C2_2", "B38/S23", start=5)
    options = "--symmetry", "C2_2", "--rule", "B38/S23", "--start", 5, "--json"
    path = shutil.copy(folder / "checkpoint.json", tmp_path)
    done = command("census", "-n", 40, *options, "--checkpoint", path)
    assert "resuming after 30 soups" in done.stderr
    whole = hl.census("k_abc", 40, "C2_2", "B38/S23", start=5)
    assert json.loads(done.stdout)["objects"] == whole.objects


def test_states_of_format_1_open_and_resume(tmp_path):
    folder = Path(__file__).with_name("states-1")
    patterns = pickle.loads((folder / "patterns.pickle").read_bytes())
    for pattern, line in zip(
        patterns, (folder / "digests.txt").read_text().splitlines(), strict=True
    ):
        assert pattern == hl.soup(3, rule=pattern.rule).paint(hl.named("block"), 2).advance(30)
        assert record.digests(pattern) == line.split()
    for name in "last.rle", "last.mc":
        assert hl.read(folder / name) == patterns[-1]
    assert hl.read(folder / "last.mcl") == patterns[-1].normalized()
    path = shutil.copy(folder / "checkpoint.mc", tmp_path)
    done = command("run", "AB$AB!", "--rule", "/2/3", "-g", "1e100", "--checkpoint", path)
    assert done.returncode == 0 and "resuming from generation" in done.stderr


def test_tables_of_format_1_open_and_resume_with_no_rule_file(tmp_path):
    folder = Path(__file__).with_name("tables-1")
    patterns = pickle.loads((folder / "patterns.pickle").read_bytes())
    lines = (folder / "digests.txt").read_text().splitlines()
    for pattern, line in zip(patterns, lines, strict=True):
        assert pattern == hl.soup(3, rule=pattern.rule).advance(10)
        assert record.digests(pattern) == line.split()
    last = patterns[-1]
    assert pickle.loads((folder / "rule.pickle").read_bytes()) == last.rule
    assert hl.read(folder / "last.rle") == hl.read(folder / "last.mc") == last
    path = shutil.copy(folder / "checkpoint.mc", tmp_path)
    done = command("run", folder / "last.rle", "-g", "1e100", "--checkpoint", path)
    assert done.returncode == 0 and "resuming from generation" in done.stderr
    last.rule.write(rule := tmp_path / "Cooling.rule")
    path = shutil.copy(folder / "census.json", tmp_path)
    done = command("census", "-n", 4, "--rule", rule, "--checkpoint", path)
    assert done.returncode == 0 and "resuming after 3 soups" in done.stderr


def test_reactions_of_format_1_open_and_resume(tmp_path):
    folder, glider = Path(__file__).with_name("reactions-1"), hl.named("glider")
    assert pickle.loads((folder / "results.pickle").read_bytes()) == [
        *hl.objects(glider),
        *hl.ships(glider),
        hl.gun(hl.named("gosper-gun")),
        collision := next(hl.collisions(2, makes="eater")),
        hl.synthesis(collision.pattern),
        hl.catalysts(glider, hl.named("eater"), within=3, first_hit=(2, 3))[0],
    ]
    path = shutil.copy(folder / "collisions.json", tmp_path)
    done = command("collisions", 1, "--target", "block", "--checkpoint", path)
    assert done.stdout.splitlines() == [str(each) for each in hl.collisions(1, hl.named("block"))]


@stored("facts", "digests")
def test_digests(folder, name, then):
    pattern = hl.Pattern(then[0])
    migrates = folder.name in OF_0_1 and is_digested_anew(pattern)
    assert (old_digests if migrates else record.digests)(pattern) == then[1:]


@stored("facts", "phase digests")
def test_digests_that_ignore_the_phase(folder, name, then):
    assert hl.Pattern(then[0]).digest(ignore_phase=True) == then[1]


@stored("facts", "hashsoups")
def test_hashsoups(folder, name, then):
    assert hl.hashsoup(*then[0]) == hl.Pattern(then[1])


@stored("facts", "soups")
def test_soups(folder, name, then):
    assert hl.soup(*then[0]) == hl.Pattern(then[1])


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_every_call_still_works(folder):
    """Old parameters keep their names, places and defaults, and new ones are optional."""
    surface, now = json.loads((folder / "surface.json").read_text()), record.library()
    assert set(surface["library"]) <= set(now) and set(surface["patterns"]) <= set(hl.names())
    for name, then in surface["library"].items():
        if then is not None:
            then = [CHANGED_DEFAULTS.get(tuple(each), each) for each in then]
            in_order = [each for each in then if each[1] != "KEYWORD_ONLY"]
            assert now[name][: len(in_order)] == in_order, name
            assert [each for each in then if each not in now[name]] == [], name
            assert [each for each in now[name] if each not in then and not each[2]] == [], name


@stored("surface", "flags")
def test_flags(folder, name, then):
    assert set(then) <= set(record.flags()[name])


@stored("surface", "json")
def test_json_keys(folder, name, then):
    assert set(then) <= set(record.json_keys(name))


def test_the_formats_of_0_2_open_and_resume(tmp_path):
    folder = Path(__file__).with_name("comments-1")
    odd = hl.soup(3, 6, rule="B017/S01:T20,20").advance(3)
    table = hl.soup(3, 6, rule=hl.read(RELEASES[0] / "files/table.rle").rule)
    for ending in "mc", "cells", "lif", "mcl":
        assert hl.read(folder / f"odd.{ending}") == odd
        assert hl.read(folder / f"table.{ending}") == table
    digests = [*record.digests(odd), *record.digests(hl.soup(3, 6, rule="B2/S34H"))]
    assert digests == (folder / "digests.txt").read_text().split()
    assert recovery.restore(folder / "unsaved").origins == (odd, odd.advance(2).dilate())

    path = shutil.copy(folder / "census.json", tmp_path)
    done = command("census", "-n", 9, "--rule", "B2/S34H", "--checkpoint", path)
    assert "resuming after 5" in done.stderr
    assert done.stdout == f"{hl.census('k_abc', 9, rule='B2/S34H')}\n"
    path = shutil.copy(folder / "collisions.json", tmp_path)
    done = command("collisions", 2, "--rule", "B36/S23", "--checkpoint", path)
    assert len(done.stdout.splitlines()) == 71


def test_every_name_in_old_pickles_still_leads_somewhere():
    for module, names in pickles.OLD_NAMES.items():
        for name in names:
            assert callable(pickle.loads(f"c{module}\n{name}\n.".encode()))


def test_new_pickles_name_no_private_module():
    glider, gun = hl.named("glider"), hl.named("gosper-gun")
    answers = [
        *(ask(glider) for ask in (hl.fate, hl.objects, hl.ships, hl.identify, hl.growth)),
        *(hl.gun(gun), hl.find(gun, hl.named("block")), hl.synthesis(glider), hl.stats()),
        *(hl.census("k_a", 2), next(hl.collisions(2)), hl.Rule("WireWorld"), hl.InputError("x")),
    ]
    assert b"hashlife." not in pickle.dumps(answers)


def test_searches_of_format_1_open_and_resume(tmp_path):
    folder, block = Path(__file__).with_name("searches-1"), hl.named("block")
    catalyst, catalysis, conduit, recipe, match = pickle.loads(
        (folder / "results.pickle").read_bytes()
    )
    assert catalyst == hl.standard_catalysts()["eater 1"]
    assert catalysis.made == 60 and conduit == hl.conduit(catalysis.pattern, 100)
    assert recipe == next(hl.slow_salvos(block, 1)) and match.pattern == block

    search = partial(hl.catalysts, hl.named("herschel"), ["block", "eater"], 2, within=12, jobs=1)
    assert search(checkpoint=shutil.copy(folder / "catalysts.json", tmp_path)) == search()
    search = partial(hl.slow_salvos, block, 2, makes="beehive")
    assert [*search(checkpoint=shutil.copy(folder / "salvos.json", tmp_path))] == [*search()]


def test_results_of_the_solver_open():
    path = Path(__file__).with_name("solver-1") / "results.pickle"
    solution, progress, error = pickle.loads(path.read_bytes())
    assert solution == next(hl.Problem.from_lls("1 1\n1 0\n\n* *\n* *", background="0").solutions())
    assert progress == hl.SolverProgress(12, 1, hl.named("block"))
    assert (str(error), error.best) == ("out of time", hl.named("block"))


def test_unsaved_later_edits_open():
    state = recovery.restore(Path(__file__).with_name("unsaved-2"))
    blocks = hl.named("block").shift(9, 0) | hl.named("block").shift(-9, 0)
    assert state.at(8, None).pattern == hl.named("glider").advance(8) | blocks
