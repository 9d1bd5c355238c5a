"""Choosing the vector kernel, and putting a rule into the form that it runs."""

import os

import cython
from cython.cimports.hashlife.core.kernels.circuit import HL_LIFE, HL_LOOKUP, HL_TOTALISTIC, hl_rule
from cython.cimports.hashlife.core.kernels.square import (
    hl_can_run,
    hl_generation_for,
    hl_square_for,
)
from cython.cimports.libc.stdint import uint64_t

from hashlife.errors import InputError
from hashlife.rules.transitions import counts_of

_INSTRUCTION_SETS = "baseline", "avx2", "avx512", "avx512vbmi"  # as in instances.h


def available_kernels() -> list[str]:
    """Return the instruction sets that this processor has a kernel for, fastest first."""
    return [name for number, name in enumerate(_INSTRUCTION_SETS) if hl_can_run(number)][::-1]


_CHOSEN = os.environ.get("HASHLIFE_KERNEL", "").strip().lower() or available_kernels()[0]


def kernel_name() -> str:
    """Return the kernel in use. A bad choice is reported here, so that the import never fails."""
    if _CHOSEN not in available_kernels():
        choices = ", ".join(available_kernels())
        raise InputError(f"HASHLIFE_KERNEL is {_CHOSEN!r}, but this processor can run: {choices}")
    return _CHOSEN


def chosen_instruction_set() -> cython.int:
    return _INSTRUCTION_SETS.index(kernel_name())


@cython.final
@cython.cclass
class Circuit:
    """A rule as the kernel takes it, for even and for odd generations, and that kernel.

    The two differ only where they stand in for a B0 rule, and neither has B0 itself. Every jump but
    the last part of a step is even, so each starts with the first. Under Generations, the
    two are the rule of the live cells, and `states` tells the tile stepper how cells fade.
    """

    def __init__(self, first: int, second: int, kernel: str | None = None, states: int = 2) -> None:
        self.states = states
        if kernel and kernel not in available_kernels():
            raise InputError(f"this processor cannot run the kernel {kernel!r}")
        counts, name = [counts_of(first), counts_of(second)], kernel or kernel_name()
        if name == "avx512vbmi" and None not in counts:  # That one only looks cells up.
            name = "avx512"
        self.instruction_set = _INSTRUCTION_SETS.index(name)
        self.square = hl_square_for(self.instruction_set)
        self.generation = hl_generation_for(self.instruction_set)
        parity: cython.int
        for parity in range(2):
            rule: cython.pointer[hl_rule] = cython.address(self.rules[parity])
            rule.next = cython.address(self.rules[1 - parity])
            rule.kind = HL_LOOKUP
            if None not in counts:
                rule.kind = HL_LIFE if counts == [({3}, {2, 3})] * 2 else HL_TOTALISTIC
                set_counts(rule, counts[parity][0], counts[parity][1])
            else:
                set_next_states(rule, second if parity else first)

    @property
    def looks_up(self) -> bool:
        """Whether the rule needs a table lookup, which is the slowest kind of kernel."""
        return self.rules[0].kind == HL_LOOKUP


@cython.cfunc
def set_counts(rule: cython.pointer[hl_rule], birth: set, survival: set) -> cython.int:
    for count in range(9):
        rule.born[count] = -cython.cast(uint64_t, count in birth)
        rule.differs[count] = -cython.cast(uint64_t, count in birth ^ survival)
        rule.terms[count] = 0
        for part in range(9):  # A polynomial's coefficient sums its values at subsets of the bits.
            if part & count == part:
                rule.terms[count] ^= (part in birth) + 2 * (part in survival)
    return 0


@cython.cfunc
def set_next_states(rule: cython.pointer[hl_rule], transitions: int) -> cython.int:
    """Fill in the lookup table. `transitions` numbers the nine cells in the opposite order."""
    bits: bytes = transitions.to_bytes(64, "little")
    cells: cython.int
    for cells in range(512):
        mirrored: cython.int = 0
        for bit in range(9):
            mirrored |= (cells >> bit & 1) << 8 - bit
        rule.next_states[mirrored % 64] |= (bits[cells // 8] >> cells % 8 & 1) << mirrored // 64
    return 0
