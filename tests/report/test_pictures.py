"""The report's drawings of a box, held against closed forms."""

import base64
import io
import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from PIL import Image

from shapes import box

WIDTH, DEPTH, HEIGHT = 20, 30, 60
PIXELS, POLAR_RADIUS = 260, 105
MIDDLE = np.array([PIXELS / 2, PIXELS / 2])
ROUNDING = 0.15  # Pixels; coordinates are written with one decimal.
FOOT = np.array([(x * WIDTH / 2, y * DEPTH / 2, 0) for x, y in itertools.product((-1, 1), repeat=2)])


@pytest.fixture
def pictures(run, tmp_path):
    """The report's four SVG elements: oblique view, side view, footprint and polar plot."""
    trimesh.Trimesh(*box((WIDTH, DEPTH, HEIGHT), at=(7, -40, 3))).export(tmp_path / "box.stl")
    assert run("check", tmp_path / "box.stl", "--report", tmp_path / "box.html").code == 0
    page = (tmp_path / "box.html").read_text(encoding="utf-8")
    return [ElementTree.fromstring(svg) for svg in re.findall(r"<svg.*?</svg>", page)]


def points(svg, css_class):
    return np.array([pair.split(",") for pair in svg.find(f"*[@class='{css_class}']").get("points").split()], float)


def dot(svg, css_class):
    circle = svg.find(f"circle[@class='{css_class}']")
    return np.array([circle.get("cx"), circle.get("cy")], float)


def assert_same_points(found, expected):
    assert len(found) == len(expected)
    assert np.linalg.norm(found[:, None] - expected, axis=2).min(axis=0).max() < ROUNDING


@pytest.mark.parametrize(("index", "azimuth_deg", "elevation_deg"), [(0, -32, 19), (1, -90, 4)])
def test_the_support_polygon_lies_under_the_rendered_box(pictures, index, azimuth_deg, elevation_deg):
    svg, (azimuth, elevation) = pictures[index], np.radians([azimuth_deg, elevation_deg])
    right = [-np.sin(azimuth), np.cos(azimuth), 0]
    down = [np.cos(azimuth) * np.sin(elevation), np.sin(azimuth) * np.sin(elevation), -np.cos(elevation)]
    foot = (FOOT - [0, 0, HEIGHT / 2]) @ np.transpose([right, down])
    half_size = np.abs(foot).max(axis=0)  # The top is the foot's mirror image in the centre.
    scale = PIXELS / (1.16 * 2 * half_size.max())
    assert_same_points(points(svg, "support"), MIDDLE + foot * scale)
    assert_same_points(points(svg, "dashed"), np.array([MIDDLE, MIDDLE + foot.mean(axis=0) * scale]))
    assert dot(svg, "centre") == pytest.approx(MIDDLE, abs=ROUNDING)
    image = Image.open(io.BytesIO(base64.b64decode(svg.find("image").get("href").partition(",")[2])))
    assert image.getbbox() == pytest.approx([*(MIDDLE - half_size * scale), *(MIDDLE + half_size * scale)], abs=2)


def test_the_footprint_is_the_base_with_a_long_side_marked(pictures):
    svg = pictures[2]
    corners = FOOT[:, :2] * 0.8 * PIXELS / DEPTH
    assert_same_points(points(svg, "support"), MIDDLE + corners)
    weak_side = corners[np.sign(corners[:, 0]) == np.sign(points(svg, "weak")[0, 0] - MIDDLE[0])]
    assert_same_points(points(svg, "weak"), MIDDLE + weak_side)
    assert dot(svg, "centre") == pytest.approx(MIDDLE, abs=ROUNDING)


def test_the_polar_plot_gives_the_tip_angle_in_each_direction(pictures):
    svg, outer_deg = pictures[3], 40  # Towards a corner, the box survives 31 degrees.
    assert f"{outer_deg}°" in svg.itertext()
    pixels_per_degree = POLAR_RADIUS / outer_deg
    azimuths = np.radians(np.arange(0, 360, 2))
    directions = np.column_stack([np.cos(azimuths), -np.sin(azimuths)])
    reach = 1 / (np.abs(directions) / [WIDTH / 2, DEPTH / 2]).max(axis=1)  # To where the plumb line leaves the base.
    angles_deg = np.degrees(np.arctan(reach / (HEIGHT / 2)))
    assert_same_points(points(svg, "support"), MIDDLE + directions * angles_deg[:, None] * pixels_per_degree)
    assert_same_points(points(svg, "dashed"), MIDDLE + directions[::3] * 5 * pixels_per_degree)
    weakest = np.abs(dot(svg, "weakest") - MIDDLE)
    assert weakest == pytest.approx([angles_deg.min() * pixels_per_degree, 0], abs=ROUNDING)
