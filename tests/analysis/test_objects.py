from dataclasses import replace

import pytest

from shapes import box, leaning
from topple import ToppleError
from topple.analysis.settings.declared import Settings
from topple.geometry.arrays import concatenate_meshes
from topple.geometry.mesh import Mesh, Part
from topple.geometry.print_objects import PrintObject, PrintSetup
from topple.studies.edits import edit_study
from topple.studies.evaluate import evaluate_study
from topple.studies.source import Source
from topple.studies.study import Study

SETUP = PrintSetup(source="the project", material="PETG", wall_mm=1.3, infill_percent=100)


def evaluate(other=None, **options):
    meshes = [box((20, 20, 20), (200, 0, 0)), leaning(30)]
    parts = tuple(Part(name, len(meshes[i][1]), group=i) for i, name in enumerate(("Block", "Leaner")))
    objects = PrintObject("Block", 0, SETUP), PrintObject("Leaner", 1, replace(SETUP, **other or {"material": "ABS"}))
    source = Source(Mesh(*concatenate_meshes(meshes), parts, objects=objects))
    return evaluate_study(edit_study(Study(None, Settings()), source, options), source).result


def test_each_object_has_its_own_verdict_and_the_least_stable_leads():
    result = evaluate()
    assert (result.object, [(each.object, each.verdict) for each in result.objects]) == (
        "Leaner",
        [("Block", "stands"), ("Leaner", "tips")],
    )
    assert replace(result, objects=[]) == result.objects[1]
    assert evaluate(object_name="Block").stands
    assert evaluate(together=True).objects == []
    with pytest.raises(ToppleError, match="its objects are: Block, Leaner"):
        evaluate(object_name="Blok")


@pytest.mark.parametrize(
    ("options", "density", "wall"),
    [
        ({}, 1.27, 1.3),
        ({"material": "PLA"}, 1.24, 1.3),
        ({"wall_mm": 2}, 1.27, 2),
        ({"ignore_project": True}, 1.24, None),
    ],
)
def test_the_user_beats_the_project_which_beats_the_default(options, density, wall):
    block = evaluate(**options).objects[0]
    assert (block.mass_g, block.wall_mm) == (pytest.approx(8 * density), wall)
    assert block.settings_from == ("the project" if wall else None)


def test_a_weight_goes_to_the_object_that_it_is_on():
    plain, weighted = evaluate().objects, evaluate(weights=[(5, (210, 10, 10))]).objects
    assert [a.mass_g - b.mass_g for a, b in zip(weighted, plain, strict=True)] == pytest.approx([5, 0])


def test_objects_keep_their_filaments_when_taken_together():
    assert evaluate(together=True).mass_g == pytest.approx(8 * 1.27 + 36 * 1.04)


def test_objects_that_are_printed_differently_say_so_when_taken_together():
    thick = {"wall_mm": 2}
    assert "all weighed with those of Block" in " ".join(evaluate(thick, together=True).warnings)
    assert "weighed with" not in " ".join(evaluate(thick, together=True, wall_mm=1).warnings + evaluate(thick).warnings)
