from typing import Literal, NamedTuple

from tripcore.codes import Level, Reason
from tripcore.terrain.ahead import GroundAhead
from tripcore.walk import Floats

class Advice(NamedTuple):
    length: float
    width: float
    clearance: float

class Hazard(NamedTuple):
    foot: Literal["left", "right"]
    probability: float
    contact_in: float
    x: float
    y: float
    height: float

class Foot:
    predicted: bool
    swinging: bool
    landing: Floats
    landing_cov: Floats
    landing_in: float
    toe_off_in: float
    heel_strike_in: float
    toe_clearance: float
    free_length: float
    risk: float
    advice: Advice

class Verdict:
    level: Level
    reasons: Reason
    time: float
    left: Foot
    right: Foot
    hazard: Hazard | None
    ground: GroundAhead
    stop: bool
    belt_velocity: Floats
    walker: int
    plan: int
