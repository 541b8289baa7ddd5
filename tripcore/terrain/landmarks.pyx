"""Finds the things in a frame by which the camera's own motion can be told."""

from libc.math cimport atan2f, fabsf, sqrtf

from tripcore.gait.geometry cimport wrapped
from tripcore.simd cimport floats_in, vectorised
from tripcore.terrain.relief cimport NO_HEIGHT
from tripcore.terrain.samples cimport MAX_COLUMNS, Rays
from tripcore.terrain.viewpoint cimport on_belt

cdef enum:
    RUN_UP = 4                  # rows of floor from which a change is abrupt
    FREE = -1                   # in place of a row: the column shows floor, or
    HIDDEN = -2                 # ... it begins on something, or on the wearer

# Metres.
cdef float STEP = 0.02, STEP_PER_METRE = 0.01       # of height, for each m of depth
cdef float FARTHEST = 2.6, JOINED = 0.15, DEEPEST_THING = 0.4
cdef float SPECK = 0.04, SPECK_PER_METRE = 0.025    # of width, that noise can have
cdef float TALL = 0.45, NARROW = 1.0
cdef float DISTINCT = 1.7       # steps
cdef float UNMATCHED = 0.08     # share of the image, at its sides, that one imager may not see

cdef struct Point:              # from the camera, on the ground frame's axes
    float x, y, range


cdef vectorised scan_row(floats_in heights, floats_in depth, Py_ssize_t columns, Py_ssize_t up,
                         int row, int* rows) noexcept nogil:
    """`up` leads from a sample to the one above it in the scene."""
    cdef float step, own, beyond, before, none = NO_HEIGHT, zero = 0
    cdef int met, hidden
    cdef Py_ssize_t u
    for u in range(columns):
        own, beyond, before = heights[u], heights[u + up], heights[u - RUN_UP * up]
        step = STEP + STEP_PER_METRE * depth[u]
        met = ((max(own, beyond) < none) & (own * beyond > zero)
               & (min(fabsf(own), fabsf(beyond)) > step))
        hidden = met & ((depth[u - RUN_UP * up] < zero)
                        | (fabsf(before) > step * <float>0.5) & (before < none))
        rows[u] = rows[u] if rows[u] != FREE else HIDDEN if hidden else row if met else FREE


cdef inline Point point_at(Samples samples, const Rays* rays, float camera_height,
                           const float* heights, int u, int v) noexcept nogil:
    """For a drop, where the ray crosses the floor's level."""
    cdef float depth = samples.depth[v * samples.columns + u]
    cdef Point point
    if heights[v * samples.columns + u] < 0:
        depth *= camera_height / (camera_height - heights[v * samples.columns + u])
    point.x = depth * (rays.start[0] + u * rays.right[0] + v * rays.down[0])
    point.y = depth * (rays.start[1] + u * rays.right[1] + v * rays.down[1])
    point.range = sqrtf(point.x * point.x + point.y * point.y)
    return point


cdef float height_of(Samples samples, const Rays* rays, float camera_height, const float* heights,
                     int u, int v, int up, float range_) noexcept nogil:
    """Or the depth, of the thing that begins at that sample. One that leaves the image is TALL.

    A drop with no floor behind it gives 0: noise breaks its edge into pieces that slide along.
    """
    cdef float height, most = 0
    cdef bint raised = heights[v * samples.columns + u] > 0
    while 0 <= v < samples.rows and most < TALL:
        height = heights[v * samples.columns + u]
        if height < NO_HEIGHT:
            if fabsf(height) < STEP:
                return most
            if point_at(samples, rays, camera_height, heights, u, v).range > range_ + DEEPEST_THING:
                return most * raised
            most = max(most, fabsf(height))
        v += up
    return TALL * raised


cdef void find_landmarks(Samples samples, const float* heights, const Viewpoint* view,
                         Landmarks* out) noexcept nogil:
    cdef Rays rays = samples.rays(&view.camera)
    cdef Point points[MAX_COLUMNS]
    cdef int rows[MAX_COLUMNS]
    cdef int columns = samples.columns, up = -1 if rays.down[2] < 0 else 1
    cdef int edge = <int>(UNMATCHED * columns), first, last, nearest, middle, u, v, k
    cdef float height = view.camera.position[2], first_bearing, turn, top
    cdef bint open_first, open_last
    cdef Landmark* landmark
    out.count = 0
    if fabsf(rays.right[2]) > fabsf(rays.down[2]):  # on its side, the camera's columns lie flat
        return
    for u in range(columns):
        rows[u] = FREE if edge <= u < columns - 2 * edge + edge // 2 else HIDDEN
    for k in range(RUN_UP, samples.rows - 1):
        v = k if up > 0 else samples.rows - 1 - k
        if samples.nearest[v] < FARTHEST + height / 2:
            scan_row(heights + v * columns, &samples.depth[v * columns], columns, up * columns, v,
                     rows)
    for u in range(columns):
        if rows[u] >= 0:
            points[u] = point_at(samples, &rays, height, heights, u, rows[u])
            if points[u].range > FARTHEST:
                rows[u] = FREE
            elif not on_belt(&view.belt, points[u].x, points[u].y):
                rows[u] = HIDDEN

    last = 0
    while out.count < MAX_LANDMARKS:
        first = last + 1
        while first < columns and rows[first] < 0:
            first += 1
        if first >= columns - 1:
            return
        last = nearest = first
        for u in range(first + 1, columns - 1):
            if u > last + 3:  # a column or two may be lost
                break
            if rows[u] >= 0 and fabsf(points[u].range - points[last].range) < JOINED:
                last = u
                nearest = u if points[u].range < points[nearest].range else nearest
        if last - first < 2:
            continue
        middle = (first + last) // 2
        middle = middle if rows[middle] >= 0 else nearest
        open_first = ends_unseen(samples, rows, points, first, -1)
        open_last = ends_unseen(samples, rows, points, last, 1)
        first_bearing = atan2f(points[first].y, points[first].x)
        turn = wrapped(atan2f(points[last].y, points[last].x) - first_bearing)
        landmark = &out.found[out.count]
        landmark.range, landmark.bearing = points[nearest].range, first_bearing + turn / 2
        landmark.nearest_bearing = atan2f(points[nearest].y, points[nearest].x)
        landmark.width = sqrtf((points[last].x - points[first].x) ** 2
                               + (points[last].y - points[first].y) ** 2)
        if landmark.width < SPECK + SPECK_PER_METRE * landmark.range:
            continue
        top = height_of(samples, &rays, height, heights, middle, rows[middle], up,
                        points[middle].range)
        # Of a low thing, only stretches rise above the noise, and they come and go.
        landmark.distinct = top > DISTINCT * (STEP + STEP_PER_METRE * landmark.range)
        landmark.whole = landmark.distinct and not (open_first or open_last)
        landmark.faced = landmark.distinct and not (
            open_first and points[first].range < landmark.range + 2 * STEP
            or open_last and points[last].range < landmark.range + 2 * STEP)
        landmark.may_move = (landmark.width < NARROW and top >= TALL
                             and heights[rows[middle] * columns + middle] > 0)
        out.count += 1


cdef inline bint ends_unseen(Samples samples, const int* rows, const Point* points, int end,
                             int way) noexcept nogil:
    """The thing may go on behind something nearer, or out of the image or the range."""
    cdef int u = min(max(end + 3 * way, 0), samples.columns - 1)
    return (rows[u] == HIDDEN or samples.depth[rows[end] * samples.columns + u] < 0
            or points[end].range > FARTHEST - JOINED
            or rows[u] >= 0 and points[u].range < points[end].range + JOINED)
