"""The clauses of a step, and the circuits of a formula, on every input."""

import random
from itertools import groupby, product

import numpy as np
import pytest
from exhaustive import table_of
from helpers import FAMILIES, random_rule

import hashlife as hl
from hashlife.rules import transitions_of
from hashlife.solver.formula import FALSE, TRUE, Formula, exceeds
from hashlife.solver.steps import StepWriter


def clauses_of(formula):
    return [list(clause) for is_one, clause in groupby(formula.literals, bool) if is_one]


def truth_table(formula):
    """The value of each literal in every assignment, and whether that satisfies the formula."""
    rows = np.arange(2 ** (formula.variables - 1))
    values = {v: rows >> v - 2 & 1 == 1 for v in range(2, formula.variables + 1)} | {
        TRUE: rows >= 0
    }
    values |= {-v: ~each for v, each in values.items()}
    clauses = [np.any([values[each] for each in clause], 0) for clause in clauses_of(formula)]
    return values, np.all(clauses, 0)


def with_variables(count):
    formula = Formula()
    return formula, [formula.new_variable() for _ in range(count)]


def table_for(rule):
    return [TRUE if transitions_of(hl.Rule(rule)) >> n & 1 else FALSE for n in range(512)]


def neighbourhood(values, step):
    return sum(values[each].astype(int) << 8 - n for n, each in enumerate(step[:9]))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_step_holds_in_all_512_neighbourhoods_and_with_any_cells_known_or_tied(family):
    chance = random.Random(family)
    rule = str(hl.Rule(random_rule(chance, family)))
    for count in 10, 0, 1, 4, 8:
        formula, step = with_variables(count)
        step += [chance.choice([TRUE, *step]) * chance.choice([1, -1]) for _ in range(10 - count)]
        chance.shuffle(step)
        StepWriter(formula, table_for(rule)).add(tuple(step))
        values, holds = truth_table(formula)
        assert (holds == (table_of(rule)[neighbourhood(values, step)] == values[step[9]])).all()


def test_a_step_follows_unknown_transitions():
    formula, (a, b, *step) = with_variables(12)
    table = random.Random(1).choices([TRUE, FALSE, a, -a, b], k=512)
    StepWriter(formula, table).add(tuple(step))
    values, holds = truth_table(formula)
    due = [values[table[n]][row] for row, n in enumerate(neighbourhood(values, step))]
    assert (holds == (due == values[step[9]])).all()


def test_life_takes_the_190_clauses_that_are_known_to_be_needed():
    formula, step = with_variables(10)
    StepWriter(formula, table_for("B3/S23")).add(tuple(step))
    assert len(clauses_of(formula)) - 1 == 190


@pytest.mark.parametrize("cap", [1, 3, 9])
def test_a_count(cap):
    formula, (a, b, c) = with_variables(3)
    literals = [a, FALSE, b, TRUE, -c, a]
    number = formula.count(literals, cap)
    values, holds = truth_table(formula)
    assert holds.sum() == 8
    for bound in range(cap):
        is_more = sum(values[each].astype(int) for each in literals) > bound
        assert (values[exceeds(number, bound)] == is_more)[holds].all()


def test_an_order():
    formula, (a, b, c, d) = with_variables(4)
    formula.in_order([(a, b), (c, d)])
    values, holds = truth_table(formula)
    allowed = set(zip(*(values[each][holds] for each in (a, c, b, d)), strict=True))
    assert allowed == {each for each in product((False, True), repeat=4) if each[:2] >= each[2:]}
