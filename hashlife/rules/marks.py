"""History, Super and Investigator: a two-state rule, with marks on its cells."""

import re

from hashlife.errors import RuleError
from hashlife.rules import isotropic, maps, names
from hashlife.rules.model import ExtraStates, Model, MultistateModel
from hashlife.rules.transitions import background, relative_transitions

NUMBERS = {"history": 7, "super": 26, "investigator": 21}
WALL = 6  # In History and Super. It kills its live neighbours.
MARKED_OFF = 4, 8  # Marked dead cells. A cell that is born on one takes state 3 or 7.
KILLER = 3  # The Investigator state that acts as a wall does.

_LIFE = {"lifeh": "B3/S23H", "lifev": "B3/S23V"}


def parse(text: str) -> Model | None:
    if not (match := re.fullmatch(rf"(.+)({'|'.join(NUMBERS)})", text, re.IGNORECASE | re.ASCII)):
        return None
    if text[:3].upper() == "MAP" and len(text) - 3 in maps.TWO_STATES:
        return None  # Its code only happens to end so.
    two_states = _LIFE.get(match[1].lower()) or names.look_up(match[1]) or match[1]
    if not (base := maps.parse(two_states, maps.MORE_STATES) or isotropic.parse(two_states)):
        raise RuleError(f"{match[2].title()} must follow a two-state rule like B3/S23 or MAP...")
    return marked(base, match[2].lower())


def marked(base: Model, family: str) -> Model:
    """Return the History, Super or Investigator rule on a two-state base."""
    if base.table or base.ranged:
        raise RuleError(f"{family.title()} takes no table, nor Larger than Life")
    if base.text.startswith("W") or background(base.transitions, 0) != base.transitions & 1:
        raise RuleError(f"{family.title()} takes no Wolfram rule, nor B0 if the background strobes")
    text = maps.spell(base, maps.MORE_STATES) if base.text.startswith("MAP") else base.text
    return MultistateModel(
        ("Life" if text == "B3/S23" else text) + family.title(),
        relative_transitions(base.transitions, 0),
        base.neighbours,
        states=ExtraStates(family, NUMBERS[family], base.text),
    )
