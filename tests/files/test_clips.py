import math

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

import topple
from animated_files import about_z, clip, crane, crane_centre
from cad_files import Fbx
from model_files import Gltf, collada
from shapes import box
from topple.geometry.keyframes import Track, Tracks
from topple.geometry.transforms import decompose_matrix, quaternion_matrices

TIMES = np.array([0.2, 0.5, 1.4, 2.0])


@pytest.mark.parametrize("time", [0, 0.2, 0.33, 0.5, 1.9, 2.0, 3.0])
def test_tracks_agree_with_scipy(time):
    chance, held = np.random.default_rng(0), np.clip(time, 0.2, 2)
    values, slopes, turns = chance.normal(size=(4, 3)), chance.normal(size=(4, 3)), Rotation.random(4, rng=1)
    cubic = np.stack([slopes, values, slopes], axis=1)
    tracks = [Track(3, TIMES, values), Track(0, TIMES, values, "STEP"), Track(1, TIMES, cubic, "CUBICSPLINE")]
    step, spline, rest, linear = Tracks(np.full((4, 3), 7.0), tracks).at(time)
    assert step == pytest.approx(values[np.searchsorted(TIMES, held, "right") - 1])
    assert spline == pytest.approx(CubicHermiteSpline(TIMES, values, slopes)(held))
    assert (rest, linear) == (
        pytest.approx([7] * 3),
        pytest.approx([np.interp(time, TIMES, each) for each in values.T]),
    )
    turned = Tracks(np.zeros((1, 4)), [Track(0, TIMES, turns.as_quat())], are_rotations=True).at(time)
    assert quaternion_matrices(turned)[0] == pytest.approx(Slerp(TIMES, turns)(held).as_matrix(), abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_a_matrix_is_taken_apart_and_put_together_again(seed):
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([Rotation.random(rng=seed).as_matrix() * [2, (-1) ** seed, 0.5], [1, 2, 3]])
    translation, quaternion, scale = decompose_matrix(matrix)
    assert np.column_stack([quaternion_matrices(quaternion[None])[0] * scale, translation]) == pytest.approx(matrix[:3])


def test_the_rest_pose_is_the_default_and_says_that_there_are_clips(read):
    result = read(".glb", crane())
    assert (result.animations, result.animation) == (["Lower", "Still"], None)
    assert result.center_of_mass == pytest.approx(crane_centre([0, 1.5, 0]), abs=1e-6)
    assert "2 animation clips" in result.warnings[0]


@pytest.mark.parametrize("animation", ["Lower", "lower", 1, "1"])
def test_a_clip_is_chosen_by_name_or_number(read, animation):
    result = read(".glb", crane(), animation=animation, time_s=2, only=["Arm"])
    assert (result.animation, result.center_of_mass) == ("Lower", pytest.approx([-0.5, 1, 0], abs=1e-6))
    assert "as a statue" in result.warnings[0]


def test_morph_weights_and_a_parents_motion(read):
    data = crane(("Grow", (1, "weights", [0, 1], [0, 1]), (0, "translation", [0, 1], [[0, 0, 0], [4, 0, 0]])))
    assert read(".glb", data, time_s=0.5).center_of_mass == pytest.approx(
        np.add(crane_centre([0, 1.75, 0], 0.015), [2, 0, 0])
    )


def test_a_skin_blends_its_joints(read):
    gltf, (vertices, faces) = Gltf(), box((1, 2, 1))
    weights = [[1 - y / 4, y / 4, 0, 0] for y in vertices[:, 1]]
    skinned = gltf.primitive(
        (vertices, faces), JOINTS_0=gltf.array([[0, 1, 0, 0]] * 8, "<u2"), WEIGHTS_0=gltf.array(weights)
    )
    data = gltf.glb(
        meshes=[{"primitives": [skinned]}],
        nodes=[{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"children": [2]}, {}],
        skins=[{"joints": [1, 2]}],
        animations=[clip(gltf, "", (2, "translation", [0, 1], [[0, 0, 0], [0, 4, 0]]))],
    )
    result = read(".glb", data, animation="Clip 1", time_s=1)
    assert (result.size, result.center_of_mass) == (pytest.approx([1, 4, 1]), pytest.approx([0.5, 2, 0.5]))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"animation": "Run"}, "are: Lower, Still"),
        ({"animation": 3}, "are: Lower, Still"),
        ({"time_s": 1}, "needs a clip"),
        ({"animation": 1, "time_s": 2.5}, "is 2 s long"),
        ({"animation": 1, "time_s": -1}, "is 2 s long"),
    ],
)
def test_an_unknown_clip_or_time_is_refused(read, options, said):
    with pytest.raises(topple.ToppleError, match=said):
        read(".glb", crane(), **options)


@pytest.mark.parametrize(
    "channel",
    [
        (1, "rotation", [0, 1], [about_z(0), [math.nan] * 4]),
        (1, "rotation", [1, 0.5], [about_z(0)] * 2),
        (1, "rotation", [0, 1], [about_z(0)] * 3),
        (9, "rotation", [0, 1], [about_z(0)] * 2),
        (1, "rotation", [0, 1], [about_z(0)] * 2, "WOBBLY"),
    ],
)
def test_damaged_keyframes_refuse_their_clip_alone(read, tmp_path, channel):
    data = crane(("Bad", channel), ("Good", (1, "scale", [0, 0.1], [[1, 1, 1]] * 2)))
    assert read(".glb", data).stands
    assert read(".glb", data, animation="Good").stands
    with pytest.raises(topple.ToppleError, match="'Bad' cannot be used"):
        read(".glb", data, animation="Bad")
    (tmp_path / "crane.glb").write_bytes(data)
    assert [(bool(each.error), len(each.frames)) for each in topple.frames(tmp_path / "crane.glb")] == [
        (True, 0),
        (False, 4),
    ]


def test_collada_says_that_its_clips_are_not_read(read):
    animated = collada(
        libraries='<library_animations><animation><channel source="#a" target="b"/></animation></library_animations>'
    )
    assert "only its rest pose" in " ".join(read(".dae", animated).warnings)


def test_fbx_takes_move_nodes_skins_and_blend_shapes(read):
    pytest.importorskip("ufbx")
    fbx, top = Fbx(), np.flatnonzero(box()[0][:, 2] > 0)
    node = fbx.box("Block")
    geometry, still, bone = node + 1, fbx.node("Still"), fbx.node("Bone")
    fbx.skin(geometry, [(still, range(8), 0.5), (bone, top, 0.5)])
    fbx.take("Stretch", bone, "Lcl Translation", "Z", [1, 3], [0, 40])
    fbx.take("Swell", fbx.blend_shape(geometry, top, (0, 0, 30)), "DeformPercent", "DeformPercent", [0, 1], [0, 100])
    fbx.take("Turn", fbx.box("Loose", properties={"Lcl Translation": "100,0,0"}), "Lcl Rotation", "Z", [0, 1], [0, 180])
    assert read(".fbx", fbx.text()).animations == ["Stretch", "Swell", "Turn"]
    assert read(".fbx", fbx.text(), animation=1, time_s=1, only=["Block"]).size == pytest.approx([20, 30, 70])
    assert read(".fbx", fbx.text(), animation=2, time_s=0.5, only=["Block"]).size == pytest.approx([20, 30, 75])
    assert read(".fbx", fbx.text(), animation=3, time_s=0.5, only=["Loose"]).center_of_mass == pytest.approx(
        [85, 10, 30]
    )
