"""Solving a study for the mass of the weight that is given as "?"."""

from dataclasses import replace

from topple.analysis.mass.body import make_body
from topple.analysis.mass.sharing import settings_for_each
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.unknown_mass import count_unknown, with_mass
from topple.analysis.verdict.check import check_model
from topple.analysis.verdict.mass_range import MassRange, find_mass_range
from topple.common.errors import ToppleError
from topple.studies.source import Source
from topple.studies.study import Study


def solve_for_mass(study: Study, source: Source) -> MassRange | None:
    """Return the masses that will do for the object that carries the weight; None if there are none."""
    if count_unknown(study.settings) > 1:
        raise ToppleError("Only one mass can be solved for at a time; give the other weights a number.")
    return _range_in_pose(study, source)


def given_mass(study: Study, grams: float) -> Study:
    """Return the study with that mass in place of "?"."""
    return replace(study, settings=with_mass(study.settings, grams))


def _range_in_pose(study: Study, source: Source) -> MassRange | None:
    mesh, models = source.mesh_of(study), source.models_of(study)

    def own(name: str | None, grams: float) -> Settings:
        return settings_for_each(mesh, models, with_mass(study.settings, grams))[name]

    carriers = [
        name
        for name, model in models.items()
        if make_body(model, own(name, 1)).weights != make_body(model, own(name, 0)).weights
    ]
    if not carriers:
        raise ToppleError("The weight of ? goes with a part that is left out; switch that part on.")
    model = models[carriers[0]]
    model.hull()  # Every trial then settles on the hull alone.
    return find_mass_range(lambda grams: check_model(model, own(carriers[0], grams)).result)
