"""Lays out the part of the call tree that fits a picture, at a cost that depends on its size and not on the moves.

A call has a share of the width for each step from its first to its last. Zooming makes another call the root, so
steps stay exact integers, and only shares of the root's width are floats.
"""

from typing import NamedTuple

from topple.hanoi.debugger import Debugger, Path, Stop, is_base_case
from topple.hanoi.towers import Call


class Node(NamedTuple):
    """A call in the picture, or with `call` None, the top level of a puzzle that takes several calls.

    `path` is where the call is made, as if the root were the outermost call, and `parent` is the index of its caller,
    or -1. `centre` and `room` are shares of the width.
    A node `is_cut` if it has calls of one or more disks that the picture leaves out.
    """

    path: Path
    call: Call | None
    parent: int
    row: int
    centre: float
    room: float
    is_cut: bool = False

    @property
    def disk(self) -> int:
        """The largest disk that the call moves, or 0 for a base case or the top level."""
        return self.call.high if self.call and not is_base_case(self.call) else 0


def whole_tree(debugger: Debugger) -> Path:
    """Return the root of the whole tree: the one outermost call, or else the top level."""
    top = debugger.body_of(None).items
    return (0,) if len(top) == 1 and isinstance(top[0], Call) else ()


def lay_out(debugger: Debugger, root: Call | None, columns: int, rows: int) -> list[Node]:
    """Return the nodes under `root`, row by row, in at most `rows` rows. Calls narrower than a column are left out.

    The picture of a call is the same wherever in the run it is made.
    """
    span = debugger.body_of(root).offsets[-1] + 1
    shares_steps = debugger.solution.pegs > 3  # With spare pegs, one call may follow another with no move between.
    nodes, firsts = [Node((0,), root, -1, 0, 0.5, 1.0)], [0]
    for index, node in enumerate(nodes):  # The list grows as it is read.
        items, offsets = debugger.body_of(node.call)
        for phase, item in enumerate(items):
            if not isinstance(item, Call):
                continue
            first, moves = firsts[index] + offsets[phase], offsets[phase + 1] - offsets[phase]
            if node.row + 1 < rows and (moves + 1) * columns >= span:
                centre = (2 * first + moves + 1) / (2 * span)
                if shares_steps and not moves:
                    centre = (centre + node.centre) / 2
                room = (max(moves, 0.5) if shares_steps else moves + 1) / span
                nodes.append(Node((*node.path, phase), item, index, node.row + 1, centre, room))
                firsts.append(first)
            elif moves:
                nodes[index] = node._replace(is_cut=True)
    return nodes


def relative_path(root: Path, path: Path) -> Path:
    """Convert a stop's path from absolute to relative to `root`, as the paths of nodes are."""
    if path[: len(root)] == root:
        return (0, *path[len(root) :])
    return (0,) if path < root else (1,)


def absolute_path(node: Node, root: Path) -> Path:
    """Convert a node's path from relative to `root` to absolute."""
    return root + node.path[1:]


def root_showing(debugger: Debugger, stop: Stop, columns: int, rows: int) -> Path:
    """Return the outermost root whose picture, as `lay_out` makes it, shows the innermost call of a stop."""
    spans = [debugger.solution.total_moves + 1, *(frame.last - frame.first + 1 for frame in stop.frames)]
    depths = range(max(0, len(spans) - rows), len(spans))
    return stop.path[: next(each for each in depths if spans[-1] * columns >= spans[each])] or whole_tree(debugger)


def close_up(debugger: Debugger, step: int, columns: int, rows: int) -> Path:
    """Return the outermost root whose picture reaches down to the base case that is nearest to a step."""
    stop = debugger.step_back(debugger.at_move(step))
    while stop.frames and stop.frames[-1].phases:
        stop = debugger.step_back(stop)
    return root_showing(debugger, stop, columns, rows)


def is_under_way(node: Node, path: Path) -> bool:
    """Return whether a call is on the stack at a stop, given the stop's relative `path`."""
    return len(node.path) < len(path) and node.path == path[: len(node.path)]


def has_returned(node: Node, path: Path) -> bool:
    """Return whether a call has finished by a stop, given the stop's relative `path`."""
    return node.path < path[: len(node.path)]
