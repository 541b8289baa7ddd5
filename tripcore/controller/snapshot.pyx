"""Verdicts for Python. Fields become objects only when they are read, to keep the tick cheap."""

cimport cython
from libc.math cimport NAN

from tripcore.body cimport LEFT, RIGHT
from tripcore.risk.assessment cimport StepChange
from tripcore.terrain.ground cimport blank_absent

from collections import namedtuple

import numpy as np

from tripcore.codes import Level, Reason
from tripcore.terrain.ahead import GroundAhead

Advice = namedtuple("Advice", "length width clearance")
Hazard = namedtuple("Hazard", "foot probability contact_in x y height")
cdef tuple LEVELS = tuple(Level)


cdef object read_only(const double* values, int count):
    """An array over immutable bytes."""
    return np.frombuffer((<const char*>values)[:count * sizeof(double)])


cdef void blank_unpredicted(events.Verdict* record) noexcept nogil:
    """Zeros would pass for a landing at the origin; NaN cannot."""
    cdef events.FootOutlook* foot
    cdef int side, i
    blank_absent(&record.ground)
    for side in range(2):
        foot = &record.feet[side]
        if not foot.has_free_length:
            foot.free_length = NAN
        if not foot.predicted:
            foot.landing_in = foot.toe_off_in = foot.heel_strike_in = foot.toe_clearance = NAN
            for i in range(3):
                foot.landing[i] = NAN
                foot.landing_cov[i][:] = [NAN, NAN, NAN]


cdef Verdict snapshot_of(const events.Verdict* record):
    cdef Verdict verdict = Verdict.__new__(Verdict)
    verdict.record = record[0]
    blank_unpredicted(&verdict.record)
    return verdict


@cython.final
cdef class Foot:
    """One foot's swing under way or, if it is planted, its next. NaN unless `predicted`."""

    cdef events.FootOutlook outlook
    cdef StepChange change
    cdef readonly double risk

    @property
    def predicted(self):
        return bool(self.outlook.predicted)

    @property
    def swinging(self):
        return bool(self.outlook.swinging)

    @property
    def landing(self):
        return read_only(self.outlook.landing, 3)

    @property
    def landing_cov(self):
        return read_only(&self.outlook.landing_cov[0][0], 9).reshape(3, 3)

    @property
    def landing_in(self):
        return self.outlook.landing_in

    @property
    def toe_off_in(self):
        return self.outlook.toe_off_in

    @property
    def heel_strike_in(self):
        return self.outlook.heel_strike_in

    @property
    def toe_clearance(self):
        return self.outlook.toe_clearance

    @property
    def free_length(self):
        return self.outlook.free_length

    @property
    def advice(self):
        return Advice(self.change.length, self.change.width, self.change.clearance)

    def __repr__(self):
        return f"Foot(swinging={self.swinging}, landing={self.landing}, risk={self.risk:.2f})"


cdef Foot foot_of(const events.Verdict* record, int side):
    cdef Foot foot = Foot.__new__(Foot)
    foot.outlook = record.feet[side]
    foot.change = record.assessment.advice[side]
    foot.risk = record.assessment.risk[side]
    return foot


cdef class Verdict:
    """Positions are in the feed's frame, as of the newest sample."""

    @property
    def level(self):
        return LEVELS[self.record.assessment.level]

    @property
    def reasons(self):
        return Reason(self.record.assessment.reasons)

    @property
    def time(self):
        return self.record.sample_time

    @property
    def left(self):
        return foot_of(&self.record, LEFT)

    @property
    def right(self):
        return foot_of(&self.record, RIGHT)

    @property
    def hazard(self):
        found = self.record.assessment.hazard
        if found.probability == 0:
            return None
        return Hazard(("left", "right")[found.foot], found.probability, found.contact_in,
                      found.position[0], found.position[1], found.height)

    @property
    def ground(self):
        return GroundAhead.of(self.record.ground)

    @property
    def stop(self):
        return bool(self.record.assessment.stop)

    @property
    def belt_velocity(self):
        return read_only(self.record.belt_velocity, 2)

    @property
    def walker(self):
        return self.record.walker

    @property
    def plan(self):
        return self.record.plan

    def __repr__(self):
        return f"Verdict({self.level.name}, {self.reasons.name or 'no reasons'}, t={self.time:.3f})"
