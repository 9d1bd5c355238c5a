"""Choosing the vector kernel, and putting a rule into the form that it runs."""

import os

import cython
from cython.cimports.hashlife.core.kernels.circuit import (
    HL_GATES,
    HL_LIFE,
    HL_TOTALISTIC,
    hl_find_kernel,
    hl_gate,
    hl_rule,
)
from cython.cimports.libc.stdint import uint64_t

from hashlife.errors import InputError
from hashlife.rules import gates


def available_kernels() -> list[str]:
    """The kernels that this processor can run, fastest first."""
    names = []
    for name in ("avx512", "avx2", "baseline"):
        if hl_find_kernel(name.encode()):
            names.append(name)
    return names


_CHOSEN = os.environ.get("HASHLIFE_KERNEL", "").strip().lower() or available_kernels()[0]


def kernel_name() -> str:
    """The kernel in use. A bad choice is reported here, since an import cannot fail politely."""
    if _CHOSEN not in available_kernels():
        choices = ", ".join(available_kernels())
        raise InputError(f"HASHLIFE_KERNEL is {_CHOSEN!r}, but this processor can run: {choices}")
    return _CHOSEN


@cython.final
@cython.cclass
class Circuit:
    """The transitions of two generations that take turns, and the kernel that runs them.

    Neither has B0, and in most rules they are the same. Every jump but the last part of a step is
    even, so each starts with the first.
    """

    def __init__(self, first: int, second: int, kernel: str | None = None) -> None:
        self.kernel = hl_find_kernel((kernel or kernel_name()).encode())
        if not self.kernel:
            raise InputError(f"this processor cannot run the kernel {kernel!r}")
        counts = [gates.counts(first), gates.counts(second)]
        turn: cython.int
        for turn in range(2):
            rule: cython.pointer[hl_rule] = cython.address(self.rules[turn])
            rule.next = cython.address(self.rules[1 - turn])
            rule.kind = HL_GATES
            if None not in counts:
                rule.kind = HL_LIFE if counts == [({3}, {2, 3})] * 2 else HL_TOTALISTIC
                set_counts(rule, counts[turn][0], counts[turn][1])
            else:
                set_gates(rule, second if turn else first)


@cython.cfunc
def set_counts(rule: cython.pointer[hl_rule], birth: set, survival: set) -> cython.int:
    for count in range(9):
        rule.born[count] = -cython.cast(uint64_t, count in birth)
        rule.differs[count] = -cython.cast(uint64_t, count in birth ^ survival)
    return 0


@cython.cfunc
def set_gates(rule: cython.pointer[hl_rule], transitions: int) -> cython.int:
    wiring, rule.output = gates.circuit(transitions)
    rule.gate_count = len(wiring)
    number: cython.int
    for number, (no, yes, which) in enumerate(wiring):
        rule.gates[number] = hl_gate(no, yes, which)
    return 0
