"""The rule that a pattern runs under."""

import os
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from operator import index

from hashlife import files
from hashlife.errors import HashlifeError, InputError, RuleError
from hashlife.files import StrPath
from hashlife.pickles import public
from hashlife.rules import colours, grid, marks, names, spelling
from hashlife.rules.colours import RGB, Recolouring
from hashlife.rules.model import ExtraStates, Model
from hashlife.rules.path import RulePath, RuleText
from hashlife.rules.transitions import HEXAGON_SYMMETRIES, SYMMETRIES, Matrix, background

_LONGEST = 300
_LONGEST_RANGED = 1_000_000
_DEFAULT_PATH = RulePath()


@public
class Rule:
    """A rule, and perhaps a bounded grid: `Rule("B36/S23")`, `Rule("WireWorld:T64,64")`.

    `str` gives Golly's canonical spelling, and two rules are equal when that is the same. But a
    table is equal to any other with its transitions, whatever their names.
    """

    __slots__ = ("_grid", "_key", "_model", "_text")
    _text: str
    _key: str | None
    _model: Model
    _grid: grid.Grid | None

    def __new__(cls, rule: "Rule | str") -> "Rule":
        return rule if isinstance(rule, Rule) else find_rule(rule, _DEFAULT_PATH)

    @staticmethod
    def read(path: StrPath) -> "Rule":
        """Return the rule in one of Golly's `.rule` files, or in an older `.table` or `.tree`."""
        return rule_in(RuleText.at(path))

    @staticmethod
    def from_function(
        name: str, states: int, neighbourhood: str, function: Callable[[int, tuple[int, ...]], int]
    ) -> "Rule":
        """Return the rule in which a cell's next state is `function(state, neighbours)`.

        The neighbourhood is "Moore", "vonNeumann", "hexagonal" or "oneDimensional". The neighbours
        go clockwise from the north, or are west and east. The function is called now, once for each
        possible neighbourhood.
        """
        from hashlife.rules.tables import models, trees

        name = models.check_name(name)
        text = f"@RULE {name}\n{trees.text_of(index(states), neighbourhood, function)}"
        return _make(RuleText(name, text, None).model(), None)

    @property
    def states(self) -> int:
        """How many states a cell can have, counting state 0."""
        return self._model.states.number if self._model.states else 2

    @property
    def range(self) -> int:
        """How far away, in x or y, a cell's furthest neighbour may be."""
        return self._model.range

    @property
    def state_names(self) -> dict[int, str]:
        """What a rule file's `@NAMES` calls the states."""
        return dict(table.names) if (table := self._model.table) else {}

    @property
    def definition(self) -> str | None:
        """The text of a table's `.rule` file, or None for a rule that is not a table."""
        return table.titled(self._model.text) if (table := self._model.table) else None

    def with_grid(self, grid: str | None) -> "Rule":
        """Return the same rule on a grid such as "T30,20", or with None, on the unbounded plane."""
        try:
            return _on_grid(self._model, "".join((grid or "").split()).removeprefix(":"))
        except RuleError as error:
            raise RuleError(f"{self._model.text} cannot run on {grid!r}: {error}") from None

    def write(self, path: StrPath) -> None:
        """Save a table as a `.rule` file, which Golly knows by the file's name."""
        if not (table := self._model.table):
            raise InputError(f"{self} is no table, and needs no file: Golly takes its spelling")
        files.check_ending(path, ("rule",))
        name = os.path.splitext(os.path.basename(path))[0]
        files.write_bytes(path, table.titled(name).encode())

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        if is_from_a_file(self):
            return f"<Rule {self._text}, a table of {self.states} states>"
        return f'Rule("{self._text}")'

    def __eq__(self, other: object) -> bool:
        return key_of(self) == key_of(other) if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key or key_of(self))

    def __reduce__(self) -> tuple[Callable[..., "Rule"], tuple[object, ...]]:
        if not (table := self._model.table):
            return Rule, (self._text,)
        return Rule._unpickle, (1, self._text, _packed(table.text))

    @classmethod
    def _unpickle(cls, version: int, text: str, packed: bytes) -> "Rule":
        if version != 1:
            raise HashlifeError(
                f"this pickle's rule has format {version}, and needs a newer hashlife"
            )
        return with_definition(text, zlib.decompress(packed).decode())


@lru_cache(maxsize=8)
def _packed(text: str) -> bytes:
    return zlib.compress(text.encode())


_unpickle = Rule._unpickle  # The name that it has in the pickles of 0.1.


def rule_in(file: RuleText) -> Rule:
    """Return the rule that a file defines, or that it recolours."""
    if file.has_only_colours:
        name = (file.blocks() or [file])[0].name
        spelling = name if is_rule(name) else name.replace("_", "/")
        return find_rule(spelling, RulePath((file._replace(name=str(Rule(spelling))),)))
    return _make(file.model(by_title=True), None)


def with_definition(text: str, definition: str | None) -> Rule:
    """Return the rule that had this `str` and `definition`."""
    name, _, suffix = text.partition(":")
    return _on_grid(RuleText(name, definition, None).model(), suffix) if definition else Rule(text)


@lru_cache(maxsize=1024)
def _make(model: Model, on: grid.Grid | None) -> Rule:
    rule = object.__new__(Rule)
    rule._model, rule._grid, rule._key = model, on, None
    rule._text = f"{model.text}{on or ''}"
    return rule


def _on_grid(model: Model, suffix: str) -> Rule:
    return _make(model, model.parse_grid(suffix))


def find_rule(text: str, rule_path: RulePath) -> Rule:
    """Return the rule that a text spells or names, looking for its file on a path if need be."""
    if not isinstance(text, str):
        raise TypeError(f"a rule is a Rule or a str, not {type(text).__name__}")
    if len(text) > _LONGEST:
        longest = _LONGEST_RANGED if re.match(r"(?i)\s*(g[0-9]+)?r[0-9]", text) else _LONGEST
        if len(text) > longest:
            raise RuleError(f"the rule {text[:30]!r}... is longer than {longest:,} characters")
    try:
        rule = _formula(str(text)) or _named(str(text), rule_path)
        check_runs(rule)
        return rule if rule_path is _DEFAULT_PATH else _recoloured(rule, rule_path)
    except RuleError as error:
        brief = text.strip() if len(text) <= _LONGEST else f"{text[:60]}..."
        raise RuleError(f"the rule {brief!r} is not supported: {error}") from None


def check_runs(rule: Rule) -> None:
    """Refuse a table that would fill the plane."""
    if rule._model.fills_space and not (rule._grid and rule._grid.is_finite):
        raise RuleError(
            f"in {rule._model.text} empty space gives birth, and would fill the plane: give it a "
            f"finite grid, as in {rule._model.text}:T100,100"
        )


def _recoloured(rule: Rule, rule_path: RulePath) -> Rule:
    if not (file := rule_path.colours(rule._model.text)):
        return rule
    recolouring = Recolouring(file.text, is_embedded=file in rule_path.embedded)
    return _make(rule._model.replace(recolouring=recolouring), rule._grid)


@lru_cache(maxsize=1024)
def _formula(text: str) -> Rule | None:
    """Return the rule that a text spells out, which no file can override."""
    body, _, suffix = "".join(text.split()).partition(":")
    model = spelling.is_formula(body) and spelling.parse(body)
    return _on_grid(model, suffix) if model else None


def _named(text: str, rule_path: RulePath) -> Rule:
    """Return the rule with a name: the user's own, or else a built-in one, or else Golly's."""
    name, _, suffix = "".join(text.split()).partition(":")
    if found := rule_path.own(name):
        return _on_grid(found.model(), suffix)
    try:
        model = _known(name)
        cause = "it is not written like B3/S23, B2-a/S12, 345/2/4, LifeHistory or R2,C0,S6-9,B7-8"
    except RuleError as error:
        if names.is_name(name):
            raise
        model, cause = None, str(error)
    if not model and (found := rule_path.any(name)):
        model = found.model()
    if not model:
        is_a_name = re.fullmatch(r"[^/,]*[^\W0-9][^/,]*", name)
        raise RuleError(f"{cause}, and {rule_path.lacks(name)}" if is_a_name else cause)
    return _on_grid(model, suffix)


def _known(name: str) -> Model | None:
    """Return the model of a spelling or a built-in name, without looking for any file."""
    if table := names.built_in_table(name):
        from hashlife.rules.tables import models

        return models.built_in(table)
    return spelling.parse(name)


def is_rule(text: str) -> bool:
    """Return whether a text spells or names a rule that needs no file."""
    name, _, suffix = "".join(text.split()).partition(":")
    with suppress(RuleError):
        model = _known(name) if len(text) <= _LONGEST else None
        return bool(model and _on_grid(model, suffix))
    return False


# What the rest of the package may know of a rule


def key_of(rule: Rule) -> str:
    """Return the text by which rules are compared."""
    if rule._key is None:
        rule._key = f"{rule._model.key}{rule._grid or ''}"
    return rule._key


def renamed(old: Rule, new: Rule | str) -> Rule:
    """Return `Rule(new)`. If that is the name of the old rule's table, it means that table."""
    if old._model.table and isinstance(new, str) and new.partition(":")[0] == old._model.text:
        return old.with_grid(new.partition(":")[2])
    return Rule(new)


def is_from_a_file(rule: Rule) -> bool:
    """Return whether a rule is a table that is not built in, so its name alone is not enough."""
    name = rule._model.text
    return bool(rule._model.table) and (
        name != names.built_in_table(name) or _known(name) != rule._model.replace(recolouring=None)
    )


def is_plain(rule: Rule) -> bool:
    """Return whether a rule has two states and range 1, and is wholly given by its transitions."""
    return rule._model.is_plain


def is_ranged(rule: Rule) -> bool:
    """Return whether a rule is Larger than Life or HROT, which cannot jump ahead."""
    return rule._model.ranged


def is_triangular(rule: Rule) -> bool:
    """Return whether a rule's cells are triangles, pointing up or down by the parity of x + y."""
    return rule._model.is_triangular


def tiling_of(rule: Rule) -> str:
    """Return the shape in which a rule's cells are drawn: square, hexagonal or triangular."""
    model = rule._model
    return "triangular" if model.is_triangular else "hexagonal" if model.has_hexagons else "square"


def position_matters(rule: Rule) -> bool:
    """Return whether moving a pattern can change its future, as on a grid or among triangles."""
    return bool(rule._grid) or rule._model.is_triangular


def grid_of(rule: Rule) -> grid.Grid | None:
    """Return a rule's grid, or None for the unbounded plane."""
    return rule._grid


def without_grid(rule: Rule) -> Rule:
    return _make(rule._model, None)


def background_of(rule: Rule, generation: int) -> int:
    """Return the state of the far-away cells. A pattern is the cells that differ from it."""
    return background(rule._model.transitions, generation)


def beat_of(rule: Rule) -> int:
    """Return the period of the background: 2 under a strobing B0 rule, and otherwise 1."""
    transitions = rule._model.transitions
    return 2 if transitions & 1 and not background(transitions, 0) else 1


@lru_cache(maxsize=256)
def orientations_of(rule: Rule) -> dict[str, Matrix]:
    """Return the turns and reflections under which a rule looks the same, by name."""
    square, hexagon = (
        {name: matrix for name, matrix in group.items() if rule._model.keeps(matrix)}
        for group in (SYMMETRIES, HEXAGON_SYMMETRIES)
    )
    return hexagon if len(hexagon) > len(square) else square


def is_hexagonal(rule: Rule) -> bool:
    """Return whether a rule has symmetries of the hexagon that the square lacks."""
    return not orientations_of(rule).keys() <= SYMMETRIES.keys()


def turns_of(rule: Rule) -> dict[str, Matrix]:
    """Return the orientations in which a shape is sought: the square's, unless it is hexagonal."""
    return orientations_of(rule) if is_hexagonal(rule) else SYMMETRIES


def colours_of(rule: Rule) -> dict[int, RGB]:
    """Return the colours that a rule file gives to its states."""
    file = rule._model.recolouring or rule._model.table
    return _colours(file.text, rule.states) if file else {}


_colours = lru_cache(maxsize=16)(colours.read)


def background_colour_of(rule: Rule) -> RGB | None:
    """Return the colour that a user's rule file gives to state 0."""
    return colours_of(rule).get(0) if rule._model.recolouring or is_from_a_file(rule) else None


def transitions_of(rule: Rule) -> int:
    """Return a rule's transitions. They are only a part of a rule that is not plain."""
    return rule._model.transitions


def model_of(rule: Rule) -> Model:
    return rule._model


def states_of(rule: Rule) -> ExtraStates | None:
    """Return what a rule adds to its two-state base, or None if it has only two states."""
    return rule._model.states


def has_marks(rule: Rule) -> bool:
    """Return whether a rule is a History or Super rule."""
    return bool(rule._model.states and rule._model.states.family in ("history", "super"))


def base_of(rule: Rule) -> Rule:
    """Return the two-state rule that a rule adds states to, on the same grid. A table's is Life."""
    states = rule._model.states
    return Rule(f"{states.base}{rule._grid or ''}") if states else rule


def with_marks(rule: Rule, family: str) -> Rule:
    """Return the History, Super or Investigator rule that has the same base."""
    return Rule(f"{marks.marked(base_of(rule)._model, family).text}{rule._grid or ''}")


LIFE = Rule("B3/S23")
