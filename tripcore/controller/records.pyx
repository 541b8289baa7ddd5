"""Events as plain dictionaries, keyed by the field names of events.pxd, and back again.

Recordings store these, so renaming a field needs a migration in bridge/recording.
"""

from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memset

from tripcore.controller.core cimport Core
from tripcore.controller.events cimport (BODY, COMMAND, DECIDE, DEPTH, FORECAST, LEARN, MARKERS,
                                         PLAN, Event, Verdict)
from tripcore.controller.snapshot cimport blank_unpredicted
from tripcore.gait.forecast cimport MAX_ALTERNATIVES, MAX_SWINGS, Swing
from tripcore.rigid cimport Pose

import numpy as np

from tripcore.gait import bodies
from tripcore.terrain.intrinsics import Intrinsics

KINDS = {BODY: "body", MARKERS: "markers", DEPTH: "depth", FORECAST: "forecast",
         COMMAND: "command", DECIDE: "verdict", LEARN: "learn", PLAN: "plan"}
cdef dict CODES = {name: code for code, name in KINDS.items()}


def record_of(const unsigned char[::1] raw):
    """The name of the kind and the fields of the event whose bytes are `raw`."""
    cdef Event event
    cdef dict fields = {}
    cdef int i
    memset(&event, 0, sizeof(Event))
    memcpy(&event, &raw[0], min(<size_t>raw.shape[0], sizeof(Event)))
    if event.kind == BODY:
        fields = event.payload.body
    elif event.kind == MARKERS:
        fields = event.payload.markers
    elif event.kind == DEPTH:
        if not event.payload.depth.has_pose:  # what is not in use may hold anything
            memset(&event.payload.depth.camera_to_world, 0, sizeof(Pose))
        fields = event.payload.depth
    elif event.kind == FORECAST:
        for i in range(event.payload.forecast.count, MAX_SWINGS):
            memset(&event.payload.forecast.swings[i], 0, sizeof(Swing))
        for i in range(event.payload.forecast.others.count, MAX_ALTERNATIVES):
            memset(&event.payload.forecast.others.swings[i], 0, sizeof(Swing))
        fields = event.payload.forecast
    elif event.kind == COMMAND:
        fields = event.payload.command
    elif event.kind == PLAN:
        fields = event.payload.plan
    elif event.kind == DECIDE:
        fields = event.payload.verdict
    fields["now"] = event.now
    fields["taken"] = event.taken
    return KINDS[event.kind], fields


def apply_record(Core core not None, str kind, dict fields, depth=None):
    """Apply a recorded event. For a verdict, returns the one that the core gives now."""
    cdef Event event
    cdef const uint16_t[:, ::1] pixels
    event.kind = CODES[kind]
    event.now = fields["now"]
    event.taken = fields["taken"]
    if event.kind == BODY:
        # Through NumPy: Cython's own conversion confuses the sizes of Body's arrays.
        body = np.array(tuple([fields[name] for name in bodies.BODY.names]), bodies.BODY).tobytes()
        memcpy(&event.payload.body, <char*>body, sizeof(event.payload.body))
    elif event.kind == MARKERS:
        event.payload.markers = fields
    elif event.kind == DEPTH:
        event.payload.depth = fields
        pixels = Intrinsics(**fields["camera"]).checked(depth)
    elif event.kind == FORECAST:
        event.payload.forecast = fields
    elif event.kind == COMMAND:
        event.payload.command = fields
    elif event.kind == PLAN:
        event.payload.plan = fields
    elif event.kind == DECIDE:
        event.payload.verdict.outside_reasons = fields["outside_reasons"]
    cdef const uint16_t* first_pixel = &pixels[0, 0] if event.kind == DEPTH else NULL
    with nogil:
        core.apply(&event, first_pixel)
    if event.kind == DECIDE:
        return {**<dict>event.payload.verdict, "now": event.now, "taken": event.taken}


def ground_state_of(Core core not None):
    """The belt's travel, and the newest sample and forecast in the ground frame."""
    return np.array(core.ground.travel), core.ground_body, core.judged


def verdict_row(dict fields):
    """A recorded verdict as the bytes of a layout.VERDICT row, as `Controller.run` gives them."""
    cdef Verdict verdict = fields
    blank_unpredicted(&verdict)
    return (<char*>&verdict)[:sizeof(Verdict)]
