"""The search for the pose in which a model fares worst.

Closed forms rank thousands of poses, and the worst of them are narrowed in on and then checked. If the feet stay put
and a check bears its estimate out, that is the answer. Otherwise a compass search goes on with checks alone.
"""

import math
from collections.abc import Callable

import numpy as np

from topple.analysis.shape.model import Model
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.joint_poses import PoseChecker
from topple.analysis.verdict.pose_estimates import PoseEstimator
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint, one_stage
from topple.geometry.arrays import Floats
from topple.solid.solid import Finding

_SAMPLES = 2000
_VALLEYS, _APART = (
    8,
    0.2,
)  # So many of the worst samples are narrowed in on, each this share of a range from the others.
_ROUNDS, _TRIALS, _SHRINK = 22, 24, 0.72  # Of narrowing in; the last steps are 0.03% of a range.
_CHECKED = 3  # The valleys that are checked.
_SAME = 2e-3  # A check bears out an estimate that is within this share of it.
_SAMPLES_CHECKED, _STEPS_CHECKED = 12, 24  # For each joint, where estimates will not do,
_MOST_CHECKED = 150  # and of either in all.
_FINEST_STEP = 0.002  # Of a range.
Score = tuple[float, float]
Shares = tuple[float, ...]  # For each joint that is searched: from 0 at its lower limit to 1 at its upper.


def score(check: Check) -> Score:
    """Return a key that sorts checks from the worst: the least share achieved of any test, or else the tip angle.

    One that tips has a negative angle, which says how far over it is.
    """
    result = check.result
    if (angle := result.tip_angle_deg) is None:
        angle = min(math.degrees(math.atan2(result.margin, result.center_height)), 0)
        return angle, angle
    return min((each["achieved"] / each["required"] for each in result.tests), default=angle), angle


def find_worst_pose(checker: PoseChecker) -> dict[str, float]:
    """Return the value of each joint that can be set: as it was given, or else where the model fares worst."""
    if not checker.linkage.joints:
        raise ToppleError("It has no joints, so it has no worst pose; give a part a hinge or a slide first.")
    with one_stage("Searching for the worst pose"):
        search = _Search(checker)
        return checker.given | (search.values(search.run()) if search.free else {})


def worst_pose_remark(model: Model) -> Finding:
    """Return what to say of a model whose pose was searched for."""
    return Finding(
        f"The worst pose found is {model.linkage.in_words(model.joint_values)}. This is a search, not a proof. "
        "Collisions between parts are not considered, and poses that put a part into the floor are passed over."
    )


class _Search:
    def __init__(self, checker: PoseChecker) -> None:
        self._checker, self._random = checker, np.random.default_rng(0)
        self.free = [each for each in checker.linkage.drivers if each.name not in checker.given]
        first, mechanism = checker.first()
        self._estimator = mechanism and PoseEstimator(mechanism, first)
        self._rest = tuple((each.rest - each.low) / (each.high - each.low or 1) for each in self.free)
        self._scores = {self._rest: score(first)}

    def values(self, shares: Shares) -> dict[str, float]:
        """Return the joints' values, to as many digits as the search can tell."""
        pairs = zip(self.free, shares, strict=True)
        rounded = ((each, float(f"{each.low + share * (each.high - each.low):.6g}")) for each, share in pairs)
        return {each.name: min(max(value, each.low), each.high) for each, value in rounded}

    def run(self) -> Shares:
        """Return the worst pose."""
        samples = self._samples(_SAMPLES)
        if self._estimator:
            valleys, estimates = self._narrowed(self._spread(samples, self._estimates(samples), _VALLEYS))
            for valley in self._spread(valleys, estimates, _CHECKED):
                self._score(tuple(valley))
            least, found = float(estimates.min()), min(self._scores.values())[0]
            if self._estimator.has_fixed_feet and found <= least + _SAME * abs(least):
                return self._confirmed()
        for sample in self._samples(min(_SAMPLES_CHECKED * len(self.free), _MOST_CHECKED)):
            self._score(tuple(sample))
        known = np.array(sorted(self._scores, key=self._scores.__getitem__))
        for start in self._spread(known, np.arange(len(known), dtype=float), 2):
            _compass_search(self._score, tuple(start), min(_STEPS_CHECKED * len(self.free), _MOST_CHECKED))
        return self._confirmed()

    def _confirmed(self) -> Shares:
        """Return the worst of the few that seem worst, now weighed anew if their links run into each other."""
        known = sorted(
            (each for each in self._scores if self._scores[each][0] < math.inf), key=self._scores.__getitem__
        )
        checker, mechanism = self._checker, self._checker.first()[1]
        pose = checker.linkage.values(checker.given | self.values(known[0]))
        if not mechanism or mechanism.is_exact(mechanism.body_at(pose)):
            return known[0]
        few = map(tuple, self._spread(np.array(known), np.arange(len(known), dtype=float), _CHECKED))
        return min(few, key=lambda each: score(checker.check(self.values(each))))

    def _samples(self, count: int) -> Floats:
        """Return poses (count, joints) all over the ranges. A joint is often at a limit, as the worst so often is."""
        strata = self._random.permuted(np.tile(np.linspace(-0.25, 1.25, count), (len(self.free), 1)), axis=1)
        return strata.T.clip(0, 1)

    def _estimates(self, shares: Floats) -> Floats:
        if not self._estimator:
            return np.zeros(len(shares))
        given = {name: np.full(len(shares), value) for name, value in self._checker.given.items()}
        free = {
            each.name: each.low + own * (each.high - each.low) for each, own in zip(self.free, shares.T, strict=True)
        }
        return self._estimator.estimates(self._checker.linkage.with_mimics(given | free))

    def _score(self, shares: Shares) -> Score:
        if shares not in self._scores:
            is_possible = self._estimates(np.array([shares]))[0] < math.inf
            check = self._checker.check(self.values(shares), is_quick=True) if is_possible else None
            self._scores[shares] = score(check) if check else (math.inf, math.inf)
        return self._scores[shares]

    def _narrowed(self, poses: Floats) -> tuple[Floats, Floats]:
        """Return the worst pose near each of some, with its estimate, by ever smaller random steps."""
        rows, count = np.arange(len(poses)), len(self.free)
        for number in range(_ROUNDS):
            checkpoint()
            steps = self._random.normal(0, 0.3 * _SHRINK**number, (len(poses), _TRIALS + 4 * count, count))
            steps *= self._random.random(steps.shape) < max(2 / count, 0.3)
            steps[:, 0] = 0
            trials = (poses[:, None] + steps).clip(0, 1)
            estimates = self._estimates(trials.reshape(-1, count)).reshape(len(poses), -1)
            poses = trials[rows, estimates.argmin(axis=1)]
        return poses, estimates.min(axis=1)

    @staticmethod
    def _spread(poses: Floats, scores: Floats, count: int) -> Floats:
        """Return up to `count` of the worst poses, of which no two are near each other."""
        left, chosen = poses[np.argsort(scores, kind="stable")], list[Floats]()
        while len(left) and len(chosen) < count:
            chosen.append(left[0])
            left = left[np.abs(left - left[0]).max(axis=1) > _APART]
        return np.array(chosen)


def _compass_search(score_of: Callable[[Shares], Score], pose: Shares, budget: int) -> None:
    """Step each joint either way while that makes it worse, and then halve the step. `score_of` keeps what is found."""
    step = 0.125
    while step > _FINEST_STEP and budget > 0:
        before = pose
        for index in range(len(pose)):
            for sign in (1, -1):
                trial = (*pose[:index], min(max(pose[index] + sign * step, 0), 1), *pose[index + 1 :])
                budget -= trial != pose
                if score_of(trial) < score_of(pose):
                    pose = trial
                    break
        step /= 2 if pose == before else 1
