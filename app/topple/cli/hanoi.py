"""`topple hanoi`."""

import json
from argparse import ArgumentParser

from topple.hanoi import move_at, moves, position_at
from topple.hanoi.rules import check_disks
from topple.hanoi.steps import parse_step


def run(arguments: list[str]) -> int:
    parser = ArgumentParser("topple hanoi", description="Show any step of the Tower of Hanoi.")
    parser.add_argument("disks", type=int)
    parser.add_argument("--step", default="0")
    parser.add_argument("--moves", action="store_true")
    parser.add_argument("--to", default="B", type=str.upper)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    check_disks(options.disks)
    if options.moves:
        for each in moves(options.disks, "A", options.to):
            print(each)
        return 0
    total = 2**options.disks - 1
    step = parse_step(options.step, total)
    position, move = (at(options.disks, step, "A", options.to) for at in (position_at, move_at))
    following = move and dict(zip(("disk", "from", "to"), move, strict=True))
    facts = {"disks": options.disks, "step": str(step), "total_moves": str(total), "position": position}
    print(json.dumps({**facts, "next_move": following}) if options.json else f"Step {step} of {total}: {position}")
    return 0
