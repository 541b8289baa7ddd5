"""Follows the floor's gentle shape, and measures a frame's noise about it."""

from libc.math cimport fabsf, sqrtf
from libc.string cimport memcpy, memset

from tripcore.simd cimport vectorised
from tripcore.terrain.samples cimport Projection, Samples, sample_at
from tripcore.terrain.viewpoint cimport Viewpoint, on_belt

cdef enum:
    NOISE_BINS = 128
    LEAST_READINGS = 30
    START_NODES = 6             # further on, agreeing with the floor may be mere noise
    ALL_NODES = NODES * STRIPS

cdef float HIGHEST_FLOOR = 0.45                         # m, either way from the fitted floor
cdef float STEEPEST = 0.2                               # slope of a ramp
cdef float LEAST_RISE = 0.002                           # m from node to node
cdef float LEAST_GATE = 0.005, WIDEST_START = 0.009     # m
cdef float PULL = 0.5, NOISE_KEPT = 0.93
cdef float NOISE_BIN = 0.0001, LEAST_NOISE = 0.0004, USUAL_NOISE = 0.003    # for each m of range
cdef float FAR = 1.9                                    # m of range


cdef inline float node_ahead(int node) noexcept nogil:
    return <float>0.001 * NODE_MM * node


cdef inline float strip_left(int strip) noexcept nogil:
    return <float>0.0005 * STRIP_MM * (2 * strip + 1 - STRIPS)


cdef inline float range_of(int node, int strip, float camera_height) noexcept nogil:
    cdef float ahead = node_ahead(node), left = strip_left(strip)
    return sqrtf(ahead * ahead + left * left + camera_height * camera_height)


cdef inline float median_of_five(float a, float b, float c, float d, float e) noexcept nogil:
    return median_of_three(max(min(a, b), min(c, d)), min(max(a, b), max(c, d)), e)


cdef inline bint is_seen(float height) noexcept nogil:
    return fabsf(height) < HIGHEST_FLOOR


cdef inline float either(float height, float otherwise) noexcept nogil:
    return height if is_seen(height) else otherwise


cdef vectorised read_nodes(const float* heights, int columns, int rows, Projection lens,
                           Viewpoint view, float offset, float* out) noexcept nogil:
    """The height of what the camera sees in the direction of each node, `offset` to its left."""
    cdef int indices[ALL_NODES]
    cdef float ahead, left, x, y, z = -view.camera.position[2]
    cdef int k
    for k in range(ALL_NODES):
        ahead, left = node_ahead(k // STRIPS), strip_left(k % STRIPS) + offset
        x = ahead * view.heading[0] - left * view.heading[1]
        y = ahead * view.heading[1] + left * view.heading[0]
        indices[k] = sample_at(&lens, columns, rows, x, y, z)
    for k in range(ALL_NODES):
        out[k] = heights[indices[k]]        # heights[-1] is NO_HEIGHT


cdef vectorised take_medians(const float* readings, float* out) noexcept nogil:
    """Across each strip, then along it, which leaves out obstacles up to two nodes deep."""
    cdef float across[ALL_NODES + 4 * STRIPS]
    cdef float* at = across + 2 * STRIPS
    cdef float none = NO_HEIGHT, own
    cdef int k
    for k in range(2 * STRIPS):
        across[k] = at[ALL_NODES + k] = none
    for k in range(ALL_NODES):
        # Missing readings go above and below by turns, and so cancel.
        at[k] = median_of_five(
            either(readings[k], none), either(readings[k + ALL_NODES], -none),
            either(readings[k + 2 * ALL_NODES], none), either(readings[k + 3 * ALL_NODES], -none),
            either(readings[k + 4 * ALL_NODES], none))
    for k in range(ALL_NODES):
        own = at[k]
        out[k] = median_of_five(either(at[k - 2 * STRIPS], own), either(at[k - STRIPS], own), own,
                                either(at[k + STRIPS], own), either(at[k + 2 * STRIPS], own))


cdef vectorised bin_residuals(const float* readings, const float* measured, float camera_height,
                              int* bins) noexcept nogil:
    cdef float range_, residual, last = NOISE_BINS - 1
    cdef int k
    for k in range(ALL_NODES):
        range_ = range_of(k // STRIPS, k % STRIPS, camera_height)
        residual = min(fabsf(readings[k] - measured[k]) / (range_ * NOISE_BIN), last)
        bins[k] = (<int>(residual if is_seen(measured[k]) else last)
                   + (NOISE_BINS if range_ > FAR else 0))


cdef float noise_from(const int* votes, float otherwise) noexcept nogil:
    """A standard deviation from the 60th percentile of the residuals that are not gross."""
    cdef int k, count = 0
    cdef float remaining
    for k in range(NOISE_BINS - 1):
        count += votes[k]
    if count < LEAST_READINGS:
        return otherwise
    remaining, k = 0.6 * count, 0
    while remaining > votes[k]:
        remaining -= votes[k]
        k += 1
    return max((k + remaining / votes[k]) * NOISE_BIN / <float>0.8, LEAST_NOISE)


cdef inline float rise_at(const float* measured, int node, int step, float camera_height,
                          float last) noexcept nogil:
    """The change in height on the way to `node`; `last` where that is unseen or abrupt."""
    if not (0 <= node < NODES and 0 <= node - step < NODES and is_seen(measured[node * STRIPS])):
        return last
    cdef float rise = measured[node * STRIPS] - measured[(node - step) * STRIPS]
    # The rays of two nodes meet floor that falls away further apart than the nodes are.
    cdef float apart = node_ahead(1) - min(
        node_ahead(1) * measured[node * STRIPS] + node_ahead(node) * rise * step, 0) / camera_height
    return rise if fabsf(rise) < min(STEEPEST * apart, 4 * STEEPEST * node_ahead(1)) else last


cdef void track(const float* measured, const float* gates, int node, int step,
                float camera_height, float* floor) noexcept nogil:
    """Carry the floor from `node` to one end of the strip."""
    cdef float height = floor[node * STRIPS], rise = 0, seen
    cdef float rises[5]
    cdef int k
    for k in range(1, 5):
        rises[k] = rise_at(measured, node + (k - 2) * step, step, camera_height, 0)
    while 0 <= node + step < NODES:
        node += step
        rises[:] = [rises[1], rises[2], rises[3], rises[4],
                    rise_at(measured, node + 2 * step, step, camera_height, rise)]
        rise = median_of_five(rises[0], rises[1], rises[2], rises[3], rises[4])
        if fabsf(rise) < max(LEAST_RISE, <float>0.3 * gates[node]):
            rise = 0
        height += rise
        seen = measured[node * STRIPS]
        if fabsf(seen - height) < gates[node]:
            height += PULL * (seen - height)
        elif fabsf(seen) < gates[node]:
            height = seen
        floor[node * STRIPS] = height


cdef class Relief:
    cdef void follow(self, Samples samples, const float* heights,
                     const Viewpoint* view) noexcept nogil:
        cdef Projection lens = samples.projection(&view.camera)
        cdef float ahead, left
        cdef int k
        self.camera_height = view.camera.position[2]
        for k in range(READINGS):
            read_nodes(heights, samples.columns, samples.rows, lens, view[0],
                       0.001 * STRIP_MM * (k - READINGS // 2) / READINGS, &self.readings[k][0][0])
        take_medians(&self.readings[0][0][0], &self.measured[0][0])
        self.measure_noise()
        for k in range(ALL_NODES):
            ahead, left = node_ahead(k // STRIPS), strip_left(k % STRIPS)
            if not on_belt(&view.belt, ahead * view.heading[0] - left * view.heading[1],
                           ahead * view.heading[1] + left * view.heading[0]):
                self.measured[k // STRIPS][k % STRIPS] = NO_HEIGHT
        memset(self.floor, 0, sizeof(self.floor))
        for k in range(STRIPS // 2):        # from the middle outwards
            self.follow_strip(STRIPS // 2 + k, -1)
            self.follow_strip(STRIPS // 2 - 1 - k, 1)
        self.undo_parallax()

    cdef void measure_noise(self) noexcept nogil:
        cdef int votes[2 * NOISE_BINS]
        cdef int bins[ALL_NODES]
        cdef int reading, k
        memset(votes, 0, sizeof(votes))
        for reading in range(READINGS):
            bin_residuals(&self.readings[reading][0][0], &self.measured[0][0], self.camera_height,
                          bins)
            for k in range(ALL_NODES):
                if bins[k] % NOISE_BINS != NOISE_BINS - 1:
                    votes[bins[k]] += 1
        # It falls slowly, since a frame that shows little floor can look quiet by chance.
        self.near_noise = max(noise_from(votes, noise_from(votes + NOISE_BINS, USUAL_NOISE)),
                              NOISE_KEPT * self.near_noise)
        self.far_noise = max(noise_from(votes + NOISE_BINS, 0), self.near_noise)

    cdef void follow_strip(self, int strip, int inward) noexcept nogil:
        """Start from the first node that agrees with the fitted floor or with the inner strips."""
        cdef float gates[NODES]
        cdef float inner, onward, seen, miss
        cdef int node, start = -1, tried = 0
        for node in range(NODES):
            gates[node] = max(LEAST_GATE, 2 * noise_at(self.near_noise, self.far_noise,
                                                       range_of(node, strip, self.camera_height)))
        for node in range(NODES):
            inner = self.floor[node][strip + inward]
            onward = 2 * inner - self.floor[node][strip + 2 * inward]
            self.floor[node][strip] = inner
            seen = self.measured[node][strip]
            tried += is_seen(seen)
            miss = min(fabsf(seen), fabsf(seen - median_of_three(inner, onward, seen)))
            if start < 0 and tried <= START_NODES and miss < min(gates[node], WIDEST_START):
                start = node
        if start >= 0:
            self.floor[start][strip] = self.measured[start][strip]
            track(&self.measured[0][strip], gates, start, 1, self.camera_height,
                  &self.floor[0][strip])
            track(&self.measured[0][strip], gates, start, -1, self.camera_height,
                  &self.floor[0][strip])

    cdef void undo_parallax(self) noexcept nogil:
        """A node's ray meets floor that is higher than the fitted one before it reaches the node.

        A strip that went astray by itself is also outvoted here by its neighbours.
        """
        cdef float along_rays[NODES][STRIPS]
        cdef float height, stretch
        cdef int node, strip, _round
        memcpy(along_rays, self.floor, sizeof(along_rays))
        for node in range(NODES):
            for strip in range(1, STRIPS - 1):
                along_rays[node][strip] = median_of_three(
                    self.floor[node][strip - 1], self.floor[node][strip],
                    self.floor[node][strip + 1])
        for node in range(NODES):
            for strip in range(STRIPS):
                height = along_rays[node][strip]
                if fabsf(height) > <float>0.01:
                    for _round in range(3):
                        stretch = 1 / max(1 - height / self.camera_height, <float>0.3)
                        height = floor_at(&along_rays[0][0], stretch * node_ahead(node),
                                          stretch * strip_left(strip))
                self.floor[node][strip] = height
