"""Defines the family of recursions that a student may write, right or wrong, and yields what each one prints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from topple.hanoi.rules import Move
from topple.hanoi.towers import Call, Item

Roles = tuple[int, ...]  # Indices into a call's pegs, which are its source, its target and its spare.
FIRST, SECOND, MOVE = (0, 2, 1), (2, 1, 0), (0, 1)


@dataclass(frozen=True)
class Program:
    """A recursion. The defaults are the right one."""

    body: Sequence[str] = ("first", "move", "second")
    first: Roles = FIRST
    second: Roles = SECOND
    move: Roles = MOVE
    base: Sequence[Roles] | None = None  # The moves that n = 1 prints, if it is a case of its own.

    def roles(self, line: str) -> Roles:
        """Return the pegs that a line of the body is given."""
        return self.move if line == "move" else self.first if line == "first" else self.second

    def expand(self, call: Call) -> list[Item]:
        """Return the moves and calls that a call makes, in order."""
        n, pegs = call.high, (call.source, call.target, call.spares)
        if n == 1 and self.base is not None:
            return [Move(1, pegs[source], pegs[target]) for source, target in self.base]
        items: list[Item] = []
        for line in self.body if n else ():
            source, target, *spare = (pegs[role] for role in self.roles(line))
            items.append(Call(n - 1, source, target, spare[0]) if spare else Move(n, source, target))
        return items

    def moves(self, disks: int, pegs: Sequence[str]) -> Iterator[Move]:
        """Yield the moves that the program prints, without recursion. The pegs are source, target and spare."""
        stack: list[Item] = [Call(disks, pegs[0], pegs[1], pegs[2])]
        while stack:
            if isinstance(item := stack.pop(), Move):
                yield item
            else:
                stack += reversed(self.expand(item))
