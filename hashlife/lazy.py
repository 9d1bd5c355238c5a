"""Stand-ins for two things that would slow every start-up, whether or not they are used."""

import re
from typing import Any, Self, cast, dataclass_transform


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Do as `re.compile` does, but only when the expression is first used."""
    return cast(re.Pattern[str], _Regex(pattern, flags))


class _Regex:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self.flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, method := getattr(re.compile(self.pattern, self.flags), name))
        return method


@dataclass_transform()
class Record:
    """A value whose fields are its annotations, as in a dataclass. Do not change one.

    Importing `dataclasses` and making a few would add about 10 ms to every start-up.
    """

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        cls._names = (*getattr(cls, "_names", ()), *cls.__annotations__)  # type: ignore[attr-defined]

    def __init__(self, *values: Any, **fields: Any) -> None:
        names = self._names  # type: ignore[attr-defined]
        fields.update(zip(names, values, strict=False))
        if len(values) > len(names) or not fields.keys() <= set(names):
            raise TypeError(f"{type(self).__name__} has only the fields {names}")
        for name in names:
            setattr(self, name, fields[name] if name in fields else getattr(self, name))
        self.__post_init__()

    def __post_init__(self) -> None:
        """Check the fields."""

    def replace(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))
