"""Evens out the stripes' gains, learning them from the steps themselves with a Kalman filter.

Both layers feel every step, so their disagreement shows two stripes' gains. One walker's steps
weigh alike, so their trend shows how the gain falls across the floor.
"""

import numpy as np

from tripcore.errors import InputError
from tripcore.walk import Floats
from tripcore.walker.floor.layout import Layout

STRIPE_SPREAD = 0.15  # of the log gain, before any step
FALL_SPREAD = 0.03  # per metre
STEP_NOISE = 0.04  # of a log force
GATE = 3.5  # standard deviations


class StripeGains:
    """The unknowns are a log gain for each stripe, then the slope of log gain along x and y.

    A step at p reads exp(gain[stripe] + slope . p) times its force, on either layer.
    """

    def __init__(self, layout: Layout, state: Floats | None = None) -> None:
        size = layout.stripes + 2
        if state is None or not state.size:
            # A stripe's signal falls along its length, and not from one stripe to the next.
            mixing = np.diag([*[STRIPE_SPREAD] * layout.stripes, FALL_SPREAD, FALL_SPREAD])
            for axis, layer in enumerate(layout.layers):
                across = (np.arange(len(layer)) - (len(layer) - 1) / 2) * layout.stripe_width
                mixing[layer, axis - 2] = -FALL_SPREAD * across
            state = np.vstack([np.zeros(size), mixing @ mixing.T])
        elif state.shape != (size + 1, size) or state.dtype != float:
            raise InputError("the gallery was enrolled on a floor with another number of stripes")
        elif not (abs(state) < 10).all():
            raise InputError("the gallery is damaged: its floor's gains are not plausible")
        self.state = state.copy()  # the estimate, and under it its covariance
        self._middle = np.array([layout.x_stripes, layout.y_stripes]) * layout.stripe_width / 2

    @property
    def of_stripes(self) -> Floats:
        return np.exp(self.state[0, :-2], dtype=float)

    def at(self, place: Floats) -> float:
        return float(np.exp(self.state[0, -2:] @ (place - self._middle)))

    def compare_layers(self, shares: Floats, ratio: float) -> bool:
        """Learn from x's force over y's, both evened. False if no likely gains explain it.

        `shares` is each stripe's share of its layer's force, negative for the y layer.
        """
        return self._learn(np.append(shares, [0, 0]), np.log(ratio))

    def compare_places(self, shift: Floats, ratio: float) -> None:
        """Learn from the ratio of two evened steps of one foot, `shift` apart."""
        self._learn(np.append(np.zeros(len(self.state) - 3), shift), np.log(ratio))

    def _learn(self, direction: Floats, surprise: float) -> bool:
        pull = self.state[1:] @ direction
        variance = direction @ pull + STEP_NOISE**2
        if not surprise**2 < GATE**2 * variance:
            return False
        self.state -= np.outer(np.append(-surprise, pull), pull / variance)
        return True
