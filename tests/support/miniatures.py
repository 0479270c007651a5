"""A miniature on a raft and supports, built from primitives as resin slicers build them."""

import numpy as np
from manifold3d import Manifold, OpType

from shapes import arrays, together


def rod(start, end, radius, end_radius=None, sides=12):
    x, y, z = step = np.subtract(end, start)
    length = np.linalg.norm(step)
    upright = Manifold.cylinder(length, radius, end_radius or radius, sides)
    return upright.rotate((0, np.degrees(np.arccos(z / length)), np.degrees(np.arctan2(y, x)))).translate(start)


def union(solids):
    return Manifold.batch_boolean(list(solids), OpType.Add)


def knight():
    """A figure on a round base, and its thin spear."""
    body = [
        Manifold.cylinder(2.5, 12, 12, 48),
        *(rod((x, 0, 1), (x / 2, 0, 16), 2, sides=20) for x in (-4, 4)),
        Manifold.sphere(6, 40).scale((1, 0.7, 1.3)).translate((0, 0, 20)),
        Manifold.sphere(3, 32).translate((0, 0, 30)),
        rod((3, 0, 24), (11, 0, 20), 1.4, sides=20),
    ]
    return [union(body), rod((10.5, 0, 8), (10.5, 0, 40), 0.5, sides=18)]


def tilted(solids, degrees=(40, 10, 0), lift=5):
    turned = [each.rotate(degrees) for each in solids]
    return [each.translate((0, 0, lift - union(turned).bounding_box()[2])) for each in turned]


def supports_for(solids, spacing=3.0, radius=0.5, has_raft=True, has_balls=False, seed=0):
    """Feet, pillars, joints, tips and braces under the overhangs that can be seen from the floor."""
    vertices, faces = together(*map(arrays, solids))
    corners, random = vertices[faces], np.random.default_rng(seed)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    weights = areas * (normals[:, 2] < -0.5 * areas)
    whole, made, knees = union(solids), [], []
    for face in random.choice(len(faces), 300, p=weights / weights.sum()):
        point, out = random.dirichlet([1, 1, 1]) @ corners[face], normals[face] / areas[face]
        knee = point + 2 * out
        foot = knee * [1, 1, 0]
        if any(np.linalg.norm((knee - other)[:2]) < spacing for other in knees):
            continue
        if not (rod(foot, knee, 1.3 * radius) ^ whole).is_empty():
            continue
        made += [rod(foot, foot + np.array([0, 0, 1.5]), 1.5, radius), rod(foot + np.array([0, 0, 0.3]), knee, radius)]
        made += [Manifold.sphere(1.02 * radius, 12).translate(knee), rod(knee, point - 0.2 * out, radius, 0.3 * radius)]
        made += [Manifold.sphere(0.55 * radius, 8).translate(point)] if has_balls else []
        for other in knees:
            if np.linalg.norm((knee - other)[:2]) < 1.5 * spacing and (top := min(knee[2], other[2]) - 1) > 6:
                brace = rod((*knee[:2], top - 3), (*other[:2], top), 0.7 * radius, sides=6)
                made += [brace] if (brace ^ whole).is_empty() else []
        knees.append(knee)
    raft = union(Manifold.cylinder(0.8, 2, 2.8, 16).translate((x, y, 0)) for x, y, _ in knees).hull()
    return [*made, raft] if has_raft else made
