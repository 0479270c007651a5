"""Solving a study for the mass of the weight that is given as "?".

Which pose is the worst depends on the mass. So the range is found for the poses that are known, the worst pose is
sought at each of its ends, and any that fails there joins the known ones.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from topple.analysis.mass.body import make_body
from topple.analysis.mass.sharing import settings_for_each
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.tip_tests import REQUIRED, TipTest
from topple.analysis.settings.unknown_mass import count_unknown, with_mass
from topple.analysis.verdict.check import check_model
from topple.analysis.verdict.mass_range import Limits, MassRange, find_mass_range, greatest_tried, least_near, will_do
from topple.analysis.verdict.result import Result
from topple.common.errors import ToppleError
from topple.studies.source import Source
from topple.studies.study import Study

Trial = Callable[[float], Result]  # Checks one pose with a mass in grams.
_MOST_ROUNDS = 12


def solve_for_mass(study: Study, source: Source) -> MassRange | None:
    """Return the masses that will do for the object that carries the weight; None if there are none."""
    if count_unknown(study.settings) > 1:
        raise ToppleError("Only one mass can be solved for at a time; give the other weights a number.")
    if not study.settings.tests and source.model_of(given_mass(study, 0.0)).has_doors:
        study = _with_tilt_test(study)
    trials = [_trial_of(study, source, 0.0)]

    def worst_known(grams: float) -> Result:
        return least_near(each(grams) for each in trials)

    for _ in range(_MOST_ROUNDS):
        if (found := find_mass_range(worst_known)) is None:
            return None
        ends = found.least, greatest_tried(trials[0](0.0)) if found.most is None else found.most
        if not (failing := [trial for grams in ends if not will_do((trial := _trial_of(study, source, grams))(grams))]):
            return found
        trials.extend(failing)
    raise ToppleError("The worst pose keeps changing with the mass, so no limit was found; set some of the joints.")


def solve_for_limits(study: Study, source: Source) -> Limits:
    """Return the masses for the tests and for the minimum angle, as they are shown. Each has its own worst pose."""

    def rounded(own: Study) -> MassRange | None:
        found = solve_for_mass(own, source)
        return found and found.rounded_inwards()

    angle = rounded(replace(study, settings=replace(study.settings, tests=())))
    return Limits(rounded(study) if study.settings.tests else angle, angle)


def given_mass(study: Study, grams: float) -> Study:
    """Return the study with that mass in place of "?"."""
    return replace(study, settings=with_mass(study.settings, grams))


def _with_tilt_test(study: Study) -> Study:
    """Return the study with its minimum angle as a test, so that an open drawer that would catch it earns nothing."""
    tilt = min(max(study.settings.min_angle_deg, REQUIRED["deg"].low), REQUIRED["deg"].high)
    return replace(study, settings=replace(study.settings, tests=(str(TipTest(tilt, "deg")),)))


def _trial_of(study: Study, source: Source, posed_for_g: float) -> Trial:
    """Return a trial of the pose that the study takes with one mass. Only a search makes that depend on the mass."""
    posed = given_mass(study, posed_for_g)
    mesh, models = source.mesh_of(posed), source.models_of(posed)

    def own(name: str | None, grams: float) -> Settings:
        return settings_for_each(mesh, models, with_mass(study.settings, grams))[name]

    def carries_it(name: str | None) -> bool:
        return make_body(models[name], own(name, 1)).weights != make_body(models[name], own(name, 0)).weights

    if not (carriers := [*filter(carries_it, models)]):
        raise ToppleError("The weight of ? goes with a part that is left out; switch that part on.")
    model = models[carriers[0]]
    model.hull()  # Every trial then settles on the hull alone.
    return cache(lambda grams: check_model(model, own(carriers[0], grams)).result)
