import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cad_files import Step
from shapes import box
from topple import ToppleError
from topple.files.read import parse_mesh, read_mesh

pytest.importorskip("cascadio")

SMALL, BIG = box((10, 10, 10)), box((50, 50, 50))
WAYS_TO_HIDE = {
    "style": lambda step, body: step.hide(step.styled(body)),
    "layer": lambda step, body: step.hide(step.add(f"PRESENTATION_LAYER_ASSIGNMENT('#2','',({body}))")),
    "every face": lambda step, body: step.hide(*map(step.styled, step.faces[body])),
}


def parse(step):
    return parse_mesh(step.text().encode(), ".step")


def test_parts_have_the_names_of_their_products():
    step = Step()
    table, frame, leg = step.product("Table"), step.product("Frame"), step.product("Leg", step.solid(*SMALL))
    step.place(step.product("Top", step.solid(*BIG)), table, "NAUO1")
    step.place(frame, table, "NAUO2")
    step.place(leg, frame)
    step.place(leg, frame, "7")
    assert sorted(parse(step).part_names) == ["Leg", "Leg 2", "Top"]


@pytest.mark.parametrize("way", WAYS_TO_HIDE)
def test_a_hidden_body_is_left_out_and_reported(way):
    step = Step()
    tool = step.solid(*BIG)
    step.product("Block", step.solid(*SMALL), tool)
    WAYS_TO_HIDE[way](step, tool)
    mesh = parse(step)
    assert np.ptp(mesh.vertices, axis=0) == pytest.approx([10, 10, 10])
    assert (mesh.part_names, mesh.confidence) == (["Block"], "exact")
    assert mesh.notes == ("Hidden bodies are left out; the file has 1.",)


def test_a_hidden_part_of_an_assembly_is_left_out_unless_nothing_remains():
    step = Step()
    whole, shown = step.product("Whole"), step.solid(*SMALL)
    jig = step.product("Jig", step.solid(*BIG))
    step.place(jig, whole)
    step.place(step.product("Block", shown), whole)
    step.hide(jig[1])
    assert parse(step).part_names == ["Block"]
    step.hide(step.styled(shown))
    with pytest.raises(ToppleError, match="hidden"):
        parse(step)


def test_a_hidden_face_is_a_doubt_and_curves_are_reported():
    step = Step()
    body = step.solid(*SMALL)
    step.product("Block", body)
    step.hide(step.styled(step.faces[body][0]))
    step.add(f"GEOMETRIC_CURVE_SET('',({step.add(f'CIRCLE($,{step.origin},5.)')}))")
    mesh = parse(step)
    assert (mesh.notes[0], mesh.confidence) == ("Sets of curves are left out; the file has 1.", "uncertain")


def test_a_solid_with_no_boundary_representation_is_reported_as_a_doubt():
    step = Step()
    block = step.add(f"BLOCK('',{step.origin},50.,50.,50.)")
    step.product("Block", step.solid(*SMALL), step.add(f"CSG_SOLID('',{block})"))
    mesh = parse(step)
    assert np.ptp(mesh.vertices, axis=0) == pytest.approx([10, 10, 10])
    assert ("CSG" in mesh.notes[0], mesh.confidence) == (True, "uncertain")


@pytest.mark.parametrize("kind", ["FACETED_BREP(", "CLOSED_SHELL("])
def test_a_body_that_is_lost_with_a_missing_entity_is_a_doubt(kind):
    step = Step()
    whole = step.product("Whole")
    step.place(step.product("Lost", step.solid(*BIG)), whole)
    step.place(step.product("Block", step.solid(*SMALL)), whole)
    index = next(index for index, each in enumerate(step.entities) if kind in each)
    step.entities[index] = ""
    mesh = parse(step)
    assert (mesh.part_names, mesh.confidence) == (["Block"], "uncertain")
    assert f"entity #{index + 1} is missing" in mesh.notes[0]


def test_a_missing_style_and_numbers_in_text_are_no_doubt():
    step = Step()
    body = step.solid(*SMALL)
    step.product("Screw #9000", body)
    step.add(f"STYLED_ITEM('',(#9001),{body}) /* was #9002 */")
    mesh = parse(step)
    assert (mesh.part_names, mesh.notes, mesh.confidence) == (["Screw #9000"], (), "exact")


def test_the_child_process_finds_a_topple_that_is_not_installed(tmp_path):
    """A `topple` that cannot be imported comes first on the path, and only main.py puts the real one before it."""
    (tmp_path / "topple.py").write_text("raise ImportError")
    step = Step()
    step.product("Block", step.solid(*SMALL))
    (tmp_path / "block.step").write_text(step.text())
    command = [sys.executable, Path(__file__).parents[2] / "main.py", "check", tmp_path / "block.step", "--json"]
    done = subprocess.run(command, env={**os.environ, "PYTHONPATH": str(tmp_path)}, capture_output=True, check=True)
    assert json.loads(done.stdout)["volume"] == pytest.approx(1000)


def test_a_body_has_its_colour(tmp_path):
    step = Step()
    step.product("Red", red := step.solid(*SMALL))
    step.product("Plain", step.solid(*BIG))
    style = step.add("COLOUR_RGB('',1.,0.2,0.)")
    for pattern in (
        "FILL_AREA_STYLE_COLOUR('',{})",
        "FILL_AREA_STYLE('',({}))",
        "SURFACE_STYLE_FILL_AREA({})",
        "SURFACE_SIDE_STYLE('',({}))",
        "SURFACE_STYLE_USAGE(.BOTH.,{})",
        "PRESENTATION_STYLE_ASSIGNMENT(({}))",
        f"STYLED_ITEM('',({{}}),{red})",
        f"MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',({{}}),{step.space})",
    ):
        style = step.add(pattern.format(style))
    (tmp_path / "a.step").write_text(step.text())
    mesh = read_mesh(tmp_path / "a.step")
    assert (mesh.only(["Red"]).appearance().colours == (255, 51, 0)).all()
    assert not mesh.only(["Plain"]).appearance().is_coloured.any()
