"""Finding the *law* of a pattern's population: a polynomial in t for each phase of a period.

A pattern on the plane grows at most as t^2, so the third differences of such a law vanish at a lag
of its period. The search samples the population at ever longer strides until they do at some lag.
The period divides that lag, and is the least divisor for which a fit survives its checks.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, count, islice, pairwise
from operator import index

from hashlife.analysis.fate import fate
from hashlife.analysis.history import series
from hashlife.clusters.engines import classify
from hashlife.clusters.linear_growth import vanishes
from hashlife.clusters.names import NAMES, names_of
from hashlife.core.walks import queries
from hashlife.errors import InputError
from hashlife.numbers import LIMIT, format_brief
from hashlife.pattern import Pattern, tree_of, with_only_walls
from hashlife.pickles import public
from hashlife.questions import DEFAULT_LIMIT, as_count, check_patterns, not_found, span
from hashlife.results import Result, in_full
from hashlife.rules import grid_of, is_ranged, position_matters
from hashlife.runtime.memory import STORE
from hashlife.runtime.progress import Callback, OverworkedError, limit_work

MAX_PERIOD = 100_000

Polynomial = tuple[Fraction, ...]
Polynomials = tuple[Polynomial, ...]

# Each stride, and the samples taken at it. A stride with many factors hides them from the period.
_STAGES = [(1, 512), (12, 3072), (5040, 3072)]
_FEWEST_EQUATIONS = 32
_DIFFERENCES = (1, -2, 1), (1, -3, 3, -1)  # the weights of second and third differences
_FAR = 10**12  # generations, to which a law is checked
_SCAN_NODES = 10**7  # Single steps times nodes. So many take a second or two.
_WORK_FOR_A_NODE = 400  # What one jump may cost, for each of `max_nodes`.
_LARGEST_FOR_FATE = 10_000
_KINDS = {"other": "not a plain gun, puffer or rake", "unknown": "too large to count its output"}
_RUN = 256  # consecutive generations, at which a law is checked


@public
@dataclass(frozen=True, repr=False)
class Growth(Result):
    """The result of `growth`. From `start` on, the population is `polynomials[t % period]` at t.

    Coefficients are constant term first, and `rate` is the mean of the leading ones. The law was
    `checked` that far, and is not proved. Linear growth has a `kind` (gun, puffer, rake, other or
    unknown) and `emits` so many of each apgcode in a generation. If `degree` is None, no law was
    found within `searched` generations, and it is `outgrown` if `max_nodes` ended the search.
    """

    degree: int | None = None
    period: int | None = None
    rate: Fraction | None = None
    start: int | None = None
    checked: int | None = None
    kind: str | None = None
    emits: dict[str, Fraction] | None = field(default=None, hash=False)
    polynomials: Polynomials = field(default=(), repr=False)
    searched: int | None = None
    outgrown: bool = False

    _also_recorded = ("names",)

    @property
    def names(self) -> dict[str, str]:
        """The common name of each object emitted that has one."""
        return names_of(self.emits)

    def population_at(self, t: int) -> int:
        """Return the population t generations from now, according to the law."""
        if self.start is None:
            raise InputError(f"there is no law to ask: {self}")
        if (t := index(t)) < self.start:
            raise InputError(f"the law holds only from {self.start}: advance the pattern instead")
        return int(_evaluate(self.polynomials, t))

    def __str__(self) -> str:
        if self.searched is not None:
            text = not_found("growth law", self.searched, self.outgrown, "nodes")
            return text if self.outgrown else f"{text}; a higher limit also tries longer periods"
        rate = f"{'rate' if self.degree else 'mean population'} {_ratio(self.rate or Fraction())}"
        text = f"degree {self.degree}, period {self.period}, {rate}, after {in_full(self.start)}"
        text += f" generations; checked to {format_brief(self.checked or 0)}, not proved"
        if self.kind:
            text += f"; {_KINDS.get(self.kind, self.kind)}"
        rates = [f"{rate} {NAMES.get(code, code)}" for code, rate in (self.emits or {}).items()]
        return f"{text}, emitting per generation {', '.join(rates)}" if rates else text


def growth(
    pattern: Pattern,
    limit: int = DEFAULT_LIMIT,
    *,
    max_nodes: int | None = None,
    progress: Callback = None,
) -> Growth:
    """Find a formula for the population in the first `limit` generations, and check it far beyond.

    The search ends early if the pattern grows so irregular that it takes more than `max_nodes`,
    by default ten times its own plus 50,000, or if a far check computes 400 results for each.
    """
    check_patterns(pattern)
    pattern, limit = with_only_walls(pattern), as_count(limit, "a limit")
    if (grid := grid_of(pattern.rule)) and grid.is_finite:
        raise InputError("nothing grows for ever on a finite grid: ask for its fate instead")
    if max_nodes is None:
        max_nodes = 10 * queries.size(tree_of(pattern)) + 50_000
    search = _LawSearch(pattern, limit, as_count(max_nodes, "max_nodes"), progress)
    try:
        law = next(filter(None, map(search.law, search.lags())), None)
    except OverworkedError:
        return Growth(searched=search.age, outgrown=True)
    if not law:
        return Growth(searched=limit)
    if law.degree != 1:
        return law
    kind, emits = classify(pattern, law.start or 0, len(law.polynomials))
    return replace(law, kind=kind, emits=emits)


class _LawSearch:
    """The state of a search for a law, which `lags` moves forward.

    `now` is the `first` pattern after `age` generations. `seen` maps each age that was sampled to
    its population. A law also counts time from the first pattern.
    """

    def __init__(self, pattern: Pattern, limit: int, max_nodes: int, progress: Callback) -> None:
        self.first = self.now = pattern
        self.limit, self.max_nodes, self.age = limit, max_nodes, 0
        self.seen = {0: pattern.population}
        self.span, self.most_work = span(pattern), _WORK_FOR_A_NODE * max_nodes
        self.has_memo, self.began = not is_ranged(pattern.rule), STORE.work
        end = pattern.generation + limit
        self.report = progress and (
            lambda at: progress(replace(at, generation=min(at.generation, end - 1), target=end))
        )

    def lags(self) -> Iterator[int]:
        """Sample the population, and yield each lag at which it looks like a polynomial."""
        longest, most_of_all = _STAGES[-1]  # After those, each is 360 times the last.
        for stride, most in chain(_STAGES, ((longest * 360**n, most_of_all) for n in count(1))):
            samples = [self.now.population]
            last = min(most, (self.limit - self.age) // stride)
            for taken in range(1, last + 1):
                self.now = self.now.advance(stride, progress=self.report)
                self.age += stride
                samples.append(self.seen.setdefault(self.age, self.now.population))
                # Until a glider has had time to cross the pattern, a law means little.
                is_due = taken.bit_count() == 1 and self.age >= max(4 * self.span, _RUN)
                if (is_due or taken == last) and (lag := _lag(samples)):
                    yield lag * stride
                if taken % 8 == 0 and queries.size(tree_of(self.now)) > self.max_nodes:
                    raise OverworkedError
                if not self.has_memo and STORE.work - self.began > self.most_work:
                    raise OverworkedError
            if last < most:
                return

    def law(self, lag: int) -> Growth | None:
        """Return the law whose period divides a lag, if there is one."""
        in_one_phase = self.fit([0], lag, 3)
        if not self.holds(in_one_phase, self.far_ahead(lag)):
            return None
        # No phase is far larger than the one before it, so all have the same degree.
        degree = max(n for n, coefficient in enumerate(in_one_phase[0]) if coefficient or not n)
        far = [ahead + n**3 for n, ahead in enumerate(self.far_ahead(1))]  # In varied phases.
        for period in (n for n in range(1, min(lag, MAX_PERIOD) + 1) if lag % n == 0):
            if not self.holds(in_one_phase, [period, 2 * period, 5 * period]):
                continue  # A few samples rule out most divisors, before the cost of a fit.
            phases = deque(self.fit(range(period), period, degree + 1))
            phases.rotate(self.age)  # They were counted from now, and a law counts from the first.
            law = tuple(phases)
            latest = islice(reversed(self.seen.items()), _RUN // 2)
            if (
                all(_evaluate(law, t) == population for t, population in latest)
                and self.holds(law, range(4 * period, 4 * period + _RUN))
                and self.holds(law, far)
            ):
                rate = sum(polynomial[degree] for polynomial in law) / Fraction(period)
                start, checked = self.start(law), self.age + far[-1]
                return Growth(degree, period, rate, start, checked, polynomials=law)
        return None

    def far_ahead(self, unit: int) -> list[int]:
        """Return the times at which to check a law: multiples of `unit`, out to the far future.

        Each is four times the last, so a false law fails early. Past 10^12 they rise faster.
        With no memo, only a few can be afforded.
        """
        far = max(_FAR, 1000 * self.span) if self.has_memo else 4 * max(self.age, self.span)
        end = min(far, (LIMIT - self.now.generation) // 2)
        times = [unit << max(2, (self.age // unit).bit_length())]
        while times[-1] < end:
            times.append(min(times[-1] * max(4, times[-1] // _FAR), end + -end % unit))
        return times

    def populations(self, times: Iterable[int]) -> Iterator[int]:
        """Yield the population at each of some rising times from now."""
        later, done = self.now, 0
        for time in times:
            later = later.advance(time - done, progress=limit_work(self.most_work, self.report))
            done = time
            yield later.population

    def holds(self, law: Polynomials, times: Sequence[int]) -> bool:
        """Return whether a law gives the true population at these times from now."""
        found = zip(times, self.populations(times), strict=True)
        return all(_evaluate(law, self.age + ahead) == population for ahead, population in found)

    def fit(self, offsets: Sequence[int], lag: int, terms: int) -> Polynomials:
        """Return, for each offset from now, the polynomial through `terms` samples a lag apart."""
        values = list(self.populations(n * lag + at for n in range(terms) for at in offsets))
        return tuple(_interpolate(self.age + at, lag, values[at :: len(offsets)]) for at in offsets)

    def start(self, law: Polynomials) -> int:
        """Return the generation from which a law holds.

        It steps on from the last sample that breaks the law, until a glider could have crossed the
        pattern. If that takes too long and the pattern settles, `fate` finds its last event.
        """
        broken = (t for t, value in reversed(self.seen.items()) if _evaluate(law, t) != value)
        start = next(broken, 0)
        next_sample = min((t for t in self.seen if t > start), default=start)
        crossing = 4 * self.span
        affordable = start + _SCAN_NODES // (queries.size(tree_of(self.now)) + 100)
        start = self.scan(law, start, max(next_sample, min(crossing, affordable))) or 0
        is_small = len(law[0]) == 1 and self.first.population < _LARGEST_FOR_FATE
        if crossing > affordable and is_small and not position_matters(self.first.rule):
            lifespan = fate(self.first, 2 * crossing).lifespan or 0
            start = max(start, self.scan(law, max(0, lifespan - _RUN), lifespan) or 0)
        return start

    def scan(self, law: Polynomials, first: int, last: int) -> int | None:
        """Step from `first` to at least `last`, and return the time after the law last failed."""
        start = None
        for t, pattern in enumerate(series(self.first, count(first), progress=self.report), first):
            if _evaluate(law, t) != pattern.population:
                start = t + 1
            elif t > max(last, (start or first) + 2 * _RUN):
                break
        return start


def _ratio(value: Fraction) -> str:
    return f"{in_full(value.numerator)}/{in_full(value.denominator)}".removesuffix("/1")


def _lag(samples: list[int]) -> int | None:
    """Return the least lag at which second or third differences vanish over the later half."""
    end = len(samples)
    for lag in range(1, end // 2):
        for weights in _DIFFERENCES:
            first = min(end // 2, end - lag * (len(weights) - 1) - _FEWEST_EQUATIONS)
            if first >= 0 and vanishes(samples, weights, lag, first):
                return lag
    return None


def _interpolate(t: int, lag: int, values: list[int]) -> Polynomial:
    """Return the polynomial that has up to three values at t, t + lag and t + 2 lag."""
    slopes = [Fraction(after - before, lag) for before, after in pairwise(values)]
    square = (slopes[1] - slopes[0]) / (2 * lag) if slopes[1:] else Fraction()
    linear = slopes[0] - square * (2 * t + lag) if slopes else Fraction()
    return (values[0] - t * (linear + t * square), linear, square)[: len(values)]


def _evaluate(law: Polynomials, t: int) -> Fraction:
    terms = enumerate(law[t % len(law)])
    return sum((coefficient * t**power for power, coefficient in terms), Fraction())
