"""`tripcore.Controller`: builds the core from its settings."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from tripcore.controller.calls import Calls
from tripcore.controller.core import FASTEST_BELT
from tripcore.errors import InputError
from tripcore.gait.ground_frame import GroundFrame
from tripcore.gait.predictors import make_predictor
from tripcore.gait.profile import Profile
from tripcore.pose.calibration import Calibration
from tripcore.pose.locator import Locator
from tripcore.risk.monitor import Monitor
from tripcore.stored import PathLike
from tripcore.terrain.paper import PaperMap
from tripcore.terrain.terrain_map import TerrainMap

BeltSpeed = float | Sequence[float] | None


def _belt_velocity(belt_speed: BeltSpeed) -> tuple[float, float] | None:
    if belt_speed is None:
        return None
    given = np.asarray(belt_speed)
    if given.dtype.kind not in "fiu" or given.shape not in ((), (2,)):
        raise InputError(f"belt_speed must be a speed or an (x, y) velocity, not {belt_speed!r}")
    x, y = map(float, given if given.ndim else (0 - float(given), 0))
    if not math.hypot(x, y) <= FASTEST_BELT:
        raise InputError(f"belt_speed must be at most {FASTEST_BELT:g} m/s, not {belt_speed}")
    return x, y


def _profile(source: Profile | PathLike) -> Profile:
    return source if isinstance(source, Profile) else Profile.load(source)


class Controller(Calls):
    """Feet and depth frames in, verdicts out. Metres, seconds, z up; not for two threads at once.

    Args:
        belt_speed: m/s toward -x, or the belt's (x, y) velocity; 0 overground; None to estimate.
        belt_rectangle: x0, y0, x1, y1 of the belt in the feed's frame. Nothing outside is mapped.
        predictor: "paper" is the published method; "remote" takes another computer's forecasts.
        checker: "paper" fills voxels from every pixel and checks the landing's column alone.
        profile: the gait to start from, in place of the population prior.
        profiles: others to switch to with `select_profile`.
        calibration: where the camera sits on the body or among its markers.
        shoe_length, sensitivity, advice_limits: see docs/warnings.md.
    """

    def __init__(
        self,
        belt_speed: BeltSpeed = None,
        *,
        belt_rectangle: tuple[float, float, float, float] | None = None,
        predictor: Literal["default", "paper", "remote"] = "default",
        checker: Literal["default", "paper"] = "default",
        profile: Profile | PathLike | None = None,
        profiles: Sequence[Profile | PathLike] = (),
        calibration: Calibration | PathLike | None = None,
        shoe_length: float | None = None,
        sensitivity: float | None = None,
        advice_limits: tuple[float, float, float] | None = None,
    ) -> None:
        velocity = _belt_velocity(belt_speed)
        first = None if profile is None else _profile(profile)
        others = [_profile(source) for source in profiles]
        if not (calibration is None or isinstance(calibration, Calibration)):
            calibration = Calibration.load(calibration)
        super().__init__(
            GroundFrame(velocity),
            None if predictor == "remote" else make_predictor(predictor, first, others),
            Locator(calibration),
            monitor=Monitor(checker, shoe_length, sensitivity, advice_limits),
            terrain=(PaperMap if checker == "paper" else TerrainMap)(belt_rectangle),
            profile_count=len(others),
        )
        # `Controller(**options)` starts as this one did, with no file to be read again.
        self.options: dict[str, Any] = {
            "belt_speed": velocity,
            "belt_rectangle": belt_rectangle,
            "predictor": predictor,
            "checker": checker,
            "profile": first,
            "profiles": others,
            "calibration": calibration,
            "shoe_length": shoe_length,
            "sensitivity": sensitivity,
            "advice_limits": advice_limits,
        }

    def set_belt_speed(self, belt_speed: BeltSpeed) -> None:
        self._set_belt(_belt_velocity(belt_speed))

    @property
    def prior_name(self) -> str:
        """Of the population prior that the predictor runs on; empty if it needs none."""
        uses_one = self.options["predictor"] == "default"
        return (self.options["profile"] or Profile()).prior_name if uses_one else ""

    def profile(self) -> Profile:
        """The current walker's gait, with all that has been learned so far."""
        if self.predictor is None:
            raise InputError("this controller has no predictor, so it has learned no profile")
        learned: Profile = self.predictor.profile()
        return learned
