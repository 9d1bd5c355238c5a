"""The rule that a pattern runs under."""

from contextlib import suppress
from functools import lru_cache

from hashlife.errors import RuleError
from hashlife.rules import grid, spelling
from hashlife.rules.transitions import Matrix, background, orientations

_LONGEST = 300


class Rule:
    """A two-state rule, and perhaps a bounded grid: `Rule("B36/S23")`, `Rule("Life:T64,64")`.

    `str` gives Golly's canonical spelling, and two rules are equal when that is the same.
    """

    __slots__ = ("_grid", "_text", "_transitions")
    _text: str
    _transitions: int
    _grid: grid.Grid | None

    def __new__(cls, rule: "Rule | str") -> "Rule":
        if isinstance(rule, Rule):
            return rule
        if not isinstance(rule, str):
            raise TypeError(f"a rule is a Rule or a str, not {type(rule).__name__}")
        if len(rule) > _LONGEST:
            raise RuleError(f"the rule {rule[:30]!r}... is longer than {_LONGEST} characters")
        return _parse(str(rule))

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f'Rule("{self._text}")'

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[type["Rule"], tuple[str]]:
        return Rule, (self._text,)


@lru_cache(maxsize=1024)
def _parse(text: str) -> Rule:
    body, _, suffix = "".join(text.split()).partition(":")
    rule = object.__new__(Rule)
    try:
        rule._text, rule._transitions = spelling.parse(body)
        rule._grid = grid.parse(suffix)
    except RuleError as fault:
        raise RuleError(f"the rule {text.strip()!r} is not supported: {fault}") from None
    rule._text += str(rule._grid or "")
    return rule


def is_rule(text: str) -> bool:
    with suppress(RuleError):
        return bool(Rule(text))
    return False


# What the rest of the package may know of a rule


def grid_of(rule: Rule) -> grid.Grid | None:
    """None stands for the unbounded plane."""
    return rule._grid


def without_grid(rule: Rule) -> Rule:
    return Rule(rule._text.partition(":")[0])


def background_of(rule: Rule, generation: int) -> int:
    """The state of the far-away cells. A pattern is what differs from it."""
    return background(rule._transitions, generation)


def orientations_of(rule: Rule) -> list[Matrix]:
    """The turns and reflections under which it looks the same."""
    return orientations(rule._transitions)


def transitions_of(rule: Rule) -> int:
    """Only what needs two states should ask for these."""
    return rule._transitions


LIFE = Rule("B3/S23")
