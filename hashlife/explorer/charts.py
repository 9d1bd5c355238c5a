"""The figures of the page's chart of the population."""

from hashlife.errors import LimitError
from hashlife.explorer.jobs import BackgroundJob
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Fields
from hashlife.messages import collected_warnings
from hashlife.numbers import LIMIT, LIMIT_LOG2, format_digits
from hashlife.pattern import without_marks

CHART_POWER = 8  # A chart has 2^this intervals.

# Every generation is stepped if that takes a few seconds at most. The work is counted in cells,
# and a step of even the smallest pattern costs as much as so many.
_MOST_WORK, _WORK_OF_A_STEP = 100_000_000, 1000


class Chart:
    """The live cells over 2^power generations. `draw` finds the points, which show one by one."""

    def __init__(self, state: EditorState, start: int, power: int) -> None:
        if not CHART_POWER <= power <= LIMIT_LOG2:
            raise LimitError(f"a chart spans 2^{CHART_POWER} to 2^{LIMIT_LOG2} generations")
        self._state, start = state, max(start, state.first_generation)
        self._span = range(start, min(start + 2**power + 1, LIMIT))
        self._interval = 2 ** (power - CHART_POWER)
        self._points: list[tuple[int, int]] = []
        self._peak: tuple[int, int] | None = None  # the first with the most, of every generation

    def draw(self, job: BackgroundJob[bool]) -> bool:
        self._points.clear()  # A cancelled job may have left some.
        self._count(self._span[:: self._interval], self._points, job)
        most = max((count for _, count in self._points), default=0)
        every = self._points
        if self._interval > 1:
            every = []
            if (self._interval << CHART_POWER) * (most + _WORK_OF_A_STEP) <= _MOST_WORK:
                self._count(self._span, every, job)
        self._peak = max(every, key=lambda point: point[1], default=None)
        return True

    def _count(self, times: range, points: list[tuple[int, int]], job: BackgroundJob[bool]) -> None:
        state = self._state
        for generation in times:
            with collected_warnings():  # They will be given when the pattern itself gets there.
                state = state.at(generation, job.progress)._replace(waypoints=())
            points.append((generation, without_marks(state.pattern).population))

    def fields(self) -> Fields:
        points = [tuple(map(format_digits, each)) for each in list(self._points)]
        return {"points": points, "peak": self._peak and tuple(map(format_digits, self._peak))}
