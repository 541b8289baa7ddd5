"""Turns Python calls into events. Here one clock, the caller's `t`, is both sender's and host's."""

from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport NAN, fabs, isfinite, isnan
from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy, memset

from tripcore.body cimport (HAS_FOOT_ROTATIONS, HAS_PELVIS, HAS_PELVIS_ROTATION, HAS_TOES, LEFT,
                            RIGHT, Body)
from tripcore.codes cimport FEED_CLOCK
from tripcore.controller.core cimport Core
from tripcore.controller.events cimport (BODY, COMMAND, CONFIRM_GROUND, DECIDE, DEPTH,
                                         ESTIMATE_BELT, LEARN, LOAD_PROFILE, MARKERS, PLAN, RESET,
                                         SET_BELT, Command, Event, Verdict)
from tripcore.controller.snapshot cimport blank_unpredicted, snapshot_of
from tripcore.rigid cimport Pose
from tripcore.stepping.plan cimport NO_FOOT, Plan, impossible_value
from tripcore.terrain.frame cimport Pinhole

from numbers import Real

import numpy as np

from tripcore.controller.layout import VERDICT
from tripcore.errors import InputError
from tripcore.gait.bodies import bodies_of
from tripcore.stepping.plan import refusal
from tripcore.terrain.intrinsics import Intrinsics

cdef object ndarray = np.ndarray, float64 = np.dtype(np.float64)
cdef tuple TRACKED = ("left", "right", "pelvis")


cdef object numbers(value, tuple shape, str name):
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        array = np.asarray(None)
    if array.dtype.kind not in "fiu" or array.shape != shape:
        found = f"shape {array.shape}" if array.dtype.kind in "fiu" else f"{value!r:.60}"
        raise InputError(f"{name} must be numbers of shape {shape}, not {found}")
    return np.ascontiguousarray(array, np.float64)


cdef int read_vector(value, double* out, int length, str name) except -1:
    cdef Py_buffer view
    cdef int i
    # Arrays of doubles, the usual case, are read in place.
    if not (type(value) is ndarray and value.dtype is float64 and value.shape == (length,)):
        value = numbers(value, (length,), name)
    PyObject_GetBuffer(value, &view, PyBUF_STRIDES)
    for i in range(length):
        memcpy(&out[i], <char*>view.buf + i * view.strides[0], sizeof(double))
    PyBuffer_Release(&view)
    return 0


cdef int read_pose(matrix, Pose* pose) except -1:
    cdef const double[:, ::1] rows = numbers(matrix, (4, 4), "camera_to_world")
    cdef double error = fabs(rows[3, 3] - 1), product
    cdef int i, j
    for i in range(3):
        pose.rotation[i][:] = [rows[i, 0], rows[i, 1], rows[i, 2]]
        pose.position[i] = rows[i, 3]
        error += fabs(rows[3, i]) + (0 if fabs(rows[i, 3]) < 1e7 else 1)
        for j in range(3):
            product = rows[i, 0] * rows[j, 0] + rows[i, 1] * rows[j, 1] + rows[i, 2] * rows[j, 2]
            error += fabs(product - (i == j))
    product = 0  # the determinant, which a mirror image makes negative
    for i in range(3):
        product += rows[0, i] * (rows[1, (i + 1) % 3] * rows[2, (i + 2) % 3]
                                 - rows[1, (i + 2) % 3] * rows[2, (i + 1) % 3])
    if not (error < 0.02 and product > 0):
        raise InputError("camera_to_world must be a rotation and a finite translation, with "
                         "0, 0, 0, 1 as its last row")
    return 0


cdef int begin(Event* event, int kind, t) except -1:
    try:
        event.now = event.taken = t
    except TypeError:
        raise InputError(f"t must be a number of seconds, not {t!r:.60}") from None
    if not isfinite(event.now):
        raise InputError(f"t must be finite, not {t}")
    event.kind = kind
    return 0


cdef bint keep_whole(double* values, int count) noexcept nogil:
    """A part with NaN in it is absent, and so zero."""
    cdef int i
    for i in range(count):
        if isnan(values[i]):
            memset(values, 0, count * sizeof(double))
            return False
    return True


cdef object checked_times(walk):
    count = np.size(walk.t)
    times = numbers(walk.t, (count,), "the walk's t")
    if not (np.isfinite(times).all() and (np.diff(times) > 0).all()):
        raise InputError("the walk's t must be finite and increasing")
    for name, track in vars(walk).items():
        if name.endswith("ankle") or (track is not None and name.startswith(TRACKED)):
            numbers(track, (count, 4 if name.endswith("rotation") else 3), name)
    return times


cdef class Calls(Core):
    cdef uint32_t plans  # given so far

    cdef void step(self, Event* event, bint has_feet) noexcept nogil:
        """What the loop does in one slot. The verdict is left in `event`."""
        # With one clock, a `t` that stands still would never make anything stale.
        cdef bint clock_stalled = self.feed.started and event.now <= self.feed.answered_time
        if has_feet:
            self.apply(event, NULL)
        event.kind = DECIDE
        event.payload.verdict.outside_reasons = FEED_CLOCK if has_feet and clock_stalled else 0
        self.apply(event, NULL)
        event.kind = LEARN
        self.apply(event, NULL)

    def tick(self, t, left_ankle=None, right_ankle=None, *, left_toe=None, right_toe=None,
             left_rotation=None, right_rotation=None, pelvis=None, pelvis_rotation=None):
        """Take one sample and decide. With no feet, decide on what is known at time `t`."""
        cdef Event event
        cdef Body* body = &event.payload.body
        cdef bint has_feet = left_ankle is not None or right_ankle is not None
        begin(&event, BODY, t)
        if has_feet:
            memset(body, 0xFF, sizeof(Body))  # NaN in every field
            body.time = event.now
            read_vector(left_ankle, body.ankle[LEFT], 3, "left_ankle")
            read_vector(right_ankle, body.ankle[RIGHT], 3, "right_ankle")
            if left_toe is not None or right_toe is not None:
                read_vector(left_toe, body.toe[LEFT], 3, "left_toe")
                read_vector(right_toe, body.toe[RIGHT], 3, "right_toe")
            if left_rotation is not None or right_rotation is not None:
                read_vector(left_rotation, body.foot_rotation[LEFT], 4, "left_rotation")
                read_vector(right_rotation, body.foot_rotation[RIGHT], 4, "right_rotation")
            if pelvis is not None:
                read_vector(pelvis, body.pelvis, 3, "pelvis")
            if pelvis_rotation is not None:
                read_vector(pelvis_rotation, body.pelvis_rotation, 4, "pelvis_rotation")
            body.has = (HAS_TOES * keep_whole(&body.toe[0][0], 6)
                        | HAS_FOOT_ROTATIONS * keep_whole(&body.foot_rotation[0][0], 8)
                        | HAS_PELVIS * keep_whole(body.pelvis, 3)
                        | HAS_PELVIS_ROTATION * keep_whole(body.pelvis_rotation, 4))
        self.step(&event, has_feet)
        return snapshot_of(&event.payload.verdict)

    def run(self, walk):
        """Tick through a whole walk. Returns a structured array with a verdict for each sample."""
        cdef const double[::1] times = checked_times(walk)
        cdef const unsigned char[::1] bodies = bodies_of(walk).view(np.uint8)
        verdicts = np.empty(times.shape[0], VERDICT)
        cdef unsigned char[::1] raw = verdicts.view(np.uint8)
        cdef Event event
        cdef Py_ssize_t row, offset = 0
        cdef bint has_feet
        for row in range(times.shape[0]):
            event.kind = BODY
            event.now = event.taken = times[row]
            # A sample in a gap has no body, and is a deadline tick.
            has_feet = offset < bodies.shape[0] and (<Body*>&bodies[offset]).time == event.now
            if has_feet:
                event.payload.body = (<Body*>&bodies[offset])[0]
                offset += sizeof(Body)
            self.step(&event, has_feet)
            blank_unpredicted(&event.payload.verdict)
            memcpy(&raw[row * sizeof(Verdict)], &event.payload.verdict, sizeof(Verdict))
        return verdicts

    def add_depth(self, t, depth, camera, camera_to_world=None):
        """Merge a frame taken at `t`. With no pose, it comes from the pelvis or the markers."""
        cdef Event event
        begin(&event, DEPTH, t)
        if not isinstance(camera, Intrinsics):
            raise InputError(f"camera must be a tripcore.Intrinsics, not {camera!r:.60}")
        cdef const uint16_t[:, ::1] pixels = camera.checked(depth)
        event.payload.depth.camera = Pinhole(pixels.shape[1], pixels.shape[0], camera.fx, camera.fy,
                                             camera.cx, camera.cy, camera.depth_scale)
        event.payload.depth.has_pose = camera_to_world is not None
        if camera_to_world is not None:
            read_pose(camera_to_world, &event.payload.depth.camera_to_world)
        self.apply(&event, &pixels[0, 0])

    def add_markers(self, t, markers):
        """Take the camera's three markers, (3, 3) in metres. A hidden one is a row of NaN."""
        cdef Event event
        cdef int i
        begin(&event, MARKERS, t)
        rows = numbers(markers, (3, 3), "markers")
        event.payload.markers.visible = 0
        for i in range(3):
            read_vector(rows[i], event.payload.markers.position[i], 3, "markers")
            event.payload.markers.visible |= keep_whole(event.payload.markers.position[i], 3) << i
        self.apply(&event, NULL)

    cdef bint send(self, int code, double first, double second) noexcept:
        cdef Event event
        event.kind = COMMAND
        event.payload.command = Command(code, self.command.number + 1, [first, second])
        self.apply(&event, NULL)
        return self.command_accepted

    def _set_belt(self, velocity):
        if velocity is None:
            self.send(ESTIMATE_BELT, 0, 0)
        else:
            self.send(SET_BELT, velocity[0], velocity[1])

    def select_profile(self, number):
        """Switch to one of `profiles`, counted from 1, or with 0 back to the first prior."""
        if not self.send(LOAD_PROFILE, number, 0):
            raise InputError(f"there is no profile {number}: {self.profile_count} were given")

    def plan_step(self, foot, length, duration, clearance, width=0.0, rise=0.0):
        """Have that foot's next swing judged as the exoskeleton means to make it.

        The ankle will rest `length` ahead of the other one, along the feet's heading, and `rise`
        above it. `width` changes the feet's spacing, to the left. `clearance` is the sole's
        greatest height. Returns the plan's number, which verdicts give as `plan` until it ends.
        """
        cdef Event event
        cdef double* values = &event.payload.plan.length
        given = (length, duration, clearance, width, rise)
        if foot not in ("left", "right"):
            self.cancel_plan()
            raise InputError(f'a planned step\'s foot must be "left" or "right", not {foot!r:.60}')
        self.plans += 1
        event.kind = PLAN
        event.payload.plan.foot, event.payload.plan.number = foot == "right", self.plans
        for index, value in enumerate(given):
            values[index] = value if isinstance(value, Real) else NAN
        self.apply(&event, NULL)
        fault = impossible_value(&event.payload.plan)
        if fault:
            raise InputError(f"{refusal(fault)}, not {given[fault - 1]!r:.60}")
        return self.plans

    def cancel_plan(self):
        """Go back to guessing the next step."""
        cdef Event event
        event.kind = PLAN
        event.payload.plan = Plan(NO_FOOT, self.plans, 0, 0, 0, 0, 0)
        self.apply(&event, NULL)

    def confirm_ground(self):
        """Someone has looked: the unseen ground within 0.6 m of the toes is flat and empty."""
        if not self.send(CONFIRM_GROUND, 0, 0):
            raise InputError("the ground can be confirmed only while the feet are known: tick "
                             "until the verdict has no fault of the feed")

    def reset(self):
        """Forget the map, the motion and what was learned."""
        self.send(RESET, 0, 0)
