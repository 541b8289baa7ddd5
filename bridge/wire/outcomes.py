"""What became of a datagram. The values go out in the verdict, so they never change."""

from enum import IntEnum

from tripcore.stepping.plan import LIMITS


class Outcome(IntEnum):
    DECODED = 0
    INCOMPLETE = 1
    IGNORED = 2
    SENT_TEXT = 3
    SENT_SINGLES = 4
    SENT_OSC = 5
    SENT_VERDICT = 6
    UNKNOWN_KIND = 7
    WRONG_LENGTH = 8
    WRONG_VERSION = 9
    NOT_FINITE = 10
    OUT_OF_RANGE = 11
    BAD_ROTATION = 12
    MVN_TRUNCATED = 13
    MVN_NO_POSE = 14
    MVN_WEARER_LOST = 15
    IMPOSSIBLE_STEP = 16


# For each fault, one line with the mistake and its cure.
CURES = {
    Outcome.SENT_TEXT: "datagrams hold text, not binary doubles: "
    "send the numbers as a vector of type double, with no conversion to a string",
    Outcome.SENT_SINGLES: "datagrams hold singles (float32), not doubles: "
    "convert the vector to double before the UDP block",
    Outcome.SENT_OSC: "OSC arrives at the port for native and MVN messages: "
    "set osc.listen to another port, and send OSC there",
    Outcome.SENT_VERDICT: "verdicts arrive at the listening port: give --send-to another port",
    Outcome.UNKNOWN_KIND: "datagrams do not start with a known kind: feet are 10 doubles, "
    "[7301, 1, sequence, time, left ankle xyz, right ankle xyz], in either byte order",
    Outcome.WRONG_LENGTH: "datagrams have the wrong length for their kind: send one message a "
    "datagram; feet (7301) are 10 doubles, 80 bytes, and long feet (7302) are 32",
    Outcome.WRONG_VERSION: "datagrams have an unknown version: the second value must be 1",
    Outcome.NOT_FINITE: "datagrams hold NaN or infinity: skip a sample that has no ankles, "
    "and send any other missing value as 0 with its bit cleared",
    Outcome.OUT_OF_RANGE: "datagrams hold a value that is out of range: "
    "check the order of the values, and that masks, codes and counts are whole numbers",
    Outcome.BAD_ROTATION: "datagrams hold a rotation that is not a unit quaternion: "
    "send w, x, y, z, or clear its bit in `has`",
    Outcome.MVN_TRUNCATED: "MVN datagrams have the wrong length for their items: "
    "stream by UDP straight to this port, with nothing between that cuts or joins packets",
    Outcome.MVN_NO_POSE: "MVN streams no body pose: "
    "turn on 'Position + Orientation (Quaternion)' in its network streamer, for the full body",
    Outcome.MVN_WEARER_LOST: "the MVN character that was followed is not in the stream, and "
    "another person is: bring the wearer back, or set mvn_character to the wearer's id",
    Outcome.IMPOSSIBLE_STEP: "plans hold a step that no leg can make: number them from 1, and send "
    + ", ".join(
        f"{name} from {least} to {most} {unit}" for name, (least, most, unit) in LIMITS.items()
    ),
}
