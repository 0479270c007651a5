"""Puts into words what a player is working towards, which is a better first hint than the next move."""

from topple.hanoi.rules import third_peg


def sub_goal(position: str, goal: str) -> str:
    """Return what must be done before the largest misplaced disk can reach peg `goal`, on three pegs."""
    unsolved = position.lstrip(goal)
    disk, spare = len(unsolved), third_peg(unsolved[0], goal)
    if disk == 1:
        return "only disk 1 is not yet on the goal"
    if set(unsolved[1:]) == {spare}:
        return f"the way is clear for disk {disk}"
    smaller = "1" if disk == 2 else f"{', '.join(map(str, range(1, disk - 1)))} and {disk - 1}"
    return f"to bring disk {disk} to {goal}, get {smaller} out of the way, onto {spare}"
