"""Reading `.rule` files: as people save them, with mistakes, and at random."""

import contextlib
import random
import sys

import pytest
from helpers import states_in
from hypothesis import given, settings, strategies as st
from random_rules import random_tree, table_text

import hashlife as hl
from hashlife.rules import with_definition

HEAD = "@RULE Flip\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"
FLIP = (
    HEAD + "var a={0,1,2}\n0,1,0,0,0,2\n2,a,0,0,0,1 # back\n@COLORS\n1 0 9 255\n@NAMES\n2 new one\n"
)


def parsed(text):
    return with_definition("Flip", text)


def test_what_a_file_says(tmp_path):
    (tmp_path / "any.rule").write_text(FLIP)
    rule = hl.Rule.read(tmp_path / "any.rule")
    assert (str(rule), rule.states, rule.range, rule.state_names) == ("Flip", 3, 1, {2: "new one"})
    assert hl.Pattern("A!", rule).advance(1).populations == {1: 1, 2: 4}


@pytest.mark.parametrize(
    "saved",
    [
        FLIP.replace("\n", "\r\n").encode(),
        FLIP.replace("\n", "\r").encode(),
        FLIP.replace("\n", " \t\n").encode(),
        FLIP.replace("\n", "\n  ").encode(),
        FLIP.replace(",", " ").encode(),
        FLIP.replace(",", ", ").replace(":", ": ").encode(),
        FLIP.replace("neighborhood", "Neighbourhood").encode(),
        FLIP.replace("back", "zur\xfcck").encode("latin-1"),
        FLIP.encode("utf-8-sig"),
        f"[code]{FLIP}[/code]".encode(),
        FLIP.partition("@TABLE")[2].partition("@")[0].encode(),
    ],
)
def test_as_people_save_it(tmp_path, saved):
    (tmp_path / "Flip.rule").write_bytes(saved)
    assert hl.Rule.read(tmp_path / "Flip.rule") == parsed(FLIP)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (HEAD + "0,1,0,x,0,2", (6, 7), "neither a state nor a variable"),
        (HEAD + "0,1,0,3,0,2", (6, 7), "states are 0 to 2"),
        (HEAD + "0,1,0,2", (6, 1), "has 6 entries"),
        (HEAD + "0,{1,2},0,0,0,2", (6, 3), "needs a name"),
        (HEAD + "var a={1,2}\n0,1,0,0,0,a", (7, 11), "must be an input too"),
        (HEAD.replace("rotate4", "rotate8"), (5, 12), "must be one of none, rotate4"),
        (HEAD.replace(":3", ":257"), (3, 10), "from 2 to 256"),
        (HEAD.replace("symmetries:rotate4", ""), (2, 1), "does not give its symmetries"),
        ("@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n", (4, 11), "cut short"),
        ("@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n5 0 0", (6, 3), "no earlier"),
    ],
)
def test_a_mistake_has_its_place(text, place, cause):
    with pytest.raises(hl.FormatError, match=cause) as fault:
        parsed(text)
    assert (fault.value.line, fault.value.column) == place


def test_a_table_with_too_many_cases_is_refused():
    text = "@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n"
    text += "".join(f"var {name}={{{','.join(map(str, range(1, 256)))}}}\n" for name in "abcd")
    with pytest.raises(hl.FormatError, match="more than 1,000,000 cases"):
        parsed(text + "0,a,a,b,b,c,c,d,d,1")


def test_the_first_variable_by_name_varies_fastest():
    rule = parsed(HEAD + "var a={2,1}\nvar b={1,2}\n0,a,0,b,0,a")
    for text in "A2$B!", "B2$A!":
        assert states_in(hl.Pattern(text, rule).advance(1))[0, 1] == 2


def test_a_rule_is_its_transitions():
    def life(centre, near):
        return int(sum(near) == 3 or (centre and sum(near) == 2))

    def wire(centre, near):
        return [0, 2, 3, 1 if near.count(1) in (1, 2) else 3][centre]

    assert hl.Rule.from_function("Mine", 2, "Moore", life) == hl.Rule("Life")
    mine = hl.Rule.from_function("Mine", 4, "Moore", wire)
    assert hl.Pattern("ABC!", mine).digest() == hl.Pattern("ABC!", "WireWorld").digest()
    assert parsed(FLIP) != parsed(FLIP.replace("0,2\n", "0,1\n"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("a/b", 3, "Moore", lambda *_: 0), "cannot be the name"),
        (("A", 3, "round", lambda *_: 0), "a neighbourhood is one of"),
        (("A", 3, "Moore", lambda centre, _: 2 * centre), "not a state"),
        (("A", 99, "Moore", lambda *_: 0), "write a table"),
    ],
)
def test_a_bad_function_is_refused(arguments, cause):
    with pytest.raises(hl.InputError, match=cause):
        hl.Rule.from_function(*arguments)


@settings(max_examples=3 * settings().max_examples)
@given(seed=st.integers(), junk=st.text("@{}=:,#\n\r 019avT\0\xe9\xb2-", max_size=6) | st.text())
def test_a_damaged_file_gives_a_rule_or_an_error(seed, junk):
    chance = random.Random(seed)
    text = table_text(chance) if seed % 4 else random_tree(chance).definition
    text += "@COLORS\n1 2 3 4\n@NAMES\n1 one\n"
    at = chance.randrange(len(text))
    with contextlib.suppress(hl.FormatError):
        rule = parsed(text[:at] + junk + text[at + chance.choice([0, 1, 5, 40]) :])
        assert hl.Pattern("o!", rule).advance(2).population <= 25


@settings(max_examples=3 * settings().max_examples)
@given(text=st.from_regex(r"[Rr][0-9]{1,2}(,?[CMSBNbs][-0-9.,@WLG+]{0,6}){0,6}", fullmatch=True))
def test_so_does_a_damaged_range(text):
    with contextlib.suppress(hl.RuleError):
        assert hl.Rule(str(hl.Rule(text))) == hl.Rule(text)


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r5b34t45s34t58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("g4r5b34t45s34t58", "R5,C4,M1,S34..58,B34..45,NM"),
        ("r2,c2,s6,4,5,0,b9,8,nm", "R2,C0,S0,4-6,B8-9"),
        ("r1b04s06", "R1,C0,S2-3,B3"),
        ("R2,C3,S,B4,NN:T3,0", "R2,C3,S,B4,NN:T4,4"),
    ],
)
def test_spellings_of_ranged_rules(text, canonical):
    assert str(hl.Rule(text)) == canonical
    assert hl.Rule("5,34,45,34,58") == hl.Rule("R5,C0,S33-57,B34-45")


def test_the_named_one_of_two_rules_is_used():
    def rule(name, output):
        return HEAD.replace("Flip", name) + f"1,0,0,0,0,{output}\n"

    for text in rule("A", 2) + rule("B", 0), rule("B", 0) + rule("A", 2):
        assert hl.Pattern(f"x = 1, y = 1, rule = A\nA!\n{text}").advance(1).populations == {2: 1}


@pytest.mark.parametrize("name", ["HighLife", "highlife", "Bugs", "HighLifeHistory", "WireWorld"])
@pytest.mark.parametrize("folder", ["beside", "golly/Rules"])
def test_a_users_own_rule_wins_over_a_nickname(tmp_path, monkeypatch, name, folder):
    monkeypatch.setattr("hashlife.rules.path.USERS_RULE_FOLDERS", [str(tmp_path / "golly/Rules")])
    for each in "beside", folder:
        (tmp_path / each).mkdir(parents=True, exist_ok=True)
    (tmp_path / folder / f"{name.replace('highlife', 'HighLife')}.rule").write_text(HEAD)
    (path := tmp_path / "beside/a.rle").write_text(f"x = 1, y = 1, rule = {name}\nA!")
    assert hl.read(path).rule.states == 3


def test_gollys_folder_has_its_version(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if sys.platform == "win32" else "HOME", str(tmp_path))
    place = "Desktop/golly-5.0-win" if sys.platform == "win32" else "Applications/golly-5.0-mac"
    (folder := tmp_path / place / "Rules").mkdir(parents=True)
    (folder / "Flip.rule").write_text(HEAD)
    assert hl.Rule("Flip").states == 3


@pytest.mark.parametrize("rule", ["LifeHistory", "WireWorld", "345/2/4"])
def test_a_file_of_colours_recolours_the_rule_of_its_name(tmp_path, rule):
    name = rule.replace("/", "_")
    colours = f"@RULE {name}\n\n@COLORS\n2 10 20 30\n"
    (tmp_path / f"{name}.rule").write_text(colours)
    (path := tmp_path / "a.rle").write_text(post := f"x = 1, y = 1, rule = {rule}\nB!\n")
    embedded = hl.Pattern(hl.Pattern(post + colours).to_macrocell())
    by_path = hl.Pattern(post, hl.Rule.read(tmp_path / f"{name}.rule"))
    for pattern in hl.read(path), embedded, by_path:
        assert pattern == hl.Pattern(post)
        assert (10, 20, 30) in {
            colour for _, colour in hl.render(pattern).convert("RGB").getcolors()
        }
    assert hl.read(path).to_rle().endswith(post)


def pairs_table(states):
    values = ",".join(map(str, range(states)))
    lines = [f"n_states:{states}", "neighborhood:Moore", "symmetries:permute"]
    lines += [f"var {name}={{{values}}}" for name in "abcd"]
    return "\n".join(
        ["x = 1, y = 1, rule = P", "A!", "@RULE P", "@TABLE", *lines, "1,a,a,b,b,c,c,d,d,a"]
    )


def test_a_table_that_pairs_its_neighbours_is_compiled_or_refused():
    rule = hl.Pattern(pairs_table(12)).rule
    assert hl.Pattern("2EG$GAI$I2K!", rule).advance(1).state_at(1, 1) == 11
    with pytest.raises(hl.FormatError, match="overlap in too many ways"):
        hl.Pattern(pairs_table(30))
