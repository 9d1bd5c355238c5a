"""`Problem`, and the notations of Logic Life Search."""

import pickle
import random
from itertools import product

import exhaustive as ex
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from pysat.formula import CNF
from pysat.solvers import Minisat22

import hashlife as hl
from hashlife.solver import encoding, lls

BLINKERS = "0 a 0\n-a 1 -a\n0 a 0\n\n* * *\n* * *\n* * *\n"


def firsts(problem):
    found = [frozenset(each.pattern.cells()) for each in problem.solutions()]
    assert len(found) == len(set(found))
    return set(found)


@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 10**6))
def test_any_conditions_give_what_brute_force_does(seed):
    chance, cells = random.Random(seed), ex.area(0, 0, 3, 3)
    rule = chance.choice(["B3/S23", "B2e3/S012", "B34/S0234"])
    problem, batches = (
        hl.Problem(hl.Box(0, 0, 3, 3), 2, rule),
        ex.history(ex.fillings(cells), rule, 2),
    )
    is_good = np.ones(512, bool)
    for batch in batches:
        is_good &= ex.agree(batch, {}, batch.keys() - set(cells))

    def count(of):
        return sum(of(cell) for cell in cells)

    def follows(turn, period, moves):
        matrix = {"identity": (1, 0, 0, 1), "rcw": (0, -1, 1, 0), "flip_x": (-1, 0, 0, 1)}[turn]
        images = ex.turned([(x - 1, y - 1) for x, y in cells], matrix)
        places = [(x + 1 + moves[0], y + 1 + moves[1]) for x, y in images]
        return np.all(
            [
                ex.agree(dict(zip(places, map(now.get, cells), strict=True)), later)
                for now, later in zip(batches, batches[period:], strict=False)
            ],
            0,
        )

    for kind in chance.sample(range(6), 3):
        move = (
            chance.choice(["identity", "rcw", "flip_x"]),
            chance.randrange(3),
            (0, chance.random() < 0.2),
        )
        n = chance.randrange(5)
        if kind == 0:
            problem.require_symmetry(*move)
            is_good &= follows(*move)
        elif kind == 1:
            problem.forbid_symmetry(*move)
            is_good &= ~follows(*move)
        elif kind == 2:
            problem.limit_population(n, n + 3, (0, 2))
            total = count(batches[0].get) + count(batches[2].get)
            is_good &= (n <= total) & (total <= n + 3)
        elif kind == 3:
            name = chance.choice(["changed", "died", "born"])
            problem.limit_change(**{name: n})
            compare = {"changed": np.not_equal, "died": np.greater, "born": np.less}[name]
            for now in batches:
                is_good &= sum(compare(batches[0][cell], now[cell]) for cell in cells) <= n
        elif kind == 4:
            a, b = chance.sample(cells, 2)
            problem.set([a], "x", 0)
            problem.set([b], "-x", 1)
            is_good &= batches[0][a] != batches[1][b]
        else:
            problem.require_change(2, 1)
            is_good &= ~ex.agree(batches[1], batches[2])
    assert firsts(problem) == ex.chosen(batches[0], is_good)


@pytest.mark.parametrize(
    "text",
    [
        BLINKERS,
        "\ufeff" + BLINKERS.replace(" ", ",").replace("\n\n", "\n,,\n").replace("\n", ",\r\n"),
        "# Two blinkers\n\n" + BLINKERS.replace(" ", "\t").replace("1", "--1").replace("*", "-*"),
    ],
)
def test_a_search_file_as_it_is_saved(text, tmp_path):
    (path := tmp_path / "search.csv").write_bytes(text.encode())
    assert firsts(hl.Problem.read(path)) == {
        frozenset({(1, 0), (1, 1), (1, 2)}),
        frozenset({(0, 1), (1, 1), (2, 1)}),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no cells"),
        ("0 0\n0", "line 2.*1 cells, not 2"),
        ("0\n0\n\n0", "generation 1 has 1 rows"),
        ("0;1", "column 1.*comma or a space"),
        ("0 0**0", "column 3"),
    ],
)
def test_a_bad_search_file(text, message):
    with pytest.raises(hl.FormatError, match=message):
        hl.Problem.from_lls(text)


@pytest.mark.parametrize("mark", ["'", "\u2019"])
def test_a_cell_may_ignore_the_rule(mark):
    assert not firsts(hl.Problem.from_lls("1\n\n1"))
    found = hl.Problem.from_lls(f"1\n\n*{mark}").solutions()
    assert sorted(each.phases[1].population for each in found) == [0, 1]


def test_a_background():
    """A hole in zebra stripes must be as they are, wherever they start."""
    for offset, rows in (0, (0, 2)), (1, (1,)):
        problem = hl.Problem(
            hl.Box(0, 0, 2, 3), 1, background="1\n0", background_offset=(0, offset, 0)
        )
        problem.require_symmetry(period=1)
        assert firsts(problem) == {frozenset(product(range(2), rows))}
    agars = hl.Problem(hl.Box(0, 0, 0, 0), 0, background="*\n*").solutions()
    assert {tuple(each.background[0].cells()) for each in agars} == {(), ((0, 0),), ((0, 1),)}


def test_a_background_may_leave_b0_open():
    problem = hl.Problem.from_lls("1\n\n*\n\n1", "pB018/S0", background="0\n\nstrobe")
    found = list(problem.solutions())
    assert {bool(each.background[1]) for each in found} == {False, True}
    assert all(each.pattern.advance(2) == each.pattern for each in found)


def test_partial_rules_and_tied_transitions():
    assert lls.rule_range("pB3a-c/S23:T8,8", False) == (
        hl.Rule("B3a/S:T8,8"),
        hl.Rule("B3-c/S23:T8,8"),
    )
    assert lls.rule_range("p", False) == (hl.Rule("B/S"), hl.Rule("B12345678/S012345678"))
    for is_tied, rule in (False, "B3i/S2i"), (True, "B3/S2i"):
        problem = hl.Problem.from_lls(BLINKERS.replace("a", "1"), "p")
        problem.set(hl.Box(0, 0, 3, 3), 0, 1)
        problem.set(hl.Box(0, 1, 3, 1), 1, 1)
        if is_tied:
            problem.set_transitions("B3", "three")
        assert [str(each.rule) for each in problem.solutions()] == [rule]


def test_another_solver():
    def answer(problem):
        with Minisat22(bootstrap_with=CNF(from_string=problem.to_dimacs()).clauses) as solver:
            if not solver.solve():
                return "s UNSATISFIABLE\n"
            return f"c 12\ns SATISFIABLE\nv {' '.join(map(str, solver.get_model()))}\nv 0\n"

    problem = hl.Problem.from_lls(BLINKERS)
    found = problem.solution_from_dimacs(text := answer(problem))
    assert (
        hl.identify(found.pattern).name == "blinker" and pickle.loads(pickle.dumps(found)) == found
    )
    problem, unchanged = problem.copy(), problem
    problem.require_symmetry(period=1)
    assert unchanged.solution_from_dimacs(text) == found
    assert problem.solution_from_dimacs(answer(problem)) is None
    with pytest.raises(hl.InputError, match="do not solve"):
        problem.solution_from_dimacs(text)
    with pytest.raises(hl.FormatError, match="not a solver's answer"):
        problem.solution_from_dimacs("s UNKNOWN")


@pytest.mark.parametrize("background", [None, "0"])
def test_the_engine_catches_a_wrong_answer(background, monkeypatch):
    monkeypatch.setattr(encoding.StepWriter, "add", lambda *_: None)
    with pytest.raises(hl.HashlifeError, match="breaks the rule"):
        next(hl.Problem.from_lls("1\n\n1", background=background).solutions())
