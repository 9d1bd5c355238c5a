"""Pattern, the one value that users hold."""

import re
import time
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import index
from typing import IO, TYPE_CHECKING, Any

from hashlife import formats
from hashlife.core.codecs import node_lines, scan
from hashlife.core.codecs.canvas import Canvas
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra, digest, queries, symmetry
from hashlife.engine import apgcodes
from hashlife.engine.choice import check_algorithm
from hashlife.engine.memory import EMPTY, STORE
from hashlife.engine.periods import Search, find_period
from hashlife.engine.steppers import universe
from hashlife.engine.universe import Changes
from hashlife.errors import FormatError, HashlifeError, HashlifeWarning, InputError
from hashlife.formats import Document, Notes, files, registry
from hashlife.formats.document import split_lines
from hashlife.formats.files import StrPath
from hashlife.formats.plaintext import picture
from hashlife.geometry import Box, as_box
from hashlife.numbers import LIMIT, LIMIT_LOG2, check_coordinates, check_generation, format_brief
from hashlife.results import Result
from hashlife.rules import LIFE, Rule, background_of, orientations_of
from hashlife.rules.transitions import SYMMETRIES

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

_PICKLE_VERSION = 1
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
    """Live cells on the plane, under a rule, at a generation. A pattern never changes.

    `Pattern(text)` reads any supported format, and `Pattern()` is empty. `rule` overrides the rule
    in the text. Two patterns are equal when they have the same rule and the same cells in the same
    place. x grows to the right and y downward.
    """

    __slots__ = ("__weakref__", "_generation", "_hash", "_notes", "_population", "_rule", "_tree")
    _tree: Tree
    _rule: Rule
    _generation: int
    _notes: Notes
    _population: int | None
    _hash: int | None

    def __new__(cls, text: str | None = None, rule: Rule | str | None = None) -> "Pattern":
        if text is None:
            return cls.from_cells((), LIFE if rule is None else rule)
        if not isinstance(text, str):
            raise TypeError("Pattern() takes text; see Pattern.from_cells and hashlife.read")
        try:
            return from_text(text, None, rule)
        except FormatError as fault:
            if re.fullmatch(r"[a-z][-a-z ]++|[^\n$]+\.[a-z]+", text[:200]):
                fault.add_note("For a file use hashlife.read, and for a name hashlife.named.")
            raise

    @staticmethod
    def from_cells(cells: Iterable[tuple[int, int]], rule: Rule | str = "B3/S23") -> "Pattern":
        """The pattern of these (x, y), in any order. Repeats count once."""
        return with_cells(_make(EMPTY, Rule(rule), 0, Notes()), cells)

    @staticmethod
    def from_numpy(
        array: "ArrayLike",
        rule: Rule | str = "B3/S23",
        *,
        x: int | None = None,
        y: int | None = None,
    ) -> "Pattern":
        """The pattern of a 2D array of 0 and 1, indexed [row, column], its corner at (x, y).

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
        """The number of live cells."""
        if self._population is None:
            self._population = queries.population(self._tree)
        return self._population

    @property
    def bounding_box(self) -> Box | None:
        """The smallest box around the live cells, or None if there are none."""
        box = queries.bounding_box(self._tree)
        return box and Box(*box)

    def cells(self) -> Iterator[tuple[int, int]]:
        """The (x, y) of each live cell, row by row. It is lazy, so any pattern has a first cell."""
        return scan.cells(self._tree)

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

    def digest(self, *, ignore_position: bool = False, ignore_orientation: bool = False) -> str:
        """64 hex digits that stand for the rule and the cells, on any machine and in any release.

        Ignoring the orientation ignores the position too, and only turns that the rule allows.
        """
        if ignore_orientation:
            allowed = orientations_of(self._rule)
            turned = (self.transform(name) for name in SYMMETRIES if SYMMETRIES[name] in allowed)
            return min(each.digest(ignore_position=True) for each in turned)
        tree = self.normalized()._tree if ignore_position else self._tree
        return digest.digest(tree, f"{self._rule}\n{tree.level}\n".encode())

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
        `algorithm` is "auto", "hashlife" or "tiles". The answer never depends on it.
        """
        return advance_noting(self, index(generations), progress, None, check_algorithm(algorithm))

    def crop(self, box: Box) -> "Pattern":
        """The cells inside a box, where they are."""
        return with_tree(self, algebra.crop(self._tree, *as_box(box)))

    def shift(self, dx: int, dy: int) -> "Pattern":
        """The pattern moved right by dx and down by dy."""
        dx, dy = index(dx), index(dy)
        check_coordinates(dx // 2, dy // 2)
        return with_tree(self, algebra.shift(self._tree, dx, dy))

    def transform(self, orientation: str) -> "Pattern":
        """The pattern turned or reflected about the cell (0, 0).

        `orientation` is identity, rcw, rccw, rot180, flip_x, flip_y, swap_xy or swap_xy_flip.
        """
        if orientation not in SYMMETRIES:
            raise InputError(f"{orientation!r} is not an orientation: {', '.join(SYMMETRIES)}")
        return with_tree(self, symmetry.transform(self._tree, SYMMETRIES[orientation]))

    def normalized(self) -> "Pattern":
        """The pattern moved so that its bounding box starts at (0, 0)."""
        box = self.bounding_box
        return self.shift(-box.x, -box.y) if box else self

    def dilate(self, radius: int = 1) -> "Pattern":
        """The cells within `radius` of a live cell, in both x and y."""
        radius = index(radius)
        if radius < 0:
            raise InputError("a radius cannot be negative")
        check_coordinates(radius)
        thick = algebra.thicken(self._tree, 2 * radius + 1)
        return with_tree(self, algebra.shift(thick, -radius, -radius))

    def with_rule(self, rule: Rule | str) -> "Pattern":
        """The same cells, in the same place, under another rule."""
        return _make(self._tree, Rule(rule), self._generation, self._notes)

    def with_comments(self, *comments: str) -> "Pattern":
        """The pattern with these comments in place of its own."""
        if not all(isinstance(comment, str) for comment in comments):
            raise TypeError("give each comment as a str of its own")
        notes = self._notes._replace(comments=tuple(split_lines(comments)))
        return _make(self._tree, self._rule, self._generation, notes)

    # Set algebra. The result has the left pattern's generation and comments.

    def _combine(self, other: "Pattern", operation: Callable[[Tree, Tree], Tree]) -> "Pattern":
        if self._rule is not other._rule and self._rule != other._rule:
            raise InputError(f"the patterns have different rules, {self._rule} and {other._rule}")
        return with_tree(self, operation(self._tree, other._tree))

    def __or__(self, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        if background_of(self._rule, self._generation) != background_of(
            self._rule, other._generation
        ):
            message = "under this rule, an odd and an even generation have opposite backgrounds"
            warnings.warn(message, HashlifeWarning, stacklevel=2)
        return self._combine(other, algebra.union)

    def __and__(self, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._combine(other, algebra.intersection)

    def __xor__(self, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._combine(other, algebra.symmetric_difference)

    def __sub__(self, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._combine(other, algebra.difference)

    def __le__(self, other: "Pattern") -> bool:
        return not self - other if isinstance(other, Pattern) else NotImplemented

    def __lt__(self, other: "Pattern") -> bool:
        return self <= other and self != other if isinstance(other, Pattern) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._tree == other._tree and self._rule == other._rule

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self._rule, digest.fingerprint(self._tree)))
        return self._hash

    # Text and files

    def to_rle(self) -> str:
        return self.to_text("rle")

    def to_macrocell(self) -> str:
        return self.to_text("mc")

    def to_text(self, format: str) -> str:
        """The pattern as "rle", "mc", "cells", "life105", "life106" or "apgcode"."""
        return _text(self, registry.by_name(format))

    def to_numpy(self, box: Box | None = None) -> "NDArray[numpy.bool_]":
        """The cells of a box, by default the bounding box, indexed [row, column]."""
        from hashlife.engine import arrays

        return arrays.to_array(self._tree, as_box(box or self.bounding_box or (0, 0, 0, 0)))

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
        return "\n".join(picture(self._tree, *box))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from hashlife.pictures.images import for_notebook

        return for_notebook(self)

    def __reduce__(self) -> tuple[Callable[..., "Pattern"], tuple[object, ...]]:
        cells = zlib.compress(node_lines.encode(self._tree).encode())
        return _unpickle, (_PICKLE_VERSION, cells, str(self._rule), self._generation, *self._notes)

    def __copy__(self) -> "Pattern":
        return self

    def __deepcopy__(self, memo: object) -> "Pattern":
        return self


def read(file: StrPath | IO[bytes], rule: Rule | str | None = None) -> Pattern:
    """Load a path or a binary file. The content gives the format; `rule` overrides the file's."""
    rule = None if rule is None else Rule(rule)
    return from_text(*formats.load(file), rule)


# What the rest of the package may know of a pattern, and do with one


def tree_of(pattern: Pattern) -> Tree:
    return pattern._tree


def with_tree(pattern: Pattern, tree: Tree, later: int = 0) -> Pattern:
    """Other cells, with the pattern's rule and comments, and its generation or a later one."""
    return _make(tree, pattern._rule, pattern._generation + later, pattern._notes)


def with_cells(pattern: Pattern, cells: Iterable[tuple[int, int]]) -> Pattern:
    canvas = Canvas(STORE)
    canvas.add_cells(cells)
    return with_tree(pattern, canvas.finish())


def at_generation(pattern: Pattern, generation: int) -> Pattern:
    """The same cells, said to be at another generation."""
    return _make(pattern._tree, pattern._rule, generation, pattern._notes)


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
        pattern._tree, start, generations, report, changes, algorithm
    )
    if progress:
        progress(Progress(target, target, *STORE.usage()))
    return _make(tree, pattern._rule, target, pattern._notes)


def period_of(pattern: Pattern, limit: int, max_population: int | None = None) -> Search:
    return find_period(pattern._tree, pattern._rule, pattern._generation, limit, max_population)


def from_text(text: str, name: str | None, rule: Rule | str | None) -> Pattern:
    """`name` is that of the text's file, for messages."""
    document = formats.parse(text, name, None if rule is None else Rule(rule))
    pattern = _make(document.tree, document.rule, document.generation, document.notes)
    if (claimed := document.period) and claimed <= _LONGEST_CHECKED_PERIOD:
        actual = period_of(pattern, claimed).period
        if not actual or actual.generations != claimed:
            advice = "name its rule, or is it cut short?"
            doubt = f"this has no period {claimed} in {pattern.rule}: {advice}"
            warnings.warn(f"{name}: {doubt}" if name else doubt, HashlifeWarning, stacklevel=3)
    return pattern


def document_of(pattern: Pattern) -> Document:
    return Document(pattern._tree, pattern._rule, pattern._generation, pattern._notes)


def _text(pattern: Pattern, format: registry.Format) -> str:
    document = document_of(pattern)
    if format is registry.APGCODE:
        document = document._replace(apgcode=apgcodes.require(*document[:3]))
    return formats.format_text(document, format)


def _make(tree: Tree, rule: Rule, generation: int, notes: Notes) -> Pattern:
    if tree.level > LIMIT_LOG2 and (box := queries.bounding_box(tree)):
        x, y, width, height = box
        check_coordinates(x, y, x + width - 1, y + height - 1)
    pattern = object.__new__(Pattern)
    pattern._tree = tree
    pattern._rule = rule
    pattern._generation = generation
    pattern._notes = notes
    pattern._population = pattern._hash = None
    return pattern


def _unpickle(version: int, *fields: Any) -> Pattern:
    """Stored pickles name this function, so it must stay here and read every past version."""
    if version != _PICKLE_VERSION:
        raise HashlifeError(f"this pickle has format {version}, which needs a newer hashlife")
    cells, rule, generation, *notes = fields
    tree, _ = node_lines.decode(STORE, zlib.decompress(cells))
    return _make(tree, Rule(rule), generation, Notes(*notes))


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
