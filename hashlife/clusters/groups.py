"""Disjoint sets. One that nothing refers to is freed, so a stream of them takes bounded memory."""

from typing import Generic, TypeVar

T = TypeVar("T")


class Group(Generic[T]):
    """Groups that have been joined share a leader, which holds all their members."""

    __slots__ = ("members", "parent")

    def __init__(self, *members: T) -> None:
        self.members = list(members)
        self.parent: Group[T] | None = None

    def leader(self) -> "Group[T]":
        while self.parent:
            self = self.parent
        return self

    def join(self, other: "Group[T]") -> "Group[T]":
        """The leader of both. The larger leads, which keeps the way to it short."""
        larger, smaller = self.leader(), other.leader()
        if len(smaller.members) > len(larger.members):
            larger, smaller = smaller, larger
        if smaller is not larger:
            larger.members += smaller.members
            smaller.members, smaller.parent = [], larger
        return larger
