"""Pattern, the one value that users hold."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate, repeat
from operator import index
from typing import IO, TYPE_CHECKING, Any

from hashlife import files, formats
from hashlife.cells import placing, planes, states
from hashlife.cells.planes import Cells
from hashlife.cells.states import common_rule, recast
from hashlife.core.codecs import node_lines, scan
from hashlife.core.codecs.canvas import Canvas
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra, digest, queries
from hashlife.errors import FormatError, HashlifeError, InputError
from hashlife.files import StrPath
from hashlife.formats import Document, Notes, Text, registry
from hashlife.formats.document import split_lines
from hashlife.formats.plaintext import picture
from hashlife.geometry import Box, as_box
from hashlife.numbers import LIMIT, LIMIT_LOG2, check_coordinates, check_generation, format_brief
from hashlife.pickles import public
from hashlife.rules import (
    LIFE,
    Rule,
    base_of,
    beat_of,
    grid_of,
    has_marks,
    is_triangular,
    key_of,
    orientations_of,
    renamed,
    states_of,
    without_grid,
)
from hashlife.rules.transitions import ORIENTATIONS
from hashlife.runtime.memory import EMPTY, STORE
from hashlife.steppers.choice import stepper_of
from hashlife.steppers.periods import PeriodSearch, find_period
from hashlife.steppers.step import Changes, Step, check_algorithm

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from hashlife.runtime.progress import Callback

_LARGEST_DRAWING = 78, 40
_LONGEST_CHECKED_PERIOD = 1000
_MOST_PHASES = 10_000  # in a digest


@public
class Pattern:
    """Cells on the plane, under a rule, at a generation. A pattern never changes.

    `Pattern(text)` reads any supported format, and `Pattern()` is empty. `rule` overrides the rule
    in the text, and `marks` is as for `read`. Two patterns are equal when they have the same rule,
    the same cells in the same place, and the same background. x grows to the right and y downward.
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
        cls, text: str | None = None, rule: Rule | str | None = None, *, marks: bool = True
    ) -> Pattern:
        if text is None:
            return cls.from_cells((), LIFE if rule is None else rule)
        if not isinstance(text, str):
            raise TypeError("Pattern() takes text; see Pattern.from_cells and hashlife.read")
        try:
            return from_text(Text(text), rule, marks)
        except FormatError as error:
            if re.fullmatch(r"[a-z][-a-z ]++|[^\n$]+\.[a-z]+", text[:200]):
                error.add_note("For a file use hashlife.read, and for a name hashlife.named.")
            raise

    @staticmethod
    def from_cells(
        cells: Iterable[tuple[int, int]] | Mapping[tuple[int, int], int],
        rule: Rule | str = "B3/S23",
    ) -> Pattern:
        """Return the pattern of these (x, y), in any order. Repeats count once.

        Under a rule with more than two states, a mapping gives the state of each.
        """
        if (rule := Rule(rule)).states > 2 and isinstance(cells, Mapping):
            return _make(planes.from_states(cells, rule.states), rule, 0, Notes())
        return with_cells(_make(EMPTY, rule, 0, Notes()), cells)

    @staticmethod
    def from_numpy(
        array: ArrayLike, rule: Rule | str = "B3/S23", *, x: int | None = None, y: int | None = None
    ) -> Pattern:
        """Return the pattern of a 2D array of states, indexed [row, column].

        Its corner is at (x, y). By default that is (0, 0), or the array is centred on a bounded
        grid.
        """
        from hashlife.cells import arrays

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
        """The number of cells in each state that occurs, leaving out state 0."""
        return {n: queries.population(tree) for n, tree in planes.by_state(self._cells).items()}

    @property
    def live(self) -> Pattern:
        """The live cells alone, under the two-state rule at the base of its own."""
        return self.with_rule(base_of(self._rule))

    @property
    def bounding_box(self) -> Box | None:
        """The smallest box around the cells, or None if there are none."""
        box = queries.bounding_box(self._tree)
        return box and Box(*box)

    def cells(self) -> Iterator[tuple[int, int]]:
        """Yield the (x, y) of each cell not in state 0, row by row. Any size of pattern will do."""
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
        """Return 64 hex digits that are the same for equal patterns, on any machine.

        Ignoring the orientation or the phase ignores the position too. The orientations are those
        that the rule allows, and the phases those of a period of up to 10,000.
        """
        if ignore_phase:
            if not (period := period_of(self, _MOST_PHASES).period):
                cause = f"it has no phases: no period is {_MOST_PHASES:,} or less"
                if has_marks(self._rule):
                    cause += "; marks count, so try `live`"
                raise InputError(cause)
            phases = accumulate(repeat(1, period.generations - 1), Pattern.advance, initial=self)
            return _digest_of_phases(phases, ignore_orientation)
        if ignore_orientation:
            return min(each.digest() for each in _normalized_orientations(self))
        key = key_of(self._rule) + ("\nodd" if is_inverted(self) else "")
        trees = planes.trees_of((self.normalized() if ignore_position else self)._cells)
        return digest.digest(*((tree, f"{key}\n{tree.level}\n".encode()) for tree in trees))

    # New patterns

    def advance(
        self, generations: int, *, progress: Callback = None, algorithm: str = "auto"
    ) -> Pattern:
        """Return the pattern this many generations later.

        `progress` is called about 20 times a second, and at the end. If it raises, the step stops.
        `algorithm` is "auto", "hashlife", "streamlife" or "tiles". The answer never depends on it.
        """
        if algorithm != "auto":
            check_algorithm(algorithm)
        return _advance(self, index(generations), progress, algorithm)

    def crop(self, box: Box) -> Pattern:
        """Return the cells inside a box, without moving them."""
        return with_tree(self, planes.cropped(self._cells, as_box(box)))

    def shift(self, dx: int, dy: int) -> Pattern:
        """Return the pattern moved right by dx and down by dy."""
        dx, dy = index(dx), index(dy)
        check_coordinates(dx // 2, dy // 2)
        return with_tree(self, planes.shifted(self._cells, dx, dy))

    def transform(self, orientation: str) -> Pattern:
        """Return the pattern turned or reflected about the cell (0, 0), or its grid's middle.

        `orientation` is identity, rcw, rccw, rot180, flip_x, flip_y, swap_xy or swap_xy_flip. For
        hexagonal rules there are also rcw60, rcw120, rccw60 and rccw120, and each of those followed
        by a reflection, as in rcw60_swap_xy. Triangles may move by one more cell, so that they
        point the right way.
        """
        if orientation not in ORIENTATIONS:
            raise InputError(f"{orientation!r} is not an orientation: {', '.join(ORIENTATIONS)}")
        matrix = ORIENTATIONS[orientation]
        return with_tree(self, placing.turned_on_grid(self._cells, self._rule, matrix))

    def orientations(self) -> list[Pattern]:
        """Return each distinct turn or reflection that the rule allows, with its own first.

        Each is normalized, or centred if it would then lie off its grid. Any that the grid has no
        room for is left out.
        """
        own, *others = _normalized_orientations(self)
        if grid := grid_of(self._rule):
            boxes = ((each, planes.box_of(each._cells)) for each in others)
            others = [each for each, box in boxes if grid.has_room(box.width, box.height)]
        fitted = (placing.fitted_on_grid(each._cells, self._rule) for each in (own, *others))
        return [with_tree(self, cells) for cells in fitted]

    def normalized(self) -> Pattern:
        """Return the pattern moved so that its bounding box starts at (0, 0).

        Under a triangular rule it starts at (1, 0) if that keeps each cell pointing the same way.
        """
        return self.shift(*placing.normalizing_shift(self._cells, self._rule))

    def dilate(self, radius: int = 1) -> Pattern:
        """Return the cells within `radius` of its own, in both x and y, with two states.

        On a bounded grid they stop at a wall, and go across an edge that is joined to another.
        """
        from hashlife.steppers import grids

        radius = index(radius)
        if radius < 0:
            raise InputError("a radius cannot be negative")
        check_coordinates(radius)
        return as_mask(self, grids.dilated(self._tree, radius, grid_of(self._rule)))

    def select(self, *states: int) -> Pattern:
        """Return the cells that are in any of these states, as a two-state pattern."""
        if 0 in (chosen := [planes.check_state(state, self._rule.states) for state in states]):
            raise InputError("state 0 has no end of cells, so it cannot be selected")
        return as_mask(self, planes.select(self._cells, *chosen))

    def paint(self, cells: Pattern, state: int) -> Pattern:
        """Return the pattern with another's cells put in a state. The other's rule is ignored."""
        if not isinstance(cells, Pattern):
            raise TypeError("paint takes the cells as a Pattern; see Pattern.from_cells")
        number = self._rule.states
        painted = planes.in_state(cells._tree, planes.check_state(state, number), number)
        return with_tree(self, planes.laid_over(planes.without(self._cells, cells._tree), painted))

    def with_rule(self, rule: Rule | str) -> Pattern:
        """Return the same cells under another rule. If that has two states, the live ones.

        They stay where they are, unless they would lie outside a new grid. Then they are centred.
        Under a triangular rule they may move by one more cell, to keep pointing the same way.
        """
        rule = renamed(self._rule, rule)
        cells = recast(self._cells, self._rule, rule)
        if grid_of(rule) != grid_of(self._rule):
            cells = placing.moved_to_grid(cells, self._rule, rule)
        return _make(cells, rule, self._generation, self._notes)

    def with_generation(self, generation: int) -> Pattern:
        """Return the same cells, relabelled with another generation."""
        if (generation := index(generation)) < 0:
            raise InputError("a generation cannot be negative")
        check_generation(generation)
        return at_generation(self, generation)

    def with_comments(self, *comments: str) -> Pattern:
        """Return the pattern with these comments in place of its own."""
        if not all(isinstance(comment, str) for comment in comments):
            raise TypeError("give each comment as a str of its own")
        notes = self._notes._replace(comments=tuple(split_lines(comments)))
        return _make(self._cells, self._rule, self._generation, notes)

    # Set algebra. The result has the left pattern's generation and comments.

    def __or__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        rule = self._rule
        check_backgrounds(self, other)
        if self._cells is self._tree and rule is other._rule:
            return with_tree(self, algebra.union(self._tree, other._tree))
        both = states.union(self._cells, rule, other._cells, other._rule)
        return _make(*both, self._generation, self._notes)

    def __and__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        common_rule(self._rule, other._rule)
        check_backgrounds(self, other)
        return with_tree(self, planes.within(self._cells, other._tree))

    def __sub__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        common_rule(self._rule, other._rule)
        check_backgrounds(self, other)
        return with_tree(self, planes.without(self._cells, other._tree))

    def __xor__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        check_backgrounds(self, other)
        if self._cells is self._tree and self._rule is other._rule:
            return with_tree(self, algebra.symmetric_difference(self._tree, other._tree))
        return (self - other) | at_generation(other - self, self._generation)

    def __le__(self, other: Pattern) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        if self._rule.states == 2:
            return not self - other
        rule = common_rule(self._rule, other._rule)
        return self == other.with_rule(rule) & self

    def __lt__(self, other: Pattern) -> bool:
        return self <= other and not other <= self if isinstance(other, Pattern) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return (
            self._cells == other._cells
            and self._rule == other._rule
            and _share_a_background(self, other)
        )

    def __hash__(self) -> int:
        if self._hash is None:
            fingerprints = map(digest.fingerprint, planes.trees_of(self._cells))
            self._hash = hash((self._rule, is_inverted(self), *fingerprints))
        return self._hash

    # Text and files

    def to_rle(self) -> str:
        return self.to_text("rle")

    def to_macrocell(self) -> str:
        return self.to_text("mc")

    def to_text(self, format: str) -> str:
        """Return the text in "rle", "mc", "cells", "life105", "life106", "mcell" or "apgcode"."""
        return _text(self, registry.by_name(format))

    def to_numpy(self, box: Box | None = None) -> NDArray[Any]:
        """Return the cells of a box, by default the bounding box, indexed [row, column].

        They are booleans under a two-state rule, and otherwise bytes.
        """
        from hashlife.cells import arrays

        return arrays.to_array(self._cells, as_box(box or self.bounding_box or (0, 0, 0, 0)))

    def write(self, path: StrPath, format: str | None = None) -> None:
        """Save to a file, atomically. The name gives the format by default, and .gz gzips it."""
        files.write_bytes(path, _text(self, formats.check_destination(path, format), path).encode())

    def __repr__(self) -> str:
        fields = [
            str(self._rule),
            f"generation {format_brief(self._generation)}",
            f"population {population_text(self)}",
        ]
        if box := self.bounding_box:
            fields.append("{2} x {3} at ({0}, {1})".format(*map(format_brief, box)))
        return f"<Pattern {', '.join(fields)}>"

    def __str__(self) -> str:
        """Return a drawing of a small pattern, or a summary of any other."""
        box = self.bounding_box
        if not box or box.width > _LARGEST_DRAWING[0] or box.height > _LARGEST_DRAWING[1]:
            return repr(self)
        return "\n".join(picture(self._cells, *box))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from hashlife.pictures.images import for_notebook

        return for_notebook(self)

    def __reduce__(self) -> tuple[Callable[..., Pattern], tuple[object, ...]]:
        trees = planes.trees_of(self._cells)
        packed = [zlib.compress(node_lines.encode(tree).encode()) for tree in trees]
        return Pattern._unpickle, (3, packed, self._rule, self._generation, *self._notes)

    @classmethod
    def _unpickle(cls, version: int, *fields: Any) -> Pattern:
        """Read a pickle of any version. 1 has one tree and the rule's text, and 2 many trees."""
        if version not in (1, 2, 3):
            raise HashlifeError(f"this pickle has format {version}, which needs a newer hashlife")
        cells, rule, generation, *notes = fields
        texts = map(zlib.decompress, [cells] if version == 1 else cells)
        trees = (node_lines.decode(STORE, text)[0] for text in texts)
        return _make(planes.from_trees(trees), Rule(rule), generation, Notes(*notes))

    def __copy__(self) -> Pattern:
        return self

    def __deepcopy__(self, memo: object) -> Pattern:
        return self


def read(
    file: StrPath | IO[bytes],
    rule: Rule | str | None = None,
    *,
    marks: bool = True,
    rules: StrPath | None = None,
) -> Pattern:
    """Load a path or a binary file. The content gives the format; `rule` overrides the file's.

    With `marks=False`, a History or Super file loads as its live cells alone, as `live` gives them.
    `rules` is a folder in which to look for a rule's file. A path may go on inside a zip file, to
    choose one of its patterns.
    """
    return from_text(formats.load(file, rules), rule, marks)


# What the rest of the package may know of a pattern, and do with one


def tree_of(pattern: Pattern) -> Tree:
    """Return the cells that are not in state 0."""
    return pattern._tree


def cells_of(pattern: Pattern) -> Cells:
    return pattern._cells


def is_inverted(pattern: Pattern) -> bool:
    """Return whether its background is alive for just this generation, under a strobing B0 rule."""
    return bool(pattern._generation & 1) and beat_of(pattern._rule) == 2


def _share_a_background(a: Pattern, b: Pattern) -> bool:
    return not (a._generation ^ b._generation) & 1 or beat_of(a._rule) == 1 or beat_of(b._rule) == 1


def check_backgrounds(a: Pattern, b: Pattern) -> None:
    """Refuse to combine cells that stand out from opposite backgrounds."""
    if not _share_a_background(a, b):
        raise InputError(
            f"under {a._rule}, an odd and an even generation have opposite backgrounds, so their "
            "cells do not combine: advance one of the patterns by a generation"
        )


def population_text(pattern: Pattern) -> str:
    """Return the population in brief. If that counts marks, the live cells follow."""
    text = format_brief(pattern.population)
    if has_marks(pattern._rule):
        text += f" ({format_brief(pattern.live.population)} live)"
    return text


def reoriented(pattern: Pattern, orientation: str) -> Pattern:
    """Return a shape turned about the cell (0, 0), even if that takes it off its grid."""
    matrix = ORIENTATIONS[orientation]
    return with_tree(pattern, placing.turned(pattern._cells, pattern._rule, matrix))


def _normalized_orientations(pattern: Pattern) -> list[Pattern]:
    turned = (reoriented(pattern, name) for name in orientations_of(pattern._rule))
    return list(dict.fromkeys(each.normalized() for each in turned))


def as_mask(pattern: Pattern, tree: Tree) -> Pattern:
    """Return other cells as a two-state pattern, with this one's generation and comments."""
    return _make(tree, base_of(pattern._rule), pattern._generation, pattern._notes)


def with_only_walls(pattern: Pattern) -> Pattern:
    """Return the pattern without the marks that cannot change the future of its live cells."""
    if not has_marks(pattern._rule):
        return pattern
    cells, rule = states.with_only_walls(pattern._cells, pattern._rule)
    plainer = _make(cells, rule, pattern._generation, pattern._notes)
    if rule.states > 2 and plainer.advance(1).live != pattern.advance(1).live:
        raise InputError("a label beside a wall holds back a birth: advance one generation first")
    return plainer


def without_marks(pattern: Pattern) -> Pattern:
    """Return the live cells of a History or Super pattern, and any other pattern as it is."""
    return pattern.live if has_marks(pattern._rule) else pattern


def with_tree(pattern: Pattern, cells: Cells, later: int = 0) -> Pattern:
    """Return other cells with the pattern's rule and comments, `later` generations on."""
    return _make(cells, pattern._rule, pattern._generation + later, pattern._notes)


def with_cells(pattern: Pattern, cells: Iterable[tuple[int, int]]) -> Pattern:
    canvas = Canvas(STORE)
    canvas.add_cells(cells)
    return with_tree(pattern, canvas.finish())


def with_name(pattern: Pattern, name: str | None) -> Pattern:
    """Return the same cells with this name, and no author or comments."""
    return _make(pattern._cells, pattern._rule, pattern._generation, Notes(name))


def at_generation(pattern: Pattern, generation: int) -> Pattern:
    """Return the same cells relabelled with another generation, which is not checked."""
    return _make(pattern._cells, pattern._rule, generation, pattern._notes)


def changes_of(
    pattern: Pattern, count: int, progress: Callback = None, watched: Tree | None = None
) -> tuple[Pattern, Tree]:
    """Return the pattern so many generations later, and the cells that changed on the way.

    Naming the cells that are `watched` saves work, but others may still be found.
    """
    changes = Changes(watched)
    return _advance(pattern, count, progress, "auto", changes), changes.found


def envelope_of(pattern: Pattern, count: int, progress: Callback = None) -> Pattern:
    """Return the cells that are not in state 0 at some time in the next `count` generations."""
    return as_mask(pattern, algebra.union(pattern._tree, changes_of(pattern, count, progress)[1]))


def _advance(
    pattern: Pattern, count: int, progress: Callback, algorithm: str, changes: Changes | None = None
) -> Pattern:
    start = pattern._generation
    target = start + count
    if count < 0:
        raise InputError("a pattern cannot be advanced by a negative number of generations")
    if target >= LIMIT:
        check_generation(target)
    # Search loops make millions of tiny steps, and this is twice as fast as calling `Step`.
    step = tuple.__new__(Step, (start, count, None, changes, algorithm, None, None))
    stepper = stepper_of(pattern._rule)
    if not progress:
        return _make(stepper.advance(pattern._cells, step), pattern._rule, target, pattern._notes)
    from hashlife.runtime.progress import Progress, Reporter

    report = Reporter(progress, start, count, waits=True).reach
    cells = stepper.advance(pattern._cells, step._replace(report=report))
    progress(Progress(target, target, *STORE.usage()))
    return _make(cells, pattern._rule, target, pattern._notes)


def period_of(pattern: Pattern, limit: int, max_population: int | None = None) -> PeriodSearch:
    return find_period(pattern._cells, pattern._rule, pattern._generation, limit, max_population)


def from_text(text: Text, rule: Rule | str | None, marks: bool = True) -> Pattern:
    """Return the pattern in a text. `rule` overrides its own."""
    document = formats.parse(text, rule, marks)
    if rule is not None and is_triangular(document.rule):
        # Its triangles must point as they do on the text's own grid, or on the plane.
        try:
            own = formats.parse(text, None, marks)
        except InputError:
            own = formats.parse(text, without_grid(document.rule), marks)
        cells = placing.aligned(document.cells, document.rule, own.cells, own.rule)
        document = document._replace(cells=cells)
    pattern = _make(document.cells, document.rule, document.generation, document.notes)
    if (claimed := document.period) and claimed <= _LONGEST_CHECKED_PERIOD:
        actual = period_of(pattern, claimed).period
        if not actual or actual.generations != claimed:
            cause = f"this has no period {claimed} in {pattern.rule}"
            raise FormatError(f"{cause}: name its rule, or is it cut short?", text.name)
    return pattern


def document_of(pattern: Pattern) -> Document:
    return Document(pattern._cells, pattern._rule, pattern._generation, pattern._notes)


def _digest_of_phases(phases: Iterable[Pattern], ignore_orientation: bool) -> str:
    """Return the least digest of any phase, as if each were at an even generation.

    Under a strobing rule the least phase may be an odd one, whose cells at an even generation are
    another periodic object. Only then is it digested as the odd generation that it is.
    """

    def shape_digest(phase: Pattern) -> str:
        return phase.digest(ignore_position=True, ignore_orientation=ignore_orientation)

    ranked = ((shape_digest(at_generation(each, 0)), is_inverted(each), each) for each in phases)
    least, is_odd, phase = min(ranked, key=lambda each: each[:2])
    if is_odd and period_of(at_generation(phase, 0), _MOST_PHASES).period:
        return shape_digest(phase)
    return least


def _text(pattern: Pattern, format: registry.Format, path: StrPath = "") -> str:
    document = formats.fitted(document_of(pattern), format)
    if format is registry.APGCODE:
        from hashlife.clusters import apgcodes

        code = apgcodes.require(document.cells, document.rule, document.generation)
        document = document._replace(apgcode=code)
    return formats.format_text(document, format, path)


def _make(cells: Cells, rule: Rule, generation: int, notes: Notes) -> Pattern:
    """Return a new pattern. Under a rule with more states, a lone tree means cells in state 1."""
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


_unpickle = Pattern._unpickle  # The name that it has in the pickles of 0.1.


def __getattr__(name: str) -> object:
    """Return `Progress`, which the pickles of 0.1 look for here."""
    if name != "Progress":
        raise AttributeError(name)
    from hashlife.runtime.progress import Progress

    return Progress
