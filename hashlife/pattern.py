"""Pattern, the one value that users hold."""

import re
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import index
from typing import IO, TYPE_CHECKING, Any

from hashlife import formats
from hashlife.core import algebra, digest, node_lines, queries, scan, symmetry
from hashlife.core.canvas import Canvas
from hashlife.core.store import Tree
from hashlife.errors import FormatError, HashlifeError, HashlifeWarning, InputError
from hashlife.evolution import Changes, universe
from hashlife.formats import Document, Notes
from hashlife.formats.document import split_lines
from hashlife.formats.files import StrPath
from hashlife.formats.plaintext import picture
from hashlife.geometry import Box, as_box
from hashlife.memory import STORE
from hashlife.numbers import LIMIT, LIMIT_LOG2, check_coordinates, check_generation, format_brief
from hashlife.rules import LIFE, Rule
from hashlife.rules.table import SYMMETRIES, background, orientations

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

_PICKLE_VERSION = 1
_LARGEST_DRAWING = 78, 40


@dataclass(frozen=True)
class Progress:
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
            return _make(*formats.parse(text, None, None if rule is None else Rule(rule)))
        except FormatError as fault:
            if re.fullmatch(r"[a-z][-a-z ]++|[^\n$]+\.[a-z]+", text[:200]):
                fault.add_note("For a file use hashlife.read, and for a name hashlife.named.")
            raise

    @staticmethod
    def from_cells(cells: Iterable[tuple[int, int]], rule: Rule | str = "B3/S23") -> "Pattern":
        """The pattern of these (x, y), in any order. Repeats count once."""
        return _make(Tree(STORE), Rule(rule), 0, Notes())._with_cells(cells)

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
        from hashlife import arrays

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
        x, y = cell
        return queries.is_alive(self._tree, index(x), index(y))

    def __bool__(self) -> bool:
        return bool(self._tree)

    def digest(self, *, ignore_position: bool = False, ignore_orientation: bool = False) -> str:
        """64 hex digits that stand for the rule and the cells, on any machine and in any release.

        Ignoring the orientation ignores the position too, and only turns that the rule allows.
        """
        if ignore_orientation:
            allowed = orientations(self._rule._table)
            turned = (self.transform(name) for name in SYMMETRIES if SYMMETRIES[name] in allowed)
            return min(each.digest(ignore_position=True) for each in turned)
        tree = self.normalized()._tree if ignore_position else self._tree
        return digest.digest(tree, f"{self._rule}\n{tree.level}\n".encode())

    # New patterns

    def advance(
        self, generations: int, *, progress: Callable[[Progress], object] | None = None
    ) -> "Pattern":
        """The pattern so many generations later.

        `progress` is called about 20 times a second, and at the end. If it raises, the step stops.
        """
        return self._advance(index(generations), progress, None)

    def _advance(
        self,
        generations: int,
        progress: Callable[[Progress], object] | None,
        changes: Changes | None,
    ) -> "Pattern":
        target = self._generation + generations
        if generations < 0:
            raise InputError("a pattern cannot be advanced by a negative number of generations")
        if target >= LIMIT:
            check_generation(target)
        report = progress and _reporter(progress, self._generation, target)
        world = universe(self._rule._text)
        tree = world.advance(self._tree, self._generation, generations, report, changes)
        if report:
            report(generations)
        return _make(tree, self._rule, target, self._notes)

    def crop(self, box: Box) -> "Pattern":
        """The cells inside a box, where they are."""
        return self._with_tree(algebra.crop(self._tree, *as_box(box)))

    def shift(self, dx: int, dy: int) -> "Pattern":
        """The pattern moved right by dx and down by dy."""
        dx, dy = index(dx), index(dy)
        check_coordinates(dx // 2, dy // 2)
        return self._with_tree(algebra.shift(self._tree, dx, dy))

    def transform(self, orientation: str) -> "Pattern":
        """The pattern turned or reflected about the cell (0, 0).

        `orientation` is identity, rcw, rccw, rot180, flip_x, flip_y, swap_xy or swap_xy_flip.
        """
        if orientation not in SYMMETRIES:
            raise InputError(f"{orientation!r} is not an orientation: {', '.join(SYMMETRIES)}")
        return self._with_tree(symmetry.transform(self._tree, SYMMETRIES[orientation]))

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
        return self._with_tree(algebra.shift(thick, -radius, -radius))

    def with_rule(self, rule: Rule | str) -> "Pattern":
        """The same cells, in the same place, under another rule."""
        return _make(self._tree, Rule(rule), self._generation, self._notes)

    def with_comments(self, *comments: str) -> "Pattern":
        """The pattern with these comments in place of its own."""
        if not all(isinstance(comment, str) for comment in comments):
            raise TypeError("give each comment as a str of its own")
        notes = self._notes._replace(comments=tuple(split_lines(comments)))
        return _make(self._tree, self._rule, self._generation, notes)

    def _with_tree(self, tree: Tree) -> "Pattern":
        return _make(tree, self._rule, self._generation, self._notes)

    def _with_cells(self, cells: Iterable[tuple[int, int]]) -> "Pattern":
        canvas = Canvas(STORE)
        canvas.add_cells(cells)
        return self._with_tree(canvas.finish())

    def _at_generation(self, generation: int) -> "Pattern":
        return _make(self._tree, self._rule, generation, self._notes)

    # Set algebra. The result has the left pattern's generation and comments.

    def _combine(self, other: "Pattern", operation: Callable[[Tree, Tree], Tree]) -> "Pattern":
        if self._rule is not other._rule and self._rule != other._rule:
            raise InputError(f"the patterns have different rules, {self._rule} and {other._rule}")
        return self._with_tree(operation(self._tree, other._tree))

    def __or__(self, other: "Pattern") -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented
        table = self._rule._table
        if table & 1 and background(table, self._generation) != background(
            table, other._generation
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
        return formats.format_text(self._document(), formats.find_format(format))

    def to_numpy(self, box: Box | None = None) -> "NDArray[numpy.bool_]":
        """The cells of a box, by default the bounding box, indexed [row, column]."""
        from hashlife import arrays

        return arrays.to_array(self._tree, as_box(box or self.bounding_box or (0, 0, 0, 0)))

    def write(self, path: StrPath, format: str | None = None) -> None:
        """Save to a file, atomically. The name gives the format by default, and .gz gzips it."""
        formats.write(self._document(), path, format)

    def _document(self) -> Document:
        return Document(self._tree, self._rule, self._generation, self._notes)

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
    return _make(*formats.read(file, None if rule is None else Rule(rule)))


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
    return lambda done: progress(Progress(start + done, target, *STORE.usage()))
