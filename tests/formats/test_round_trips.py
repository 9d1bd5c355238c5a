"""What is written reads back with the same future, and what is read is read whole."""

import io
import json
import random
import zipfile
from pathlib import Path

import pytest
from helpers import FAMILIES, GRIDS, STATE_FAMILIES, command, random_rule, random_state_rule
from hypothesis import given, settings, strategies as st
from random_rules import random_ranged, random_table

import hashlife as hl
from hashlife import formats
from hashlife.formats import embedded

GLIDER, BLOCK = hl.named("glider"), hl.named("block")


@pytest.mark.parametrize("format", ["rle", "mc", "cells", "life105", "life106", "mcell"])
@pytest.mark.filterwarnings("ignore::hashlife.HashlifeWarning")
@settings(max_examples=settings().max_examples // 2)
@given(seed=st.integers())
def test_a_file_has_the_same_future_or_is_refused(format, seed):
    chance = random.Random(seed)
    grid = chance.choice(["", *GRIDS]).format(w=16, h=16, s=3) if seed % 2 else ""
    rule = chance.choice(
        [
            lambda: hl.Rule(random_rule(chance, chance.choice([*FAMILIES, "b0", "b0"])) + grid),
            lambda: hl.Rule(random_state_rule(chance, chance.choice(STATE_FAMILIES)) + grid),
            lambda: random_table(chance).with_grid(grid),
            lambda: random_ranged(chance, chance.choice("MLN")).with_grid(grid and "P16,16"),
        ]
    )()
    pattern = hl.soup(seed, 5, rule=rule).shift(chance.randrange(4), chance.randrange(4))
    pattern = pattern.with_generation(chance.randrange(4)).with_comments("#CXRLE Gen=1", "Rule: x")
    try:
        back = hl.Pattern(pattern.to_text(format))
    except hl.InputError as refusal:
        assert format in ("life106", "mcell") and "cannot hold" in str(refusal)
        return
    assert back.advance(5).normalized() == pattern.advance(5).normalized()
    assert back.comments == pattern.comments or format == "life106"
    assert back == pattern or not grid


@pytest.mark.parametrize("format", ["life106", "apgcode"])
@pytest.mark.parametrize("rule", ["HighLife", "Life:T9,9"])
def test_a_format_with_no_comments_holds_only_life(format, rule):
    with pytest.raises(hl.InputError, match="cannot hold the rule"):
        BLOCK.with_rule(rule).to_text(format)


def test_an_rle_is_refused_if_it_is_cut_at_any_line():
    lines = hl.soup(1, 300, 3).to_rle().splitlines(keepends=True)
    for count in range(1, len(lines)):
        with pytest.raises(hl.FormatError, match="cut short"):
            hl.Pattern("".join(lines[:count]))


WIND = (
    "@RULE Wind\nAn example:\nx = 1, y = 1\nA!\n@TABLE\nn_states:3\nneighborhood:vonNeumann\n"
    "symmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,1\n@COLORS\n1 1 2 3\n"
)
TABLED = hl.Pattern(f"#N Gust\nx = 2, y = 2, rule = Wind\nA$.A!\n{WIND}")


@pytest.mark.parametrize("format", ["rle", "mc", "cells", "lif", "mcl"])
@pytest.mark.filterwarnings("ignore:Golly will")
def test_a_file_of_ours_is_refused_if_it_is_cut_at_any_line(format):
    for pattern in TABLED, hl.soup(1, 20).normalized():
        text = pattern.to_text(format)
        assert hl.Pattern(text) == pattern
        assert hl.Pattern(text).rule.definition == pattern.rule.definition
        assert "#End" not in str(hl.Pattern(text).comments)
        lines = text.splitlines(keepends=True)
        for count in range(1, len(lines)):
            with pytest.raises(hl.FormatError, match="cut short"):
                hl.Pattern("".join(lines[:count]))


def test_a_file_of_ours_may_be_edited():
    text = BLOCK.to_text("cells")
    assert hl.Pattern(text.replace("OO\nOO\n", "OOO\n")) == hl.Pattern("3o!")
    assert hl.Pattern(text + "O\n!Mine\n") == hl.Pattern("2o$2o$o!")
    assert hl.Pattern(text.replace("!#Ends with #End\n", "").replace("!#End\n", "")) == BLOCK
    assert hl.Pattern(TABLED.to_rle() + "@NAMES\n1 gust\n").rule.state_names == {1: "gust"}


@pytest.mark.parametrize("format", ["rle", "mc", "cells", "lif", "mcl"])
@pytest.mark.filterwarnings("ignore:Golly will")
def test_a_built_in_table_is_not_taken_for_a_file_of_its_name(tmp_path, format):
    (tmp_path / "WireWorld.rule").write_text(WIND.replace("Wind", "WireWorld"))
    (pattern := hl.Pattern("2A!", "WireWorld")).write(path := tmp_path / f"a.{format}")
    assert (back := hl.read(path)) == pattern and not back.comments
    assert hl.read(path, "WireWorld").rule.states == 3
    assert not embedded.packed(formats.load(path), None).rule_path.embedded


@pytest.mark.parametrize("text", ["bo$2bo$3o!", "#C Hi\n9bo$10bo$8b3o!", "x=0,y=0\nbo$2bo$3o!"])
def test_an_rle_with_no_size_is_centred_on_a_given_grid(text):
    assert hl.Pattern(text, "Life:P40,40").bounding_box == (-1, -1, 3, 3)


TWO = {
    "headers": GLIDER.to_rle() + BLOCK.to_rle(),
    "no second header": GLIDER.to_rle() + "2o$2o!\n",
    "no headers": "bo$2bo$3o!\n\n2o$2o!\n",
    "states": "x = 3, y = 3, rule = LifeHistory\n.A$2.A$3A!\n2A$2A!\n",
    "apgcodes": "xq4_153\nxs4_33\n",
    "an apgcode second": GLIDER.to_rle() + "xs4_33\n",
    "unnamed pictures": "".join(hl.Pattern(p).to_text("cells") for p in ("bo$2bo$3o!", "2o$2o!")),
    "bare pictures": "!\n.O\n..O\nOOO\n!\nOO\nOO\n",
    "pictures with rules": "!Rule: Life\n.O\n..O\nOOO\n!Rule: Life\nOO\nOO\n",
    "a picture, then RLE": GLIDER.to_text("cells") + BLOCK.to_rle(),
    "RLE, then a picture": GLIDER.to_rle() + BLOCK.to_text("cells"),
    "after a rule": GLIDER.to_rle() + WIND + BLOCK.to_rle(),
    "no header after a rule": GLIDER.to_rle() + WIND + "2o$2o!\n",
    "named and introduced": GLIDER.to_rle() + "#N Block\n#C It is\n#C this:\n2o$2o!\n",
    "prose between": GLIDER.to_rle() + "Boo!\nx = 5 is the answer\n" + BLOCK.to_rle(),
    "two formats": GLIDER.to_rle() + BLOCK.to_macrocell(),
    **{f: GLIDER.to_text(f) + BLOCK.to_text(f) for f in ("mc", "cells", "lif", "life106", "mcl")},
}


@pytest.mark.parametrize("text", [*TWO.values(), "bo$2bo$3o!2o$2o!"], ids=[*TWO, "one line"])
def test_a_second_pattern_is_refused(text):
    with pytest.raises(hl.FormatError, match="another pattern starts here"):
        hl.Pattern(text)


def test_a_command_that_takes_lists_splits_a_file(tmp_path):
    for name, text in TWO.items():
        (tmp_path / name).write_text(text)
    done = command("identify", *(tmp_path / name for name in TWO), "--json")
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert [each.get("name") for each in found] == ["glider", "block"] * len(TWO)
    assert found[1]["pattern"] == f"{tmp_path / 'headers'}: Block"

    (path := tmp_path / "catalysts.rle").write_text(BLOCK.to_rle() + hl.named("eater").to_rle())
    search = "catalysts", "glider", "--within", 3
    assert command(*search, path).stdout == command(*search, "block", "eater").stdout != ""


def test_patterns_with_tables_are_split_whole(tmp_path):
    (path := tmp_path / "two.rle").write_text(TABLED.to_rle() * 2)
    with pytest.raises(hl.FormatError, match="another pattern starts here"):
        hl.read(path)
    lines = command("identify", path, "--json").stdout.splitlines()
    assert [json.loads(line)["period"] for line in lines] == [2, 2]


def zipped(text, method):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        archive.writestr("a.rle", text)
    return data.getvalue()


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_is_not_inflated_past_reason(method):
    assert hl.read(io.BytesIO(zipped(GLIDER.to_rle(), method))) == GLIDER
    bomb = zipped("o!" + " " * 20_000_000, method)
    with pytest.raises(hl.FormatError, match="inflates more than"):
        hl.read(io.BytesIO(bomb))
    lying = bomb.replace((20_000_002).to_bytes(4, "little"), (9).to_bytes(4, "little"))
    with pytest.raises(hl.FormatError, match="damaged"):
        hl.read(io.BytesIO(lying))


def test_the_stored_directives_are_obeyed(tmp_path):
    folder = Path(__file__).parents[1] / "stored/comments-1"
    (tmp_path / "WireWorld.rule").write_text(WIND)
    for ending in "rle", "mc", "cells", "lif", "mcl":
        assert hl.read(folder / f"built-in.{ending}", rules=tmp_path).rule == hl.Rule("WireWorld")
        text = (folder / f"table.{ending}").read_text()
        assert hl.Pattern(text) == hl.read(folder / "table.mc")
        with pytest.raises(hl.FormatError, match="cut short"):
            hl.Pattern(text.rstrip().rpartition("\n")[0])
