"""Trip warnings for exoskeletons: arrays in, arrays out; no socket, clock or device."""

from tripcore.codes import Level, Reason
from tripcore.errors import InputError
from tripcore.terrain.intrinsics import Intrinsics
from tripcore.walk import Walk

__version__ = "0.1.0"
__all__ = ["InputError", "Intrinsics", "Level", "Reason", "Walk"]
