import itertools

import numpy as np
import pytest

from model_files import collada, source
from shapes import box
from topple import ToppleError
from topple.files.omissions import UNPLACED
from topple.files.read import parse_mesh

BOX = '<instance_geometry url="#box"/>'
CENTIMETRES = '<asset><unit meter="0.01"/></asset>'


def geometry(name, vertices, surfaces="", asset=""):
    return f"""<library_geometries><geometry id="{name}">{asset}<mesh>{source(f"{name}-points", vertices)}
    <vertices><input semantic="POSITION" source="#{name}-points"/></vertices>{surfaces}</mesh></geometry>
    </library_geometries>"""


def parse(nodes, libraries=""):
    return parse_mesh(collada(nodes, '<unit meter="0.001"/><up_axis>Z_UP</up_axis>', libraries), ".dae")


@pytest.mark.parametrize("ways", list(itertools.product([1, -1], repeat=3)))
def test_holes_in_a_polygon_may_wind_either_way(ways):
    square = np.array([[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]])
    vertices = np.concatenate([square * 10, square * 2 + [1, 0, 1], square * 3 + [5, 0, 5]])
    rings = [" ".join(map(str, range(4 * n, 4 * n + 4)[::way])) for n, way in enumerate(ways)]
    holed = "<polygons><input semantic='VERTEX'/><ph><p>{}</p><h>{}</h><h>{}</h></ph></polygons>".format(*rings)
    mesh = parse('<node><instance_geometry url="#plate"/></node>', geometry("plate", vertices, holed))
    a, b, c = mesh.vertices[mesh.faces.T]
    areas = np.cross(b - a, c - a)[:, 1] / 2 * -ways[0]
    assert (areas.sum(), areas.min() >= 0) == (pytest.approx(100 - 4 - 9), True)


@pytest.mark.parametrize(("method", "scale"), [("", 2), ('method="NORMALIZED"', 2), ('method="RELATIVE"', 2.75)])
def test_morph_weights(method, scale):
    vertices = box()[0]
    morph = f"""<library_controllers><controller id="morph"><morph source="#box" {method}>
    <source id="names"><IDREF_array>double triple</IDREF_array></source>{source("weights", [[0.5], [0.25]])}
    <targets><input semantic="MORPH_TARGET" source="#names"/><input semantic="MORPH_WEIGHT" source="#weights"/>
    </targets></morph></controller></library_controllers>"""
    targets = geometry("double", vertices * 2) + geometry("triple", vertices * 3)
    mesh = parse('<node><instance_controller url="#morph"/></node>', targets + morph)
    assert (mesh.vertices, mesh.notes) == (pytest.approx(vertices * scale), ())


def test_a_unit_on_a_node_replaces_the_outer_one():
    move = "<translate>1 0 0</translate>"
    mesh = parse(
        f"<node>{move}<node>{CENTIMETRES}{move}<node>{CENTIMETRES}<node>{move}{BOX}</node></node></node></node>"
    )
    assert (mesh.units, mesh.vertices) == ("mm", pytest.approx(box()[0] * 10 + [21, 0, 0]))


def test_a_geometry_keeps_its_own_unit():
    triangle = "<triangles><input semantic='VERTEX'/><p>0 1 2</p></triangles>"
    library = geometry("own", np.eye(3), triangle, '<asset><unit meter="1"/></asset>')
    mesh = parse(f'<node>{CENTIMETRES}<instance_geometry url="#own"/></node>', library)
    assert mesh.vertices == pytest.approx(np.eye(3) * 1000)


def test_an_up_axis_on_a_node_is_turned_to_that_of_the_document():
    mesh = parse(f"<node><asset><up_axis>Y_UP</up_axis></asset><translate>0 7 0</translate>{BOX}</node>")
    x, y, z = box()[0].T
    assert (mesh.up, mesh.vertices) == ("z", pytest.approx(np.column_stack([x, -z, y + 7])))


def test_curves_and_unplaced_meshes_are_reported():
    curves = geometry("wire", np.eye(3), "<lines><p>0 1</p></lines>") + '<geometry id="path"><spline/></geometry>'
    mesh = parse(f'<node>{BOX}<instance_geometry url="#wire"/><instance_geometry url="#path"/></node>', curves)
    assert mesh.notes == ("Splines and sets of lines are left out; the file has 2.",)
    assert parse(f"<node>{BOX}</node>", curves).notes == (f"{UNPLACED} are left out; the file has 1.",)


def test_a_version_before_1_4_is_called_old_and_not_damaged():
    with pytest.raises(ToppleError, match=r"before version 1\.4"):
        parse_mesh(b'<?xml version="1.0"?><COLLADA version="1.3.1"><library type="GEOMETRY"/></COLLADA>', ".dae")
