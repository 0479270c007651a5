"""The Tower of Hanoi. A position is one peg letter a disk, largest disk first; disk 1 is the smallest."""

from topple.hanoi.classic import move_at, moves, position_at
from topple.hanoi.rules import Move

__all__ = ["Move", "move_at", "moves", "position_at"]
