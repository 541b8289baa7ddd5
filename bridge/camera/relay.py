"""Passes good frames to the rings, and in place of bad ones the reason."""

import math

from bridge.camera.library import Shot
from bridge.camera.stamps import FrameClock
from bridge.logs import log
from bridge.rings import Rings
from tripcore import Reason

FROZEN_AFTER = 0.1  # s; a depth frame may fairly come twice, beside two colour frames
NO_FAULT = Reason(0)


class Relay:
    def __init__(self, rings: Rings) -> None:
        self.fault = NO_FAULT
        self.last_good = -math.inf  # when the last frame that was passed on arrived
        self._rings, self._words = rings, ""
        self._clock = FrameClock()
        self._number: int | None = None
        self._first_repeat = math.inf

    def pass_on(self, shot: Shot, arrival: float, wall_time: float) -> None:
        if shot.number == self._number:
            self._first_repeat = min(self._first_repeat, arrival)
            if arrival - self._first_repeat >= FROZEN_AFTER:
                self.report(Reason.CAMERA_FROZEN)
            return
        self._number, self._first_repeat = shot.number, math.inf
        taken = self._clock.taken(shot.stamp, shot.on_wall_clock, arrival, wall_time)
        if taken is None:
            self.report(Reason.CAMERA_CLOCK)
            return
        self.fault, self.last_good = NO_FAULT, arrival
        self._rings.depth.write(taken, shot.depth, shot.camera)
        if shot.colour is not None:
            self._rings.colour.write(taken, shot.colour)

    def report(self, fault: Reason, words: str = "") -> None:
        """It stands until the next good frame, and each new cause is logged once."""
        if fault != self.fault:
            self._rings.depth.write_fault(fault)
        if (fault, words) != (self.fault, self._words):
            log.warning("%s", words or fault.in_words()[0])
        self.fault, self._words = fault, words
