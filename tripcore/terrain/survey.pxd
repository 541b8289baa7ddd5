# What one frame says of each column in front of the wearer: its height above the local floor.
#
# Samples are dropped into columns, each of which keeps the highest. A column that caught none
# looks along the ray to its own floor: if that ray ends on the floor the column is floor, if it
# runs on below, the column is a drop, and if it ends early or nowhere, the column is not seen.
from tripcore.terrain.columns cimport MAP_SIDE, Columns
from tripcore.terrain.grid cimport MAP_CELLS, Cells
from tripcore.terrain.pattern cimport FixedPattern
from tripcore.terrain.relief cimport Relief
from tripcore.terrain.samples cimport MAX_SAMPLES, Projection, Samples
from tripcore.terrain.viewpoint cimport Viewpoint

cdef enum:
    SIDE_CELLS = 2              # of NO_HEIGHT at each end of a run
    MAX_RUNS = 2 * MAP_SIDE

cdef struct Run:                # neighbours in y and in memory
    int index, count            # count is a multiple of ROLL_STEP
    float x, y                  # m from the camera to the middle of the first

cdef struct Sighted:            # one run's columns
    # From SIDE_CELLS on: m above the local floor, NO_HEIGHT, NO_RETURN or DEEP.
    float height[MAP_SIDE + 2 * SIDE_CELLS]
    float noise[MAP_SIDE]       # m, its standard deviation
    float least_drop[MAP_SIDE]  # m; a gloss can make the floor dip by less
    float caught[MAP_SIDE]      # m, the highest sample in it; about -NO_HEIGHT for none
    float through[MAP_SIDE]     # m, the height at which the ray to its floor ends
    int deep                    # how many are DEEP

cdef class Survey:
    cdef FixedPattern pattern
    cdef Relief relief
    cdef Viewpoint view
    cdef Projection lens
    cdef Samples samples
    cdef bint only_frame                    # no other will follow it
    cdef int columns, rows
    cdef Run runs[MAX_RUNS]
    cdef int run_count
    cdef int frames                         # 0 at first, then 1 and 2 by turns
    cdef float heights[1 + MAX_SAMPLES]     # NO_HEIGHT, then each sample's above the fitted floor
    cdef int indices[MAX_SAMPLES]           # the column that each sample falls in
    cdef float highest[MAP_CELLS + 16]      # by column_index, then spares for the samples that miss

    cdef void restart(self) noexcept nogil
    # In this order: the last for each run.
    cdef void lay_runs(self, const Viewpoint* view, const Columns* window) noexcept nogil
    cdef void take(self, const Columns* window) noexcept nogil
    cdef void sight(self, const Run* run, const Cells* cells, Sighted* out) noexcept nogil
    # The height at which the ray through the run's column `k`, at `height`, ends.
    cdef float met_on_way_to(self, const Run* run, int k, float height) noexcept nogil
    # The same for a column that is DEEP.
    cdef float depth_beyond(self, const Run* run, int k) noexcept nogil
    # Whether a `top` remembered in the run's column `k`, which caught no sample, is only smear:
    # the ray to it passes through, or it lies tucked behind the obstacle that it came from.
    cdef bint is_smear(self, const Run* run, int k, float top, float noise) noexcept nogil
