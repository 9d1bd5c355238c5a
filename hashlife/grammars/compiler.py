"""Turning a lark grammar into the tables that parser.py runs. This is part of the build.

setup.py runs this file before the package can be imported, so it imports nothing of the package.
"""

import marshal
from pathlib import Path
from typing import Any

from lark import Lark
from lark.parsers.lalr_analysis import Shift


def write_tables(grammar: Path, destination: Path) -> None:
    """Save a grammar's tables, as plain values that `marshal` loads in no time."""
    lark = Lark(grammar.read_text("utf-8"), parser="lalr")
    frontend: Any = lark.parser
    table, lexers = frontend.parser.parser.parse_table, frontend.lexer.lexers
    states = [(_terminals(lexers[n]), _actions(table.states[n])) for n in range(len(table.states))]
    symbols = (symbol for rule in lark.rules for symbol in rule.expansion)
    tables = {
        "patterns": {each.name: each.pattern.to_regexp() for each in lark.terminals},
        "named": {each.name for each in symbols if not getattr(each, "filter_out", True)},
        "ignored": set(lark.ignore_tokens),
        "states": states,
        "start": table.start_states["start"],
        "end": table.end_states["start"],
    }
    destination.write_bytes(marshal.dumps(tables))


def _terminals(lexer: Any) -> list[str]:
    """Return the terminals that may come in a state, in the order in which lark tries them."""
    names = [terminal.name for terminal in lexer.scanner.terminals]
    if lexer.callback:  # lark would match the expression, and then rename the token.
        raise ValueError(f"{[*lexer.callback]} match a keyword too: give that a higher priority")
    return names


def _actions(actions: dict[str, Any]) -> dict[str, int | tuple[str, int]]:
    """Return for each symbol the state to shift to, or the name and length of a rule to reduce."""
    return {
        str(symbol): target if action is Shift else (str(target.origin.name), len(target.expansion))
        for symbol, (action, target) in actions.items()
    }
