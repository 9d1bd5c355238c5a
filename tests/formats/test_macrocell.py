"""Reading and writing Macrocell."""

import pytest

import hashlife as hl


@pytest.mark.parametrize(
    ("nodes", "cell"),
    [
        ("*$\n4 0 0 0 1", (0, 1)),
        ("$$$$$$$*$\n4 0 1 0 0", (0, 0)),
        ("$$$$$$$.......*\n\n#C between\n  4 1 0 0 0  ", (-1, 0)),
        ("*$\n4 1 0 0 0", (-8, -7)),
        ("*$\n4 1 0 0 0\n5 0 2 0 0", (0, -15)),
        ("*$\n4 1 0 0 0\n5 2 0 0 0\n6 0 0 3 0", (-32, 1)),
        ("*$", (-4, -3)),
        ("1 0 0 0 1", (0, 1)),
        ("1 0 1 0 0\n2 0 0 1 0", (-1, 1)),
    ],
)
def test_the_root_is_placed_as_golly_places_it(nodes, cell):
    assert list(hl.Pattern(f"[M2] (test)\n{nodes}\n").cells()) == [cell]


def test_header():
    pattern = hl.Pattern("\n[M2]\r\n#Glider\r\n#R B36/S23\r\n#G 1,000\r\n#C words\r\n")
    assert (pattern.population, str(pattern.rule), pattern.generation) == (0, "B36/S23", 1000)
    assert pattern.comments == ("Glider", "words")


def test_what_is_written():
    assert hl.Pattern("#CXRLE Pos=0,1 Gen=7\nbo$2bo$3o!").to_macrocell() == (
        "[M2] (hashlife)\n#Count of nodes: 4\n#R B3/S23\n#G 7\n"
        ".*$..*$***$\n4 1 0 0 0\n5 2 0 0 0\n6 0 0 0 3\n"
    )


@pytest.mark.parametrize(
    ("nodes", "line", "column", "cause"),
    [
        ("*$\n4 1 0 2 0\n", 3, 7, "not before it"),
        ("*$\n4 1 0 0 " + "9" * 30, 3, 9, "not before it"),
        ("*$\n5 1 0 0 0\n", 3, 3, "level 5 refers to one of level 3"),
        ("99999999999999999999999 0 0 0 0\n", 2, 1, "level must be"),
        ("0 0 0 0 0\n", 2, 1, "level must be"),
        ("*$\n4 1 0", 3, 6, "five numbers"),
        ("*$\n4 1 0 0 0 0\n", 3, 11, "after a node"),
        ("*$\n4 1 0 0 -1\n", 3, 9, "unexpected '-'"),
        ("........*$\n", 2, 9, "outside its 8x8 leaf"),
        ("$$$$$$$$*\n", 2, 9, "outside its 8x8 leaf"),
        ("1 0 2 0 0\n", 2, 5, "state 2"),
        ("*$\n4 1 0 0 0\n.*", 4, 3, "cut short"),
        ("#G soon\n", 2, 4, "not a whole number"),
    ],
)
def test_faults_are_located(nodes, line, column, cause):
    with pytest.raises(hl.FormatError, match=cause) as caught:
        hl.Pattern(f"[M2]\n{nodes}")
    assert (caught.value.line, caught.value.column) == (line, column)


def test_nodes_that_are_left_over_are_an_error():
    with pytest.raises(hl.FormatError, match="cut short"):
        hl.Pattern("[M2]\n*$\n4 1 1 1 1\n5 2 2 2 2\n4 0 0 0 1\n")


@pytest.mark.parametrize("rule", ["Life", "LifeHistory"])
def test_a_file_of_ours_is_refused_wherever_it_is_cut(rule):
    text = hl.named("gosper-gun").with_rule(rule).advance(100).with_comments("one").to_macrocell()
    for end in range(len("[M2] (hashlife)"), len(text) - 1):
        with pytest.raises(hl.FormatError):
            hl.Pattern(text[:end])


def test_a_count_that_golly_has_kept_is_not_believed():
    text = hl.named("glider").to_macrocell().replace("nodes: ", "nodes: 9")
    assert hl.Pattern(text.replace("(hashlife)", "(golly 5.0)")) == hl.named("glider")
