"""Exact integers of any size: their limit, and reading and writing them.

Python's own `int` and `str` refuse more than 4,300 digits unless the whole process is told
otherwise, which a library must not do. `Decimal` converts exactly and has no such limit.
"""

import math
import re
from typing import TYPE_CHECKING

from hashlife import lazy
from hashlife.errors import InputError, LimitError

if TYPE_CHECKING:
    from decimal import Decimal

# Generations and coordinates are below 2^LIMIT_LOG2. The engine recurses once a level, so this is
# what bounds its stack.
LIMIT_LOG2 = 16384
LIMIT = 1 << LIMIT_LOG2
MAX_DIGITS = 4933
MAX_LEVEL = LIMIT_LOG2 + 2

_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:_[0-9]+)*)"
_NUMBER = lazy.regex(
    rf"(?P<base>{_DIGITS})(?:\s*(?:\^|\*\*)\s*(?P<power>{_DIGITS})"
    r"|(?:\.(?P<fraction>[0-9]*))?(?:[eE]\+?(?P<tens>[0-9]+))?)"
)


def _decimal(value: int | str) -> "Decimal":
    from decimal import Decimal

    return Decimal(value)


def parse_digits(digits: str) -> int:
    """Return the value of decimal digits with an optional sign."""
    if len(digits.lstrip("+-0")) > MAX_DIGITS:
        raise _past_the_limit(f"a number of {len(digits):,} digits")
    return int(digits) if len(digits) < 600 else int(_decimal(digits))


def format_digits(number: int) -> str:
    """Return all the digits of a number."""
    return str(number) if number.bit_length() < 2000 else str(_decimal(number))


def format_brief(number: int) -> str:
    """Return a number in full up to 20 digits, and rounded after that."""
    if abs(number) < 10**20:
        return str(number)
    tens, fraction = divmod(math.log10(abs(number)), 1)
    digits, carry = f"{10**fraction:.3e}".split("e")
    return f"{'-' if number < 0 else ''}{digits}e{int(tens) + int(carry)}"


def parse_number(text: str) -> int:
    """Read 1000000, 1_000_000, 1,000,000, 1e6, 2.5e6, 10^6 or 10**6 exactly. It may have a sign."""
    sign, unsigned = re.split(r"(?=[^+-]|$)", text.strip(), maxsplit=1)
    match = _NUMBER.fullmatch(unsigned)
    if not match or len(sign) > 1:
        raise InputError(f"{text!r} is not a whole number such as 1000000, 1e6, 10^6 or 2^20")
    part = {name: re.sub("[_,]", "", found) for name, found in match.groupdict("").items()}
    fraction = part["fraction"].rstrip("0")
    if part["power"]:
        factor, base, power = 1, parse_digits(part["base"]), parse_digits(part["power"])
    else:
        factor, base = parse_digits(part["base"] + fraction), 10
        power = parse_digits(part["tens"] or "0") - len(fraction)
    if not part["tens"] and len(part["fraction"]) == 3:
        raise InputError(f"{text!r} is not a whole number; for thousands, use commas")
    if power < 0:
        raise InputError(f"{text!r} is not a whole number")
    if (base.bit_length() - 1) * power > LIMIT_LOG2 or (value := factor * base**power) >= LIMIT:
        raise _past_the_limit(text)
    return int(-value if sign == "-" else value)


def check_generation(generation: int) -> None:
    if generation >= LIMIT:
        raise _past_the_limit(f"generation {format_brief(generation)}")


def check_coordinates(*coordinates: int) -> None:
    for coordinate in coordinates:
        if abs(coordinate) >= LIMIT:
            raise _past_the_limit(f"coordinate {format_brief(coordinate)}")


def _past_the_limit(what: str) -> LimitError:
    return LimitError(f"{what} is past the limit of 2^{LIMIT_LOG2} (about 10^{MAX_DIGITS - 1})")
