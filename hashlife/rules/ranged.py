"""Larger than Life and HROT: a cell counts the live cells within some range of it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hashlife.errors import RuleError
from hashlife.rules.generations import MOST_STATES
from hashlife.rules.model import Counts, ExtraStates, Model, RangedModel
from hashlife.rules.neighbourhood import Neighbourhood, neighbourhood_of
from hashlife.rules.transitions import EVERY_CELL

_N = "([0-9]{1,9})"
_LIST = "((?:[0-9]{1,9}(?:-[0-9]{1,9})?,?)*+)"
_SHAPE = "(?:,?(?<=,)N(.*))?"
_MCELL = rf"R{_N},C{_N},M([01]),S{_N}\.\.{_N},B{_N}\.\.{_N}{_SHAPE}"
_HROT = rf"R{_N},C{_N},S,?{_LIST}(?<=,)B{_LIST}{_SHAPE}"
_EVANS = rf"{_N},{_N},{_N},{_N},{_N}"
_CATAGOLUE = rf"(?:G{_N})?R{_N}B(?:{_N}T{_N}S{_N}T{_N}|([0-9A-F]+)S([0-9A-F]+)(Z?))"

# LifeViewer's short spelling on triangles. X, Y and Z are the counts 10, 11 and 12.
_COUNT_DIGITS = "0123456789XYZ"
_TRIANGULAR = (
    r"(?:B(?P<birth>[0-9XYZ]*)/?S(?P<survival>[0-9XYZ]*)|S?(?P<first>[0-9XYZ]*)/B?(?P<second>"
    r"[0-9XYZ]*))(?:/[CG]?(?P<number>[0-9]{1,9}))?(?P<suffix>L[EV]?)"
)
# The range and shape of all 12 neighbours, the 3 across an edge, and the 9 across a vertex.
_TRIANGLES = {"L": (1, "L"), "LE": (1, "@58L"), "LV": (2, "@06E5C0L")}


class _Spelling(NamedTuple):
    radius: int
    number: int  # of states, where 0 and 1 mean 2
    middle: int | None  # whether a cell counts itself; HROT does not say
    survival: Counts
    birth: Counts
    shape: str | None = None

    def __str__(self) -> str:
        start = f"R{self.radius},C{self.number if self.number > 2 else 0}"
        if self.middle is not None:
            limits = "S{}..{},B{}..{}".format(*self.survival[0], *self.birth[0])
            return f"{start},M{self.middle},{limits},N{self.shape}"
        lists = (
            ",".join(f"{a}-{b}" if a < b else str(a) for a, b in counts)
            for counts in (self.survival, self.birth)
        )
        text = "{},S{},B{}".format(start, *lists)
        return text if self.shape == "M" else f"{text},N{self.shape}"


def parse(text: str) -> Model | None:
    text = text.upper()
    if text[:1] in "BS" and "L" not in text:  # So Life starts without compiling the expressions.
        return None
    if match := re.fullmatch(_MCELL, text):
        radius, number, middle, *limits = map(int, match.groups()[:7])
        return _model(_Spelling(radius, number, middle, *_two_spans(*limits), match[8]))
    if match := re.fullmatch(_HROT, text):
        lists = (re.findall(r"([0-9]+)-?([0-9]*)", each) for each in match.group(3, 4))
        survival, birth = (_merged((int(a), int(b or a)) for a, b in each) for each in lists)
        return _model(_Spelling(int(match[1]), int(match[2]), None, survival, birth, match[5]))
    if match := re.fullmatch(_EVANS, text):
        radius, *limits = map(int, match.groups())
        return _model(_Spelling(radius, 0, 1, *_two_spans(*limits[2:], *limits[:2])))
    if match := re.fullmatch(_CATAGOLUE, text):
        return _model(_from_catagolue(match))
    if match := re.fullmatch(_TRIANGULAR, text):
        return _model(_from_triangular(match.groupdict("")))
    if re.match("R[0-9]+,", text):
        raise RuleError("write it like R5,C0,M1,S34..58,B34..45,NM, or like R2,C0,S4-6,9,B4,NN")
    return None


def _from_catagolue(match: re.Match[str]) -> _Spelling:
    number, radius = int(match[1] or 0), int(match[2])
    if match[3]:
        return _Spelling(radius, number, 1, *_two_spans(*map(int, match.group(5, 6, 3, 4))))
    if {len(match[7]), len(match[8])} != {radius * (radius + 1)}:
        raise RuleError(f"at this range, b and s take {radius * (radius + 1):,} hex digits each")
    masks = 2 * int(match[8], 16) + bool(match[9]), 2 * int(match[7], 16)
    runs = (re.finditer("1+", f"{mask:b}"[::-1]) for mask in masks)
    survival, birth = (tuple((run.start(), run.end() - 1) for run in each) for each in runs)
    return _Spelling(radius, number, None, survival, birth)


def _from_triangular(fields: dict[str, str]) -> _Spelling:
    lists = fields["survival"] + fields["first"], fields["birth"] + fields["second"]
    survival, birth = (_merged((n, n) for n in map(_COUNT_DIGITS.index, each)) for each in lists)
    radius, shape = _TRIANGLES[fields["suffix"]]
    return _Spelling(radius, int(fields["number"] or 0), None, survival, birth, shape)


def _two_spans(*limits: int) -> tuple[Counts, Counts]:
    return _merged([(limits[0], limits[1])]), _merged([(limits[2], limits[3])])


def _merged(spans: Iterable[tuple[int, int]]) -> Counts:
    merged: list[tuple[int, int]] = []
    for least, most in sorted(spans):
        if least > most:
            raise RuleError(f"the counts from {least} to {most} are the wrong way round")
        if merged and least <= merged[-1][1] + 1:
            least, most = merged[-1][0], max(merged.pop()[1], most)
        merged.append((least, most))
    return tuple(merged)


def _shifted(counts: Counts, by: int) -> Counts:
    return tuple((max(least + by, 0), most + by) for least, most in counts if most + by >= 0)


def _model(spelling: _Spelling) -> Model:
    shape = neighbourhood_of(spelling.radius, "M" if spelling.shape is None else spelling.shape)
    spelling = spelling._replace(shape=shape.code, number=(number := max(spelling.number, 2)))
    weights = shape.state_weights or [0, 1, *[0] * (min(number, MOST_STATES) - 2)]
    middle = 0 if shape.code[0] == "W" else spelling.middle or 0
    _check(spelling, shape, weights, middle)

    plain = spelling._replace(middle=None, survival=_shifted(spelling.survival, -middle))
    survival = plain.survival if shape.is_weighted else _shifted(plain.survival, shape.centre)
    empty, full = shape.total * weights[0], shape.total * weights[1]
    transitions = int(any(least <= empty <= most for least, most in spelling.birth))
    transitions |= any(least <= full <= most for least, most in survival) << EVERY_CELL
    # A rule that weights its states has no two-state base of its own, so Life stands in.
    base = "B3/S23" if shape.state_weights else spelling._replace(number=2)
    if number > 2 and transitions & 1:
        raise RuleError("with more than two states, empty space cannot give birth (B0)")
    states = ExtraStates("generations", number, str(base)) if number > 2 else None
    return RangedModel(
        str(spelling),
        transitions,
        states=states,
        neighbourhood=shape,
        state_weights=bytes(weights),
        birth=spelling.birth,
        survival=survival,
        hrot_text=str(plain),
    )


def _check(spelling: _Spelling, shape: Neighbourhood, weights: list[int], middle: int) -> None:
    if spelling.number > MOST_STATES:
        raise RuleError(f"it can have at most {MOST_STATES} states")
    if len(weights) != spelling.number:
        raise RuleError(f"it needs a weight for each of its {spelling.number} states")
    largest = (shape.total - shape.negative_total) * max(weights) + middle
    largest -= 0 if shape.is_weighted else shape.centre
    count = max((most for _, most in spelling.birth + spelling.survival), default=0)
    if count > largest:
        raise RuleError(f"a count is at most {largest:,} in this neighbourhood, not {count:,}")
