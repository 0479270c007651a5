"""Creatures as a generator makes them: closed parts that are pushed into one another."""

import numpy as np
import trimesh


def creature(seed):
    """The 11 parts of an animal of about 2,000 triangles: a body, neck, head, tail, two ears, a snout and four legs."""
    random = np.random.default_rng(seed)
    long, wide, deep, high = random.uniform([25, 10, 10, 25], [45, 18, 16, 50])

    def ball(centre, radii, subdivisions):
        unit = trimesh.creation.icosphere(subdivisions)
        return trimesh.Trimesh(unit.vertices * radii + centre, unit.faces)

    def limb(start, end, radius):
        return trimesh.creation.cylinder(radius, segment=[start, end], sections=16)

    head = np.array([long, 0, high]) + random.uniform([5, -8, 10], [25, 8, 30])
    parts = [ball([0, 0, high], [long, wide, deep], 3), ball(head, random.uniform(8, 12, 3), 2)]
    parts.append(limb([0.7 * long, 0, high], head, 4))
    parts.append(limb(head, head + np.array([16, 0, -4]), 3))
    parts.append(limb([-0.8 * long, 0, high], [-long - 25, *random.uniform([-10, 15], [10, 60])], 2))
    parts += [ball(head + np.array([0, side, 8]), [2, 3, 6], 1) for side in (-5, 5)]
    for hip in np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) * [0.55 * long, 0.45 * wide]:
        parts.append(limb([*hip, high], [*(hip + random.normal(0, 4, 2)), 0], random.uniform(2.5, 4)))
    return parts
