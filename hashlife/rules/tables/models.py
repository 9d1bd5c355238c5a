"""The model of a table, and its name."""

import re
from contextlib import suppress
from functools import cache, lru_cache

from hashlife.errors import RuleError
from hashlife.rules import hensel, isotropic, maps, spelling
from hashlife.rules.model import ExtraStates, Model, TableModel
from hashlife.rules.tables import builtin, rule_file
from hashlife.rules.tables.diagram import PLACES
from hashlife.rules.tables.rule_file import Table
from hashlife.rules.transitions import CENTRE, HEXAGONAL, MOORE, VON_NEUMANN, tabulate

_NAME = re.compile(r"[^\s:/\\=!$#]{1,200}(?<!,)")


def check_name(name: str) -> str:
    """Return a valid name for a table. One that spells another rule gets a suffix."""
    if not _NAME.fullmatch(name) or not name.isprintable():
        cause = "it has up to 200 characters, and no blank or any of : / \\ = ! $ #"
        raise RuleError(f"{name[:60]!r} cannot be the name of a rule: {cause}")
    return f"{name}-table" if spelling.is_formula(name) else name


@lru_cache(maxsize=64)
def model_of(table: Table, name: str) -> Model:
    """Return the model of a table. One with two states runs as, and equals, a plain rule."""
    name, lookup = check_name(name), table.lookup
    fills_space = bool(lookup.next_state([0] * len(PLACES)))
    if lookup.states > 2 or fills_space:
        states = ExtraStates("table", lookup.states, "B3/S23") if lookup.states > 2 else None
        return TableModel(name, 0, states=states, table=table, fills_space=fills_space)
    bits = [4 - x - 3 * y for x, y in PLACES]
    transitions = tabulate(lambda cells: lookup.next_state([cells >> bit & 1 for bit in bits]))
    return TableModel(name, transitions, table=table, spelling=_spelt(transitions))


@cache
def built_in(name: str) -> Model:
    return model_of(rule_file.read(builtin.text_of(name), None), name)


def _spelt(transitions: int) -> str:
    """Return the canonical spelling of the two-state rule that has these transitions."""
    for suffix, neighbours in ("V", VON_NEUMANN), ("H", HEXAGONAL), ("", MOORE):
        birth, survival = (
            {n & neighbours for n in range(512) if transitions >> n & 1 and n & CENTRE == centre}
            for centre in (0, CENTRE)
        )
        for lettered in False, True:
            with suppress(RuleError):
                counts = (hensel.spell(each, neighbours, lettered) for each in (birth, survival))
                model = isotropic.parse("B{}/S{}".format(*counts) + suffix)
                if model and model.transitions == transitions:
                    return model.text
    return maps.spell(Model("", transitions), maps.TWO_STATES)
