"""Says what is unusual about a puzzle's rules or its solution."""

from topple.hanoi.rules import RESTRICTIONS, is_tower
from topple.hanoi.solution import Solution


def remark_on(solution: Solution) -> str:
    """Return a sentence on the rules, or on how short the solution is; nothing for the classic puzzle."""
    if solution.pegs == 3:
        return RESTRICTIONS.get(solution.rules, "")
    if not is_tower(solution.start):
        return "A shortest way on." if solution.is_proved_shortest else "One way on; there may be a shorter one."
    if solution.pegs == 4:
        return "The Frame–Stewart solution, which is proved shortest for 4 pegs."
    return "The Frame–Stewart solution: the shortest known, but proved shortest only for 4 pegs."
