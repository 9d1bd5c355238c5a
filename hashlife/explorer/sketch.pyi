from hashlife.core.store.store import Tree

def sample(
    whole: Tree, parts: list[Tree], pixels: object, level: int, column: int, row: int, finer: int
) -> None: ...
