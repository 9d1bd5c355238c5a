"""Plain Hashlife: two states, the unbounded plane, and one thread.

The core steps a plane whose background is dead. A B0 rule, whose background comes alive, is run by
keeping only the cells that differ from the background. Those follow one rule on even generations
and another on odd ones, so there is a base case for each parity of the first generation.
"""

from functools import lru_cache

from hashlife.core.kernels.circuit import Circuit
from hashlife.core.kernels.plain import PlainCase
from hashlife.core.stepping import jumps
from hashlife.core.store.store import Tree
from hashlife.rules.transitions import relative_transitions
from hashlife.steppers.step import Step


class HashlifeStepper:
    """Runs the bare recursion. It takes no step that has `walls` or `changes`."""

    def __init__(self, transitions: int) -> None:
        self.base_cases = base_cases_of(transitions)

    def advance(self, tree: Tree, step: Step) -> Tree:
        base_case = self.base_cases[step.start & 1]
        return jumps.advance(tree, base_case, step.count, step.report, step.window)


@lru_cache(maxsize=1024)
def base_cases_of(transitions: int) -> tuple[PlainCase, PlainCase]:
    """Return the base cases for steps that start on an even generation, and on an odd one."""
    even, odd = relative_transitions(transitions, 0), relative_transitions(transitions, 1)
    first = PlainCase(Circuit(even, odd))
    return first, first if even == odd else PlainCase(Circuit(odd, even))
