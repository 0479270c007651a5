"""A GLB export keeps the colours where the surface is the original's."""

import io

import numpy as np
import PIL.Image
import trimesh

import topple
from shapes import box
from topple.files.read import read_mesh


def test_a_texture_stays_in_place_and_a_base_has_none(tmp_path):
    vertices, faces = box((10, 10, 100), (-5, -5, 0))
    text = "# up: z\nmtllib a.mtl\nusemtl skin\n"
    text += "".join(f"v {x} {y} {z}\nvt 0.5 {z / 100}\n" for x, y, z in vertices)
    (tmp_path / "a.obj").write_text(text + "".join(f"f {a}/{a} {b}/{b} {c}/{c}\n" for a, b, c in faces + 1))
    (tmp_path / "a.mtl").write_text("newmtl skin\nmap_Kd a.png\n")
    PIL.Image.new("RGB", (2, 2), "red").save(tmp_path / "a.png")
    topple.fix(tmp_path / "a.obj", method="base", min_angle_deg=15, output=tmp_path / "fixed.glb")
    mesh = read_mesh(tmp_path / "fixed.glb")
    own, corners = mesh.appearance(), mesh.vertices[mesh.faces] * 1000
    is_textured, depths = own.texture_of_face == 0, corners[..., 1].max() - corners[..., 1]
    assert [each.data for each in own.textures] == [(tmp_path / "a.png").read_bytes()]
    assert is_textured[depths.min(axis=1) < 50].all()
    assert np.allclose(own.uvs[is_textured, :, 1], depths[is_textured] / 100, atol=1e-3)
    assert (is_base := np.abs(corners[..., 0]).max(axis=1) > 6).any()
    assert not is_textured[is_base].any()
    other = trimesh.load(io.BytesIO((tmp_path / "fixed.glb").read_bytes()), file_type="glb")
    images = [each.visual.material.baseColorTexture for each in other.geometry.values()]
    assert [image.getpixel((0, 0)) for image in images if image] == [(255, 0, 0)]
