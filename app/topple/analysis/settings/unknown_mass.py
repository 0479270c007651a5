"""The weight whose mass is given as "?", to be solved for."""

from dataclasses import replace

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import UNKNOWN
from topple.common.errors import ToppleError


def count_unknown(settings: Settings) -> int:
    """Return how many weights have no mass yet."""
    weights = (*settings.weights, *(each.weight for each in settings.weights_on_parts))
    return sum(grams == UNKNOWN for grams, _ in weights)


def refuse_unknown(settings: Settings) -> None:
    """Raise ToppleError if a weight has no mass yet."""
    if count_unknown(settings):
        raise ToppleError("Only a check solves for a mass of ?; find the limit with that, and give it as a number.")


def with_mass(settings: Settings, grams: float) -> Settings:
    """Return the settings with that mass in place of "?"."""
    return replace(
        settings,
        weights=[(grams if own == UNKNOWN else own, at) for own, at in settings.weights],
        part_weights=[(part, (grams if own == UNKNOWN else own, at)) for part, (own, at) in settings.weights_on_parts],
    )
