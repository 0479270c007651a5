"""Write the benchmark's meshes into a folder: a lumpy stone, as a scanner would give it."""

import sys
from pathlib import Path

import numpy as np
import trimesh

from topple.files.stl import RECORD
from topple.files.write import encode_model

TRIANGLES = 1_310_000


def stone(triangles, seed=0):
    """A closed grid of latitudes and longitudes, with lumps of three sizes. It is squat, so it stands."""
    rows = round((triangles / 4) ** 0.5)
    columns = 2 * rows
    polar, around = np.meshgrid(
        (np.arange(rows) + 0.5) * np.pi / rows, np.arange(columns) * np.pi / rows, indexing="ij"
    )
    points = np.stack([np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)], -1)
    points = np.vstack([points.reshape(-1, 3), [[0, 0, 1], [0, 0, -1]]])
    waves = np.random.default_rng(seed).normal(size=(9, 3)) * np.repeat([4, 12, 40], 3)[:, None]
    lumps = sum(np.sin(points @ wave) * 0.12 / np.linalg.norm(wave) for wave in waves)
    a = np.arange(rows * columns).reshape(rows, columns)
    b = np.roll(a, -1, axis=1)
    sides = np.stack([a[:-1], a[1:], b[1:], a[:-1], b[1:], b[:-1]], -1).reshape(-1, 3)
    top, bottom = np.full((2, columns), [[a.size], [a.size + 1]])
    faces = np.vstack([np.column_stack([top, a[0], b[0]]), sides, np.column_stack([bottom, b[-1], a[-1]])])
    return (points * (1 + lumps)[:, None] * [50, 40, 22]).astype(np.float32), faces


def write_stl(path, *meshes):
    records = np.zeros(sum(len(faces) for _, faces in meshes), RECORD)
    records["corners"] = np.concatenate([vertices[faces] for vertices, faces in meshes])
    path.write_bytes(bytes(80) + len(records).to_bytes(4, "little") + records.tobytes())


def with_holes(vertices, faces):
    middles, kept = vertices[faces[:, 0]], np.ones(len(faces), bool)
    for centre in middles[np.random.default_rng(1).integers(len(faces), size=20)]:
        kept &= np.linalg.norm(middles - centre, axis=1) > 2
    return vertices, faces[kept]


def main(folder):
    vertices, faces = stone(TRIANGLES)
    write_stl(folder / "large.stl", (vertices, faces))
    mesh = trimesh.Trimesh(vertices, faces, process=False)
    mesh.export(folder / "large.obj", header="up: z")
    mesh.export(folder / "large.ply")
    mesh.export(folder / "text.stl", file_type="stl_ascii")
    (folder / "large.3mf").write_bytes(encode_model(".3mf", {"Model": (vertices, faces)}))
    lump, lump_faces = stone(TRIANGLES // 4, seed=2)
    messy = with_holes(*stone(TRIANGLES * 3 // 4)), with_holes(lump / 2 + np.float32([10, 0, 20]), lump_faces)
    write_stl(folder / "messy.stl", *messy)
    write_stl(folder / "small.stl", stone(6000))
    write_stl(folder / "medium.stl", stone(60_000))
    write_stl(folder / "huge.stl", stone(10 * TRIANGLES))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
