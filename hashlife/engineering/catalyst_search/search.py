"""The search for catalysts as users call it."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from itertools import count as count_up
from operator import index
from typing import overload

from hashlife.catalogue import named
from hashlife.engineering.catalyst_search.candidates import Catalyst
from hashlife.engineering.catalyst_search.jobs import Search
from hashlife.engineering.catalyst_search.plan import (
    HOLD,
    RECOVERY,
    WITHIN,
    Limits,
    as_reaction,
    plan,
)
from hashlife.engineering.catalyst_search.results import Catalysis
from hashlife.engineering.catalyst_search.standard import standard_for
from hashlife.files import StrPath
from hashlife.geometry import Box
from hashlife.pattern import Pattern
from hashlife.pickles import public
from hashlife.runtime.executors import Workers
from hashlife.runtime.progress import SearchProgress

Candidate = Catalyst | Pattern | str


@public
class Catalyses(Sequence[Catalysis]):
    """What `catalysts` finds: a lazy sequence, which searches only as far as it is asked to.

    A loop gets each result as it is found, and `len` waits for the last. After Ctrl-C it still has
    what it found, and goes on from there when it is next asked. It pickles as a list.
    """

    def __init__(self, search: Search) -> None:
        self._search = search
        self._running: Generator[None, None, None] | None = None
        self._taken = 0

    def _reaches(self, place: float) -> bool:
        """Search until there is a result at this index, and return whether there is."""
        search = self._search
        while search.position.found <= place and not search.is_done:
            running, self._running = self._running or search.run(), None
            next(running, None)
            self._running = running  # One that has raised is not kept.
        if search.is_done:
            self.close()
        return search.position.found > place

    def close(self) -> None:
        """Stop the workers, and save the checkpoint. Asking for more starts them again."""
        running, self._running = self._running, None
        if running:
            running.close()

    def __iter__(self) -> Iterator[Catalysis]:
        for place in count_up():
            if not self._reaches(place):
                return
            yield self[place]

    def __next__(self) -> Catalysis:
        if not self._reaches(self._taken):
            raise StopIteration
        self._taken += 1
        return self[self._taken - 1]

    @overload
    def __getitem__(self, place: int) -> Catalysis: ...
    @overload
    def __getitem__(self, place: slice) -> list[Catalysis]: ...
    def __getitem__(self, place: int | slice) -> Catalysis | list[Catalysis]:
        if isinstance(place, slice):
            is_near = (
                place.stop is not None and min(place.start or 0, place.stop, place.step or 1) >= 0
            )
            known = place.stop if is_near and self._reaches(place.stop - 1) else len(self)
            return [self[at] for at in range(known)[place]]
        at = range(len(self))[place] if index(place) < 0 else index(place)
        if not self._reaches(at):
            raise IndexError(f"the search has only {len(self):,} results")
        return self._search.builder.catalysis(self._search.solutions[at])

    def __len__(self) -> int:
        self._reaches(float("inf"))
        return self._search.position.found

    def __bool__(self) -> bool:
        return self._reaches(0)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Catalyses | list) else NotImplemented

    __hash__ = None  # type: ignore[assignment]

    def __reduce__(self) -> tuple[type, tuple[list[Catalysis]]]:
        return list, (list(self),)

    def __repr__(self) -> str:
        so_far = "" if self._search.is_done else " so far"
        return f"<Catalyses: {self._search.position.found:,}{so_far}>"


def catalysts(
    reaction: Pattern,
    candidates: Candidate | Iterable[Candidate] | None = None,
    count: int = 1,
    *,
    within: int = WITHIN,
    recovery: int = RECOVERY,
    hold: int = HOLD,
    region: Box | None = None,
    first_hit: int | tuple[int, int] | None = None,
    symmetry: str | None = None,
    transparent: int = 0,
    makes: Pattern | str | None = None,
    by: int | None = None,
    cleanly: bool = False,
    in_place: bool = False,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[SearchProgress], object] | None = None,
    checkpoint: StrPath | None = None,
) -> Catalyses:
    """Find each way to place up to `count` of the candidates so that all are hit, and recover.

    They are tried in every orientation and phase, wherever they are first hit in the first `within`
    generations. To recover is to be whole and untouched for `hold` generations in a row, starting
    at most `recovery` after being disturbed. The reaction's own still lifes and oscillators must
    recover too. By default the candidates are the `standard_catalysts`.

    They lie in the `region`, and the `first_hit` comes by that generation, or in a pair's span.
    With a `symmetry`, such as "C2_1", each comes with its images. Up to `transparent` of them may
    be slow to recover. With `makes`, the reaction must make that object or shape, `by` that
    generation; `cleanly` means nothing else, and `in_place` just where it is drawn.

    A search for several uses `jobs` processes, by default one a core, or an executor. Given a
    `checkpoint` file, it saves itself there as it goes, and resumes from there.
    """
    limits = Limits(
        count_=count,
        within=within,
        recovery=recovery,
        hold=hold,
        region=region,
        first_hit=first_hit,
        symmetry=symmetry,
        transparent=transparent,
        makes=makes,
        by=by,
        cleanly=cleanly,
        in_place=in_place,
    )
    setup = plan(reaction, as_catalysts(candidates, reaction), limits)
    return Catalyses(Search(setup, Workers.of(jobs, executor), checkpoint, progress=progress))


def as_catalysts(
    candidates: Candidate | Iterable[Candidate] | None, reaction: Pattern
) -> list[Catalyst]:
    if candidates is None:
        return standard_for(as_reaction(reaction).rule)
    if isinstance(candidates, Mapping):  # as `standard_catalysts` returns
        candidates = candidates.values()
    given = [candidates] if isinstance(candidates, Candidate) else list(candidates)
    patterns = (named(each) if isinstance(each, str) else each for each in given)
    return [each if isinstance(each, Catalyst) else Catalyst(each) for each in patterns]
