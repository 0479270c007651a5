"""Compare the mass, centre and inertia of robots with MuJoCo's, at rest and in random poses. Arguments are URDF files.

MuJoCo reads the same file without its shapes, so links that have no <inertial> are switched off in Topple.
"""

import math
import sys
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np

import topple
from topple.files.read import read_mesh

POSES = 5
MOST_MM, MOST_SHARE = 1e-3, 1e-5


def peer_model(path):
    """Return MuJoCo's model of a URDF, with every link as a body of its own."""
    robot = ElementTree.parse(path).getroot()
    for parent in (robot, *robot.findall("link")):
        for each in [each for each in parent if each.tag in ("visual", "collision", "mujoco")]:
            parent.remove(each)
    ElementTree.SubElement(ElementTree.SubElement(robot, "mujoco"), "compiler", fusestatic="false")
    return mujoco.MjModel.from_xml_string(ElementTree.tostring(robot, "unicode"))


def peer_figures(model, values):
    """Return the mass, centre and inertia in SI units, given the joints' values in degrees and metres."""
    data = mujoco.MjData(model)
    for name, value in values.items():
        is_hinge = model.joint(name).type[0] == mujoco.mjtJoint.mjJNT_HINGE
        data.joint(name).qpos = math.radians(value) if is_hinge else value
    mujoco.mj_kinematics(model, data)
    mujoco.mj_comPos(model, data)
    arms, turns, masses = data.xipos - data.subtree_com[0], data.ximat.reshape(-1, 3, 3), model.body_mass
    spread = (arms.T * masses) @ arms
    own = np.einsum("nij,nj,nkj->ik", turns, model.body_inertia, turns)
    return masses.sum(), data.subtree_com[0], own + np.trace(spread) * np.eye(3) - spread


def compare(path):
    """Print the largest gaps over a robot's poses, and return whether they are within the limits."""
    mesh, model, random, gaps = read_mesh(path), peer_model(path), np.random.default_rng(0), []
    weighed, drivers = [part.name for part in mesh.parts if part.inertial], [j for j in mesh.joints if not j.mimic]
    for pose in range(POSES):
        values = {each.name: random.uniform(each.low, each.high) if pose else each.rest for each in drivers}
        result = topple.check(path, joints=values, only=weighed)
        kilograms, centre, inertia = peer_figures(model, result.joints)
        mass_gap = abs(result.mass_g / 1000 / kilograms - 1)
        inertia_gap = np.abs(result.inertia_kg_m2 - inertia).max() / np.abs(inertia).max()
        gaps.append((1000 * math.dist(result.center_of_mass, centre), mass_gap, inertia_gap))
    mm, mass_gap, inertia_gap = np.max(gaps, axis=0)
    print(
        f"{path.name}: {len(weighed)} links, {len(mesh.joints)} joints, {kilograms:.4g} kg; "
        f"centre {mm:.1e} mm, mass {mass_gap:.1e}, inertia {inertia_gap:.1e}",
        flush=True,
    )
    return mm < MOST_MM and max(mass_gap, inertia_gap) < MOST_SHARE


if __name__ == "__main__":
    agreed = [compare(Path(each)) for each in sys.argv[1:]]
    sys.exit(not all(agreed) if agreed else "Name one or more URDF files.")
