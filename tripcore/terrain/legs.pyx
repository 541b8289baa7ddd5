"""Takes the wearer's legs and feet out of a frame's samples."""

from libc.math cimport exp, fabs, hypot, sqrt
from libc.string cimport memset

from tripcore.body cimport HAS_PELVIS, HAS_TOES, Body
from tripcore.rigid cimport Pose, apart, invert, transform
from tripcore.simd cimport vectorised
from tripcore.terrain.samples cimport Samples
from tripcore.terrain.viewpoint cimport Viewpoint

cdef enum:
    LEG_CAPSULES = 4
    CAPSULES = 2 * LEG_CAPSULES

# Metres.
cdef double FOOT_REACH = 0.35, FOOT_RADIUS = 0.13, FAN_RADIUS = 0.23, TOES_UP = 0.15
cdef double RESTING_RADIUS = 0.11, PAST_TIP = 0.07, UNPOINTED = 0.02
cdef float BASELINE = 0.1       # between the imagers, at most
cdef double HIP_HEIGHT = 0.9, CROUCHED = 0.7, BONE = 0.44, KNEE_AHEAD = 0.12
cdef double CAMERA_AHEAD = 0.15  # of the hips, where the feed has no pelvis
cdef double SHANK_RADIUS = 0.17, THIGH_RADIUS = 0.22

cdef double MOVING = 0.3        # m/s
cdef double FADING = 0.4        # s

cdef struct Capsule:            # in the camera's frame
    float start[3]
    float span[3]
    float radius


cdef Capsule capsule(const Pose* to_camera, const double* start, const double* end,
                     double radius) noexcept nogil:
    cdef Capsule result
    cdef double first[3]
    cdef double last[3]
    cdef int k
    transform(to_camera, start, first)
    transform(to_camera, end, last)
    for k in range(3):
        result.start[k], result.span[k] = first[k], last[k] - first[k]
    result.radius = radius
    return result


cdef inline void level(const Viewpoint* view, double* point) noexcept nogil:
    """Turn it as the frame was, when that was levelled on a ramp."""
    cdef double height = point[2]
    cdef int k
    for k in range(2):
        point[2] -= view.grade[k] * (point[k] - view.camera.position[k]
                                     + view.grade[k] * view.camera.position[2])
        point[k] += view.grade[k] * height


cdef void shape_leg(const Viewpoint* view, const Body* wearer, int side, float shoe_tip,
                    float slack, Capsule* out) noexcept nogil:
    cdef Pose to_camera = invert(&view.camera)
    cdef double ankle[3]
    cdef double tip[3]
    cdef double shin[3]
    cdef double knee[3]
    cdef double hip[3]
    cdef double forward[2]
    cdef double length = hypot(wearer.toe[side][0] - wearer.ankle[side][0],
                               wearer.toe[side][1] - wearer.ankle[side][1])
    cdef bint pointed = wearer.has & HAS_TOES and length > 0.08
    # A foot that may point anywhere ahead reaches as far, but is wider.
    cdef double radius = RESTING_RADIUS + UNPOINTED * (not pointed)
    cdef double reach = shoe_tip + PAST_TIP + UNPOINTED * (not pointed)
    cdef double bend
    cdef int k
    radius += slack * ((FOOT_RADIUS if pointed else FAN_RADIUS) - radius)
    reach += slack * max(FOOT_REACH - reach, 0)
    for k in range(2):
        forward[k] = view.heading[k]
        if pointed:
            forward[k] = (wearer.toe[side][k] - wearer.ankle[side][k]) / length
        ankle[k] = wearer.ankle[side][k]
        tip[k] = ankle[k] + (reach - radius) * forward[k]
        hip[k] = (wearer.pelvis[k] if wearer.has & HAS_PELVIS
                  else view.camera.position[k] - CAMERA_AHEAD * view.heading[k])
        shin[k] = ankle[k]
    # Heights count from the floor that the camera saw, whatever the feed calls zero.
    ankle[2] = tip[2] = wearer.ankle[side][2] - lowest_ankle(wearer) + (
        view.sole + usual_ankle_height())
    shin[2] = ankle[2] + 0.08
    hip[2] = view.sole + min(max(view.camera.position[2] - view.sole - 0.04, CROUCHED), HIP_HEIGHT)
    # A crouch or a foot on a stair folds the leg, and the knee comes forward.
    bend = max(sqrt(max(BONE * BONE - (apart(hip, ankle) / 2) ** 2, 0)) - SHANK_RADIUS / 3,
               KNEE_AHEAD)
    for k in range(2):
        knee[k] = 0.6 * ankle[k] + 0.4 * hip[k] + bend * view.heading[k]
    knee[2] = (ankle[2] + hip[2]) / 2
    level(view, ankle)
    level(view, tip)
    level(view, shin)
    level(view, knee)
    level(view, hip)
    out[0] = capsule(&to_camera, ankle, tip, radius)
    out[1] = capsule(&to_camera, shin, knee, SHANK_RADIUS)
    out[2] = capsule(&to_camera, knee, hip, THIGH_RADIUS)
    tip[2] += TOES_UP * max(slack, 0.5)
    out[3] = capsule(&to_camera, shin, tip, radius)


cdef inline bint meets_row(const Capsule* limb, float down, float nearest) noexcept nogil:
    """Whether the plane of a row's rays, y = down * z, cuts the capsule far enough away."""
    if limb.start[2] + max(limb.span[2], 0) + limb.radius < nearest:
        return False
    cdef float first = limb.start[1] - down * limb.start[2]
    cdef float last = first + limb.span[1] - down * limb.span[2]
    cdef float reach = limb.radius * sqrt(1 + down * down)
    return min(first, last) < reach and max(first, last) > -reach


cdef vectorised mark_row(Capsule limb, const float* depth, int columns, float left, float step,
                         float down, int* hits) noexcept nogil:
    cdef float x, y, z, along, zero = 0, one = 1
    cdef float scale = one / (limb.span[0] * limb.span[0] + limb.span[1] * limb.span[1]
                              + limb.span[2] * limb.span[2])
    cdef int u
    for u in range(columns):
        x = depth[u] * (left + step * u) - limb.start[0]
        y = depth[u] * down - limb.start[1]
        z = depth[u] - limb.start[2]
        along = (x * limb.span[0] + y * limb.span[1] + z * limb.span[2]) * scale
        along = min(max(along, zero), one)
        x -= along * limb.span[0]
        y -= along * limb.span[1]
        z -= along * limb.span[2]
        hits[u] |= max(x * x + y * y + z * z - limb.radius * limb.radius, -depth[u]) < zero


cdef vectorised erase(const int* hits, Py_ssize_t columns, Py_ssize_t start, Py_ssize_t end,
                      float* depth) noexcept nogil:
    cdef Py_ssize_t k
    cdef int near
    cdef float kept
    for k in range(start, end):
        near = hits[k - 1] | hits[k] | hits[k + 1] | hits[k - columns] | hits[k + columns]
        kept = depth[k]
        depth[k] = <float>-1 if near else kept


cdef void cast_shadows(const float* depth, int columns, float disparity, int* hits) noexcept nogil:
    """Beside a leg, one imager cannot see. That missing data says nothing of the floor."""
    cdef int u, v, way, reach
    for u in range(1, columns - 1):
        if hits[u] == 1 and depth[u] > 0 and not hits[u - 1] & hits[u + 1]:
            reach = <int>min(disparity / depth[u], columns)
            for way in range(-1, 2, 2):
                v = u + way
                while 0 <= v < columns and way * (v - u) <= reach and hits[v] != 1 and (
                        depth[v] == 0 or way * (v - u) <= 2):
                    hits[v] = 2
                    v += way


cdef class LegMask:
    def __cinit__(self):
        self.shoe_tip[:] = [0.19, 0.19]

    cdef void apply(self, Samples samples, const Viewpoint* view,
                    const Body* wearer) noexcept nogil:
        cdef Capsule limbs[CAPSULES]
        cdef int columns = samples.columns, first = samples.rows, last = -1, v, k
        cdef int* hits = &self.hits[columns + 1]
        cdef float down
        cdef double elapsed = wearer.time - self.previous.time, moved
        for k in range(2):
            moved = hypot(wearer.ankle[k][0] - self.previous.ankle[k][0],
                          wearer.ankle[k][1] - self.previous.ankle[k][1])
            self.slack[k] = max(self.slack[k] * exp(-fabs(elapsed) / FADING),
                                min((moved / (MOVING * elapsed)) ** 2, 1) if elapsed > 0 else 1)
            shape_leg(view, wearer, k, self.shoe_tip[k], self.slack[k], limbs + k * LEG_CAPSULES)
        self.previous = wearer[0]
        memset(self.hits, 0, ((samples.rows + 2) * columns + 2) * sizeof(int))
        for v in range(samples.rows):
            down = (v - samples.cy) / samples.fy
            for k in range(CAPSULES):
                if meets_row(&limbs[k], down, samples.nearest[v]):
                    first, last = min(first, v), v
                    mark_row(limbs[k], &samples.depth[v * columns], columns,
                             -samples.cx / samples.fx, 1 / samples.fx, down, hits + v * columns)
            if last == v:
                cast_shadows(&samples.depth[v * columns], columns, BASELINE * samples.fx,
                             hits + v * columns)
        erase(hits, columns, max(first - 1, 0) * columns, min(last + 2, samples.rows) * columns,
              samples.depth)
