"""Choosing between Hashlife and tiles under Generations, as auto.py does for two states."""

from hashlife.cells.planes import Planes, depth
from hashlife.geometry import grown
from hashlife.rules.model import MultistateModel
from hashlife.steppers.auto import ONE_PASS
from hashlife.steppers.multistate.stepper import MultistateStepper, circuit_of
from hashlife.steppers.step import Report, Step
from hashlife.steppers.tiles.race import TileChoice


class GenerationsStepper:
    def __init__(self, model: MultistateModel) -> None:
        self.hashlife = MultistateStepper(model)
        self.tiles = TileChoice(circuit_of(model), depth(model.states.number))

    def advance(self, cells: Planes, step: Step) -> Planes:
        def jump(cells: Planes, count: int, report: Report) -> Planes:
            """Do the first `count` generations that are left, by Hashlife."""
            window = step.window and grown(step.window, step.count - count)
            part = step._replace(count=count, report=report, window=window, algorithm="hashlife")
            return self.hashlife.advance(cells, part)

        if step.algorithm == "streamlife":
            return self.hashlife.advance(cells, step)  # It says why not.
        is_auto = step.algorithm == "auto"
        if step.changes or (is_auto and step.count <= ONE_PASS):
            return jump(cells, step.count, step.report)
        if is_auto and not (step.walls or step.window):
            later = self.tiles.hop(cells, self.tiles.circuit, step.count)
            if later is not None:
                return later
        return self.tiles.advance(cells, step, jump)
