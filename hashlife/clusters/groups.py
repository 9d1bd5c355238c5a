"""Union-find. A set that nothing refers to is freed, so a stream of them takes bounded memory."""

from typing import Generic, TypeVar

T = TypeVar("T")


class Group(Generic[T]):
    """A disjoint set. Groups that have been joined share a leader, which holds all the members."""

    __slots__ = ("members", "parent")

    def __init__(self, *members: T) -> None:
        self.members = list(members)
        self.parent: Group[T] | None = None

    def leader(self) -> "Group[T]":
        while self.parent:
            self = self.parent
        return self

    def join(self, other: "Group[T]") -> "Group[T]":
        """Merge two groups and return their leader. The larger leads, which keeps paths short."""
        larger, smaller = self.leader(), other.leader()
        if len(smaller.members) > len(larger.members):
            larger, smaller = smaller, larger
        if smaller is not larger:
            larger.members += smaller.members
            smaller.members, smaller.parent = [], larger
        return larger
