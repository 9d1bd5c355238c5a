from hashlife.rules.tables.diagram import Diagram
from hashlife.rules.tables.lines import Case, Symmetry

TOO_INTRICATE: str

def build(cases: list[Case], states: int, symmetry: Symmetry, most_work: int) -> Diagram: ...
