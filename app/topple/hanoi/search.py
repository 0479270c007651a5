"""Finds shortest ways to a tower on four or more pegs, by breadth-first search over all positions of a few disks.

A position is numbered by reading its pegs as digits, and a set of positions is one whole number with a bit for each.
Moving a given disk between two given pegs adds a constant to the number, so one mask and one shift make that move in
every position of a set at once.
"""

from functools import lru_cache
from itertools import permutations

from topple.hanoi.rules import PEGS, Move, apply_move, top_disk, why_illegal

_MOST_POSITIONS = 400_000  # 9 disks on 4 pegs, 8 on 5 or 7 on 6, which take about a tenth of a second.


def is_searchable(position: str, peg: str, pegs: int) -> bool:
    """Return whether the search is quick. Large disks that are on `peg` already never move, and do not count."""
    return bool(pegs ** len(position.lstrip(peg)) <= _MOST_POSITIONS)


def search_moves(position: str, peg: str, pegs: int) -> list[Move]:
    """Return the moves of a shortest way from a searchable position to a tower on `peg`."""
    position = position.lstrip(peg)
    layers = _layers(len(position), pegs)
    digits = str.maketrans(peg + PEGS[:pegs].replace(peg, ""), "012345"[:pegs])

    def is_in(layer: int, position: str) -> bool:
        return bool(layer >> int("0" + position.translate(digits), pegs) & 1)

    distance = next(index for index, layer in enumerate(layers) if is_in(layer, position))
    moves = []
    for layer in reversed(layers[:distance]):
        legal = (
            Move(top_disk(position, source) or 0, source, target)
            for source, target in permutations(PEGS[:pegs], 2)
            if not why_illegal(position, source, target)
        )
        moves.append(next(move for move in legal if is_in(layer, apply_move(position, move))))
        position = apply_move(position, moves[-1])
    return moves


@lru_cache(maxsize=16)
def _layers(disks: int, pegs: int) -> list[int]:
    """Return the sets of positions that are 0, 1, 2 and so on moves from a tower on peg number 0."""
    moves = [
        (_movable(disk, source, target, disks, pegs), (target - source) * pegs**disk)
        for disk in range(disks)
        for source, target in permutations(range(pegs), 2)
    ]
    layers, layer, seen = [], 1, 1
    while layer:
        layers.append(layer)
        reached = seen
        for mask, shift in moves:
            reached |= (layer & mask) << shift if shift > 0 else (layer & mask) >> -shift
        layer, seen = reached ^ seen, reached
    return layers


def _movable(disk: int, source: int, target: int, disks: int, pegs: int) -> int:
    """Return the set of positions in which a disk, counted from 0, can go from `source` to `target`."""
    mask, free = 1, set(range(pegs)) - {source, target}
    for each in range(disks):
        places = free if each < disk else {source} if each == disk else range(pegs)
        mask = sum(mask << place * pegs**each for place in places)
    return mask
