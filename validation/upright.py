"""Open labelled models as a user would: is the first suggestion for the way up the right one?

LABELS.csv has a row for each model: `path` (from the file's folder), `up_x`, `up_y` and `up_z` (its true up, in the
file's axes), `source`, and `split`. Add a split's name to measure those rows alone. Suggestions to leave something out
come before the way up, so they are taken first. Exits 1 if under 75% of the models that open wrong are put right,
or under 96% of the rest are left alone.
"""

import argparse
import csv
import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from topple.analysis.verdict.ways_up import ways_up
from topple.common.errors import ToppleError
from topple.studies.evaluate import evaluate_study, open_study

RIGHT_DEG = 10  # The usual lean limit: within it, a model finds its feet by itself.
PUT_RIGHT, LEFT_ALONE = 0.75, 0.96
NOT_TAKEN = ("units", "height_mm", "separate")


class Outcome(NamedTuple):
    opens_right: bool
    suggested: str  # Empty if nothing was.
    ends_right: bool
    among_four: bool


def is_right(frame, true_up):
    return frame[2] @ true_up >= np.linalg.norm(true_up) * math.cos(math.radians(RIGHT_DEG))


def measure(path, true_up):
    """What becomes of a model whose owner takes each suggestion as far as that for the way up."""
    study, source, _ = open_study(path, {})
    evaluation = opened = evaluate_study(study, source, checking=False)
    suggested = ""
    while not suggested and (offered := [each for each in evaluation.suggestions if each.setting not in NOT_TAKEN]):
        study = replace(study, settings=study.settings.changed(offered[0].changes))
        evaluation = evaluate_study(study, source, checking=False)
        suggested = str(offered[0].changes) if offered[0].is_way_up else ""
    among_four = any(is_right(way.frame, true_up) for way in ways_up(evaluation.body))
    return Outcome(
        is_right(opened.body.frame, true_up), suggested, is_right(evaluation.body.frame, true_up), among_four
    )


def share(name, passes):
    """Print and return the share that pass."""
    passed = sum(passes) / len(passes) if passes else 1.0
    print(f"{name}: {sum(passes)} of {len(passes)} ({passed:.0%})")
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, metavar="LABELS.csv")
    parser.add_argument("split", nargs="?")
    arguments = parser.parse_args()
    with arguments.labels.open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if arguments.split in (None, row["split"])]
    if not rows:
        parser.error("it has no such rows")
    outcomes = []
    for row in rows:
        try:
            outcome = measure(arguments.labels.parent / row["path"], [float(row[f"up_{axis}"]) for axis in "xyz"])
        except ToppleError as error:
            print(f"{row['path']}: refused, which counts as not put right: {error}")
            outcome = Outcome(False, "", False, False)
        if not outcome.ends_right or (outcome.opens_right and outcome.suggested):
            opens = "right" if outcome.opens_right else "wrong"
            print(f"{row['path']}: opens {opens}; suggested {outcome.suggested or 'nothing'}", flush=True)
        outcomes.append(outcome)
    print(f"{len(rows)} models from {len({row['source'] for row in rows})} sources")
    put_right = share("Open wrong, and are put right", [each.ends_right for each in outcomes if not each.opens_right])
    left = share("Open right, and are left alone", [not each.suggested for each in outcomes if each.opens_right])
    share("Have the right way up among the first four", [each.among_four for each in outcomes])
    return int(put_right < PUT_RIGHT or left < LEFT_ALONE)


if __name__ == "__main__":
    sys.exit(main())
