"""Running a walk that is too deep for its thread on a larger stack, if the system lends one."""

from collections.abc import Callable

import cython
from cython.cimports.hashlife.core.system import on_large_stack

from hashlife.errors import LimitError


def retry_on_large_stack(error: Exception, work: Callable[[], object]) -> object:
    """Return the result of some work that ran out of stack, if the system can lend a larger one."""
    call: list = [work, None, None]
    if not on_large_stack(make_call, cython.cast(cython.p_void, call)):
        raise LimitError(str(error)) from None
    if call[2] is not None:
        raise call[2] from None
    return call[1]


@cython.cfunc
@cython.exceptval(check=False)
def make_call(argument: cython.p_void) -> cython.void:
    """Call the first item of a list. Its result becomes the second, or its exception the third."""
    call = cython.cast(list, argument)
    try:
        call[1] = call[0]()
    except BaseException as error:
        call[2] = error
