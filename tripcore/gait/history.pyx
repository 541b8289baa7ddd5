"""A ring of samples with cubic interpolation."""

from libc.math cimport fabs

from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_PELVIS_ROTATION
from tripcore.rigid cimport Pose, pose_from

cdef enum:
    LAST = KEPT - 1
    ROW = 20                        # doubles in a Posture

cdef double SPACING = 0.003         # s; a cubic through closer samples would magnify their noise
cdef double WILDEST = 6             # times that a cubic may magnify noise


cdef class History:
    cdef bint add(self, const Body* body) noexcept nogil:
        cdef Posture* posture = &self.postures[self.count & LAST]
        cdef Pose pose
        cdef int foot, axis
        if self.count == 0:
            self.first = body.time
        elif body.time - self.now < SPACING:
            return False
        if self.count == 0 or body.has != self.has:
            self.has, self.has_since = body.has, body.time
        for foot in range(2):
            for axis in range(3):
                posture.ankle[foot][axis] = body.ankle[foot][axis]
                posture.axis[foot][axis] = body.toe[foot][axis] - body.ankle[foot][axis]
            if body.has & HAS_FOOT_ROTATIONS:
                pose = pose_from(body.ankle[foot], body.foot_rotation[foot])
                for axis in range(3):
                    posture.axis[foot][axis] = pose.rotation[axis][0]
            posture.toe_height[foot] = body.toe[foot][2]
        posture.pelvis, posture.facing[:] = body.pelvis, [0, 0, 0]
        if body.has & HAS_PELVIS_ROTATION:
            pose = pose_from(body.pelvis, body.pelvis_rotation)
            for axis in range(3):
                posture.facing[axis] = pose.rotation[axis][0]
        self.times[self.count & LAST] = self.now = body.time
        self.count += 1
        return True

    cdef const Posture* newest(self) noexcept nogil:
        return &self.postures[(self.count - 1) & LAST]

    cdef void at(self, double time, Posture* out) noexcept nogil:
        cdef int64_t oldest = max(self.count - KEPT, 0), newest = self.count - 1
        cdef int64_t before = newest, stride = 1
        cdef double ages[4]
        cdef double shares[4]
        cdef const double* rows[4]
        cdef double above, below
        cdef int i, j
        if time >= self.now or time <= self.times[oldest & LAST]:
            out[0] = self.postures[(newest if time >= self.now else oldest) & LAST]
            return
        # Gallop back from the newest sample, since most times asked for are recent, then bisect.
        while self.times[before & LAST] > time:
            stride *= 2
            before = max(newest - stride, oldest)
        while stride > 1:
            stride //= 2
            before += stride * (self.times[min(before + stride, newest) & LAST] <= time)
        if newest - oldest < 3:
            out[0] = self.postures[before & LAST]
            return
        before = min(max(before - 1, oldest), newest - 3)
        for i in range(4):
            ages[i] = self.times[(before + i) & LAST] - time
            rows[i] = <const double*>&self.postures[(before + i) & LAST]
        for i in range(4):
            above = below = 1
            for j in range(1, 4):
                above *= ages[(i + j) & 3]
                below *= ages[(i + j) & 3] - ages[i]
            shares[i] = above / below
        if fabs(shares[0]) + fabs(shares[1]) + fabs(shares[2]) + fabs(shares[3]) > WILDEST:
            i = (ages[1] <= 0) + (ages[2] <= 0)  # across a long gap, a straight line is safer
            shares[:] = [0, 0, 0, 0]
            shares[i] = ages[i + 1] / (ages[i + 1] - ages[i])
            shares[i + 1] = 1 - shares[i]
        for j in range(ROW):
            (<double*>out)[j] = (shares[0] * rows[0][j] + shares[1] * rows[1][j]
                                 + shares[2] * rows[2][j] + shares[3] * rows[3][j])
