"""The rule that a pattern runs under."""

from contextlib import suppress
from functools import lru_cache

from hashlife.errors import RuleError
from hashlife.rules import grid, marks, spelling
from hashlife.rules.model import Model, States
from hashlife.rules.transitions import Matrix, background, orientations

_LONGEST = 300


class Rule:
    """A rule, and perhaps a bounded grid: `Rule("B36/S23")`, `Rule("345/2/4:T64,64")`.

    `str` gives Golly's canonical spelling, and two rules are equal when that is the same.
    """

    __slots__ = ("_grid", "_model", "_text")
    _text: str
    _model: Model
    _grid: grid.Grid | None

    def __new__(cls, rule: "Rule | str") -> "Rule":
        if isinstance(rule, Rule):
            return rule
        if not isinstance(rule, str):
            raise TypeError(f"a rule is a Rule or a str, not {type(rule).__name__}")
        if len(rule) > _LONGEST:
            raise RuleError(f"the rule {rule[:30]!r}... is longer than {_LONGEST} characters")
        return _parse(str(rule))

    @property
    def states(self) -> int:
        """How many states a cell can have, counting state 0."""
        return self._model.states.number if self._model.states else 2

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
        rule._model = spelling.parse(body)
        rule._grid = grid.parse(suffix)
    except RuleError as fault:
        raise RuleError(f"the rule {text.strip()!r} is not supported: {fault}") from None
    rule._text = f"{rule._model.text}{rule._grid or ''}"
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
    return background(rule._model.transitions, generation)


def beat_of(rule: Rule) -> int:
    """The period of its background."""
    transitions = rule._model.transitions
    return 2 if transitions & 1 and not background(transitions, 0) else 1


def orientations_of(rule: Rule) -> list[Matrix]:
    """The turns and reflections under which it looks the same."""
    return orientations(rule._model.transitions, rule._model.felt)


def transitions_of(rule: Rule) -> int:
    """With more than two states, they tell only a part of the rule."""
    return rule._model.transitions


def model_of(rule: Rule) -> Model:
    return rule._model


def states_of(rule: Rule) -> States | None:
    """None stands for two."""
    return rule._model.states


def has_marks(rule: Rule) -> bool:
    """Whether it is a History or Super rule."""
    return bool(rule._model.states and rule._model.states.are_marks)


def base_of(rule: Rule) -> Rule:
    """The two-state rule that it adds to, on the same grid. A two-state rule is its own."""
    states = rule._model.states
    return Rule(f"{states.base}{rule._grid or ''}") if states else rule


def with_marks(rule: Rule, family: str) -> Rule:
    """The History, Super or Investigator rule on its base."""
    return Rule(f"{marks.marked(base_of(rule)._model, family).text}{rule._grid or ''}")


LIFE = Rule("B3/S23")
