"""Our parser takes a text just as lark itself does, under each grammar."""

import random
from pathlib import Path

import lark
import pytest

import hashlife as hl
from hashlife.grammars import parser

PACKAGE = Path(hl.__file__).parent
GRAMMARS = {
    path.relative_to(PACKAGE).with_suffix("").as_posix(): path for path in PACKAGE.rglob("*.lark")
}
SHIP = hl.named("lwss")
TEXTS = [
    *(SHIP.to_text(name) for name in ("rle", "mc", "cells", "life105", "life106", "mcell")),
    "xq4_6frc/b3s23",
    "#P 1 2\nx = 1, y = 1, rule = B3/S23 o!",
    "@RULE A\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\nvar a={0,1}\n1,a,0\n",
    "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=1\n1 0 1\n@NAMES\n0 dead\n",
]


def damaged(text, chance):
    for _ in range(chance.randrange(3)):
        at, other = chance.randrange(len(text) + 1), chance.choice(TEXTS)
        piece = other[chance.randrange(len(other)) :][: chance.choice([0, 1, 9])]
        text = text[:at] + piece + text[at + chance.choice([0, 1, 5, 999]) :]
    return text


def by_lark(reference, text):
    try:
        tokens = reference.parse(text).scan_values(lambda value: isinstance(value, lark.Token))
    except lark.UnexpectedInput as error:
        is_at_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        return len(text) if is_at_end else error.pos_in_stream
    return [(token.type, str(token), token.start_pos) for token in tokens]


def by_tables(name, text):
    try:
        return [(token.type, str(token), token.start) for token in parser.parse(name, text)]
    except parser.UnexpectedTextError as error:
        return error.at


@pytest.mark.parametrize("name", sorted(GRAMMARS))
def test_the_tokens_and_the_place_of_an_error_are_larks(name):
    reference = lark.Lark(GRAMMARS[name].read_text("utf-8"), parser="lalr")
    chance, outcomes = random.Random(name), set()
    for text in TEXTS * 100:
        expected = by_lark(reference, text := damaged(text, chance))
        assert by_tables(name, text) == expected, text
        outcomes.add(type(expected))
    assert outcomes == {list, int}
