"""Finding the size of a fix. Estimates say where to look; only the ordinary check says that it is enough."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import numpy as np

from topple.analysis.verdict.check import Check
from topple.balance.settle import contact_candidates
from topple.common.progress import checkpoint
from topple.fixes.editable import EditableSolid, KnownMassError
from topple.fixes.method import Fix, Trial
from topple.fixes.target import target_deg, target_rise_deg
from topple.geometry.arrays import Floats

SPARE_DEG = 0.3  # Aim this far past the target ...
_WINDOW_DEG = (0.05, 0.8)  # ... and stop between these.
MOST_SPARE_DEG = 2.0
HOPELESS_DEG = 2.0  # What is estimated to fall short by more than this is tried only once, for its angle.
_MOST_TRIALS = 10
_AZIMUTHS = np.radians(np.arange(0, 360, 7.5))
HEADINGS = np.column_stack([np.cos(_AZIMUTHS), np.sin(_AZIMUTHS)])
_ROCKS = 9


def attempt(fix: Fix, editable: EditableSolid, may_rock: bool = True) -> Trial:
    """Apply a fix. The trial is checked only when its angle is asked for."""
    checkpoint()
    return Trial(fix, fix.apply(editable), may_rock)


def find_size(
    make: Callable[[float], Fix], editable: EditableSolid, low: float, guess: float, high: float, may_rock: bool = True
) -> Trial:
    """Return the least fix `make(size)` that reaches the target, if the angle grows with size; else the best seen."""
    trials = {guess: attempt(make(guess), editable, may_rock)}
    size = guess
    while len(trials) < _MOST_TRIALS and not _WINDOW_DEG[0] <= trials[size].spare <= _WINDOW_DEG[1]:
        low, high = (size, high) if trials[size].spare < SPARE_DEG else (low, size)
        if low in trials and high in trials:
            below, above = trials[low].spare, trials[high].spare
            size = low + (high - low) * min(max((SPARE_DEG - below) / (above - below or 1), 0.15), 0.85)
        else:  # Step out from the guess, and go to the end of the range if twice is not enough.
            end = high if size == low else low
            size += (end - size) * (0.1, 0.35, 1.0)[min(len(trials), 3) - 1]
        if size in trials or low >= high:
            break
        trials[size] = attempt(make(size), editable, may_rock)
    reaching = [size for size, trial in trials.items() if trial.reaches]
    return trials[min(reaching)] if reaching else max(trials.values(), key=lambda trial: trial.spare)


def first_good(trials: Iterable[Trial]) -> Trial | None:
    """Return the first that reaches the target without going far past it; else whichever comes nearest."""
    seen = []
    for trial in trials:
        if trial.reaches and trial.spare <= MOST_SPARE_DEG:
            return trial
        seen.append(trial)
    return min(seen, key=lambda trial: (not trial.reaches, abs(trial.spare)), default=None)


def first_reaching(trials: Iterable[Trial]) -> Trial | None:
    """Return the first that reaches the target, however far past it; else the best."""
    best = None
    for trial in trials:
        if trial.reaches:
            return trial
        best = trial if best is None or trial.spare > best.spare else best
    return best


def attempts(fixes: Iterable[Fix], editable: EditableSolid) -> Iterator[Trial]:
    """Yield a trial of each fix when it is asked for, but none twice, and none that would cut a part of known mass."""
    seen = set[Fix]()
    for fix in fixes:
        if fix not in seen:
            seen.add(fix)
            with suppress(KnownMassError):
                yield attempt(fix, editable)


def aim_deg(check: Check) -> float:
    """Return the angle for an estimate to aim at: past the target, and past what the doubts could take away."""
    likeliest, least = check.result.tip_angle_deg, check.least_tip_angle_deg
    return target_deg(check) + SPARE_DEG + (likeliest - least if likeliest and least else 0)


def tip_angle_estimator(check: Check) -> Callable[[Floats, Floats], Floats]:
    """Return a function from other centres of mass (n, 3) and masses (n) to tip angles (n), to compare with the aim.

    A push is harder or easier to meet with another centre or mass, and the angles allow for that.
    """
    rock_deg = 0 if check.result.tests else check.body.settings.lean_limit_deg  # Rocking earns nothing in a test.
    by_heading = heading_angle_estimator(check, max(rock_deg, 0.5))

    def angles(centres: Floats, grams: Floats) -> Floats:
        blocks = np.array_split(centres, len(centres) // 500 + 1)
        tip: Floats = np.concatenate([by_heading(block).min(axis=1) for block in blocks])
        return tip - target_rise_deg(check, grams, centres[:, 2])

    return angles


def heading_angle_estimator(check: Check, rock_deg: float) -> Callable[[Floats], Floats]:
    """Return a function from centres of mass (n, 3) to the tilt that topples the body in each of `HEADINGS` (n, 48).

    It is quick because the vertex that touches after some rocking, up to `rock_deg`, does not depend on the centre.
    """
    body, limit = check.body, math.radians(rock_deg)
    points = contact_candidates(body.outer_points, np.array([0, 0, -1.0]), limit) + body.centre
    rocks = limit * np.linspace(0.03, 1, _ROCKS) ** 2
    reach, level = np.empty((2, len(HEADINGS), _ROCKS))
    for index, heading in enumerate(HEADINGS):
        ahead = points[:, :2] @ heading
        touching = (np.outer(np.sin(rocks), ahead) - np.outer(np.cos(rocks), points[:, 2])).argmax(axis=1)
        reach[index], level[index] = ahead[touching], points[touching, 2]
    is_new = np.diff(reach, axis=1, prepend=-np.inf) != 0
    rocked = np.maximum.accumulate(np.where(is_new, np.append(0, rocks[1:]), 0), axis=1)

    def angles(centres: Floats) -> Floats:
        checkpoint()
        psi = np.arctan2(reach - (centres[:, :2] @ HEADINGS.T)[..., None], centres[:, 2, None, None] - level)
        degrees: Floats = np.degrees((psi - rocked).max(axis=2))
        return degrees

    return angles
