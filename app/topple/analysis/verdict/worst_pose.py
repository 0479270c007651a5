"""The search for the pose in which a model fares worst.

Closed forms rank thousands of poses, and the worst of them are narrowed in on and then checked. If the feet stay put
and a check bears its estimate out, that is the answer. Otherwise a compass search goes on with checks alone.
"""

import math
from collections.abc import Callable, Iterable

import numpy as np

from topple.analysis.mass.mechanism import Mechanism
from topple.analysis.shape.model import Model
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.joint_poses import PoseChecker
from topple.analysis.verdict.pose_estimates import PoseEstimator
from topple.analysis.verdict.tests import first_lift
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint, one_stage
from topple.geometry.arrays import Floats
from topple.geometry.joints import Joint
from topple.geometry.transforms import transform_points
from topple.solid.prisms import centre_of_mass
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
_HARDLY = 1e-3  # Of a score. Joints go back to rest, and to round values, while all that together gains less.
_TURNS_DEG = np.array([0.0, 23, 45, 77, 131, 180])  # A wheel is the same after each of these,
_ROUND, _CENTRED = 0.015, 1e-3  # to within these shares of its diameter: in outline, and in its centre of mass.
Score = tuple[float, float]
Shares = tuple[float, ...]  # For each joint that is searched: from 0 at its lower limit to 1 at its upper.


def score(check: Check) -> Score:
    """Return a key that sorts checks from the worst: the least share achieved of any test, or else the tip angle.

    One that tips has a negative angle, which says how far over it is, and so has one that fails its tests by lifting
    a foot. Without tests, one that stands goes by the tilt that lifts a foot, if it leans or a door may catch it.
    """
    result, stability = check.result, check.stability
    if (angle := result.tip_angle_deg) is None or (result.tests and not stability.is_on_its_feet):
        angle = min(math.degrees(math.atan2(stability.put_down.margin, result.center_height)), 0)
        return angle, angle
    if result.tests:
        return min(each["achieved"] / each["required"] for each in result.tests), angle
    lift = min(first_lift(stability).tilt.value, angle) if result.has_doors or result.leans else angle
    return max(lift, min(angle, result.min_angle_deg)), lift


def find_worst_pose(checker: PoseChecker) -> dict[str, float]:
    """Return the joints' values: as they were given, or else where the model fares worst. Wheels are left out."""
    if not checker.linkage.joints:
        raise ToppleError("It has no joints, so it has no worst pose; give a part a hinge or a slide first.")
    with one_stage("Searching for the worst pose"):
        search = _Search(checker)
        return checker.given | (search.values(search.tidied(search.run())) if search.free else {})


def worst_pose_remark(model: Model, given: Iterable[str]) -> Finding:
    """Return what to say of a model whose pose was searched for, with the `given` joints held."""
    linkage, values = model.linkage, model.joint_values
    held = {name: values[name] for name in (linkage.joint(each).name for each in given)}
    free = [each for each in linkage.drivers if each.name not in held]
    moved = {each.name: values[each.name] for each in free if values[each.name] != each.rest}
    others = ", with the other searched joints at rest" if len(moved) < len(free) else ""
    found = linkage.in_words(moved) + others if moved else "that with the searched joints at rest"
    said = f"The worst pose found is {found}. " if free else "No joint is left to search for the worst pose. "
    if held:
        said += f"Held as set, and not searched: {linkage.in_words(held)}. It may fare worse with them free. "
    return Finding(
        f"{said}This is a search, not a proof. "
        "Collisions between parts are not considered, and poses that put a part into the floor are passed over."
    )


class _Search:
    def __init__(self, checker: PoseChecker) -> None:
        self._checker, self._random = checker, np.random.default_rng(0)
        first, mechanism = checker.first()
        unset = (each for each in checker.linkage.drivers if each.name not in checker.given)
        self.free = [each for each in unset if not (mechanism and _is_wheel(mechanism, each))]
        self._estimator = mechanism and PoseEstimator(mechanism, first)
        self._rest = tuple((each.rest - each.low) / (each.high - each.low or 1) for each in self.free)
        self._scores = {self._rest: score(first)}

    def values(self, shares: Shares) -> dict[str, float]:
        """Return the joints' values, to as many digits as the search can tell."""
        pairs = zip(self.free, shares, strict=True)
        rounded = ((each, share, _value_at(each, share, 6)) for each, share in pairs)
        return {
            each.name: each.rest if share == rest else value
            for (each, share, value), rest in zip(rounded, self._rest, strict=True)
        }

    def tidied(self, pose: Shares) -> Shares:
        """Return a pose that fares as badly, with joints at rest where they hardly matter and else at round values."""
        found = self._score(pose)
        most = [each + _HARDLY * abs(each) for each in found]
        is_estimated = self._estimator and self._estimator.has_fixed_feet
        estimate = float(self._estimates(np.array([pose]))[0])

        def is_as_bad(trial: Shares) -> bool:
            if is_estimated and self._estimates(np.array([trial]))[0] > estimate + _SAME * abs(estimate):
                return False
            return all(each <= limit for each, limit in zip(self._score(trial), most, strict=True))

        for index, rest in enumerate(self._rest):
            if is_as_bad(trial := (*pose[:index], rest, *pose[index + 1 :])):
                pose = trial
        rounded = tuple(
            share if share in (0, 1, rest) else (_value_at(each, share, 3) - each.low) / (each.high - each.low or 1)
            for each, share, rest in zip(self.free, pose, self._rest, strict=True)
        )
        return rounded if is_as_bad(rounded) else pose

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
        still = {each.name: each.rest for each in self._checker.linkage.drivers} | self._checker.given
        given = {name: np.full(len(shares), value) for name, value in still.items()}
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


def _value_at(joint: Joint, share: float, digits: int) -> float:
    """Return a joint's value at a share of its range, to so many digits after that range's first."""
    if share in (0, 1) or not (span := joint.high - joint.low):
        return joint.high if share else joint.low
    value = round(float(joint.low + share * span), digits - math.floor(math.log10(span))) + 0.0
    return min(max(value, joint.low), joint.high)


def _is_wheel(mechanism: Mechanism, joint: Joint) -> bool:
    """Return whether a hinge turns only something round about its own centre. A search would find just its facets."""
    model = mechanism.body.model
    link = next((each for each in mechanism.links if each.joint == joint.name), None)
    leads = any(joint.name in (each.parent, each.mimic and each.mimic.joint) for each in model.linkage.joints)
    if joint.kind != "hinge" or leads or not (link and len(link.hull) and link.moments[0, 0, 0] > 0):
        return False
    values = {name: np.full(len(_TURNS_DEG), value) for name, value in model.joint_values.items()}
    motions = mechanism.motions(values | {joint.name: joint.rest + _TURNS_DEG})[joint.name]
    points = np.array([transform_points(each, link.vertices[link.hull]) for each in motions])
    centres = np.array([transform_points(each, centre_of_mass(link.moments[0])) for each in motions])
    diameter = np.linalg.norm(points[-1] - points[0], axis=1).max()
    change = np.ptp([points.min(axis=1), points.max(axis=1)], axis=1).max()
    return bool(change < _ROUND * diameter and np.ptp(centres, axis=0).max() < _CENTRED * diameter)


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
