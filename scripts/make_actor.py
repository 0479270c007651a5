"""Make the animated sample, a skinned figure that waves, and bows until it falls. make_samples.py calls it."""

import json
import math
import struct

import numpy as np

import sample_colours
from topple.geometry.appearance import to_linear

# Each bone's parent, and its place at rest: in millimetres, with z up and the face towards -y.
BONES = {
    "Root": (None, (0, 0, 0)),
    "Waist": ("Root", (0, 0, 38)),
    "Neck": ("Waist", (0, 0, 62)),
    "Left arm": ("Waist", (12, 0, 56)),
    "Right arm": ("Waist", (-12, 0, 56)),
}
# For each clip and bone: an axis, and pairs of a time and the degrees about it.
CLIPS = {
    "Bow": {
        "Waist": ((1, 0, 0), [(0, 0), (0.3, 4), (1.2, 58), (1.7, 78), (2.1, 78), (3, 0)]),
        "Neck": ((1, 0, 0), [(0, 0), (1.7, -20), (2.1, -20), (3, 0)]),
        "Left arm": ((1, 0, 0), [(0, 0), (1.7, -105), (2.1, -105), (3, 0)]),
        "Right arm": ((1, 0, 0), [(0, 0), (1.7, -105), (2.1, -105), (3, 0)]),
    },
    "Wave": {
        "Right arm": ((0, 1, 0), [(0, 0), (0.5, 125), (0.8, 95), (1.1, 125), (1.4, 95), (2, 0)]),
        "Waist": ((0, 1, 0), [(0, 0), (0.5, 8), (1.4, 8), (2, 0)]),
    },
}
TO_GLTF = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def smoothstep(low, high, values):
    share = ((values - low) / (high - low)).clip(0, 1)
    return share**2 * (3 - 2 * share)


def skin(name, vertices):
    """The four bones of each vertex, and their weights. An arm is rigid; the body bends at the waist and the neck."""
    joints, weights = np.zeros((len(vertices), 4), "<u2"), np.zeros((len(vertices), 4), "<f4")
    if name in BONES:
        joints[:, 0], weights[:, 0] = list(BONES).index(name), 1
    else:
        waist, neck = smoothstep(27, 47, vertices[:, 2]), smoothstep(58, 64, vertices[:, 2])
        joints[:, :3], weights[:, :3] = (0, 1, 2), np.column_stack([1 - waist, waist - neck, neck])
    return joints, weights


def actor_glb(parts):
    """The bytes of the GLB, given the vertices and faces of each part by its name."""
    blob, views, accessors = bytearray(), [], []

    def add(rows, kind):
        rows = np.ascontiguousarray(rows, kind).reshape(len(rows), -1)
        views.append({"buffer": 0, "byteOffset": len(blob), "byteLength": rows.nbytes})
        blob.extend(rows.tobytes() + bytes(-rows.nbytes % 4))
        shape = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[rows.shape[1]]
        limits = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        component = {"<f4": 5126, "<u2": 5123}[kind]
        accessors.append(
            {"bufferView": len(views) - 1, "componentType": component, "count": len(rows), "type": shape, **limits}
        )
        return len(accessors) - 1

    names, places = list(BONES), {name: TO_GLTF @ at / 1000 for name, (_, at) in BONES.items()}
    nodes = [
        {"name": f"{name} bone", "translation": (places[name] - places.get(parent, 0)).tolist()}
        for name, (parent, _) in BONES.items()
    ]
    for name, (parent, _) in BONES.items():
        if parent:
            nodes[names.index(parent)].setdefault("children", []).append(names.index(name))
    binds = np.tile(np.eye(4), (len(names), 1, 1))
    binds[:, 3, :3] = -np.array(list(places.values()))
    meshes = []
    for name, (vertices, faces) in parts.items():
        joints, weights = skin(name, vertices)
        attributes = {
            "POSITION": add(vertices @ TO_GLTF.T / 1000, "<f4"),
            "COLOR_0": add(to_linear(sample_colours.actor(name, vertices) / 255), "<f4"),
            "JOINTS_0": add(joints, "<u2"),
            "WEIGHTS_0": add(weights, "<f4"),
        }
        meshes.append({"primitives": [{"attributes": attributes, "indices": add(faces.ravel(), "<u2"), "material": 0}]})
        nodes.append({"name": name, "mesh": len(meshes) - 1, "skin": 0})
    animations = []
    for clip, bones in CLIPS.items():
        samplers = []
        for axis, keys in bones.values():
            halves = [math.radians(degrees) / 2 for _, degrees in keys]
            turns = [[*(TO_GLTF @ axis * math.sin(half)), math.cos(half)] for half in halves]
            samplers.append({"input": add([time for time, _ in keys], "<f4"), "output": add(turns, "<f4")})
        channels = [
            {"sampler": index, "target": {"node": names.index(bone), "path": "rotation"}}
            for index, bone in enumerate(bones)
        ]
        animations.append({"name": clip, "samplers": samplers, "channels": channels})
    document = {
        "asset": {"version": "2.0", "generator": "Topple"},
        "scenes": [{"nodes": [0, *range(len(names), len(nodes))]}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
        "skins": [{"joints": list(range(len(names))), "inverseBindMatrices": add(binds, "<f4")}],
        "animations": animations,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(blob)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(blob), b"BIN") + blob
    return struct.pack("<4s2I", b"glTF", 2, 12 + len(chunks)) + chunks
