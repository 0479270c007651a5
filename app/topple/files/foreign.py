"""STEP and FBX, read by compiled libraries in a process of their own, which may crash or be cancelled."""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from topple.common.choices import MILLIMETRES, UP_AXES
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.files.gltf import read_gltf
from topple.files.refusals import MAX_DEPTH, cut_off, damaged, needs_extra
from topple.files.scene import Node, Shape, flatten
from topple.geometry.mesh import Mesh, check_triangle_count
from topple.geometry.triangulation import triangulate

_LONGEST_SECONDS = 600
_LIBRARIES = {"STEP": "cascadio", "FBX": "ufbx"}
_FBX_AXES = ("x", "-x", "y", "-y", "z", "-z")
_alive: list[object] = []  # ufbx 0.0.5 crashes when its objects are freed, so they never are.


def read_step(data: bytes) -> Mesh:
    if b"END-ISO-10303" not in data[-2000:].upper():
        raise cut_off("it lacks the last line of a STEP file")
    return _read_apart("STEP", data)


def read_fbx(data: bytes) -> Mesh:
    return _read_apart("FBX", data)


def _read_apart(kind: str, data: bytes) -> Mesh:
    if not find_spec(_LIBRARIES[kind]):
        raise needs_extra(kind)
    with tempfile.TemporaryDirectory(prefix="topple-") as folder:
        source, answer = Path(folder, "source"), Path(folder, "answer")
        source.write_bytes(data)
        command, quiet = [sys.executable, "-P", "-m", __name__, kind], subprocess.DEVNULL
        with subprocess.Popen(command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet) as child:
            try:
                _wait(child)
            finally:
                child.kill()
        if child.returncode:
            raise damaged(f"the {kind} reader cannot make sense of it")
        outcome: Mesh | ToppleError = pickle.loads(answer.read_bytes())
    if isinstance(outcome, ToppleError):
        raise outcome
    return outcome


def _wait(child: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + _LONGEST_SECONDS
    while child.poll() is None:
        checkpoint()
        if time.monotonic() > deadline:
            raise ToppleError(f"Reading it passed the limit of {_LONGEST_SECONDS // 60} minutes; export it as STL.")
        time.sleep(0.01)


def _convert_step(data: bytes) -> Mesh:
    import cascadio

    # With this angle between facets, a cylinder keeps 99.9% of its volume.
    scene = cascadio.load(data, "step", tol_linear=0.01, tol_angular=0.15, tol_relative=True)
    if not scene:
        raise damaged("the STEP reader finds no shape in it")
    mesh = read_gltf(scene)
    return replace(mesh, vertices=mesh.vertices * 1000, units="mm", up="z", up_declared=False)


def _convert_fbx(data: bytes) -> Mesh:
    import ufbx

    limits = {"ignore_animation": True, "ignore_embedded": True, "node_depth_limit": MAX_DEPTH}
    scene = ufbx.load_memory(data, evaluate_skinning=True, **limits)
    _alive.extend([scene, settings := scene.settings, nodes := list(scene.nodes)])
    size = settings.unit_meters * 1000
    units = next((name for name, mm in MILLIMETRES.items() if abs(mm / size - 1) < 1e-6), None)
    shown = [(node, node.mesh) for node in nodes if node.visible and node.mesh]
    _alive.append(shown)
    check_triangle_count(sum(mesh.num_triangles for _, mesh in shown))
    placed = []
    for node, mesh in shown:
        _alive.append(posed := mesh.skinned_position)
        _alive.append(lists := (posed.values, posed.indices, mesh.faces))
        points, corners, polygons = (np.array(list(each)) for each in lists)
        matrix = np.eye(4)
        if mesh.skinned_is_local:
            matrix[:3] = np.array(node.geometry_to_world).T
        matrix[:3] *= 1 if units else size
        if len(polygons):
            placed.append(Node(node.name, matrix, [Shape(points, triangulate(points, corners, polygons[:, 1]))]))
    up = dict(enumerate(_FBX_AXES)).get(int(settings.axes.up))
    return flatten(placed, units=units or "mm", up=up or "y", up_declared=up in UP_AXES)


def _serve(kind: str) -> None:
    outcome: Mesh | ToppleError
    try:
        outcome = (_convert_step if kind == "STEP" else _convert_fbx)(Path("source").read_bytes())
    except ToppleError as error:
        outcome = error
    Path("answer").write_bytes(pickle.dumps(outcome))
    os._exit(0)


if __name__ == "__main__":
    _serve(sys.argv[1])
