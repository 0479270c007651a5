"""Animated models, put together without any of Topple's code."""

import math

import numpy as np

from model_files import Gltf
from shapes import box


def about_z(degrees):
    half = math.radians(degrees) / 2
    return [0, 0, math.sin(half), math.cos(half)]


def clip(gltf, name, *channels):
    """Each channel is a node, a path, the times, the values, and perhaps the interpolation."""
    samplers = [
        {"input": gltf.array(times), "output": gltf.array(values), "interpolation": (*kind, "LINEAR")[0]}
        for _, _, times, values, *kind in channels
    ]
    targets = [{"sampler": i, "target": {"node": each[0], "path": each[1]}} for i, each in enumerate(channels)]
    return {"name": name, "samplers": samplers, "channels": targets}


def crane(*clips):
    """A GLB with y up: a post of 0.2 × 1 × 0.2 m, and on it, as node 1, an arm of 0.1 × 1 × 0.1 m.

    Without clips, it has "Lower", in which the arm turns by 90 degrees towards -x in 2 s, and "Still".
    """
    gltf = Gltf()
    post, arm = box((0.2, 1, 0.2), (-0.1, 0, -0.1)), box((0.1, 1, 0.1), (-0.05, 0, -0.05))
    growth = {"targets": [{"POSITION": gltf.array(arm[0] * [0, 1, 0])}]}
    clips = clips or [
        ("Lower", (1, "rotation", [0, 2], [about_z(0), about_z(90)])),
        ("Still", (1, "scale", [0, 0.5], [[1, 1, 1]] * 2)),
    ]
    return gltf.glb(
        meshes=[{"primitives": [gltf.primitive(post)]}, {"primitives": [gltf.primitive(arm) | growth]}],
        nodes=[{"name": "Post", "mesh": 0, "children": [1]}, {"name": "Arm", "mesh": 1, "translation": [0, 1, 0]}],
        animations=[clip(gltf, *each) for each in clips],
    )


def crane_centre(arm_middle, arm_volume=0.01):
    return (0.04 * np.array([0, 0.5, 0]) + arm_volume * np.array(arm_middle)) / (0.04 + arm_volume)
