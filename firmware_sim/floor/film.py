"""The signal of an EMFi floor under given footsteps. It has never been compared with a real one."""

from collections.abc import Sequence

import numpy as np

from firmware_sim.floor.routes import Placement
from tripcore.walk import Floats
from tripcore.walker.floor.layout import Layout

GAIN_SPREAD = 0.1  # of the log gain, from stripe to stripe
FALL = 0.03  # of the signal, for each metre along the stripe from its amplifier
OFFSET, HUM = 2.0, 5.0  # as from a sudden load of this many newtons
SOLE = (0.26, 0.09)  # m
_ALONG, _ACROSS = (grid.ravel() for grid in np.mgrid[-0.5:0.5:14j, -0.5:0.5:4j])


class SimulatedFloor:
    """`seed` fixes the stripes' gains, offsets and hum, so that one floor can give many walks."""

    def __init__(self, layout: Layout, seed: int = 0, noise: float = 1.0) -> None:
        self.layout, self._noise = layout, noise  # N rms in each sample
        self._random = np.random.default_rng(seed)
        self.gains = self._random.lognormal(0, GAIN_SPREAD, layout.stripes)
        self._offsets = self._random.normal(0, OFFSET, layout.stripes)
        self._hum = HUM * self._random.uniform(0.5, 1.5, layout.stripes)

    def record(self, placements: Sequence[Placement]) -> Floats:
        """(samples, stripes), until a second after the last step."""
        from scipy.signal import lfilter

        layout = self.layout
        end = max(layout.samples(each.time + 1) + len(each.force) for each in placements)
        loads = np.zeros((end, layout.stripes))
        for each in placements:
            start = layout.samples(each.time)
            loads[start : start + len(each.force)] += self._loads(each)
        signal = lfilter([1, -1], [1, -layout.retention], loads * self.gains, axis=0)
        mains = layout.mains * self._random.normal(1, 0.001)
        phase = 2 * np.pi * (mains * np.arange(end) / layout.rate + self._random.uniform())
        signal += np.sin(phase)[:, None] * self._hum + self._offsets
        signal += self._random.normal(0, self._noise, signal.shape)
        return np.asarray(signal * layout.sensitivity, float)

    def _loads(self, step: Placement) -> Floats:
        """The pressure rolls from heel to toe, and is spread widest in mid-stance."""
        phase = np.linspace(0, 1, len(step.force))[:, None]
        centre = -0.4 + 0.8 * phase ** self._random.uniform(0.7, 1.1)
        pressure = np.exp(-0.5 * ((_ALONG - centre) / (0.08 + 0.2 * np.sin(np.pi * phase))) ** 2)
        pressure *= step.force[:, None] / pressure.sum(axis=1, keepdims=True)
        sole = (SOLE[0] * _ALONG + 1j * SOLE[1] * _ACROSS) * np.exp(1j * step.heading)
        points = step.place + np.column_stack([sole.real, sole.imag])
        pickup = np.zeros((len(points), self.layout.stripes))
        for axis, layer in enumerate(self.layout.layers):
            under = points[:, axis, None] // self.layout.stripe_width == np.arange(len(layer))
            pickup[:, layer] = under * np.exp(-FALL * points[:, 1 - axis, None])
        return np.asarray(pressure @ pickup, float)
