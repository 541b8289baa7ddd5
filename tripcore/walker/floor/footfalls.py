"""Puts one footfall together from the stripes that it loaded.

Other feet can only add to a stripe's load. So the foot has lifted once either layer is unloaded,
and each half of its stance is read from the layers that no other foot shared.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tripcore.walk import Floats
from tripcore.walker.floor.gains import StripeGains
from tripcore.walker.floor.layout import Layout
from tripcore.walker.floor.pairing import ALONE, LEAD

LONGEST = 1.8  # s of stance
LIGHTEST = 200.0  # N at the peak
FAINT = 15.0  # N: a stripe that averages less over the stance adds only noise


@dataclass
class Footfall:
    time: float  # s from the first sample, of heel strike
    duration: float  # s
    place: Floats  # x and y, in m from the corner where both layers' first stripes cross
    cell: tuple[int, int]  # the x and y stripes under `place`, from 0
    stripes: list[int]  # every stripe that it loaded
    force: Floats  # N, at the floor's rate
    fault: str  # why the force cannot be trusted, or ""
    track: int = 0  # the same for the steps of one walker


def assemble(
    layout: Layout,
    gains: StripeGains,
    feet: list[list[int]],
    time: float,
    changes: Floats,
    loads: Floats,
) -> Footfall | None:
    """The footfall on each layer's stripes `feet`, which starts LEAD into the evened samples."""
    lead = layout.samples(LEAD)
    first, last = (lead + layout.samples(seconds) for seconds in ALONE)
    both = np.minimum(*(loads[:, foot].sum(axis=1) for foot in feet))
    lifted = both[first:-lead] < 0.03 * both[:last].max()
    length = first + (int(lifted.argmax()) if lifted.any() else len(lifted) - 1) + lead
    if both[:length].max() < LIGHTEST or length < 2 * lead + layout.samples(0.25):
        return None

    loads, rises = loads[:length], np.cumsum(changes[:length], axis=0)
    feet = [
        _with_edges(foot, layer, loads, rises)
        for foot, layer in zip(feet, layout.layers, strict=True)
    ]
    middle = loads[length * 2 // 5 : length * 3 // 5].mean(axis=0) + 1e-9
    shares, totals = np.zeros(layout.stripes), [middle[foot].sum() for foot in feet]
    place = np.empty(2)
    for axis, (foot, layer) in enumerate(zip(feet, layout.layers, strict=True)):
        shares[foot] = (1 - 2 * axis) * middle[foot] / totals[axis]
        place[axis] = abs(shares[foot]) @ (np.array(foot) - layer.start + 0.5)
    cell = int(place[0]), int(place[1])
    place *= layout.stripe_width

    unshared = np.array(
        [[loads[end, foot].sum() < FAINT for foot in feet] for end in (lead // 2, -lead // 2)]
    )
    force, fault = _joined(np.array([rises[:, foot].sum(axis=1) for foot in feet]), unshared, lead)
    if not gains.compare_layers(shares, totals[0] / totals[1]):
        fault = "unlike in the two layers (another foot, or a faulty stripe)"
    duration = (length - 2 * lead) / layout.rate
    return Footfall(time, duration, place, cell, feet[0] + feet[1], force / gains.at(place), fault)


def _with_edges(foot: list[int], layer: range, loads: Floats, rises: Floats) -> list[int]:
    """Add a neighbour that was loaded only lightly or late, and only during this stance."""
    return foot + [
        stripe
        for stripe in (foot[0] - 1, foot[-1] + 1)
        if stripe in layer
        and not loads[[0, -1], stripe].any()
        and rises[:, stripe].mean() - rises[-1, stripe] / 2 > FAINT / 2
    ]


def _joined(rises: Floats, unshared: NDArray[np.bool_], lead: int) -> tuple[Floats, str]:
    """`rises` is [layer, sample]; `unshared` is [half of the stance, layer]."""
    fault = "" if unshared.any(axis=1).all() else "shared with another foot in both layers"
    weights = unshared + 1e-9
    early, late = weights / weights.sum(axis=1, keepdims=True) @ rises
    half = len(early) // 2
    force = np.append(early[:half], late[half:] - late[half] + early[half])
    # The force is zero on both sides of a step, so what is left there is the noise's sum.
    before, after = force[: lead // 2].mean(), force[-lead // 2 :].mean()
    if abs(after - before) > 0.1 * force.max():
        fault = fault or "not returning to zero (clipped, or a faulty stripe)"
    return force - np.linspace(before, after, len(force)), fault
