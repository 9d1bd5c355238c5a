from typing_extensions import disjoint_base

@disjoint_base
class BaseCase:
    def __init__(self, leaf_level: int, nodes_each: int, leaves_each: int) -> None: ...
