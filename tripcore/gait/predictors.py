"""Predictors by name."""

from collections.abc import Callable, Sequence

from tripcore.errors import InputError
from tripcore.gait.adaptive import AdaptivePredictor
from tripcore.gait.paper import PaperPredictor
from tripcore.gait.predictor import Predictor
from tripcore.gait.profile import Profile

PREDICTORS: dict[str, Callable[[Sequence[Profile]], Predictor]] = {
    "default": AdaptivePredictor,
    "paper": PaperPredictor,
}


def make_predictor(
    name: str = "default", profile: Profile | None = None, profiles: Sequence[Profile] = ()
) -> Predictor:
    """It starts with `profile`, which is number 0. `profiles` are numbered from 1."""
    if name not in PREDICTORS:
        raise InputError(f"there is no predictor '{name}': choose {' or '.join(PREDICTORS)}")
    everyone = [Profile() if profile is None else profile, *profiles]
    if not all(isinstance(each, Profile) for each in everyone):
        raise InputError("a gait profile must be a Profile: read a file with Profile.load")
    return PREDICTORS[name](everyone)
