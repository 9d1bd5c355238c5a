"""The rule that a pattern runs under."""

import re
from reprlib import repr as brief

from hashlife.errors import RuleError

_NAMES = {"life": "B3/S23", "highlife": "B36/S23"}
_SPELLINGS = [
    r"b(?P<birth>[0-8]*)(?:(?:/s?|s)(?P<survival>[0-8]*))?",
    r"s(?P<survival>[0-8]*)(?:(?:/b?|b)(?P<birth>[0-8]*))?",
    r"(?P<survival>[0-8]*)/b?(?P<birth>[0-8]*)",
    r"(?P<birth>[0-8]*)/s(?P<survival>[0-8]*)",
]


class Rule:
    """An outer-totalistic rule, such as `Rule("B36/S23")`. `str` gives its canonical spelling."""

    __slots__ = ("_birth", "_survival", "_text")
    _birth: frozenset[int]
    _survival: frozenset[int]
    _text: str

    def __init__(self, rule: "Rule | str") -> None:
        text = "".join(str(rule).lower().split())
        text = _NAMES.get(text, text).lower()
        match = next(filter(None, (re.fullmatch(form, text) for form in _SPELLINGS)), None)
        if not match or "0" in (match["birth"] or ""):
            raise RuleError(
                f"the rule {brief(rule)} is not supported: "
                "give an outer-totalistic rule without B0 or a bounded grid, such as B3/S23"
            )
        birth, survival = (sorted(set(match[part] or "")) for part in ("birth", "survival"))
        self._birth, self._survival = frozenset(map(int, birth)), frozenset(map(int, survival))
        self._text = f"B{''.join(birth)}/S{''.join(survival)}"

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f'Rule("{self._text}")'

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[type["Rule"], tuple[str]]:
        return Rule, (self._text,)


LIFE = Rule("B3/S23")
