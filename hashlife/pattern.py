"""Pattern, the one value that users hold."""

import re
import time
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, repeat
from operator import index
from typing import IO, TYPE_CHECKING, Any

from hashlife import files, formats
from hashlife.core.codecs import node_lines, scan
from hashlife.core.codecs.canvas import Canvas
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra, digest, queries, symmetry
from hashlife.engine import apgcodes, planes, states
from hashlife.engine.choice import check_algorithm
from hashlife.engine.memory import EMPTY, STORE
from hashlife.engine.periods import Search, find_period
from hashlife.engine.planes import Cells
from hashlife.engine.states import common_rule, recast
from hashlife.engine.steppers import universe
from hashlife.engine.universe import Changes
from hashlife.errors import FormatError, HashlifeError, HashlifeWarning, InputError
from hashlife.files import StrPath
from hashlife.formats import Document, Notes, Text, registry
from hashlife.formats.document import split_lines
from hashlife.formats.plaintext import picture
from hashlife.geometry import Box, as_box
from hashlife.numbers import LIMIT, LIMIT_LOG2, check_coordinates, check_generation, format_brief
from hashlife.results import Result
from hashlife.rules import (
    LIFE,
    Rule,
    base_of,
    beat_of,
    has_marks,
    key_of,
    model_of,
    orientations_of,
    renamed,
    states_of,
)
from hashlife.rules.transitions import SYMMETRIES

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_REPORT_SECONDS = 0.04  # A little less than the time between the steppers' pauses.
_LARGEST_DRAWING = 78, 40
_LONGEST_CHECKED_PERIOD = 1000


@dataclass(frozen=True, repr=False)
class Progress(Result):
    """How far an `advance` has come. `generation` is an estimate until it reaches `target`."""

    generation: int
    target: int
    nodes: int
    memory_bytes: int


class Pattern:
    """Cells on the plane, under a rule, at a generation. A pattern never changes.

    `Pattern(text)` reads any supported format, and `Pattern()` is empty. `rule` overrides the rule
    in the text, and `marks` is as for `read`. Two patterns are equal when they have the same rule
    and the same cells in the same place. x grows to the right and y downward.
    """

    __slots__ = (
        "__weakref__",
        "_cells",
        "_generation",
        "_hash",
        "_notes",
        "_population",
        "_rule",
        "_tree",
    )
    _cells: Cells
    _tree: Tree  # the cells that are not in state 0
    _rule: Rule
    _generation: int
    _notes: Notes
    _population: int | None
    _hash: int | None

    def __new__(
        cls, text: str | None = None, rule: Rule | str | None = None, *, marks: bool = False
    ) -> "Pattern":
        if text is None:
            return cls.from_cells((), LIFE if rule is None else rule)
        if not isinstance(text, str):
            raise TypeError("Pattern() takes text; see Pattern.from_cells and hashlife.read")
        try:
            return from_text(Text(text), rule, marks)
        except FormatError as fault:
            if re.fullmatch(r"[a-z][-a-z ]++|[^\n$]+\.[a-z]+", text[:200]):
                fault.add_note("For a file use hashlife.read, and for a name hashlife.named.")
            raise

    @staticmethod
    def from_cells(
        cells: Iterable[tuple[int, int]] | Mapping[tuple[int, int], int],
        rule: Rule | str = "B3/S23",
    ) -> "Pattern":
        """The pattern of these (x, y), in any order. Repeats count once.

        Under a rule with more than two states, a mapping gives the state of each.
        """
        if (rule := Rule(rule)).states > 2 and isinstance(cells, Mapping):
            return _make(planes.from_states(cells, rule.states), rule, 0, Notes())
        return with_cells(_make(EMPTY, rule, 0, Notes()), cells)

    @staticmethod
    def from_numpy(
        array: "ArrayLike",
        rule: Rule | str = "B3/S23",
        *,
        x: int | None = None,
        y: int | None = None,
    ) -> "Pattern":
        """The pattern of a 2D array of states, indexed [row, column], its corner at (x, y).

        By default that is (0, 0), or on a bounded grid, what puts the array in its middle.
        """
        from hashlife.engine import arrays

        return _make(arrays.from_array(array, Rule(rule), x, y), Rule(rule), 0, Notes())

    # What it is

    @property
    def rule(self) -> Rule:
        return self._rule

    @property
    def generation(self) -> int:
        return self._generation

    @property
    def name(self) -> str | None:
        """The file's `#N` line."""
        return self._notes.name

    @property
    def author(self) -> str | None:
        """The file's `#O` line."""
        return self._notes.author

    @property
    def comments(self) -> tuple[str, ...]:
        """The file's other comment lines."""
        return self._notes.comments

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0. With two states, those are the live ones."""
        if self._population is None:
            self._population = queries.population(self._tree)
        return self._population

    @property
    def populations(self) -> dict[int, int]:
        """The number of cells in each state that there is, but for state 0."""
        return {n: queries.population(tree) for n, tree in planes.by_state(self._cells).items()}

    @property
    def live(self) -> "Pattern":
        """The live cells, under the two-state rule that its own adds to."""
        return self.with_rule(base_of(self._rule))

    @property
    def bounding_box(self) -> Box | None:
        """The smallest box around the cells, or None if there are none."""
        box = queries.bounding_box(self._tree)
        return box and Box(*box)

    def cells(self) -> Iterator[tuple[int, int]]:
        """The (x, y) of each cell not in state 0, row by row. It is lazy, so any size will do."""
        return scan.cells(self._tree)

    def state_at(self, x: int, y: int) -> int:
        return planes.state_at(self._cells, index(x), index(y))

    def __contains__(self, cell: tuple[int, int]) -> bool:
        if isinstance(cell, Pattern):
            raise TypeError(
                "`in` asks about one cell, (x, y). For cells in place use `part <= whole`, and "
                "for a shape anywhere, hashlife.find(whole, part)"
            )
        x, y = cell
        return queries.is_alive(self._tree, index(x), index(y))

    def __bool__(self) -> bool:
        return bool(self._tree)

    def digest(
        self,
        *,
        ignore_position: bool = False,
        ignore_orientation: bool = False,
        ignore_phase: bool = False,
    ) -> str:
        """64 hex digits that stand for the rule and the cells, on any machine and in any release.

        Ignoring the orientation or the phase ignores the position too. The orientations are those
        that the rule allows, and the phases those of a period of up to 10,000.
        """
        if ignore_phase:
            if not (period := period_of(self, apgcodes.MAX_PERIOD).period):
                cause = f"it has no phases: no period is {apgcodes.MAX_PERIOD:,} or less"
                raise InputError(cause + "; marks count, so try `live`" * has_marks(self._rule))
            phases = accumulate(repeat(1, period.generations - 1), Pattern.advance, initial=self)
            return min(
                phase.digest(ignore_position=True, ignore_orientation=ignore_orientation)
                for phase in phases
            )
        if ignore_orientation:
            return min(each.digest() for each in self.orientations())
        key = key_of(self._rule)
        trees = planes.trees_of((self.normalized() if ignore_position else self)._cells)
        return digest.digest(*((tree, f"{key}\n{tree.level}\n".encode()) for tree in trees))

    # New patterns

    def advance(
        self,
        generations: int,
        *,
        progress: Callable[[Progress], object] | None = None,
        algorithm: str = "auto",
    ) -> "Pattern":
        """The pattern so many generations later.

        `progress` is called about 20 times a second, and at the end. If it raises, the step stops.
        `algorithm` is "auto", "hashlife", "streamlife" or "tiles". The answer never depends on it.
        """
        return advance_noting(self, index(generations), progress, None, check_algorithm(algorithm))

    def crop(self, box: Box) -> "Pattern":
        """The cells inside a box, where they are."""
        box = as_box(box)
        return self._moved(lambda tree: algebra.crop(tree, *box))

    def shift(self, dx: int, dy: int) -> "Pattern":
        """The pattern moved right by dx and down by dy."""
        dx, dy = index(dx), index(dy)
        check_coordinates(dx // 2, dy // 2)
        return self._moved(lambda tree: algebra.shift(tree, dx, dy))

    def transform(self, orientation: str) -> "Pattern":
        """The pattern turned or reflected about the cell (0, 0).

        `orientation` is identity, rcw, rccw, rot180, flip_x, flip_y, swap_xy or swap_xy_flip.
        """
        if orientation not in SYMMETRIES:
            raise InputError(f"{orientation!r} is not an orientation: {', '.join(SYMMETRIES)}")
        return self._moved(lambda tree: symmetry.transform(tree, SYMMETRIES[orientation]))

    def orientations(self) -> "list[Pattern]":
        """Each distinct turn or reflection that the rule allows, normalized. Its own is first."""
        allowed = orientations_of(self._rule)
        turned = (self.transform(name) for name in SYMMETRIES if SYMMETRIES[name] in allowed)
        return list(dict.fromkeys(each.normalized() for each in turned))

    def _moved(self, change: Callable[[Tree], Tree]) -> "Pattern":
        return with_tree(self, planes.each(self._cells, change))

    def normalized(self) -> "Pattern":
        """The pattern moved so that its bounding box starts at (0, 0)."""
        box = self.bounding_box
        return self.shift(-box.x, -box.y) if box else self

    def dilate(self, radius: int = 1) -> "Pattern":
        """The cells within `radius` of one of its own, in both x and y. They have two states."""
        radius = index(radius)
        if radius < 0:
            raise InputError("a radius cannot be negative")
        check_coordinates(radius)
        thick = algebra.thicken(self._tree, 2 * radius + 1)
        return as_mask(self, algebra.shift(thick, -radius, -radius))

    def select(self, *states: int) -> "Pattern":
        """The cells that are in any of these states, as a two-state pattern."""
        if 0 in (chosen := [planes.check_state(state, self._rule.states) for state in states]):
            raise InputError("state 0 has no end of cells, so it cannot be selected")
        return as_mask(self, planes.select(self._cells, *chosen))

    def paint(self, cells: "Pattern", state: int) -> "Pattern":
        """The pattern with another's cells put in a state. The other's rule does not matter."""
        if not isinstance(cells, Pattern):
            raise TypeError("paint takes the cells as a Pattern; see Pattern.from_cells")
        number = self._rule.states
        coat = planes.in_state(cells._tree, planes.check_state(state, number), number)
        return with_tree(self, planes.laid_over(planes.without(self._cells, cells._tree), coat))

    def with_rule(self, rule: Rule | str) -> "Pattern":
        """The same cells, in the same place, under another rule. With two states, the live ones."""
        rule = renamed(self._rule, rule)
        cells = recast(self._cells, self._rule, rule)
        return _make(cells, rule, self._generation, self._notes)

    def with_generation(self, generation: int) -> "Pattern":
        """The same cells, said to be at another generation."""
        if (generation := index(generation)) < 0:
            raise InputError("a generation cannot be negative")
        check_generation(generation)
        return at_generation(self, generation)

    def with_comments(self, *comments: str) -> "Pattern":
        """The pattern with these comments in place of its own."""
        if not all(isinstance(comment, str) for comment in comments):
            raise TypeError("give each comment as a str of its own")
        notes = self._notes._replace(comments=tuple(split_lines(comments)))
        return _make(self._cells, self._rule, self._generation, notes)

    # Set algebra. The result has the left pattern's generation and comments.

    def __or__(self, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        rule = self._rule
        if (self._generation ^ other._generation) & 1 and beat_of(rule) == 2:
            message = "under this rule, an odd and an even generation have opposite backgrounds"
            warnings.warn(message, HashlifeWarning, stacklevel=2)
        if self._cells is self._tree and rule is other._rule:
            return with_tree(self, algebra.union(self._tree, other._tree))
        both = states.union(self._cells, rule, other._cells, other._rule)
        return _make(*both, self._generation, self._notes)

    def __and__(self, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        common_rule(self._rule, other._rule)
        return with_tree(self, planes.within(self._cells, other._tree))

    def __sub__(self, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        common_rule(self._rule, other._rule)
        return with_tree(self, planes.without(self._cells, other._tree))

    def __xor__(self, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        if self._cells is self._tree and self._rule is other._rule:
            return with_tree(self, algebra.symmetric_difference(self._tree, other._tree))
        return (self - other) | at_generation(other - self, self._generation)

    def __le__(self, other: "Pattern") -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        if self._rule.states == 2:
            return not self - other
        rule = common_rule(self._rule, other._rule)
        return self == other.with_rule(rule) & self

    def __lt__(self, other: "Pattern") -> bool:
        return self <= other and not other <= self if isinstance(other, Pattern) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._cells == other._cells and self._rule == other._rule

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self._rule, *map(digest.fingerprint, planes.trees_of(self._cells))))
        return self._hash

    # Text and files

    def to_rle(self) -> str:
        return self.to_text("rle")

    def to_macrocell(self) -> str:
        return self.to_text("mc")

    def to_text(self, format: str) -> str:
        """The pattern as "rle", "mc", "cells", "life105", "life106", "mcell" or "apgcode"."""
        return _text(self, registry.by_name(format))

    def to_numpy(self, box: Box | None = None) -> "NDArray[Any]":
        """The cells of a box, by default the bounding box, indexed [row, column].

        They are booleans under a two-state rule, and otherwise bytes.
        """
        from hashlife.engine import arrays

        return arrays.to_array(self._cells, as_box(box or self.bounding_box or (0, 0, 0, 0)))

    def write(self, path: StrPath, format: str | None = None) -> None:
        """Save to a file, atomically. The name gives the format by default, and .gz gzips it."""
        files.write_bytes(path, _text(self, formats.check_destination(path, format)).encode())

    def __repr__(self) -> str:
        facts = [
            str(self._rule),
            f"generation {format_brief(self._generation)}",
            f"population {format_brief(self.population)}",
        ]
        if box := self.bounding_box:
            facts.append("{2} x {3} at ({0}, {1})".format(*map(format_brief, box)))
        return f"<Pattern {', '.join(facts)}>"

    def __str__(self) -> str:
        """A drawing of a small pattern, and a summary of any other."""
        box = self.bounding_box
        if not box or box.width > _LARGEST_DRAWING[0] or box.height > _LARGEST_DRAWING[1]:
            return repr(self)
        return "\n".join(picture(self._cells, *box))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from hashlife.pictures.images import for_notebook

        return for_notebook(self)

    def __reduce__(self) -> tuple[Callable[..., "Pattern"], tuple[object, ...]]:
        trees = planes.trees_of(self._cells)
        packed = [zlib.compress(node_lines.encode(tree).encode()) for tree in trees]
        fields = (2, packed, str(self._rule)) if packed[1:] else (1, packed[0], str(self._rule))
        if model_of(self._rule).table:
            return _unpickle, (3, packed, self._rule, self._generation, *self._notes)
        return _unpickle, (*fields, self._generation, *self._notes)

    def __copy__(self) -> "Pattern":
        return self

    def __deepcopy__(self, memo: object) -> "Pattern":
        return self


def read(
    file: StrPath | IO[bytes],
    rule: Rule | str | None = None,
    *,
    marks: bool = False,
    rules: StrPath | None = None,
) -> Pattern:
    """Load a path or a binary file. The content gives the format; `rule` overrides the file's.

    A History or Super file loads as its live cells, unless it has walls or `marks` is true.
    `rules` is a folder in which to look for a rule's file. A path may go on inside a zip file, to
    choose one of its patterns.
    """
    return from_text(formats.load(file, rules), rule, marks)


# What the rest of the package may know of a pattern, and do with one


def tree_of(pattern: Pattern) -> Tree:
    """The cells that are not in state 0."""
    return pattern._tree


def cells_of(pattern: Pattern) -> Cells:
    return pattern._cells


def as_mask(pattern: Pattern, tree: Tree) -> Pattern:
    """Other cells with two states, and the pattern's generation and comments."""
    return _make(tree, base_of(pattern._rule), pattern._generation, pattern._notes)


def with_only_walls(pattern: Pattern) -> Pattern:
    """What questions are asked of: without the marks that do not change its live cells' future."""
    if not has_marks(pattern._rule):
        return pattern
    cells, rule = states.with_only_walls(pattern._cells, pattern._rule)
    plainer = _make(cells, rule, pattern._generation, pattern._notes)
    if rule.states > 2 and plainer.advance(1).live != pattern.advance(1).live:
        raise InputError("a label beside a wall holds back a birth: advance one generation first")
    return plainer


def without_marks(pattern: Pattern) -> Pattern:
    """Without any marks, even walls."""
    return pattern.live if has_marks(pattern._rule) else pattern


def with_tree(pattern: Pattern, cells: Cells, later: int = 0) -> Pattern:
    """Other cells, with the pattern's rule and comments, and its generation or a later one."""
    return _make(cells, pattern._rule, pattern._generation + later, pattern._notes)


def with_cells(pattern: Pattern, cells: Iterable[tuple[int, int]]) -> Pattern:
    canvas = Canvas(STORE)
    canvas.add_cells(cells)
    return with_tree(pattern, canvas.finish())


def at_generation(pattern: Pattern, generation: int) -> Pattern:
    """The same cells, said to be at another generation."""
    return _make(pattern._cells, pattern._rule, generation, pattern._notes)


def advance_noting(
    pattern: Pattern,
    generations: int,
    progress: Callable[[Progress], object] | None,
    changes: Changes | None,
    algorithm: str = "auto",
) -> Pattern:
    """`Pattern.advance`, which also tells `changes` of each cell that changes on the way."""
    start = pattern._generation
    target = start + generations
    if generations < 0:
        raise InputError("a pattern cannot be advanced by a negative number of generations")
    if target >= LIMIT:
        check_generation(target)
    report = progress and _reporter(progress, start, target)
    tree = universe(pattern._rule).advance(
        pattern._cells, start, generations, report, changes, algorithm
    )
    if progress:
        progress(Progress(target, target, *STORE.usage()))
    return _make(tree, pattern._rule, target, pattern._notes)


def period_of(pattern: Pattern, limit: int, max_population: int | None = None) -> Search:
    return find_period(pattern._cells, pattern._rule, pattern._generation, limit, max_population)


def from_text(text: Text, rule: Rule | str | None, marks: bool = False) -> Pattern:
    document, name = formats.parse(text, rule, marks), text.name
    pattern = _make(document.cells, document.rule, document.generation, document.notes)
    if (claimed := document.period) and claimed <= _LONGEST_CHECKED_PERIOD:
        actual = period_of(pattern, claimed).period
        if not actual or actual.generations != claimed:
            advice = "name its rule, or is it cut short?"
            doubt = f"this has no period {claimed} in {pattern.rule}: {advice}"
            warnings.warn(f"{name}: {doubt}" if name else doubt, HashlifeWarning, stacklevel=3)
    return pattern


def document_of(pattern: Pattern) -> Document:
    return Document(pattern._cells, pattern._rule, pattern._generation, pattern._notes)


def _text(pattern: Pattern, format: registry.Format) -> str:
    document = formats.fitted(document_of(pattern), format)
    if format is registry.APGCODE:
        document = document._replace(apgcode=apgcodes.require(*document[:3]))
    return formats.format_text(document, format)


def _make(cells: Cells, rule: Rule, generation: int, notes: Notes) -> Pattern:
    """Under a rule with more states, a tree stands for cells in state 1."""
    if isinstance(cells, Tree):
        tree = cells
        cells = planes.in_state(tree, 1, rule.states) if states_of(rule) else tree
    else:
        tree = cells.occupied
    if tree.level > LIMIT_LOG2 and (box := queries.bounding_box(tree)):
        x, y, width, height = box
        check_coordinates(x, y, x + width - 1, y + height - 1)
    pattern = object.__new__(Pattern)
    pattern._cells, pattern._tree = cells, tree
    pattern._rule = rule
    pattern._generation = generation
    pattern._notes = notes
    pattern._population = pattern._hash = None
    return pattern


def _unpickle(version: int, *fields: Any) -> Pattern:
    """Stored pickles name this function, so it must stay here and read every past version.

    Version 1 has a tree. Version 2, which is only for more states, has a list of bit planes.
    Version 3, which is only for tables, has that list and the `Rule` in place of its text.
    """
    if version not in (1, 2, 3):
        raise HashlifeError(f"this pickle has format {version}, which needs a newer hashlife")
    cells, rule, generation, *notes = fields
    texts = map(zlib.decompress, [cells] if version == 1 else cells)
    trees = (node_lines.decode(STORE, text)[0] for text in texts)
    return _make(planes.from_trees(trees), Rule(rule), generation, Notes(*notes))


def _reporter(
    progress: Callable[[Progress], object], start: int, target: int
) -> Callable[[int], object]:
    due = time.monotonic() + _REPORT_SECONDS

    def report(done: int) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + _REPORT_SECONDS
            progress(Progress(start + done, target, *STORE.usage()))

    return report
