"""Solves the Tower of Hanoi. A position is a peg letter for each disk, largest first; disk 1 is the smallest."""

from topple.hanoi.classic import move_at, moves, position_at
from topple.hanoi.rules import Move
from topple.hanoi.solution import Solution, solve

__all__ = ["Move", "Solution", "move_at", "moves", "position_at", "solve"]
