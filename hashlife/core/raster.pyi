from hashlife.core.store import Tree

TOP_ROW: int

def paint(tree: Tree, pixels: object, level: int, column: int, row: int) -> None: ...
