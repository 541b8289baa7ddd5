"""The level stretches along a lane."""

from libc.math cimport fabsf, isnan

from tripcore.terrain.columns cimport (CELLS_PER_METRE, MAP_SIDE, SUNKEN, cell_of, column_index,
                                       height_of, in_window, median_seen)

cdef enum:
    MAX_BINS = 160
    LOOKS = 5                   # across the lane
    LEAST_BINS = 3              # that make a tread
    HIDDEN_BINS = 20            # of a drop with no bottom in sight, that make one
    EDGE_BINS = 4               # over which the map may blur an edge

cdef float BIN = 1.0 / CELLS_PER_METRE
cdef float[LOOKS] ORDER = [0, -0.5, 0.5, -1, 1]     # of the looks, in half widths
cdef float SAME_TREAD = 0.025   # m; a rug is part of the floor
cdef float DILATION = 0.016     # m by which the higher of two levels grows in the map
cdef float FLAT = 0.015         # m, within which the heights of a new tread agree

cdef struct Profile:
    float heights[MAX_BINS]     # NaN where unseen
    float drops[MAX_BINS]       # the depth that rays reach beyond a sunken column; else 0


cdef void read_profile(const Columns* columns, const Lane* lane, int count,
                       Profile* out) noexcept nogil:
    cdef float looks[LOOKS]
    cdef float along, x = lane.direction[0], y = lane.direction[1]
    cdef float starts[LOOKS][2]     # in cells from a corner outside the window, to round down
    cdef int i0 = cell_of(lane.origin[0]) - MAP_SIDE, j0 = cell_of(lane.origin[1]) - MAP_SIDE
    cdef int bin_, look, i, j, floors
    for look in range(LOOKS):
        along = (lane.left + lane.half_width * ORDER[look]) / BIN
        starts[look][0] = lane.origin[0] * CELLS_PER_METRE - i0 - along * y
        starts[look][1] = lane.origin[1] * CELLS_PER_METRE - j0 + along * x
    for bin_ in range(count):
        along, floors = lane.along[0] / BIN + bin_ + <float>0.5, 0
        out.heights[bin_] = out.drops[bin_] = 0
        for look in range(LOOKS):
            i, j = i0 + <int>(starts[look][0] + along * x), j0 + <int>(starts[look][1] + along * y)
            looks[look] = height_of(columns, i, j)
            floors += looks[look] == 0
            if floors > LOOKS // 2:
                break
            if (look == 0 and isnan(looks[0]) and in_window(columns, i, j)
                    and columns.state[column_index(i, j)] == SUNKEN):
                out.drops[bin_] = <float>0.001 * columns.top_mm[column_index(i, j)]
        else:
            out.heights[bin_] = median_seen(looks, LOOKS)


cdef float edge_between(const Profile* profile, int last, int first, float near,
                        float far) noexcept nogil:
    """In bins. It belongs to the higher tread: the lower one may be hidden beside it."""
    cdef int way = 1 if near > far else -1, bin_ = last if near > far else first, _step
    cdef float edge = last + 1 if near > far else first, low = min(near, far)
    for _step in range(min(first - last - 1, <int>EDGE_BINS)):
        bin_ += way
        if profile.heights[bin_] > low:
            edge += way * min((profile.heights[bin_] - low) / fabsf(far - near), <float>1)
    return edge - way * DILATION / BIN


cdef void find_treads(const Columns* columns, const Lane* lane, Treads* out) noexcept nogil:
    cdef Profile profile
    cdef int count = <int>min(max(<float>0, (lane.along[1] - lane.along[0]) / BIN), MAX_BINS)
    cdef int bin_, last = 0, hidden = 0, first = 0, agreeing = 0
    cdef float height, mean = 0
    cdef Tread* tread = NULL
    read_profile(columns, lane, count, &profile)
    out.count = 0
    for bin_ in range(count):
        height = profile.heights[bin_]
        if isnan(height):
            hidden += profile.drops[bin_] < 0
            if (hidden < HIDDEN_BINS or tread == NULL
                    or profile.drops[bin_] > tread.height - SAME_TREAD):
                continue
            first, agreeing, mean = bin_, 0, profile.drops[bin_]
            if not tread.seen:
                tread.end = bin_ + 1
                continue
        elif tread != NULL and tread.seen > 0 and fabsf(height - tread.height) < SAME_TREAD:
            tread.seen += 1
            tread.height += (height - tread.height) / tread.seen
            tread.end, last, hidden, agreeing = bin_ + 1, bin_, 0, 0
            continue
        else:
            if not agreeing or fabsf(height - mean) > FLAT:
                first, agreeing = bin_, 0
            agreeing += 1
            mean = height if agreeing == 1 else mean + (height - mean) / agreeing
            if agreeing < LEAST_BINS:
                continue
        if tread != NULL and not tread.seen and mean < (tread - 1).height - SAME_TREAD:
            tread[0] = Tread(tread.start, bin_ + 1, mean, agreeing)  # the drop's bottom shows
        elif out.count < MAX_TREADS:
            out.each[out.count] = Tread(first, bin_ + 1, mean, agreeing)
            if tread:
                tread.end = out.each[out.count].start = edge_between(&profile, last, first,
                                                                     tread.height, mean)
            tread = &out.each[out.count]
            out.count += 1
        last, hidden, agreeing = bin_, 0, 0
    for bin_ in range(out.count):
        tread = &out.each[bin_]
        tread[0] = Tread(lane.along[0] + BIN * tread.start, lane.along[0] + BIN * tread.end,
                         tread.height, BIN * tread.seen)
