"""Runs gait by itself over rows of `bodies.BODY`: for training, and to look at whole forecasts."""

from libc.stdint cimport uint32_t

from tripcore.body cimport Body
from tripcore.gait.forecast cimport Forecast
from tripcore.gait.ground_frame cimport GroundFrame
from tripcore.gait.predictor cimport Predictor

import numpy as np

from tripcore.gait.layouts import FORECAST

cdef double LONGEST_GAP = 0.5  # s; after a longer one the motion is forgotten

assert FORECAST.itemsize == sizeof(Forecast)


cdef const unsigned char[::1] raw(bodies):
    if bodies.dtype.itemsize != sizeof(Body):
        raise TypeError("expected rows of tripcore.gait.bodies.BODY")
    return np.ascontiguousarray(bodies).view(np.uint8)


def to_ground(GroundFrame ground not None, bodies):
    """The bodies in the ground frame, and at each the belt's velocity and the reasons raised."""
    cdef const unsigned char[::1] source = raw(bodies)
    moved, velocities = np.zeros_like(bodies), np.zeros((len(bodies), 2))
    reasons = np.zeros(len(bodies), np.uint32)
    cdef unsigned char[::1] target = moved.view(np.uint8)
    cdef double[:, ::1] velocity = velocities
    cdef uint32_t[::1] reason = reasons
    cdef const Body* body
    cdef Py_ssize_t i
    for i in range(reason.shape[0]):
        body = <const Body*>&source[i * sizeof(Body)]
        if i == 0 or body.time - (body - 1).time > LONGEST_GAP:
            ground.restart()
        reason[i] = ground.advance(body, <Body*>&target[i * sizeof(Body)])
        velocity[i, 0], velocity[i, 1] = ground.velocity[0], ground.velocity[1]
    return moved, velocities, reasons


def play(Predictor predictor not None, bodies, bint keep=True, assisted=None, bint resume=False):
    """Observe, forecast and learn at each body (ground frame).

    Returns every forecast, or without `keep` only the last. `assisted` is (N, 2) flags.
    No motion is known at the start, unless these bodies `resume` those played last.
    """
    cdef const unsigned char[::1] source = raw(bodies)
    cdef Py_ssize_t count = len(bodies), i
    forecasts = np.zeros(count if keep else 1, FORECAST)
    cdef unsigned char[::1] target = forecasts.view(np.uint8)
    cdef const unsigned char[:, :] helped = np.broadcast_to(
        np.asarray(0 if assisted is None else assisted, np.uint8), (count, 2))
    cdef const Body* body
    cdef int side
    for i in range(count):
        body = <const Body*>&source[i * sizeof(Body)]
        if i == 0 and not resume:
            predictor.restart()
        predictor.observe(body)
        predictor.forecast(<Forecast*>&target[i * keep * sizeof(Forecast)])
        for side in range(2):
            if helped[i, side]:
                predictor.mark_assisted(side)
        predictor.learn()
    return forecasts


def select_profile(Predictor predictor not None, int index):
    predictor.select_profile(index)
