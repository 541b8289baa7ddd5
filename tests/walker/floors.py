"""Generated people on one simulated floor."""

from dataclasses import replace
from functools import cache

import numpy as np

from firmware_sim.contact import Truth
from firmware_sim.floor.film import SimulatedFloor
from firmware_sim.floor.forces import generated_steps
from firmware_sim.floor.routes import wander
from tripcore.walker.floor.gains import StripeGains
from tripcore.walker.floor.layout import Layout
from tripcore.walker.floor.reader import FloorReader
from tripcore.walker.gallery import Gallery

LAYOUT = Layout()
NAMES = "ABC"  # people 0, 1 and 2


def route(person, steps=16, seed=1, layout=LAYOUT, strikes=None):
    forces = generated_steps(person, steps if strikes is None else len(strikes), seed, layout.rate)
    placements = wander(layout, forces, 100 * person + seed, strikes)
    if strikes is None:
        return placements
    return [replace(each, time=t) for each, t in zip(placements, strikes, strict=True)]


def heel_strikes(walk):
    """After the first second, in which a floor must be empty."""
    shoes = Truth(walk).shoes
    times = np.sort([walk.t[stride.landing] for shoe in shoes for stride in shoe.strides])
    return times[times > 1]


def record(placements, layout=LAYOUT):
    noise = (100 / layout.rate) ** 0.5  # the same drift in a second, at any rate
    return SimulatedFloor(layout, noise=noise).record(placements)


def cut(signal, layout=LAYOUT, gains=None):
    reader = FloorReader(layout, gains)
    return reader.feed(signal) + reader.finish()


def sound(footfalls):
    return [step for step in footfalls if not step.fault]


@cache
def floor_gallery():
    gains, signals = StripeGains(LAYOUT), [record(route(n, 80, seed=0)) for n in range(3)]
    for _ in range(2):
        steps = [[step.force for step in sound(cut(each, gains=gains))] for each in signals]
    gallery = Gallery.enroll(dict(zip(NAMES, steps, strict=True)), sensor="floor")
    gallery.floor_gains = gains.state
    return gallery


def known_gains():
    return StripeGains(LAYOUT, floor_gallery().floor_gains)


def level_errors(placements, footfalls):
    """The log of each sound footfall's impulse over the true one."""
    times = np.array([each.time for each in placements])
    return np.log(
        [
            s.force.sum() / placements[abs(times - s.time).argmin()].force.sum()
            for s in sound(footfalls)
        ]
    )
