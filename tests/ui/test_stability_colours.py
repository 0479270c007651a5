import base64
import json
import struct
import zlib

import numpy as np
import pytest
from OpenGL import GL
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from driving import click
from pixels import is_clay, pixels
from shapes import box, write
from topple.ui.preferences import Preferences
from topple.ui.stability_tab.markers import MARKERS
from topple.ui.stability_tab.welcome import sample_path

RED, GREEN = (200, 40, 40, 255), (40, 160, 40, 255)


def png(top, bottom, width=8):
    rows = np.repeat(np.array([top, bottom], np.uint8), 32, axis=0)[:, None].repeat(width, axis=1)
    buffer = QBuffer()
    QImage(rows.tobytes(), width, 64, QImage.Format.Format_RGBA8888).save(buffer, "PNG")
    return bytes(buffer.data().data())


def textured_post(path, image, lean=0.0, **material):
    """A glTF box, y up, with the top of the image at its top."""
    corners = np.array([(x, y, z) for x in (0, 0.02) for y in (0, 0.06) for z in (0, 0.02)], np.float32)
    corners[:, 0] += lean * corners[:, 1]
    quads = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)], np.uint32)
    uv = np.column_stack([np.full(8, 0.5), 0.95 - 15 * corners[:, 1]]).astype(np.float32)
    arrays = [(corners, "VEC3", 5126), (uv, "VEC2", 5126), (quads[:, [0, 1, 2, 0, 2, 3]].ravel(), "SCALAR", 5125)]

    def uri(data):
        return "data:application/octet-stream;base64," + base64.b64encode(data).decode()

    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, **material}],
        "textures": [{"source": 0}],
        "images": [{"name": "skin", "uri": uri(image)}],
        "buffers": [{"uri": uri(each.tobytes()), "byteLength": each.nbytes} for each, _, _ in arrays],
        "bufferViews": [{"buffer": n, "byteLength": each.nbytes} for n, (each, _, _) in enumerate(arrays)],
        "accessors": [
            {"bufferView": n, "count": len(each), "type": shape, "componentType": kind}
            for n, (each, shape, kind) in enumerate(arrays)
        ],
    }
    path.write_text(json.dumps(document))
    return path


def has_hue(image, colour):
    """Where the colour is, in any light that leaves it recognisable."""
    wanted = np.array(colour[:3])
    brightness = image @ wanted / (wanted @ wanted)
    return (np.abs(image - brightness[..., None] * wanted).max(axis=-1) < 22) & (np.abs(brightness - 0.8) < 0.3)


def drawn(tab):
    tab.view.bar.hidden = set(MARKERS)
    tab.view.redraw()
    tab.view.viewport.show_detail()
    return pixels(tab.view.viewport.grabFramebuffer())


def assert_red_over_green(image, least=2000):
    red, green = (np.nonzero(has_hue(image, each))[0] for each in (RED, GREEN))
    assert min(len(red), len(green)) > least
    assert red.mean() < green.mean()


def test_a_texture_is_drawn_upright_and_gives_way_to_clay(tab, tmp_path):
    tab.check_for_picture([textured_post(tmp_path / "post.gltf", png(RED, GREEN))], {})
    assert_red_over_green(drawn(tab))
    menu = tab.view.bar.show_menu.menu()
    menu.popup(tab.mapToGlobal(tab.rect().center()))
    click(menu, menu.actionGeometry(tab.view.bar.clay).center())
    assert not has_hue(drawn(tab), RED).any()
    assert is_clay(drawn(tab)).sum() > 4000
    assert Preferences(tmp_path / "preferences").get("clay", False)


@pytest.mark.parametrize(("mode", "is_there"), [("OPAQUE", True), ("MASK", False), ("BLEND", False)])
def test_alpha_cuts_out_only_where_the_material_says_so(tab, tmp_path, mode, is_there):
    image = png((*RED[:3], 0), GREEN, width=3000)
    tab.check_for_picture([textured_post(tmp_path / "post.gltf", image, alphaMode=mode)], {})
    assert (has_hue(drawn(tab), RED).sum() > 2000) == is_there
    assert has_hue(drawn(tab), GREEN).sum() > 2000
    assert [each.pixels.shape for each in tab.view.viewport.item.textures] == [(64, 2048, 4)]


def claiming_to_be_huge(image):
    header = b"IHDR" + struct.pack(">2I", 20_000, 20_000) + image[24:29]
    return image[:12] + header + struct.pack(">I", zlib.crc32(header)) + image[33:]


@pytest.mark.parametrize(("spoil", "said"), [(lambda image: image[:50], "damaged"), (claiming_to_be_huge, "too large")])
def test_a_bad_texture_gets_a_remark_and_a_verdict(tab, tmp_path, spoil, said):
    tab.check_for_picture([textured_post(tmp_path / "post.gltf", spoil(png(RED, GREEN)))], {})
    assert tab.controller.state.check.result.verdict == "stands"
    assert tab.banner.isVisible()
    assert said in tab.banner.message.text()
    assert is_clay(drawn(tab)).sum() > 4000


def test_textures_are_freed_with_their_model(tab, tmp_path):
    tab.check_for_picture([textured_post(tmp_path / "post.gltf", png(RED, GREEN))], {})
    drawn(tab)
    (name,) = tab.view.viewport.item.textures.values()
    tab.check_for_picture([write(tmp_path / "box.stl", box())], {})
    drawn(tab)
    tab.view.viewport.makeCurrent()
    assert not GL.glIsTexture(name)


def test_colours_survive_a_fix_and_its_preview(tab, qtbot, tmp_path):
    from topple.fixes.options import FixOptions
    from topple.ui.stability_tab.fix_page.offers import OfferFinder

    tab.check_for_picture([textured_post(tmp_path / "post.gltf", png(RED, GREEN), lean=0.5)], {})
    before = tab.controller.state
    offer = OfferFinder(before, 10, "software").find("base", FixOptions(), False)
    tab.view.show_special(offer.preview)
    assert_red_over_green(drawn(tab))
    tab.controller.apply_fix(offer.outcome, before.evaluation)
    qtbot.waitUntil(lambda: bool(tab.controller.state.study.steps))
    assert_red_over_green(drawn(tab))
    assert is_clay(drawn(tab)).sum() > 500


def test_the_table_shows_textures(tab, tmp_path):
    (folder := tmp_path / "models").mkdir()
    textured_post(folder / "post.gltf", png(RED, GREEN))
    tab.check_for_picture([folder], {})
    assert_red_over_green(pixels(QImage.fromData(tab.batch.outcomes[0].thumbnails[0])), least=200)


def test_a_moving_frame_has_the_colours_of_the_still_one(tab, qtbot):
    tab.check_for_picture([sample_path("actor")], {"animation": "Bow"})
    state = tab.controller.state
    clip = next(each for each in state.evaluation.source.mesh.clips if each.name == "Bow")
    with qtbot.waitSignal(tab.view.timeline.live.shown) as shown:
        tab.view.timeline.live.show(state.evaluation, state.study, clip)
    still, moving = (np.unique(each.display.still.coat.colours, axis=0) for each in (state, shown.args[0]))
    assert len(still) > 1
    assert np.array_equal(still, moving)
