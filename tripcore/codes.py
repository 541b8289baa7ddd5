"""Levels, reasons and kinds of ground. Their values are sent and recorded, so they never change."""

from enum import IntEnum, IntFlag


class Level(IntEnum):
    UNKNOWN = 0  # first, so that a receiver's initial zeros are safe
    CLEAR = 1
    CAUTION = 2  # contact likely within the next two steps
    TRIP = 3  # contact likely in the swing under way


class Ground(IntEnum):
    UNKNOWN = 0
    LEVEL = 1
    STEP_UP = 2
    STEP_DOWN = 3
    STAIRS_UP = 4
    STAIRS_DOWN = 5
    RAMP_UP = 6
    RAMP_DOWN = 7


class Reason(IntFlag):
    # The body: `unknown`, whatever else holds.
    FEED_STALE = 1 << 0
    FEED_FROZEN = 1 << 1
    FEED_IMPLAUSIBLE = 1 << 2
    FEED_UNITS = 1 << 3
    FEED_AXES = 1 << 4
    FEET_SWAPPED = 1 << 5
    FEED_CLOCK = 1 << 6
    BELT_MISMATCH = 1 << 7
    LEARNING = 1 << 8
    GAIT_UNPREDICTABLE = 1 << 9
    NO_PREDICTION = 1 << 10
    # The ground: `unknown`, unless a hazard is already known.
    NO_CAMERA = 1 << 11
    CAMERA_DRIVER = 1 << 12
    CAMERA_STALE = 1 << 13
    CAMERA_FROZEN = 1 << 14
    CAMERA_COVERED = 1 << 15
    CAMERA_CLOCK = 1 << 16
    NO_FLOOR = 1 << 17
    NO_POSE = 1 << 18
    MARKER_HIDDEN = 1 << 19
    UNSEEN_GROUND = 1 << 20
    # Hazards.
    OBSTACLE = 1 << 21
    DROP = 1 << 22
    # Notes: these change no level.
    BELT_ASSUMED_FLAT = 1 << 23
    SIMULATED = 1 << 24
    STANDING = 1 << 25
    FEED_MALFORMED = 1 << 26
    WRONG_PEER = 1 << 27
    # The inputs contradict each other.
    FEED_STUCK = 1 << 28
    POSE_MISMATCH = 1 << 29
    SECOND_SENDER = 1 << 30

    def in_words(self) -> list[str]:
        return [_WORDS[reason] for reason in self]


BODY_FAULTS = Reason(Reason.NO_CAMERA - 1) | Reason.FEED_STUCK | Reason.SECOND_SENDER
GROUND_FAULTS = Reason(Reason.OBSTACLE - Reason.NO_CAMERA) | Reason.POSE_MISMATCH

_WORDS = {
    Reason.FEED_STALE: "no feet are arriving",
    Reason.FEED_FROZEN: "the feed repeats one sample",
    Reason.FEED_IMPLAUSIBLE: "the feet moved as no feet can",
    Reason.FEED_UNITS: "the feed is not in metres",
    Reason.FEED_AXES: "the feed's z axis does not point up",
    Reason.FEET_SWAPPED: "left and right are swapped, or the wearer walks backwards",
    Reason.FEED_CLOCK: "the sender's clock is far off real time",
    Reason.BELT_MISMATCH: "the feet contradict the belt's speed or rectangle",
    Reason.LEARNING: "the predictor has not seen enough steps yet",
    Reason.GAIT_UNPREDICTABLE: "the motion is not walking that can be predicted",
    Reason.NO_PREDICTION: "no predictions are arriving from the Xsens computer",
    Reason.NO_CAMERA: "there is no camera",
    Reason.CAMERA_DRIVER: "pyrealsense2 or libusb is missing",
    Reason.CAMERA_STALE: "no depth frames are arriving",
    Reason.CAMERA_FROZEN: "the camera repeats one frame",
    Reason.CAMERA_COVERED: "the camera is covered",
    Reason.CAMERA_CLOCK: "the camera's timestamps jumped",
    Reason.NO_FLOOR: "the camera sees no floor",
    Reason.NO_POSE: "the camera's pose is not known",
    Reason.MARKER_HIDDEN: "a marker on the camera is hidden",
    Reason.UNSEEN_GROUND: "the path crosses ground that was never seen",
    Reason.OBSTACLE: "an obstacle is in a foot's way",
    Reason.DROP: "a foot is heading for a drop or a hole",
    Reason.BELT_ASSUMED_FLAT: "belt that has yet to emerge is taken as flat",
    Reason.SIMULATED: "the camera is simulated or a recording",
    Reason.STANDING: "the wearer is standing",
    Reason.FEED_MALFORMED: "datagrams arrive that are not feet",
    Reason.WRONG_PEER: "datagrams arrive from a sender that is not the peer",
    Reason.FEED_STUCK: "the wearer moves, and a part of the feed does not follow",
    Reason.POSE_MISMATCH: "the camera does not sit or point where its pose says",
    Reason.SECOND_SENDER: "two programs are sending feet",
}
