"""The Tower of Hanoi. A position is one peg letter a disk, largest disk first; disk 1 is the smallest."""

from topple.hanoi.classic import move_at, moves, position_at
from topple.hanoi.rules import Move
from topple.hanoi.solution import Solution, solve

__all__ = ["Move", "Solution", "move_at", "moves", "position_at", "solve"]
