"""Verdicts, tip angles and pose probabilities beside MuJoCo's, on the samples, random bodies and uneven feet.

Each argument, a MODEL, adds a scan or a figure, which is put down in the two likeliest ways that it rests.
MuJoCo gets only the hull's points, the centre of mass and the inertia. Turning is damped, as Topple's bodies
have no momentum. Exits 1 if the agreement is worse than docs/measurements.md says.
"""

import sys
from pathlib import Path

import mujoco
import numpy as np
import trimesh
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import topple
from topple.common.assets import RESOURCES

G, STEP_SECONDS, LEAN_LIMIT_DEG = 9.81, 0.001, 10
SLOW, QUICK = 12, 2.5  # Dampings. With the lesser, the swing from foot to foot carries a body over a little sooner.
RANDOM_BODIES, UNEVEN_BODIES, DROPS, WITH_POSES = 35, 16, 400, 10


class World:
    """The body, scaled to a metre across, on a floor that does not let it slide."""

    def __init__(self, vertices, result):
        size = np.linalg.norm(result.size)
        self.points = (vertices[ConvexHull(vertices).vertices] - result.center_of_mass) / size
        inertia = np.array(result.inertia) / result.volume / size**2
        terms = " ".join(map(str, inertia[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]))
        self.model = mujoco.MjModel.from_xml_string(
            f"""<mujoco><option timestep="{STEP_SECONDS}" cone="elliptic" impratio="10" integrator="implicitfast"/>
            <default><geom friction="50" solref="0.002 1" solimp="0.99 0.999 0.0001"/></default>
            <asset><mesh name="hull" vertex="{" ".join(map(str, self.points.ravel()))}"/></asset>
            <worldbody><geom type="plane" size="9 9 1"/><body><freejoint/><geom type="mesh" mesh="hull"/>
            <inertial pos="0 0 0" mass="1" fullinertia="{terms}"/>
            </body></worldbody></mujoco>"""
        )
        self.data = mujoco.MjData(self.model)

    @property
    def down(self):
        return Rotation.from_quat(self.data.qpos[3:], scalar_first=True).inv().apply([0, 0, -1])

    def put_down(self, turn, damping=SLOW):
        self.model.dof_damping[3:] = damping
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[:] = [0, 0, -turn.apply(self.points)[:, 2].min(), *turn.as_quat(scalar_first=True)]
        self.rest(0, 0)
        return self.down

    def rest(self, tilt_deg, azimuth):
        tilt = np.radians(tilt_deg)
        self.model.opt.gravity[:] = (
            G * np.sin(tilt) * np.cos(azimuth),
            G * np.sin(tilt) * np.sin(azimuth),
            -G * np.cos(tilt),
        )
        start = self.down
        for _ in range(120):
            before = self.down
            mujoco.mj_step(self.model, self.data, 500)
            if degrees_between(before, self.down) < 0.002 or (
                tilt_deg and degrees_between(start, self.down) > 2 * LEAN_LIMIT_DEG
            ):
                break

    def tip_angle(self, suspect, most):
        """The least over 24 directions from the `suspect` one, as a valley may be narrow; then finer ones."""
        start, down = self.data.qpos.copy(), self.down

        def falls(tilt_deg, azimuth):
            self.data.qpos[:], self.data.qvel[:] = start, 0
            self.rest(tilt_deg, azimuth)
            return degrees_between(down, self.down) > LEAN_LIMIT_DEG

        least, weakest = most, suspect
        for offsets in (np.arange(0, 360, 15), [-10, -5, 5, 10]):
            for azimuth in weakest + np.radians(offsets):
                if falls(least - 0.1, azimuth):
                    low, weakest = 0.0, azimuth
                    while least - low > 0.05:
                        middle = (low + least) / 2
                        low, least = (low, middle) if falls(middle, azimuth) else (middle, least)
        return least


def degrees_between(one, other):
    return np.degrees(2 * np.arcsin(min(np.linalg.norm(one - other) / 2, 1)))


def bodies():
    for path in sorted((RESOURCES / "samples").glob("*.stl")):
        yield path.stem, trimesh.load_mesh(path)
    for seed in range(RANDOM_BODIES):  # A cloud of points above a nearly level few, which are its feet.
        chance = np.random.default_rng(seed)
        feet = chance.normal(size=(7, 3)) * [9, 9, 0.3]
        above = chance.uniform(-1, 1, (12, 3)) * [14, 14, 20] + [*chance.normal(size=2) * 6, 30]
        yield f"random {seed}", trimesh.convex.convex_hull(np.vstack([feet, above]))


def uneven_bodies():
    for seed in range(UNEVEN_BODIES):  # Three to six feet of unequal length, square or round, under a tall body.
        chance = np.random.default_rng(1000 + seed)
        turns = np.linspace(0, 2 * np.pi, chance.integers(3, 7), endpoint=False)
        foot = trimesh.creation.icosphere(2, 2) if seed % 2 else trimesh.creation.box([3, 3, 3])
        places = np.column_stack([15 * np.cos(turns), 11 * np.sin(turns), chance.exponential(0.15, len(turns))])
        above = chance.uniform(-1, 1, (12, 3)) * [9, 9, 15] + [0, 0, chance.uniform(30, 90)]
        yield f"uneven {seed}", trimesh.convex.convex_hull(np.vstack([above, *(foot.vertices + at for at in places)]))


def given_bodies(paths):
    for path in paths:
        mesh = trimesh.load_mesh(path)
        for number, pose in enumerate(topple.poses((mesh.vertices, mesh.faces))[:2], 1):
            turn = Rotation.align_vectors([0, 0, -1], pose.down)[0]
            yield (
                f"{Path(path).stem} {number}",
                trimesh.Trimesh(turn.apply(np.array(mesh.vertices)), mesh.faces, process=False),
            )


def pose_gap(world, poses):
    """The largest difference between a pose's probability and its share of the drops."""
    ends = np.array([world.put_down(turn, QUICK) for turn in Rotation.random(DROPS, rng=0)])
    nearest = (ends @ np.array([pose.down for pose in poses]).T).argmax(axis=1)
    return np.abs(np.bincount(nearest, minlength=len(poses)) / DROPS - [pose.probability for pose in poses]).max()


def main():
    agreed, angle_gaps, pose_gaps = [], [], []
    print(
        "| Body | Topple | MuJoCo | Tip angle | Simulated | Largest gap in a pose's chance |\n|---|---|---|---|---|---|"
    )
    for index, (name, mesh) in enumerate([*bodies(), *uneven_bodies(), *given_bodies(sys.argv[1:])]):
        result = topple.check((mesh.vertices, mesh.faces))
        world = World(np.array(mesh.vertices), result)
        stays = degrees_between(world.put_down(Rotation.identity()), np.array([0, 0, -1])) <= LEAN_LIMIT_DEG
        angle = (
            world.tip_angle(np.arctan2(*result.fall_direction[1::-1]), (result.tip_angle_deg or 0) + 5)
            if stays
            else None
        )
        verdict = "tips" if angle is None else "stands" if angle >= 5 else "precarious"
        agreed.append(verdict == result.verdict)
        if angle is not None and result.tip_angle_deg is not None:
            angle_gaps.append(abs(angle - result.tip_angle_deg))
        if with_poses := index < WITH_POSES:
            pose_gaps.append(pose_gap(world, topple.poses((mesh.vertices, mesh.faces))))
        angles = " | ".join("" if each is None else f"{each:.2f}°" for each in (result.tip_angle_deg, angle))
        print(
            f"| {name} | {result.verdict} | {verdict} | {angles} | {f'{pose_gaps[-1]:.3f}' if with_poses else ''} |",
            flush=True,
        )
    print(f"Verdicts agree on {sum(agreed)} of {len(agreed)}.")
    print(f"Tip angles of {len(angle_gaps)}: median gap {np.median(angle_gaps):.2f}°, largest {max(angle_gaps):.2f}°.")
    print(f"Within 0.3°: {sum(gap <= 0.3 for gap in angle_gaps)} of {len(angle_gaps)}.")
    print(f"Poses of {len(pose_gaps)}: median gap {np.median(pose_gaps):.3f}, largest {max(pose_gaps):.3f}.")
    sys.exit(int(np.mean(agreed) < 0.9 or np.quantile(angle_gaps, 0.95) > 0.3 or np.median(pose_gaps) > 0.05))


if __name__ == "__main__":
    main()
