"""Finding a pattern's rule, and carrying it along."""

import json
import pickle
import random
import subprocess
import sys
import zipfile

import pytest
from helpers import command, run_json
from random_rules import random_tree

import hashlife as hl
from hashlife.pictures.paints import colour_of
from hashlife.rules import path as rule_path

RLE = "x = 1, y = 1, rule = Mine\nA!\n"


def becoming(state):
    """A rule in which a lone cell of state 1 takes another state."""
    head = "@RULE Mine\n@TABLE\nn_states:9\nneighborhood:vonNeumann\nsymmetries:none\n"
    return f"{head}1,0,0,0,0,{state}\n@COLORS\n2 1 2 3\n"


def outcome(path, **options):
    return hl.read(path, **options).advance(1).state_at(0, 0)


def test_the_order_of_the_search(tmp_path, monkeypatch):
    folders = [tmp_path / name for name in ("given", "listed", "beside", "golly")]
    for state, folder in enumerate(folders, 3):
        folder.mkdir()
        (folder / "Mine.rule").write_text(becoming(state))
    monkeypatch.setenv("HASHLIFE_RULES", str(folders[1]))
    monkeypatch.setattr(rule_path, "GOLLYS_RULE_FOLDERS", [str(folders[3])])
    (path := folders[2] / "a.rle").write_text(RLE + becoming(2))
    assert outcome(path, rules=folders[0]) == 2
    path.write_text(RLE)
    for state, folder in enumerate(folders, 3):
        assert outcome(path, rules=folders[0]) == state
        (folder / "Mine.rule").unlink()
    with pytest.raises(hl.InputError, match=r"Mine\.rule is not in .*given.*listed.*--rules"):
        hl.read(path, rules=folders[0])


@pytest.mark.parametrize("name", ["../Mine", "..\\Mine", "{}/Mine"])
def test_a_name_is_never_a_path(tmp_path, name):
    (tmp_path / "Mine.rule").write_text(becoming(2))
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.rle").write_text(RLE.replace("Mine", name.format(tmp_path)))
    with pytest.raises(hl.InputError):
        hl.read(tmp_path / "in/a.rle")


@pytest.fixture
def pattern():
    return hl.soup(1, 9, rule=random_tree(random.Random(5)).with_grid("T20,20")).advance(3)


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.rle.gz"])
@pytest.mark.filterwarnings("ignore::hashlife.HashlifeWarning")
def test_a_file_carries_its_rule(tmp_path, pattern, name):
    pattern.write(tmp_path / name)
    assert run_json("run", tmp_path / name, "-g", 5)["population"] == pattern.advance(5).population


def test_so_does_a_pickle(pattern):
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).advance(5).digest())"
    said = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(pattern))
    assert said.decode().strip() == pattern.advance(5).digest()


def test_so_do_a_batch_and_its_workers():
    texts = [RLE + becoming(2), RLE + becoming(0)]
    done = command("fate", "-j", 2, "--json", stdin="".join(texts))
    assert [json.loads(line)["population"] for line in done.stdout.splitlines()] == [1, 0]


def test_a_checkpoint_goes_by_the_transitions(tmp_path):
    (tmp_path / "Mine.rule").write_text(becoming(2))
    words = "census", "--rule", "Mine", "--rules", tmp_path, "--checkpoint", tmp_path / "c.json"
    assert run_json(*words, "-n", 2)["rule"] == "Mine"
    assert "resuming after 2" in command(*words, "-n", 3).stderr
    (tmp_path / "Mine.rule").write_text(becoming(3))
    assert "another census" in command(*words, "-n", 4).stderr


def zipped(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in entries.items():
            archive.writestr(name, text)
    return path


def test_a_zip_brings_its_rule(tmp_path):
    entries = {"p/a.rle": RLE, "Mine.rule": becoming(4), "__MACOSX/p/._a.rle": "x", "go.lua": "x"}
    assert outcome(zipped(tmp_path / "a.zip", entries)) == 4
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_a_zip_of_several_takes_a_choice(tmp_path):
    path = zipped(tmp_path / "a.zip", {"a.rle": RLE, "b.rle": "3o!", "Mine.rule": becoming(4)})
    with pytest.raises(hl.InputError, match=r"(?s)a\.rle.*b\.rle"):
        hl.read(path)
    assert outcome(path / "a.rle") == 4 and run_json("run", path / "b.rle")["population"] == 3


def test_a_bad_zip_is_refused(tmp_path):
    with pytest.raises(hl.InputError, match="script"):
        hl.read(zipped(tmp_path / "a.zip", {"go.lua": "x"}))
    whole = zipped(tmp_path / "a.zip", {"a.rle": "3o!" + "#C words\n" * 99}).read_bytes()
    for damaged in whole[:-30], whole[:40] + b"??" + whole[42:]:
        (tmp_path / "b.zip").write_bytes(damaged)
        with pytest.raises(hl.InputError):
            hl.read(tmp_path / "b.zip")


def test_colours():
    rule = hl.Pattern(RLE + becoming(2)).rule
    assert [colour_of(rule, n) for n in (1, 2, 8)] == [(255, 0, 0), (1, 2, 3), (255, 255, 0)]
    assert [colour_of(hl.Rule("R2,C3,S,B4"), n) for n in (1, 2)] == [(255, 255, 0), (255, 0, 0)]


@pytest.mark.parametrize("game", ["Cyclic CA", "Weighted Life", "Margolus", "1-D binary"])
def test_other_games_of_mcell_are_refused_by_name(game):
    with pytest.raises(hl.InputError, match=game):
        hl.Pattern(f"#MCell 4.20\n#GAME {game}\n#RULE R1,T3,C3,NM\n#L A\n")
