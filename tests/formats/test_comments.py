"""Comments survive reading and writing, wherever they stand and however long they are."""

import json

import golly
import pytest
from helpers import command

import hashlife as hl

GLIDER = "x = 3, y = 3\nbo$2bo$3o!"
PROSE = [
    "https://catagolue.hatsya.com/object/xq4_153/b3s23",
    "xq4_153 is its apgcode",
    "x = 5 is the answer",
    "x = 5, y = 3 is where it ends",
    "Boo!",
]


@pytest.mark.parametrize(
    ("tail", "comments"),
    [
        ("\n#C [[ THEME 6 ]]\n#C [[ ZOOM 8 ]]\n", ("[[ THEME 6 ]]", "[[ ZOOM 8 ]]")),
        (" #C [[ GPS 4 ]][/code]", ("[[ GPS 4 ]]",)),
        ("\nNice, is it not?\n\n#C Yes\n", ("Nice, is it not?", "Yes")),
        (" WOW!\nIt cost 5$ or so", ("WOW!", "It cost 5$ or so")),
        (
            "\n#C It may hit\n#C this:\nx = 1, y = 1\no!",
            ("It may hit", "this:", "x = 1, y = 1", "o!"),
        ),
        *((f"\n{line}\n", (line,)) for line in PROSE),
    ],
)
def test_comments_after_the_cells_are_kept(tmp_path, tail, comments):
    pattern = hl.Pattern(GLIDER + tail)
    assert pattern == hl.named("glider")
    assert pattern.comments == comments == hl.Pattern(pattern.to_rle()).comments
    (path := tmp_path / "a.rle").write_text(GLIDER + tail)
    done = command("identify", path, "-", stdin=GLIDER + tail)
    assert done.returncode == 0 and len(done.stdout.splitlines()) == 2


def test_the_comments_of_the_next_pattern_are_its_own():
    text = f"{GLIDER}\n#C mine\n\n#N Block\n#C its own\nx = 2, y = 2\n2o$2o!\n"
    lines = command("identify", "--json", stdin=text).stdout.splitlines()
    assert [json.loads(line)["pattern"] for line in lines] == ["pattern 1", "Block"]


@pytest.mark.parametrize("format", ["rle", "mc", "cells", "life105"])
@pytest.mark.parametrize("comment", ["3o$ " * 9000 + "end", "é" * 30_000], ids=["words", "one"])
def test_a_long_comment_is_wrapped_for_golly(tmp_path, format, comment):
    pattern = hl.Pattern(GLIDER).with_comments(comment)
    pattern.write(path := tmp_path / "long.txt", format)
    assert max(map(len, path.read_bytes().splitlines())) < 10_000
    assert "".join(hl.read(path).comments).replace(" ", "") == comment.replace(" ", "")
    if golly.IS_INSTALLED:
        assert golly.population(path, 4) == 5
