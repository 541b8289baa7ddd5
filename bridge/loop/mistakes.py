"""Names each first-day mistake once, with its cure, from what the loop has counted."""

from collections.abc import Iterator

from bridge.logs import log
from bridge.loop.loop import Loop
from bridge.wire.outcomes import CURES, Outcome
from tripcore.codes import Reason

REASON_CURES = {
    Reason.FEED_UNITS: "the feet are too far apart to be in metres: "
    "divide millimetres by 1000, or centimetres by 100",
    Reason.FEED_AXES: "the feed's z axis does not point up: "
    "if y is up, send (z, x, y) in place of (x, y, z)",
    Reason.FEET_SWAPPED: "left and right are swapped, or one axis is mirrored: "
    "send the left ankle first, in a right-handed frame",
    Reason.BELT_MISMATCH: "the planted foot contradicts the belt speed given, or the feet have "
    "left belt.rectangle: correct the speed (a plain number means toward -x) or leave it out, and "
    "set no rectangle for a feed that travels or a wearer who leaves the belt",
    Reason.FEED_FROZEN: "an ankle, or the whole feed, stopped as no foot does: "
    "check its marker or sensor, and that no block of the sender holds its last value",
    Reason.FEED_STUCK: "the wearer moves, and the feet, the pelvis or the markers do not follow: "
    "restart the tracker that is stuck, and send the pose of the part that carries the camera",
    Reason.POSE_MISMATCH: "what the camera sees slips sideways, or it or the pelvis is beside the "
    "feet: check the camera's mount and the suit's calibration, then run `tripcore calibrate`; a "
    "camera that is mounted to one side needs that mount in its calibration",
    Reason.CAMERA_FROZEN: "the camera repeats its frames while the wearer moves: plug it in again",
    Reason.SECOND_SENDER: "two programs are sending feet: stop the one that is not the wearer's",
}
_PACING = "pace the model (Run > Simulation Pacing, 1 s per second), and send its time in seconds"


class Mistakes:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._told: set[object] = set()

    def tell(self, key: object, message: str) -> None:
        if key not in self._told:
            self._told.add(key)
            log.warning("%s", message)

    def check(self) -> None:
        for key, message in self._found():
            self.tell(key, message)

    def _found(self) -> Iterator[tuple[object, str]]:
        loop, inlet = self._loop, self._loop.inlet
        counts, lengths = inlet.outcomes, inlet.lengths
        for outcome, cure in CURES.items():
            if counts[outcome]:
                sized = outcome in (Outcome.WRONG_LENGTH, Outcome.UNKNOWN_KIND)
                yield cure, cure + (f" (got {lengths[outcome]} bytes)" if sized else "")
        for reason, cure in REASON_CURES.items():
            if loop.reasons_seen & reason:
                yield cure, cure
        if pace := loop.feed_clock.last_fault:
            how = "faster" if pace > 0 else "slower"
            yield how, f"the sender's clock runs far {how} than real time, as if unpaced: {_PACING}"
        if inlet.strangers:
            sender = inlet.stranger
            cure = f"if that is the Xsens computer, give --peer {sender}"
            yield "peer", f"dropping datagrams from {sender}, which is not the peer: {cure}"
        if loop.outlet.failures:
            cure = "check the cable and --send-to"
            yield "send", f"datagrams to {loop.outlet.address} could not be sent: {cure}"
