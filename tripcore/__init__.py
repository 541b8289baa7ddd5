"""Trip warnings for exoskeletons: arrays in, arrays out; no socket, clock or device."""

from tripcore.codes import Ground, Level, Reason
from tripcore.controller.api import Controller
from tripcore.controller.snapshot import Verdict
from tripcore.errors import InputError
from tripcore.terrain.detection import detect
from tripcore.terrain.intrinsics import Intrinsics
from tripcore.walk import Walk
from tripcore.walker.evidence import Match
from tripcore.walker.gallery import Gallery

__version__ = "0.2.0.dev0"
__all__ = [
    "Controller",
    "Gallery",
    "Ground",
    "InputError",
    "Intrinsics",
    "Level",
    "Match",
    "Reason",
    "Verdict",
    "Walk",
    "detect",
]
