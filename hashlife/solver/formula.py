"""A formula of clauses, and the circuits that compare and count its literals."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, product

# As in DIMACS, variables count from 1, and -v is the negation of v. Variable 1 is always true.
TRUE, FALSE = 1, -1

Model = frozenset[int]  # A solution of a formula: the variables that are true.
Unary = tuple[int, ...]  # A number, whose literal i is true if the number is more than i.


class Formula:
    """Clauses, to which more can be added. `literals` has them all, with a 0 after each."""

    def __init__(self) -> None:
        self.variables = 1
        self.literals = array("i", [TRUE, 0])

    def new_variable(self) -> int:
        self.variables += 1
        return self.variables

    def add(self, *clause: int) -> None:
        """Require that one of some literals is true. With none, the formula has no solution."""
        if TRUE not in clause:
            self.literals.extend([each for each in clause if each != FALSE] or [FALSE])
            self.literals.append(0)

    def any_of(self, literals: Iterable[int]) -> int:
        """Return a literal that is true just when one of some others is."""
        distinct, result = list(dict.fromkeys(literals)), self.new_variable()
        self.add(-result, *distinct)
        for each in distinct:
            self.add(-each, result)
        return result

    def differ(self, a: int, b: int) -> int:
        """Return a literal that is true just when two others differ."""
        if abs(a) == abs(b):
            return FALSE if a == b else TRUE
        if TRUE in (abs(a), abs(b)):
            return -a * b
        result = self.new_variable()
        for p, q in (a, b), (-a, -b):
            self.add(-result, p, q)
            self.add(result, -p, q)
        return result

    def both(self, a: int, b: int) -> int:
        """Return a literal that is true just when two others are."""
        return FALSE if FALSE in (a, b) else -self.any_of([-a, -b])

    def _sum(self, a: Unary, b: Unary, cap: int) -> Unary:
        """Return the sum of two numbers, or `cap` if it is more."""
        total = tuple(self.new_variable() for _ in (a + b)[:cap])
        x, y, z = ((TRUE, *each, FALSE) for each in (a, b, total))  # x[i] means a >= i.
        for i, j in product(range(len(a) + 1), range(len(b) + 1)):
            if 0 < i + j <= len(total):
                self.add(-x[i], -y[j], z[i + j])
            if i + j < len(total):
                self.add(x[i + 1], y[j + 1], -z[i + j + 1])
        return total

    def count(self, literals: Iterable[int], cap: int) -> Unary:
        """Return how many literals are true, or `cap` if that is more. This is a totalizer.

        It adds up each half of the list in turn, so literals that are related should be close.
        """

        def total(numbers: Sequence[Unary]) -> Unary:
            if len(numbers) < 2:
                return numbers[0][:cap] if numbers else ()
            half = len(numbers) // 2
            return self._sum(total(numbers[:half]), total(numbers[half:]), cap)

        times = Counter(literals)
        known = times.pop(TRUE, 0)
        times.pop(FALSE, 0)
        if known >= cap:
            return (TRUE,) * cap
        cap -= known
        return (TRUE,) * known + total([(literal,) * n for literal, n in times.items()])

    def in_order(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Require that in the first pair whose literals differ, the first literal is the true one.

        This is a lexicographic order, which picks one of a solution and its mirror image.
        """
        equal_so_far = TRUE
        for a, b in pairs:
            self.add(-equal_so_far, a, -b)
            equal_so_far, before = self.new_variable(), equal_so_far
            self.add(-before, a, equal_so_far)
            self.add(-before, -b, equal_so_far)

    def is_satisfied_by(self, model: Model) -> bool:
        clauses = (clause for is_clause, clause in groupby(self.literals, bool) if is_clause)
        return all(any(is_true(each, model) for each in clause) for clause in clauses)

    def to_dimacs(self) -> str:
        """Return the text that SAT solvers read."""
        clauses = f" {' '.join(map(str, self.literals))} ".replace(" 0 ", " 0\n").lstrip()
        return f"p cnf {self.variables} {self.literals.count(0)}\n{clauses}"


def is_true(literal: int, model: Model) -> bool:
    return literal in model if literal > 0 else -literal not in model


def exceeds(number: Unary, value: int) -> int:
    """Return the literal for a number's being more than a value, which must be under its cap."""
    if value < 0:
        return TRUE
    return number[value] if value < len(number) else FALSE
