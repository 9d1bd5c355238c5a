"""Agreement with bgolly, in both directions."""

import random
import re

import golly
import pytest
from helpers import (
    GOLLYS_FAMILIES,
    GRIDS,
    moved,
    random_rule,
    random_state_rule,
    random_states,
    random_world,
    soup,
    soup_cells,
)
from random_rules import LAYOUTS, random_table, random_tree

import hashlife as hl

pytestmark = golly.needs_golly


@pytest.mark.parametrize("name", ["ours.rle", "ours.mc", "ours.rle.gz", "ours.mc.gz"])
@pytest.mark.parametrize("rule", ["B3/S23", "B36/S125"])
def test_bgolly_continues_our_files(tmp_path, name, rule):
    pattern = soup(5, 40, rule).shift(-1000, 77).advance(13).with_comments("Read me!")
    pattern.write(tmp_path / name)
    assert golly.bounding_box(tmp_path / name) == pattern.bounding_box

    expected = pattern.advance(500 - 13)
    assert golly.population(tmp_path / name, 500, "-o", tmp_path / "its.mc") == expected.population
    theirs = hl.read(tmp_path / "its.mc")
    assert (theirs, theirs.generation) == (expected, 500)

    golly.population(tmp_path / name, 500, "-o", tmp_path / "its.rle")
    assert hl.read(tmp_path / "its.rle").shift(*expected.bounding_box[:2]) == expected


@pytest.mark.parametrize(
    ("name", "generations"),
    [("catacryst.mc", 100_001), ("metapixel-galaxy.mc.gz", 4097), ("jagged2.mc", 12_345)],
)
def test_patterns_of_its_collection(tmp_path, name, generations):
    path = golly.COLLECTION / "HashLife" / name
    if not path.exists():
        pytest.skip("Golly's pattern collection is not installed")
    golly.population(path, generations, "-o", tmp_path / "its.mc")
    assert hl.read(path).advance(generations) == hl.read(tmp_path / "its.mc")


def at_origin(pattern):
    x, y, _, _ = pattern.bounding_box or (0, 0, 0, 0)
    return pattern.shift(-x, -y).with_generation(0)


@pytest.mark.parametrize("grid", ["", *GRIDS])
@pytest.mark.parametrize("family", GOLLYS_FAMILIES)
def test_every_family_on_every_grid(tmp_path, family, grid):
    chance = random.Random(family + grid)
    rule, cells = random_world(chance, family, grid, range(5, 90))
    pattern = hl.Pattern.from_cells(cells, rule).advance(chance.randrange(2))
    end = chance.randrange(100, 200)
    expected = pattern.advance(end - pattern.generation)
    pattern.write(tmp_path / "ours.rle")

    # Only QuickLife runs strobing rules, and its RLE has no position.
    golly.population(tmp_path / "ours.rle", end, "-o", tmp_path / "its.rle", algorithm="QuickLife")
    assert at_origin(hl.read(tmp_path / "its.rle")) == at_origin(expected)
    if not family.startswith("b0"):
        # Unless told again, bgolly 3.3 runs the MAP rule of any Macrocell file upside down.
        again = ["-r", rule] if family == "map" else []
        pattern.write(tmp_path / "ours.mc")
        golly.population(tmp_path / "ours.mc", end, *again, "-o", tmp_path / "its.mc")
        assert hl.read(tmp_path / "its.mc") == expected


def as_golly_spells_it(rule, folder):
    (folder / "in.rle").write_text(f"x = 1, y = 1, rule = {rule}\no!\n")
    (folder / "out.rle").unlink(missing_ok=True)
    golly.bgolly("-m", 0, "-o", folder / "out.rle", folder / "in.rle")
    return re.search(r"rule = (\S+)", (folder / "out.rle").read_text())[1]


def test_canonical_spellings(tmp_path):
    chance = random.Random(1)
    rules = [random_rule(chance, family) for family in GOLLYS_FAMILIES * 4 + ["hensel"] * 40]
    rules += ["b3s23" + grid.format(w=10, h=7, s=s).lower() for grid in GRIDS for s in (-13, 70)]
    rules += ["3/23", "S23", "/", "B2-3", "23/3:T10", "23/3:K9", "23/3:C8", "23/3:T0,0", "w30"]
    rules += ["23b3", "3s23", "2ab3", "23/3:T,20", "23/3:K10*+10,8", "23/3:K10*+12,8", "B2a2k3/S"]
    for rule in rules:
        assert str(hl.Rule(rule)) == as_golly_spells_it(rule, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 2, rule = B3/S23:T9,8\nbo$3o!",
        "x = 0, y = 0, rule = B3/S23:P9,8\nbo$3o!",
        "x = 30, y = 2, rule = B3/S23:T9,8\nbo$3o!",
        "x = 3, y = 2, rule = B3/S23:T0,8\nbo$3o!",
        "x = 3, y = 20, rule = B3/S23:T0,8\nbo$3o!",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 20x11\n#WRAP 1\n#L .A$3A\n",
        "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#BOARD 21x10\n#WRAP 0\n#L $..A$\n#L .B.2A\n",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L 2.A$3A\n",
        "#Life 1.05\n#R 23/36\n#P -3 2\n.*\n.\n\n***\n#P 10 -9\n*\n",
        "#Life 1.06\n-3 2\n5 -9\n",
        "! dblife\n1k3h@!\n.O\n2.O\n3O\n",
        "!Name: x\n\n.O\n\n2.3O\n",
    ],
)
def test_cells_are_placed_as_golly_places_them(tmp_path, text):
    (tmp_path / "in.txt").write_text(text)
    golly.bgolly("-a", "HashLife", "-m", 0, "-o", tmp_path / "its.mc", tmp_path / "in.txt")
    assert hl.Pattern(text) == hl.read(tmp_path / "its.mc")


@pytest.mark.parametrize("format", ["cells", "life105", "life106"])
def test_bgolly_reads_our_other_formats(tmp_path, format):
    pattern = at_origin(soup(3, 150)).with_comments("words")
    pattern.write(tmp_path / "ours.txt", format)
    golly.bgolly("-a", "HashLife", "-m", 0, "-o", tmp_path / "its.mc", tmp_path / "ours.txt")
    assert hl.read(tmp_path / "its.mc") == pattern


def test_an_unbounded_larger_than_life_mcell_file_gets_no_board(tmp_path):
    pattern = hl.soup(1, 40, rule="R5,C0,M1,S34..58,B34..45,NM")
    pattern.write(path := tmp_path / "ours.mcl")
    assert hl.read(path) == pattern
    assert (
        golly.population(path, 30, algorithm="Larger than Life") == pattern.advance(30).population
    )


@pytest.mark.parametrize(
    "table",
    [
        "n_states:3\nneighbourhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,2",
        "n_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0 1 0 0 0 2",
        "symmetries : rotate4 # all\nn_states: 3\nvar a=[1]\nneighborhood:vonNeumann\n0,a,0,0,0,2",
    ],
)
def test_golly_reads_what_is_written_of_a_loosely_typed_table(tmp_path, table):
    pattern = hl.Pattern(f"x = 1, y = 1, rule = Loose\nA!\n@RULE Loose\n@TABLE\n{table}\n")
    assert pattern.advance(1).populations == {1: 1, 2: 4}
    pattern.rule.write(tmp_path / "Loose.rule")
    assert hl.Rule.read(tmp_path / "Loose.rule") == pattern.rule
    pattern.write(path := tmp_path / "ours.rle")
    assert golly.population(path, 1, "-s", f"{tmp_path}/", algorithm="RuleLoader") == 5
    with pytest.warns(hl.HashlifeWarning, match="Golly will not find the rule Loose"):
        pattern.write(tmp_path / "ours.rle.gz")


@pytest.mark.parametrize(("x", "y"), [(2**31 - 1, 0), (-(2**31), 0), (0, 2**31), (0, 1 - 2**31)])
def test_the_warning_begins_where_golly_misplaces_cells(tmp_path, x, y):
    furthest = hl.Pattern.from_cells([(x, y)])
    furthest.write(tmp_path / "ours.rle")
    assert golly.bounding_box(tmp_path / "ours.rle") == furthest.bounding_box
    beyond = furthest.shift((x > 0) - (x < 0), (y > 0) - (y < 0))
    with pytest.warns(hl.HashlifeWarning, match=r"past coordinate 2\^31 in RLE.*Macrocell"):
        beyond.write(tmp_path / "ours.rle")
    assert golly.bounding_box(tmp_path / "ours.rle") != beyond.bounding_box
    beyond.write(tmp_path / "ours.mc")
    assert golly.bounding_box(tmp_path / "ours.mc") == beyond.bounding_box


@pytest.mark.parametrize(
    ("format", "rule", "words"),
    [
        ("cells", "HighLife", "run plaintext as Life"),
        ("lif", "B03/S23", "at generation 0"),
        ("mcl", "B03/S23", "at generation 0"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*cannot hold")
def test_a_comment_that_golly_would_need_draws_a_warning(format, rule, words):
    with pytest.warns(hl.HashlifeWarning, match=words):
        hl.Pattern("3o!", rule).with_generation(1).to_text(format)


def test_triangles_in_mcell_point_the_right_way_without_the_position():
    pattern = hl.soup(1, 9, rule="R1,C0,S3-5,B4,NL").shift(1, 0)
    lines = pattern.to_text("mcl").splitlines(keepends=True)
    assert hl.Pattern("".join(line for line in lines if "#CXRLE" not in line)) == pattern


def test_a_strobing_rule_in_macrocell_draws_a_warning():
    with pytest.warns(hl.HashlifeWarning, match="cannot open a Macrocell.*can open RLE"):
        hl.Pattern("3o!", "B03/S23").to_macrocell()


@pytest.mark.parametrize("grid", ["", ":P70,51", ":T60+3,45", ":K50*,41", ":S44"])
@pytest.mark.parametrize("base", ["totalistic", "hensel", "hexagonal", "von neumann", "map", None])
@pytest.mark.filterwarnings("ignore:MCell cannot")
def test_generations_and_history(tmp_path, base, grid):
    chance = random.Random(f"{base}{grid}")
    rule = (random_state_rule(chance, "generations", [base]) if base else "LifeHistory") + grid
    cells = random_states(chance, rule, moved(soup_cells(1, 40), -20, -20))
    algorithm = "Generations" if base else "RuleLoader"
    for name in ["ours.rle", "ours.mc", "ours.mcl"][: 3 if grid[:2] in ":P" else 2]:
        pattern = hl.Pattern.from_cells(cells, rule)
        if name == "ours.mcl" and grid:  # MCell rounds the other way when it centres a pattern.
            pattern = pattern.shift(0, 1)
        pattern.write(tmp_path / name)
        golly.population(tmp_path / name, 50, "-o", tmp_path / "its.mc", algorithm=algorithm)
        assert f"#R {rule}\n" in (tmp_path / "its.mc").read_text()
        expected = hl.read(tmp_path / name, marks=True).advance(50)
        assert hl.read(tmp_path / "its.mc", marks=True) == expected, name


def continued(pattern, count, algorithm, folder, *options):
    """By bgolly, whose RLE has no position, and does not carry a rule."""
    pattern.write(folder / "ours.rle")
    golly.bgolly(
        "-a", algorithm, *options, "-m", count, "-o", folder / "its.rle", folder / "ours.rle"
    )
    return at_origin(hl.read(folder / "its.rle", pattern.rule))


@pytest.mark.parametrize("rule", ["JvN29", "Nobili32", "Hutton32", "WireWorld"])
def test_the_built_in_tables(tmp_path, rule):
    chance, states = random.Random(rule), range(hl.Rule(rule).states)
    cells = {(x, y): chance.choice(states) for x in range(400) for y in range(400)}
    pattern, algorithm = hl.Pattern.from_cells(cells, rule), "JvN" if states[4:] else "RuleLoader"
    theirs = continued(pattern, 6, algorithm, tmp_path, "-s", f"{golly.RULES}/")
    assert theirs == at_origin(pattern.advance(6))


@pytest.mark.parametrize("layout", [*LAYOUTS, None], ids=str)
def test_bgolly_runs_our_rule_files(tmp_path, layout):
    chance = random.Random(str(layout))
    rule = random_table(chance, layout, 3) if layout else random_tree(chance)
    rule.write(tmp_path / f"{rule}.rule")
    pattern = hl.Pattern.from_cells(random_states(chance, rule, soup_cells(1, 40)), rule)
    theirs = continued(pattern, 20, "RuleLoader", tmp_path, "-s", f"{tmp_path}/")
    assert theirs == at_origin(pattern.advance(20))


@pytest.mark.parametrize("grid", ["", ":T70,61", ":P70,61"])
@pytest.mark.parametrize(
    "rule",
    ["R5,C0,M1,S34..58,B34..45,NM", "R7,C3,M0,S30..60,B25..40,NN", "R6,C5,M1,S30..70,B35..55,NC"],
)
def test_larger_than_life(tmp_path, rule, grid):
    pattern = hl.soup(3, 60, rule=rule + grid)
    theirs = continued(pattern, 30, "Larger than Life", tmp_path)
    assert theirs and theirs == at_origin(pattern.advance(30))


def test_a_pattern_finds_its_rule_among_gollys():
    path = golly.COLLECTION / "Loops/Langtons-Loops.rle"
    assert hl.read(path).advance(999).population == golly.population(
        path, 999, algorithm="RuleLoader"
    )
