"""Literals that must be equal, merged so that the solver sees one variable for each class."""

from hashlife.solver.formula import TRUE, Formula


class Ties:
    """A union-find structure over draft variables, which become a formula's once all are tied."""

    def __init__(self, formula: Formula) -> None:
        self._formula = formula
        self._parents = [0, TRUE]  # For each draft variable, a literal that it equals.
        self._final = {TRUE: TRUE}

    def new_draft(self) -> int:
        self._parents.append(len(self._parents))
        return self._parents[-1]

    def _root(self, literal: int) -> int:
        root = literal
        while (parent := self._parents[abs(root)]) != abs(root):
            root = parent if root > 0 else -parent
        self._parents[abs(literal)] = root if literal > 0 else -root
        return root

    def tie(self, a: int, b: int) -> None:
        older, newer = sorted((self._root(a), self._root(b)), key=abs)
        if older == -newer:
            self._formula.add()
        else:
            self._parents[abs(newer)] = older if newer > 0 else -older

    def final(self, literal: int) -> int:
        """Return the formula's literal for a draft one."""
        root = self._root(literal)
        if abs(root) not in self._final:
            self._final[abs(root)] = self._formula.new_variable()
        return self._final[root] if root > 0 else -self._final[-root]
