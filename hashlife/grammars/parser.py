"""An LALR parser that runs the tables which lark made at build time; see compiler.py.

Importing lark takes longer than most whole runs. Our readers need no parse tree, only the tokens in
order and the place of a syntax error, and for that the textbook loop is enough.
"""

import marshal
import os
import re
from functools import cache
from typing import Any


class Token(str):
    """Some text that a grammar has matched: its terminal's name, and its offset in the whole."""

    type: str
    start: int

    def __new__(cls, type: str, text: str, start: int) -> "Token":
        token = str.__new__(cls, text)
        token.type, token.start = type, start
        return token

    @property
    def end(self) -> int:
        return self.start + len(self)


class UnexpectedTextError(Exception):
    """The text breaks its grammar at the offset `at`, or ends too early if that is its length."""

    def __init__(self, at: int) -> None:
        self.at = at


def parse(grammar: str, text: str) -> list[Token]:
    """Return the named tokens of a text. `grammar` is a path in the package, less its `.lark`."""
    tables = _tables(grammar)
    stack, tokens, at = [tables["start"]], [], 0
    while at < len(text):
        for name in tables["states"][stack[-1]][0]:
            if found := _compiled(tables["patterns"][name]).match(text, at):
                break
        else:
            raise UnexpectedTextError(at)
        if name not in tables["ignored"] and not _feed(tables, stack, name):
            raise UnexpectedTextError(at)
        if name in tables["named"]:
            tokens.append(Token(name, found[0], at))
        at = found.end()
    if not _feed(tables, stack, "$END"):
        raise UnexpectedTextError(at)
    return tokens


def _feed(tables: dict[str, Any], stack: list[int], terminal: str) -> bool:
    """Reduce as far as a terminal asks, and then shift it. Return False if it cannot come here."""
    states = tables["states"]
    while isinstance(action := states[stack[-1]][1].get(terminal), tuple):
        rule, length = action
        del stack[len(stack) - length :]
        stack.append(states[stack[-1]][1][rule])
        if terminal == "$END" and stack[-1] == tables["end"]:
            return True
    if action is not None:
        stack.append(action)
    return action is not None


@cache
def _tables(grammar: str) -> dict[str, Any]:
    package = os.path.dirname(os.path.dirname(__file__))
    with open(os.path.join(package, f"{grammar}.tables"), "rb") as file:
        return dict(marshal.loads(file.read()))


_compiled = cache(re.compile)  # Each is compiled only if it is tried.
