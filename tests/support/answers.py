"""Asking for a result, and comparing two, for the laws."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout

from hypothesis import assume
from pytest import approx

import topple
from drawn_settings import as_arguments
from topple.cli import main
from topple.common.choices import MILLIMETRES
from topple.studies.document import Document
from topple.studies.evaluate import evaluate_study, open_study


def asked(written, mix):
    """Return the result as a dict, or None if it is refused with a reason."""
    try:
        return topple.check(written.model, **written.needs | mix).to_dict()
    except topple.ToppleError as error:
        print(f"Refused {mix}: {error}")  # pytest shows this if the law fails.
        return None


def answered(written, mix):
    """Return the result as a dict. A mix that is refused is no example of a law, so another is drawn."""
    assume(result := asked(written, mix))
    return result


def opened(written, mix):
    """Return the window's model of it, checked."""
    return Document(evaluate_study(*open_study(written.model, written.needs | mix)))


def after_edit(written, mix, changes):
    """Return the result, as a dict, after the changes are made in the window."""
    document = opened(written, mix)
    document.edit(changes)
    return document.job()().result.to_dict()


def command(*arguments):
    """Return the command's exit code, and the object that it prints with --json."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = main([*map(str, arguments), "--json"])
    assert "report" not in err.getvalue(), err.getvalue()
    return code, json.loads(out.getvalue() or "null")


def arguments_for(written, mix):
    files = [*written.model, "--together"] if isinstance(written.model, list) else [written.model]
    return [*files, *as_arguments(written.needs | mix)]


def bodies(result):
    """Return the result of each object, or the one result."""
    return result["objects"] or [result]


def parts_table(result):
    return {row["part"]: row for body in bodies(result) for row in body["part_figures"]}


def grams_of(result, part):
    """Return what a part weighs, with all its shells; 0 if it is not listed."""
    rows = [row for body in bodies(result) for row in body["part_figures"] if row["part"].split(": Shell")[0] == part]
    return sum(row["mass_g"] for row in rows)


def in_mm(result, point):
    return [each * MILLIMETRES[result["units"]] for each in point]


def assert_alike(found, expected, share=1e-6, degrees=1e-3, in_place=True):
    """Assert that each body has the same mass, angles and verdict and, if `in_place`, the same centre."""
    assert found, "It was refused."
    assert len(bodies(found)) == len(bodies(expected))
    in_order = (sorted(bodies(each), key=lambda body: body["volume"]) for each in (found, expected))
    for one, other in zip(*in_order, strict=True):
        assert one["mass_g"] == approx(other["mass_g"], rel=share)
        assert (one["tip_angle_deg"] or 0) == approx(other["tip_angle_deg"] or 0, abs=degrees)
        is_on_the_line = other["tip_angle_deg"] in (approx(at, abs=degrees) for at in (0, other["min_angle_deg"]))
        assert one["verdict"] == other["verdict"] or is_on_the_line
        if in_place:
            within = share * max(in_mm(other, other["size"]))
            assert in_mm(one, one["center_of_mass"]) == approx(in_mm(other, other["center_of_mass"]), abs=within)


def roughly(result):
    """Return the tolerances for `assert_alike` where the triangles differ. A print's core is sampled."""
    return {"share": 0.01, "degrees": 0.3} if result["wall_mm"] else {"share": 1e-4, "degrees": 0.02}
