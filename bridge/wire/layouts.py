"""The native messages, slot by slot. Every value is a float64.

This is the definition. Tests hold layouts.pxd, the MATLAB files and docs/messages.md to it.
"""

from dataclasses import dataclass
from enum import IntEnum, IntFlag
from functools import cached_property

VERSION = 1


class Has(IntFlag):
    """Which optional parts of the long feet message are filled in."""

    TOES = 1
    FOOT_ROTATIONS = 2
    PELVIS = 4
    PELVIS_ROTATION = 8
    PELVIS_POSE = PELVIS | PELVIS_ROTATION


class Valid(IntFlag):
    """Which parts of a verdict have a value. The others are 0."""

    SAMPLE = 1
    LEFT = 2
    RIGHT = 4
    HAZARD = 8
    DEPTH = 16
    COMMAND = 32
    LEFT_FREE_LENGTH = 64
    RIGHT_FREE_LENGTH = 128


class Command(IntEnum):
    NONE = 0
    SET_BELT = 1
    ESTIMATE_BELT = 2
    RESET = 3
    LOAD_PROFILE = 4
    MARK = 5
    CONFIRM_GROUND = 6


class Child(IntFlag):
    """The loop's child processes, in the verdict's health fields."""

    CAMERA = 1
    RECORDER = 2
    VIEW = 4
    MARKERS = 8
    FLOOR = 16
    OSC_IN = 32
    OSC_OUT = 64


@dataclass(frozen=True)
class Field:
    name: str
    size: int
    meaning: str


@dataclass(frozen=True)
class Layout:
    name: str
    kind: int
    body: tuple[Field, ...]

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        return (*HEADER, *self.body)

    @cached_property
    def slots(self) -> dict[str, slice]:
        slots, first = {}, 0
        for field in self.fields:
            slots[field.name] = slice(first, first + field.size)
            first += field.size
        return slots

    @cached_property
    def size(self) -> int:
        return sum(field.size for field in self.fields)


def _both(*fields: Field) -> tuple[Field, ...]:
    """The fields for the left foot, then for the right."""
    left = (Field(f"left_{field.name}", field.size, field.meaning) for field in fields)
    right = (Field(f"right_{field.name}", field.size, "as for the left") for field in fields)
    return (*left, *right)


HEADER = (
    Field("kind", 1, "names the message, and reveals the byte order"),
    Field("version", 1, "1"),
    Field("sequence", 1, "a whole number that the sender counts up"),
    Field("time", 1, "s, on the clock of the computer that took the sample"),
)

FEET = Layout("feet", 7301, _both(Field("ankle", 3, "x, y, z")))

LONG_FEET = Layout(
    "long feet",
    7302,
    (
        *FEET.body,
        Field("has", 1, "sum of 1 toes, 2 foot rotations, 4 pelvis, 8 pelvis rotation"),
        *_both(Field("toe", 3, "a toe marker, or the ball of the foot")),
        *_both(Field("rotation", 4, "w, x, y, z; the flat foot has x to the toes and z up")),
        Field("pelvis", 3, "or the trunk: whichever carries the camera"),
        Field("pelvis_rotation", 4, "w, x, y, z; x forward, y left, z up"),
    ),
)

PREDICTION = Layout(
    "prediction",
    7303,
    (
        Field("part", 1, "from 0; all parts of a prediction share `sequence` and `time`"),
        Field("parts", 1, "how many there are, 1 to 34"),
        Field("values", 58, "this part's share of the prediction, padded with 0"),
    ),
)

VERDICT = Layout(
    "verdict",
    7304,
    (
        Field("level", 1, "0 unknown, 1 clear, 2 caution, 3 trip"),
        Field("reasons", 1, "bit mask"),
        *_both(Field("landing", 3, "the ankle once the foot next lies flat")),
        Field("valid", 1, "bit mask of the fields that have a value"),
        Field("stop", 1, "1: no change of step within the limits is safe"),
        *_both(Field("advice", 3, "change of step: longer, further left, higher")),
        *_both(Field("risk", 1, "probability of a contact in the foot's predicted swings")),
        Field("hazard_foot", 1, "1 left, 2 right"),
        Field("hazard_probability", 1, "of the contact that sets the level"),
        Field("hazard_in", 1, "s until that contact"),
        Field("hazard_position", 2, "x, y of that contact"),
        Field("hazard_height", 1, "above the floor; negative for a drop"),
        *_both(
            Field("swinging", 1, "1 in swing, 0 planted"),
            Field("landing_in", 1, "s until the landing; negative once passed"),
            Field("toe_off_in", 1, "s until toe-off, likewise"),
            Field("heel_strike_in", 1, "s until heel strike, likewise"),
            Field("toe_clearance", 1, "least height of the toe in mid-swing"),
            Field("landing_cov", 3, "xx, xy, yy of the landing spot, in square metres"),
        ),
        Field("belt_velocity", 2, "x, y of the belt's surface, m/s"),
        Field("walker", 1, "the gait profile in use; 0 is the population prior"),
        Field("command_number", 1, "`sequence` of the last command"),
        Field("command_accepted", 1, "1 if it was carried out, 0 if refused"),
        Field("feed_age", 1, "s since the sample arrived"),
        Field("depth_age", 1, "s since the newest depth frame in the map was taken"),
        Field("missed_slots", 1, "slots without a verdict so far"),
        Field("compute_time", 1, "s that the previous verdict took"),
        Field("worst_compute_time", 1, "the longest so far"),
        Field("rejected", 1, "datagrams dropped as faulty so far"),
        Field("rejection", 1, "why the last of them was"),
        Field("children", 1, "bit mask of the child processes that should run"),
        Field("children_down", 1, "those of them that are dead or frozen"),
        Field("restarts", 1, "of child processes so far"),
        Field("records_dropped", 1, "by the recorder so far"),
        Field("real_time", 1, "sum of 1 real-time priority, 2 locked memory, 4 pinned core"),
        Field("plan", 1, "`sequence` of the plan that was judged; 0 for a guess"),
        *_both(Field("free_length", 1, "every step up to this `length` is checked and free")),
    ),
)

MARKERS = Layout(
    "markers",
    7305,
    (
        Field("visible", 1, "sum of 1, 2 and 4 for the markers that were seen"),
        Field("positions", 9, "x, y, z of each of the camera's three markers in turn"),
    ),
)

COMMAND = Layout(
    "command",
    7306,
    (
        Field("code", 1, "which command; 0 is none"),
        Field("values", 2, "the command's arguments"),
    ),
)

LANDINGS = Layout(
    "feet and landings",
    7307,
    (
        *LONG_FEET.body,
        *_both(
            Field("state", 1, "0 no prediction, 1 for the swing under way, 2 for the next swing"),
            Field("landing", 3, "the ankle once the foot lies flat"),
        ),
    ),
)

PLAN = Layout(
    "plan",
    7308,
    (
        Field("foot", 1, "1 left, 2 right; 0 cancels the plan"),
        Field("length", 1, "of the ankle ahead of the other one, along the feet's heading"),
        Field("duration", 1, "s, of the swing"),
        Field("clearance", 1, "the sole's greatest height above the higher footprint"),
        Field("width", 1, "change of the feet's present spacing, to the left"),
        Field("rise", 1, "of the ankle above the other one"),
    ),
)

GROUND = Layout(
    "ground",
    7309,
    (
        Field("ground", 1, "0 unknown, 1 level; up and down: 2, 3 step, 4, 5 stairs, 6, 7 ramp"),
        Field("distance", 1, "from the leading toe to the next edge or the ramp's start"),
        Field("rise", 1, "of the step, or of each stair; negative going down"),
        Field("run", 1, "of each stair"),
        Field("slope", 1, "of the stairs or the ramp: rise over run"),
    ),
)

LAYOUTS = {
    layout.kind: layout
    for layout in (FEET, LONG_FEET, PREDICTION, VERDICT, MARKERS, COMMAND, LANDINGS, PLAN, GROUND)
}
