"""Choosing the vector kernel, and putting a rule into the form that it runs."""

import os

import cython
from cython.cimports.hashlife.core.kernel import HL_LIFE, HL_TOTALISTIC, hl_find_kernel
from cython.cimports.libc.stdint import uint64_t

from hashlife.errors import InputError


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
    """A rule and the kernel that runs it. Results are remembered by circuit, so reuse them."""

    def __init__(self, birth: frozenset, survival: frozenset, kernel: str | None = None) -> None:
        self.kernel = hl_find_kernel((kernel or kernel_name()).encode())
        if not self.kernel:
            raise InputError(f"this processor cannot run the kernel {kernel!r}")
        self.rule.kind = HL_LIFE if (birth, survival) == ({3}, {2, 3}) else HL_TOTALISTIC
        for count in range(9):
            self.rule.born[count] = -cython.cast(uint64_t, count in birth)
            self.rule.differs[count] = -cython.cast(uint64_t, count in birth ^ survival)
