"""When each frame was taken, on the host's monotonic clock, from stamps that cannot be trusted.

A RealSense's global time has been seen to run backwards when its own clock wraps, and to leap
decades. So every stamp is held against the frame's arrival, which no fault of the camera can move.
"""

import math

ASSUMED_LATENCY = 0.03  # s from exposure to the earliest arrival, where the stamps do not tell
MOST_EARLY, MOST_LATE = 0.08, 0.25  # s by which a frame may miss the arrival its stamp predicts
SETTLING = 0.3  # s of steady stamps after a jump, before they are believed again
DRIFT = 1e-3  # the most by which the two clocks' rates differ


class FrameClock:
    def __init__(self) -> None:
        self._on_wall_clock: bool | None = None
        self._least_lag = 0.0  # arrival minus stamp, for the promptest of recent frames
        self._stamp = self._taken = self._settled_at = -math.inf

    def taken(
        self, stamp: float, on_wall_clock: bool, arrival: float, wall_time: float
    ) -> float | None:
        """None while the stamps jump. `wall_time` is the wall clock at `arrival`."""
        lag, step = arrival - stamp, stamp - self._stamp
        if on_wall_clock != self._on_wall_clock:  # as it does once, soon after a start
            self._least_lag = lag
        elif step > 0 and -MOST_EARLY < lag - self._least_lag < MOST_LATE:
            self._least_lag = min(lag, self._least_lag + DRIFT * step)
        else:
            self._least_lag, self._settled_at = lag, arrival + SETTLING
        self._stamp, self._on_wall_clock = stamp, on_wall_clock
        if arrival < self._settled_at or not math.isfinite(stamp):
            return None
        age = wall_time - stamp
        if not (on_wall_clock and 0 <= age < MOST_LATE):
            age = lag - self._least_lag + ASSUMED_LATENCY
        self._taken = max(arrival - age, math.nextafter(self._taken, math.inf))
        return self._taken
